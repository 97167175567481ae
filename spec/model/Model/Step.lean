import Model.Document
/-! A frame, and what one step does to it (spec/steps.md, spec/invariants.md). -/
namespace Stepfold

/-- What a node has come to: its writes and its way out. Of a frame, only the `result` counts. -/
structure Outcome where
  writes : Members := []
  reset : Bool := false
  exit : Exit := .next
  result : Value := .null

structure Frame where
  state : State
  /-- In the order of the node list. -/
  reached : List Nat
  steps : Nat := 0
  /-- The node of each visit so far, for the nodes that have a `max_visits`. -/
  visits : List Nat := []
  /-- The count of each loop that has not left, by its place. -/
  counts : List (Nat × Nat) := []
  /-- `__loop_iterations` (LOOP-5). -/
  iterations : Members := []

def Frame.count (frame : Frame) (loop : Nat) : Nat := (frame.counts.lookup loop).getD 0

/-- The state and the reserved keys (STATE-10). -/
def Frame.scope (frame : Frame) (runId : Text) (reader : Option Text) : Scope :=
  Scope.with frame.state.get
    [("__steps", .ofNat frame.steps), ("__current_node_id", reader.elim .null .text),
     ("__loop_iterations", if frame.iterations.isEmpty then .null else .object frame.iterations),
     ("__workflow_run_id", .text runId), ("__studio_thread_id", .text runId)]

/-- STEP-3: a set, in the order of the node list. -/
def asSet (nodes : List Nat) : List Nat := nodes.eraseDups.mergeSort

def Document.firstFrame (document : Document) (state : State) : Frame := { state, reached := asSet document.start }

/-- STEP-1 -/
def Document.active (document : Document) (frame : Frame) : List Nat := activeAmong document.flow.holds frame.reached

/-- A node of a step, with its place, and what it came to. -/
structure Visit where
  place : Nat
  node : Node
  outcome : Outcome

def Visit.writes (visit : Visit) : List Write :=
  visit.outcome.writes.map fun (key, value) => { node := visit.place, key, value, reset := visit.outcome.reset }

def Visit.goesRound (visit : Visit) : Bool := visit.node.goesRound visit.outcome.exit

/-- LOOP-1, LOOP-6, LOOP-8. Of two loops that are active together, the one listed later decides. -/
def countsAfter (flow : Flow) (frame : Frame) (visits : List Visit) : List (Nat × Nat) :=
  let continued := (visits.filter (·.goesRound)).map (·.place)
  let unvisited := frame.counts.filter fun (loop, _) => visits.all (·.place != loop)
  (continued.map (fun loop => (loop, frame.count loop + 1)) ++ unvisited).filter fun (loop, _) =>
    !continued.any fun outer => (loop ∉ continued || loop < outer) && flow.encloses outer loop

/-- The frame after a step (COMMIT-1, STEP-3, LOOP-5). -/
def Document.commitStep (document : Document) (maxSize : Nat) (frame : Frame) (visits : List Visit) : Result Frame := do
  let writes := visits.flatMap Visit.writes
  let places := visits.map (·.place)
  let isCounted (place : Nat) := document.invariants.any fun | .maxVisits node _ => node == place | _ => false
  let loops := visits.filter (·.node.isLoop)
  let iterations := frame.iterations.merge (loops.map fun v => (v.node.id, .ofNat (frame.count v.place + 1)))
  let state ← -- The counts are measured where the written fields are (COMMIT-6).
    (if loops.isEmpty || (Value.object iterations).within maxSize then commit document.fields maxSize frame.state writes
    else foldWrites document.fields [] frame.state writes *> fault "LIMIT_EXCEEDED")
  return {
    state, iterations
    reached := asSet (frame.reached.filter (· ∉ places) ++ visits.flatMap fun v => v.node.targets v.outcome.exit)
    steps := frame.steps + 1
    visits := places.filter isCounted ++ frame.visits
    counts := countsAfter document.flow frame visits }

/-- When invariants are tested. -/
inductive Moment | commit | before (active : List Nat) | atEnd

/-- INV-6 to INV-10. An invariant that is not due at this moment holds. -/
def Invariant.holds (program : Program) (document : Document) (frame : Frame) : Moment → Invariant → Result Bool
  | .commit, .always test | .atEnd, .atEnd test => test.holds program.limits.size (frame.scope program.runId none)
  | .before active, .before node test =>
    if node ∈ active then test.holds program.limits.size (frame.scope program.runId (document.nodes[node]?.map (·.id)))
    else pure true
  | .before active, .maxVisits node most => pure (node ∉ active || frame.visits.count node < most)
  | _, _ => pure true

/-- INV-11, INV-16 -/
def testInvariants (program : Program) (document : Document) (frame : Frame) (moment : Moment) : Result Unit := do
  let verdicts ← document.invariants.mapM (Invariant.holds program document frame moment)
  require (verdicts.all id) "INVARIANT_BROKEN"

end Stepfold
