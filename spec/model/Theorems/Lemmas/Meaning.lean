import Theorems.Terms
/-! What a tree of tasks comes to if every request has its answer beforehand. This meaning knows no order of answers,
and the scheduler keeps it: that is why their order does not matter. -/
namespace Stepfold

def Oracle.under (oracle : Oracle) (part : Nat) : Oracle := fun address => oracle (part :: address)

/-- Weights for what happens in a run. With the right ones, a cost is a count of steps, or of one kind of event. -/
structure Weights where
  step : Nat
  abort : Nat
  event : Event → Nat

def World.cost (weights : Weights) (world : World) : Nat :=
  world.steps * weights.step + (world.events.map weights.event).sum

/-- A result, and the cost of coming to it. -/
abbrev Meaning := Result Outcome × Nat

def charge {α} (cost : Nat) (meaning : α × Nat) : α × Nat := (meaning.1, cost + meaning.2)

/-- The meaning of a task, from that of its present attempt and those of its later ones. -/
def mending (policy : Policy) (again : (attempt chances : Nat) → Fault → Meaning) : (chances attempt : Nat) → Meaning → Meaning
  | chances + 1, attempt, (.error fault, cost) =>
    if policy.willMend (chances + 1) fault then
      charge cost (mending policy again chances (attempt + 1) (again (attempt + 1) chances fault))
    else (.error fault, cost)
  | _, _, meaning => meaning

def joining (bounds : Bounds) (next : List Outcome → Meaning) (parts : List (Result Outcome) × Nat) : Meaning :=
  charge parts.2 <| match collect bounds parts.1 with
    | .ok outcomes => next outcomes
    | .error fault => (.error fault, 0)

mutual
def Process.meaning (weights : Weights) (oracle : Oracle) (turn : Nat) : Process → Meaning
  | .done outcome => (.ok outcome, 0)
  | .fail fault => (.error fault, 0)
  | .abort fault _ => (.error fault, weights.abort)
  | .ask request next =>
    charge (weights.event (.answered request)) ((next (oracle [turn])).meaning weights oracle (turn + 1))
  | .step next => charge weights.step ((next ()).meaning weights oracle (turn + 1))
  | .report event next => charge (weights.event event) ((next ()).meaning weights oracle (turn + 1))
  | .all bounds tasks next =>
    joining bounds (fun outcomes => (next outcomes).meaning weights oracle (turn + 1))
      (meanings weights (oracle.under turn) 0 tasks)
def Task.meaning (weights : Weights) (oracle : Oracle) : Task → Meaning
  | .mk policy progress current _ mend =>
    mending policy (fun attempt chances fault => (mend chances fault).meaning weights (oracle.under attempt) 0)
      progress.chances progress.attempt (current.meaning weights (oracle.under progress.attempt) progress.turn)
def meanings (weights : Weights) (oracle : Oracle) (place : Nat) : List Task → List (Result Outcome) × Nat
  | [] => ([], 0)
  | task :: rest =>
    ((task.meaning weights (oracle.under place)).1 :: (meanings weights oracle (place + 1) rest).1,
      (task.meaning weights (oracle.under place)).2 + (meanings weights oracle (place + 1) rest).2)
end

@[simp] theorem charge_zero {α} (m : α × Nat) : charge 0 m = m := by simp [charge]

@[simp] theorem charge_charge {α} (a b) (m : α × Nat) : charge a (charge b m) = charge (a + b) m := by
  simp [charge, Nat.add_assoc]

theorem charge_mending (cost policy again chances attempt m) :
    charge cost (mending policy again chances attempt m) = mending policy again chances attempt (charge cost m) := by
  rcases m with ⟨_ | _, _⟩ <;> cases chances <;> simp [mending, charge]
  split <;> simp [Nat.add_assoc]

theorem charge_joining (cost bounds next parts) :
    charge cost (joining bounds next parts) = joining bounds next (charge cost parts) := by
  simp only [joining, charge_charge]; rfl

@[simp] theorem World.cost_fail (weights world fault) : (World.fail world fault).cost weights = world.cost weights := rfl

@[simp] theorem World.cost_failUnless (weights world spared fault) :
    (World.failUnless world spared fault).cost weights = world.cost weights := rfl

variable (weights : Weights)

mutual
theorem Process.meaning_of_settled (oracle turn result) :
    (p : Process) → p.settled? = some result → p.meaning weights oracle turn = (result, 0)
  | .done _, h | .fail _, h => by simp_all [Process.settled?, Process.meaning]
  | .abort .., h | .ask .., h | .step _, h | .report .., h => by simp [Process.settled?] at h
  | .all bounds tasks next, h => by
    rw [Process.settled?] at h
    split at h
    · obtain ⟨results, settled, collected⟩ := Option.map_eq_some_iff.1 ‹_›
      simp_all [Process.meaning, meanings_of_settled _ 0 results tasks settled, joining]
    · cases h
theorem Task.meaning_of_settled (oracle result) :
    (t : Task) → t.settled? = some result → t.meaning weights oracle = (result, 0)
  | .mk policy progress current first mend, h => by
    have ih := fun r => Process.meaning_of_settled (oracle.under progress.attempt) progress.turn r current
    rw [Task.settled?] at h
    rw [Task.meaning]
    rcases settled : current.settled? with _ | _ | _ <;> simp [settled] at h
    · rw [ih _ settled, ← h.2]
      cases c : progress.chances <;> simp_all [mending]
    · rw [ih _ settled, ← h]; simp [mending]
