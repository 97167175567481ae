import Theorems.Lemmas.NoFailure
/-! A logic of processes: `Ensures P Q` says that every event is a `P` and the outcome a `Q`, whatever the answers. The
scheduler keeps it. -/
namespace Stepfold

/-- The process has settled for good, or waits for an answer: a walk has nothing to do in it. -/
def Process.Rests (policy : Policy) (chances : Nat) : Process → Prop
  | .done _ | .ask .. => True
  | .fail fault => policy.willMend chances fault = false
  | _ => False

mutual
def Process.Ensures (P : Event → Prop) (Q : Outcome → Prop) : Process → Prop
  | .done outcome => Q outcome
  | .fail _ | .abort .. => True
  | .ask request next => P (.answered request) ∧ ∀ answer, (next answer).Ensures P Q
  | .step next => (next ()).Ensures P Q
  | .report event next => P event ∧ (next ()).Ensures P Q
  | .all _ tasks next => ∃ Qs : Nat → Outcome → Prop, AllEnsure P Qs tasks ∧
    ∀ outcomes : List Outcome, (∀ i outcome, outcomes[i]? = some outcome → Qs i outcome) → (next outcomes).Ensures P Q
def Task.Ensures (P : Event → Prop) (Q : Outcome → Prop) : Task → Prop
  | .mk policy _ current first mend => current.Ensures P Q ∧ first.Ensures P Q ∧ ∀ chances fault,
    (mend chances fault).Ensures P Q ∧ (policy.willMend (chances + 1) fault → (mend chances fault).Rests policy chances)
def AllEnsure (P : Event → Prop) (Qs : Nat → Outcome → Prop) : List Task → Prop
  | [] => True
  | task :: rest => task.Ensures P (Qs 0) ∧ AllEnsure P (fun i => Qs (i + 1)) rest
end

variable {P : Event → Prop}

theorem allEnsure_of_each : ∀ {tasks : List Task} {Qs : Nat → Outcome → Prop},
    (∀ i (task : Task), tasks[i]? = some task → task.Ensures P (Qs i)) → AllEnsure P Qs tasks
  | [], _, _ => trivial
  | _ :: _, _, h => ⟨h 0 _ rfl, allEnsure_of_each fun i => h (i + 1)⟩

theorem Process.Ensures.given {α Q} {result : Result α} {stop : Fault → Process} {next : α → Process}
    (stops : ∀ fault, (stop fault).Ensures P Q) (h : ∀ value, result = .ok value → (next value).Ensures P Q) :
    (Process.given result stop next).Ensures P Q := by
  cases result
  · exact stops _
  · exact h _ rfl

theorem Process.Ensures.begin {Q} {process : Process} {policy : Policy} (h : process.Ensures P Q) (plain : policy.guards = false) :
    (Task.begin process policy).Ensures P Q :=
  ⟨h, h, fun _ _ => ⟨trivial, by simp [Policy.willMend, plain]⟩⟩

theorem Task.Ensures.settled {Q outcome} : ∀ {task : Task}, task.Ensures P Q → task.settled? = some (.ok outcome) → Q outcome
  | .mk _ _ current _ _, h, settled => by
    have h := h.1
    rw [Task.settled?] at settled
    split at settled
    · split at settled <;> cases settled
    · cases current <;> simp only [Process.settled?] at settled <;> try cases settled
      · exact h
      · split at settled <;> cases settled

theorem AllEnsure.settled : ∀ {tasks : List Task} {Qs} {outcomes : List Outcome}, AllEnsure P Qs tasks →
    allSettled? tasks = some (outcomes.map .ok) → ∀ i outcome, outcomes[i]? = some outcome → Qs i outcome
  | _, _, [], _, _, _, _, mem => by simp at mem
  | [], _, _ :: _, _, settled, _, _, _ => by simp [allSettled?] at settled
  | _ :: _, _, _ :: _, h, settled, i, _, mem => by
    simp only [allSettled?, Option.bind_eq_some_iff, Option.map_eq_some_iff, List.map_cons, List.cons.injEq] at settled
    obtain ⟨_, head, _, tail, rfl, rfl⟩ := settled
    cases i
    · cases mem; exact h.1.settled head
    · exact AllEnsure.settled h.2 tail _ _ mem

theorem Task.Ensures.mended {Q} : ∀ {task : Task}, task.Ensures P Q → task.mended.Ensures P Q
  | .mk .., h => by
    simp only [Task.mended]
    split
    · split
      · exact ⟨(h.2.2 _ _).1, h.2⟩
      · exact h
    · exact h

