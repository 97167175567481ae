import Model.Nodes
import Model.Scheduler
/-! A frame from its first state to its end, and a run: `start`, `resume` and `reopen`. -/
namespace Stepfold

/-- What stays the same while a frame runs. -/
structure Context where
  program : Program
  runChild : Option RunChild
  document : Document
  path : Text
  finish : Frame → Process

namespace Context

/-- The nodes of the next step (STEP-1). -/
def sites (context : Context) (frame : Frame) : List Site :=
  (context.document.active frame).filterMap fun place =>
    context.document.nodes[place]?.map ({ context with frame, place, node := · })

def test (context : Context) (frame : Frame) (moment : Moment) : (Unit → Process) → Process :=
  .given (testInvariants context.program context.document frame moment) (.abort · (moment matches .before _))

/-- A state stands only if it keeps the invariants (INV-9, INV-12). -/
def enter (context : Context) (frame : Frame) (visited : List Nat) (next : Unit → Process) : Process :=
  context.test frame .commit fun _ => .report (.committed context.document context.path frame visited) next

def visitsOf (sites : List Site) (outcomes : List Outcome) : List Visit :=
  sites.zipWith (fun site outcome => { site with outcome }) outcomes

/-- STEP-1 to STEP-4. No frame takes more steps than the whole run may, so `max_steps` bounds the recursion. -/
def steps (context : Context) (most : Nat) (frame : Frame) : Process :=
  if frame.reached = [] then context.test frame .atEnd fun _ => context.finish frame else
  match most with
  | 0 => .abort outOfSteps true
  | most + 1 =>
    let sites := context.sites frame
    let active := sites.map (·.place)
    context.test frame (.before active) fun _ =>
    .step fun _ =>
    .all {} (sites.map Site.visit) fun outcomes =>
    .given (context.document.commitStep context.program.limits.size frame (visitsOf sites outcomes)) .fail fun next =>
    context.enter next active fun _ => context.steps most next

def run (context : Context) (state : State) : Process :=
  let frame := context.document.firstFrame state
  context.enter frame [] fun _ => context.steps context.program.limits.steps frame

end Context

/-- Runs frames that may have so many levels, counting their own (LIM-5). -/
def Program.runFrame (program : Program) : (levels : Nat) → Option RunChild
  | 0 => none
  | levels + 1 => some fun document path state finish =>
    Context.run { program, runChild := program.runFrame levels, document, path, finish } state

/-- What a host sees of a frame (CASE-7). -/
def Frame.visible (frame : Frame) : Value :=
  .object (if frame.iterations.isEmpty then frame.state
    else frame.state.set "__loop_iterations" (.object frame.iterations))

def Program.process (program : Program) : State → Process :=
  Context.run {
    program, runChild := program.runFrame (min program.limits.depth 256), document := program.root, path := []
    finish := fun last => .done { result := last.visible } }

structure Run where
  first : State
  maxSteps : Nat
  root : Task
  world : World := {}

inductive Status | waiting | done (state : Value) | failed (fault : Fault)

namespace Run

/-- REQ-1 -/
def status (run : Run) : Status :=
  match run.world.failure, run.root.settled? with
  | some fault, _ => .failed fault
  | none, some (.ok outcome) => .done outcome.result
  | none, _ => .waiting

/-- The root's last committed state, or else its first. -/
def state (run : Run) : Value :=
  (run.world.events.findSome? fun | .committed _ [] frame _ => some frame.visible | _ => none).getD (.object run.first)

/-- A failure withdraws what is pending (FAULT-1). -/
def pending (run : Run) : List (Address × Request) := if run.world.failure.isSome then [] else run.root.pending

def advance (run : Run) : Run :=
  let (root, world) := run.root.advance run.maxSteps false run.world
  { run with root, world }

/-- REQ-10 -/
def refusal (run : Run) (answers : List (Address × Answer)) : Option String :=
  let pending := run.pending
  answers.findSome? fun (id, answer) => (pending.lookup id).elim "REQUEST_UNKNOWN" (·.refusal answer)

/-- REQ-9 -/
def resume (run : Run) (answers : List (Address × Answer)) : Result Run :=
  (run.refusal answers).elim (pure (advance { run with root := run.root.record (answers.lookup ·) })) fault

/-- RUN-7 -/
def reopen (run : Run) : Result Run := do
  require run.world.failure.isSome "RUN_INVALID"
  return advance { run with root := run.root.reopen, world := { run.world with failure := none } }

end Run

/-- A refused input gives a fault, and no run (STATE-14). -/
def Program.start (program : Program) (input : Value) : Result Run := do
  let first ← program.root.firstState false input
  require (first.all (·.2.size ≤ program.limits.size)) "LIMIT_EXCEEDED"
  let root := Task.begin (program.process first) { idPart := fun _ => escapeId program.runId }
  return Run.advance { first, root, maxSteps := program.limits.steps }

end Stepfold
