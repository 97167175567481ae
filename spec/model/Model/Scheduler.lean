import Model.Process
/-! How a tree of tasks advances, takes answers and is reopened (spec/requests.md, spec/limits-and-faults.md). -/
namespace Stepfold

/-- The way from a task down to a request: the task's attempt and turn, and then, unless the request is its own, the
place of a task beneath it and the way from there. -/
abbrev Address := List Nat

/-- What all the frames of a run share. -/
structure World where
  steps : Nat := 0
  /-- The latest comes first. -/
  events : List Event := []
  /-- The fault that has failed the run. -/
  failure : Option Fault := none

/-- The first fault wins (FAULT-2). -/
def World.fail (world : World) (fault : Option Fault) : World := { world with failure := world.failure.or fault }

def World.failUnless (world : World) (spared : Bool) (fault : Option Fault) : World :=
  world.fail (if spared then none else fault)

def outOfSteps : Fault := { code := "MAX_STEPS" }

def Bounds.haveRoom (bounds : Bounds) (underWay : Nat) : Bool := bounds.concurrency.all (underWay < max 1 ·)

def Bounds.allowSize (bounds : Bounds) (size : Nat) : Bool := bounds.size.all (size < ·)

def Bounds.exceeded (bounds : Bounds) : Fault := { code := "LIMIT_EXCEEDED", node := bounds.node }

/-- What a result adds to the size of a list. -/
def Outcome.size (outcome : Outcome) : Nat := outcome.result.jsonSize + 1

/-- What tasks that have all settled come to (FAULT-6, LIM-10). -/
def collect (bounds : Bounds) (results : List (Result Outcome)) : Result (List Outcome) := do
  let outcomes ← results.mapM id
  if bounds.allowSize (outcomes.map (·.size)).sum then pure outcomes else throw bounds.exceeded

def Policy.willMend (policy : Policy) (chances : Nat) (fault : Fault) : Bool :=
  policy.guards && 0 < chances && policy.mends (chances - 1) fault

mutual
/-- How it has ended, if it has settled (FAULT-5). -/
def Process.settled? : Process → Option (Result Outcome)
  | .done outcome => some (.ok outcome)
  | .fail fault => some (.error fault)
  | .all bounds tasks _ =>
    match (allSettled? tasks).map (collect bounds) with
    | some (.error fault) => some (.error fault)
    | _ => none
  | _ => none
def Task.settled? : Task → Option (Result Outcome)
  | .mk policy progress current _ _ =>
    match current.settled? with
    | some (.error fault) => if policy.willMend progress.chances fault then none else some (.error fault)
    | other => other
def allSettled? : List Task → Option (List (Result Outcome))
  | [] => some []
  | task :: rest => task.settled?.bind fun result => (allSettled? rest).map (result :: ·)
end

def Task.fault? (task : Task) : Option Fault := if let some (.error fault) := task.settled? then fault else none

def Task.answered : Task → Bool | .mk _ progress .. => progress.answered

def Progress.nextAttempt (progress : Progress) (failed : Process) (chances : Nat) : Progress :=
  let made := progress.made + progress.turn + if failed matches .all .. then 1 else 0
  { progress with attempt := progress.attempt + 1, turn := 0, made, chances }

/-- Takes up a fault that the task mends: `retry` or `on_error`. -/
def Task.mended : Task → Task
  | task@(.mk policy progress current first mend) =>
    match current.settled? with
    | some (.error fault) =>
      if policy.willMend progress.chances fault then
        let chances := progress.chances - 1
        .mk policy (progress.nextAttempt current chances) (mend chances fault) first mend
      else task
    | _ => task

/-- The tasks that a walk has passed: how many are under way, and the size of the results of those that are done. -/
structure Passed where
  underWay : Nat := 0
  size : Nat := 0

def Passed.add (passed : Passed) : Option (Result Outcome) → Passed
  | none => { passed with underWay := passed.underWay + 1 }
  | some (.ok outcome) => { passed with size := passed.size + outcome.size }
  | some (.error _) => passed