mutual
theorem Process.ensures_advance (max guarded turn Q) (world : World) (past : ∀ event ∈ world.events, P event) :
    (p : Process) → p.Ensures P Q →
    (p.advance max guarded turn world).1.Ensures P Q ∧ ∀ event ∈ (p.advance max guarded turn world).2.2.events, P event
  | .done _, h | .fail _, h | .abort .., h | .ask .., h => ⟨h, past⟩
  | .step next, h => by
    rw [Process.advance]
    split
    · exact Process.ensures_advance _ _ _ _ _ (by exact past) (next ()) h
    · exact ⟨h, past⟩
  | .report _ next, h => by
    rw [Process.advance]
    exact Process.ensures_advance _ _ _ _ _ (List.forall_mem_cons.2 ⟨h.1, past⟩) (next ()) h.2
  | .all bounds tasks next, ⟨Qs, each, after⟩ => by
    have ih := allEnsure_advance max guarded bounds {} Qs world past tasks each
    simp only [Process.advance]
    split
    · obtain ⟨_, settled, collected⟩ := Option.map_eq_some_iff.1 ‹_›
      exact Process.ensures_advance _ _ _ _ _ ih.2 (next _) (after _ (ih.1.settled ((collect_ok collected).1 ▸ settled)))
    · exact ⟨⟨Qs, ih.1, after⟩, ih.2⟩
theorem Task.ensures_advance (max guarded Q) (world : World) (past : ∀ event ∈ world.events, P event) :
    (t : Task) → t.Ensures P Q →
    (t.advance max guarded world).1.Ensures P Q ∧ ∀ event ∈ (t.advance max guarded world).2.events, P event
  | .mk policy progress current _ _, h => by
    have ih := Process.ensures_advance max (guarded || policy.guards) progress.turn Q world past current h.1
    simp only [Task.advance]
    exact ⟨Task.Ensures.mended ⟨ih.1, h.2⟩, ih.2⟩
theorem allEnsure_advance (max guarded bounds passed Qs) (world : World) (past : ∀ event ∈ world.events, P event) :
    (ts : List Task) → AllEnsure P Qs ts → AllEnsure P Qs (advanceAll max guarded bounds passed world ts).1 ∧
      ∀ event ∈ (advanceAll max guarded bounds passed world ts).2.events, P event
  | [], h => ⟨h, past⟩
  | task :: rest, h => by
    have head := Task.ensures_advance max guarded _ world past task h.1
    have tail := fun passed world past => allEnsure_advance max guarded bounds passed _ world past rest h.2
    simp only [advanceAll]
    split
    · exact ⟨⟨head.1, (tail _ _ (by exact head.2)).1⟩, (tail _ _ (by exact head.2)).2⟩
    · exact ⟨⟨h.1, (tail _ _ past).1⟩, (tail _ _ past).2⟩
end

mutual
theorem Process.ensures_record (answers Q) : (p : Process) → p.Ensures P Q → (p.record answers).Ensures P Q
  | .done _, h | .fail _, h | .abort .., h | .step _, h | .report .., h => h
  | .ask .., h => by
    rw [Process.record]
    split
    · exact ⟨h.1, h.2 _⟩
    · exact h
  | .all _ tasks _, ⟨Qs, each, after⟩ => ⟨Qs, allEnsure_record _ _ _ tasks each, after⟩
theorem Task.ensures_record (answers Q) : (t : Task) → t.Ensures P Q → (t.record answers).Ensures P Q
  | .mk _ _ current _ _, h => ⟨Process.ensures_record _ _ current h.1, h.2⟩
theorem allEnsure_record (answers place Qs) : (ts : List Task) → AllEnsure P Qs ts → AllEnsure P Qs (recordAll answers place ts)
  | [], h => h
  | task :: rest, h => ⟨Task.ensures_record _ _ task h.1, allEnsure_record _ _ _ rest h.2⟩
end

mutual
theorem Process.ensures_reopen (Q) : (p : Process) → p.Ensures P Q → p.reopen.Ensures P Q
  | .done _, h | .fail _, h | .abort .., h | .step _, h | .report .., h | .ask .., h => h
  | .all _ tasks _, ⟨Qs, each, after⟩ => ⟨Qs, allEnsure_reopen _ tasks each, after⟩
theorem Task.ensures_reopen (Q) : (t : Task) → t.Ensures P Q → t.reopen.Ensures P Q
  | .mk policy _ current _ _, h => by
    by_cases restarts : (policy.restarts && current.failedByItself) = true <;> simp only [Task.reopen, restarts]
    · exact ⟨h.2.1, h.2⟩
    · exact ⟨Process.ensures_reopen _ current h.1, h.2⟩
theorem allEnsure_reopen (Qs) : (ts : List Task) → AllEnsure P Qs ts → AllEnsure P Qs (reopenAll ts)
  | [], h => h
  | task :: rest, h => ⟨Task.ensures_reopen _ task h.1, allEnsure_reopen _ rest h.2⟩
end

end Stepfold
