import Model.Step
/-! What is left to do in a run, as a tree. `Model.Run` and `Model.Nodes` say which tree a workflow is, and
`Model.Scheduler` how any tree advances. -/
namespace Stepfold

/-- REQ-4 -/
inductive Answer
  | ok (value : Value) («meta» : Value := .null)
  | fail (fault : Fault)

/-- REQ-7 -/
structure Request where
  /-- The id as a host sees it (RUN-5). The tasks above the request put it together. -/
  id : Text := []
  node : Text
  kind : String
  payload : Members
  /-- The code with which an answer is refused, if it is (REQ-6). -/
  refusal : Answer → Option String := fun _ => none

inductive Event
  | answered (request : Request)
  /-- A frame has its first state, or has committed a step of the nodes `visited`. `path` begins their full names. -/
  | committed (document : Document) (path : Text) (frame : Frame) (visited : List Nat)

/-- How many children may be under way at once (MAP-5), and how large their results may be (LIM-10). -/
structure Bounds where
  concurrency : Option Nat := none
  size : Option Nat := none
  node : Option Text := none

/-- How a task names its requests, and what it does about its faults. -/
structure Policy where
  /-- Its part of a request's id, given the count of its requests and spawns (RUN-5). -/
  idPart : Nat → Text
  /-- It has a `retry` or an `on_error`, so the frames beneath it are guarded. -/
  guards : Bool := false
  /-- How many faults it can mend, at most. -/
  chances : Nat := 0
  /-- Whether it mends this fault, if it has so many more chances after that. -/
  mends : Nat → Fault → Bool := fun _ _ => false
  /-- Reopening starts it again. A node is started again, and a frame is not (RUN-7). -/
  restarts : Bool := false

/-- How far a task has come. `attempt` and `turn` only grow, and so tell its requests apart (REQ-8). -/
structure Progress where
  /-- A walk has come to it. Until then it has asked nothing. -/
  started : Bool := false
  /-- It has been given an answer since the last walk came to it. -/
  answered : Bool := false
  attempt : Nat := 0
  turn : Nat := 0
  /-- How many requests and spawns the earlier attempts made. -/
  made : Nat := 0
  chances : Nat

mutual
inductive Process
  | done (outcome : Outcome)
  | fail (fault : Fault)
  /-- Fails the run at once, whatever guards it (LIM-3, INV-13). In place of a step, `MAX_STEPS` comes first (INV-6). -/
  | abort (fault : Fault) (inPlaceOfStep : Bool)
  | ask (request : Request) (next : Answer → Process)
  /-- Begins a step, if `max_steps` allows one more. -/
  | step (next : Unit → Process)
  | report (event : Event) (next : Unit → Process)
  /-- Waits for the nodes of a step, or for the children of a node. -/
  | all (bounds : Bounds) (tasks : List Task) (next : List Outcome → Process)

/-- One visit of a node, or one frame. It began as `first`, and goes on with `mend` after a fault that it mends. -/
inductive Task
  | mk (policy : Policy) (progress : Progress) (current first : Process) (mend : Nat → Fault → Process)
end

instance : Inhabited Process := ⟨.done {}⟩

def Task.begin (process : Process) (policy : Policy) (mend : Nat → Fault → Process := fun _ => .fail) : Task :=
  .mk policy { chances := policy.chances } process process mend

/-- Goes on with a value, or ends with the fault in its place: by `fail` or by `abort`. -/
def Process.given {α} (result : Result α) (stop : Fault → Process) (next : α → Process) : Process :=
  match result with
  | .ok value => next value
  | .error fault => stop fault

end Stepfold