theorem meanings_of_settled (oracle place results) :
    (ts : List Task) → allSettled? ts = some results → meanings weights oracle place ts = (results, 0)
  | [], h => by simp_all [allSettled?, meanings]
  | task :: rest, h => by
    simp only [allSettled?, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨r, hr, rs, hrs, rfl⟩ := h
    simp [meanings, Task.meaning_of_settled _ r task hr, meanings_of_settled _ _ rs rest hrs]
end

theorem Task.meaning_mended (oracle) (t : Task) : t.mended.meaning weights oracle = t.meaning weights oracle := by
  rcases t with ⟨policy, progress, current, first, mend⟩
  simp only [Task.mended]
  split
  · split
    · rename_i settled mends
      simp only [Task.meaning, Process.meaning_of_settled weights _ _ _ _ settled, Progress.nextAttempt]
      cases c : progress.chances <;> simp only [c] at mends
      · simp [Policy.willMend] at mends
      · simp [mending, mends]
    · rfl
  · rfl

/-! Advancing keeps the result, and moves cost from what is left to do into the world. -/
mutual
theorem Process.meaning_advance (max guarded oracle turn world) : (p : Process) →
    let (p', turn', world') := p.advance max guarded turn world
    charge (world'.cost weights) (p'.meaning weights oracle turn') = charge (world.cost weights) (p.meaning weights oracle turn)
  | .done _ | .fail _ | .abort .. | .ask .. => by simp [Process.advance]
  | .step next => by
    rw [Process.advance]
    by_cases h : (world.failure.isNone && decide (world.steps < max)) = true
    · rw [if_pos h]
      refine (Process.meaning_advance _ _ _ _ _ (next ())).trans ?_
      simp only [Process.meaning, charge_charge, World.cost, Nat.add_mul]; congr 1; omega
    · rw [if_neg h]; rfl
  | .report event next => by
    rw [Process.advance]
    refine (Process.meaning_advance _ _ _ _ _ (next ())).trans ?_
    simp only [Process.meaning, charge_charge, World.cost, List.map_cons, List.sum_cons]; congr 1; omega
  | .all bounds tasks next => by
    have ih := meanings_advance max guarded bounds {} (oracle.under turn) 0 world tasks
    simp only [Process.advance, Process.meaning, charge_joining] at ih ⊢
    rw [← ih]
    split
    · rename_i outcomes h
      obtain ⟨results, settled, collected⟩ := Option.map_eq_some_iff.1 h
      refine (Process.meaning_advance _ _ _ _ _ (next outcomes)).trans ?_
      simp [meanings_of_settled weights _ _ _ _ settled, joining, charge, collected]
    · simp only [Process.meaning, charge_joining]
theorem Task.meaning_advance (max guarded oracle world) : (t : Task) →
    let (t', world') := t.advance max guarded world
    charge (world'.cost weights) (t'.meaning weights oracle) = charge (world.cost weights) (t.meaning weights oracle)
  | .mk policy progress current first mend => by
    have ih := Process.meaning_advance max (guarded || policy.guards) (oracle.under progress.attempt) progress.turn world current
    simp only [Task.advance, Task.meaning_mended, Task.meaning, charge_mending, World.cost_failUnless] at ih ⊢
    rw [ih]
theorem meanings_advance (max guarded bounds passed oracle place world) : (ts : List Task) →
    let (ts', world') := advanceAll max guarded bounds passed world ts
    charge (world'.cost weights) (meanings weights oracle place ts') = charge (world.cost weights) (meanings weights oracle place ts)
  | [] => by simp [advanceAll]
  | task :: rest => by
    have head := Task.meaning_advance max guarded (oracle.under place) world task
    have tail := fun passed world => meanings_advance max guarded bounds passed oracle (place + 1) world rest
    simp only [advanceAll, charge, Prod.mk.injEq] at head tail ⊢
    split
    · simp only [meanings, head.1, (tail _ _).1, true_and]
      rw [Nat.add_left_comm, (tail _ _).2, World.cost_failUnless]; omega
    · simp only [meanings, (tail _ _).1, true_and]
      rw [Nat.add_left_comm, (tail _ _).2]; omega
end

/-- Each answer that is given is the oracle's. -/
def Oracle.Gives (oracle : Oracle) (answers : Address → Option Answer) : Prop :=
  ∀ address answer, answers address = some answer → oracle address = answer

mutual
theorem Process.meaning_record (oracle : Oracle) (turn answers) (h : (oracle.under turn).Gives answers) :
    (p : Process) → (p.record answers).meaning weights oracle turn = p.meaning weights oracle turn
  | .done _ | .fail _ | .abort .. | .step _ | .report .. => by simp [Process.record]
  | .ask request next => by
    rw [Process.record]
    split
    · simp [Process.meaning, ← h _ _ ‹_›, Oracle.under]
    · rfl
  | .all bounds tasks next => by simp only [Process.record, Process.meaning, meanings_record _ _ _ h tasks]
theorem Task.meaning_record (oracle : Oracle) (answers) (h : oracle.Gives answers) :
    (t : Task) → (t.record answers).meaning weights oracle = t.meaning weights oracle
  | .mk policy progress current first mend => by
    simp only [Task.record, Task.meaning]
    rw [Process.meaning_record (oracle.under progress.attempt) progress.turn
      (fun id => answers (progress.attempt :: progress.turn :: id)) (fun _ => h _) current]
theorem meanings_record (oracle : Oracle) (answers place) (h : oracle.Gives answers) :
    (ts : List Task) → meanings weights oracle place (recordAll answers place ts) = meanings weights oracle place ts
  | [] => rfl
  | task :: rest => by
    simp only [recordAll, meanings, meanings_record _ _ _ h rest]
    rw [Task.meaning_record (oracle.under place) (fun id => answers (place :: id)) (fun _ => h _) task]
end

end Stepfold