/-! The walk of CHILD-7: depth first, each part as far as it can go without an answer. Once the run has failed,
answers are still taken, but no step or task begins (FAULT-1). -/
mutual
def Process.advance (maxSteps : Nat) (guarded : Bool) (turn : Nat) (world : World) : Process → Process × Nat × World
  | .abort fault inPlaceOfStep =>
    (.abort fault inPlaceOfStep, turn,
      world.fail (some (if inPlaceOfStep && maxSteps ≤ world.steps then outOfSteps else fault)))
  | .step next =>
    if world.failure.isNone && world.steps < maxSteps then
      (next ()).advance maxSteps guarded (turn + 1) { world with steps := world.steps + 1 }
    else (.step next, turn, world.fail outOfSteps)
  | .report event next => (next ()).advance maxSteps guarded (turn + 1) { world with events := event :: world.events }
  | .all bounds tasks next =>
    let (tasks, world) := advanceAll maxSteps guarded bounds {} world tasks
    match (allSettled? tasks).map (collect bounds) with
    | some (.ok outcomes) => (next outcomes).advance maxSteps guarded (turn + 1) world
    | _ => (.all bounds tasks next, turn, world)
  | atRest => (atRest, turn, world)

/-- `guarded` says whether the task's own faults may wait (FAULT-1, FAULT-5). -/
def Task.advance (maxSteps : Nat) (guarded : Bool) (world : World) : Task → Task × World
  | .mk policy progress current first mend =>
    let (current, turn, world) := current.advance maxSteps (guarded || policy.guards) progress.turn world
    let task := (Task.mk policy { progress with started := true, answered := false, turn } current first mend).mended
    (task, world.failUnless guarded task.fault?)

/-- A task goes on if there is room (MAP-5). One that has been answered does so in any case (FAULT-1, RUN-7). -/
def advanceAll (maxSteps : Nat) (guarded : Bool) (bounds : Bounds) (passed : Passed) (world : World) :
    List Task → List Task × World
  | [] => ([], world)
  | task :: rest =>
    if task.answered || (world.failure.isNone && bounds.haveRoom passed.underWay) then
      let (task, world) := task.advance maxSteps guarded world
      let passed := passed.add task.settled?
      let world := world.failUnless (guarded || bounds.allowSize passed.size) bounds.exceeded
      let (rest, world) := advanceAll maxSteps guarded bounds passed world rest
      (task :: rest, world)
    else
      let (rest, world) := advanceAll maxSteps guarded bounds passed world rest
      (task :: rest, world)
end

mutual
/-- REQ-7 -/
def Process.pending : Process → List (Address × Request)
  | .ask request _ => [([], request)]
  | .all _ tasks _ => allPending 0 tasks
  | _ => []
def Task.pending : Task → List (Address × Request)
  | .mk policy progress current _ _ =>
    (current.pending.filter fun _ => progress.started).map fun (id, request) =>
      let part := policy.idPart (progress.made + progress.turn + 1)
      (progress.attempt :: progress.turn :: id, { request with id := part ++ request.id })
def allPending (place : Nat) : List Task → List (Address × Request)
  | [] => []
  | task :: rest => (task.pending.map fun (id, request) => (place :: id, request)) ++ allPending (place + 1) rest
end

mutual
/-- Records answers (REQ-9). A node takes its answer when the next walk comes to it. -/
def Process.record (answers : Address → Option Answer) : Process → Process
  | .ask request next =>
    match answers [] with
    | some answer => .report (.answered request) fun _ => next answer
    | none => .ask request next
  | .all bounds tasks next => .all bounds (recordAll answers 0 tasks) next
  | other => other
def Task.record (answers : Address → Option Answer) : Task → Task
  | .mk policy progress current first mend =>
    let own (id : Address) := answers (progress.attempt :: progress.turn :: id)
    let answered := progress.answered || current.pending.any fun (id, _) => (own id).isSome
    .mk policy { progress with answered } (current.record own) first mend
def recordAll (answers : Address → Option Answer) (place : Nat) : List Task → List Task
  | [] => []
  | task :: rest => task.record (fun id => answers (place :: id)) :: recordAll answers (place + 1) rest
end

def Process.failedByItself : Process → Bool | .fail fault => !fault.recurs | _ => false

mutual
def Process.reopen : Process → Process
  | .all bounds tasks next => .all bounds (reopenAll tasks) next
  | other => other
/-- RUN-7. A node that has failed by itself starts again. One whose child has failed keeps its children. -/
def Task.reopen : Task → Task
  | .mk policy progress current first mend =>
    let chances := if (current.settled? matches some (.error _)) then policy.chances else progress.chances
    if policy.restarts && current.failedByItself then
      .mk policy { progress.nextAttempt current chances with started := false } first first mend
    else .mk policy { progress with chances } current.reopen first mend
def reopenAll : List Task → List Task
  | [] => []
  | task :: rest => task.reopen :: reopenAll rest
end

end Stepfold
