import Theorems.Lemmas.Ensures
/-! After a walk that does not fail the run, whatever has not settled has a request pending. -/
namespace Stepfold
variable {P : Event → Prop}

theorem Task.mended_rests {Q} : ∀ {task : Task}, task.Ensures P Q →
    (match task with | .mk _ progress current _ _ => progress.started ∧ (current.settled? = none → current.pending ≠ [])) →
    task.mended.settled? = none → task.mended.pending ≠ []
  | .mk policy progress current _ mend, h, ⟨started, rests⟩ => by
    rcases settled : current.settled? with _ | fault | _ <;> simp only [Task.mended, settled]
    · intro _; simpa [Task.pending, started, List.filter_eq_self.2] using rests settled
    · split
      · rename_i mends
        have positive : progress.chances - 1 + 1 = progress.chances := by simp [Policy.willMend] at mends; omega
        have next := (h.2.2 (progress.chances - 1) fault).2 (by rwa [positive])
        generalize mend (progress.chances - 1) fault = process at next
        cases process <;> simp_all [Process.Rests, Task.settled?, Process.settled?, Task.pending, Process.pending, Progress.nextAttempt]
      · simp_all [Task.settled?]
    · simp [Task.settled?, settled]

theorem World.calm_of_failUnless {world : World} {spared fault} (h : (world.failUnless spared fault).failure = none) :
    world.failure = none := (Option.or_eq_none_iff.1 h).1

theorem Task.fault?_advance (max world) : ∀ task : Task,
    (task.advance max false world).2.failure = none → (task.advance max false world).1.fault? = none
  | .mk .., h => by simp only [Task.advance] at h ⊢; exact (Option.or_eq_none_iff.1 h).2

mutual
theorem Process.advance_rests (max guarded turn Q) (world : World) (past : ∀ event ∈ world.events, P event) :
    (p : Process) → p.Ensures P Q → (p.advance max guarded turn world).2.2.failure = none → world.failure = none ∧
    ((p.advance max guarded turn world).1.settled? = none → (p.advance max guarded turn world).1.pending ≠ [])
  | .done _, _ | .fail _, _ | .ask .., _ | .abort .., _ => by
    simp +contextual [Process.advance, Process.settled?, Process.pending, World.fail]
  | .step next, h => by
    rw [Process.advance]
    split
    · exact Process.advance_rests max guarded _ Q { world with steps := world.steps + 1 } past (next ()) h
    · simp [World.fail]
  | .report _ next, h => by
    rw [Process.advance]
    exact Process.advance_rests max guarded _ Q { world with events := _ } (List.forall_mem_cons.2 ⟨h.1, past⟩) (next ()) h.2
  | .all bounds tasks next, ⟨Qs, each, after⟩ => by
    have kept := allEnsure_advance max guarded bounds {} Qs world past tasks each
    have ih := advanceAll_rests max guarded bounds {} Qs world past tasks each
    simp only [Process.advance]
    split <;> intro calm
    · obtain ⟨_, settled, collected⟩ := Option.map_eq_some_iff.1 ‹_›
      have ⟨calm, rests⟩ := Process.advance_rests _ _ _ _ _ kept.2 (next _)
        (after _ (kept.1.settled ((collect_ok collected).1 ▸ settled))) calm
      exact ⟨(ih calm).1, rests⟩
    · refine ⟨(ih calm).1, fun unsettled => (ih calm).2 rfl ?_⟩
      rcases settled : allSettled? (advanceAll max guarded bounds {} world tasks).1 with _ | results
      · rfl
      · cases collected : collect bounds results <;> simp_all [Process.settled?]
theorem Task.advance_rests (max guarded Q) (world : World) (past : ∀ event ∈ world.events, P event) :
    (t : Task) → t.Ensures P Q → (t.advance max guarded world).2.failure = none → world.failure = none ∧
    ((t.advance max guarded world).1.settled? = none → (t.advance max guarded world).1.pending ≠ [])
  | .mk policy progress current _ _, h, calm => by
    simp only [Task.advance] at calm ⊢
    have kept := Process.ensures_advance max (guarded || policy.guards) progress.turn Q world past current h.1
    have ih := Process.advance_rests max (guarded || policy.guards) progress.turn Q world past current h.1 (World.calm_of_failUnless calm)
    exact ⟨ih.1, Task.mended_rests (Q := Q) (P := P) ⟨kept.1, h.2⟩ ⟨rfl, ih.2⟩⟩
theorem advanceAll_rests (max guarded bounds) (passed : Passed) (Qs) (world : World) (past : ∀ event ∈ world.events, P event) :
    (ts : List Task) → AllEnsure P Qs ts → (advanceAll max guarded bounds passed world ts).2.failure = none → world.failure = none ∧
    ∀ {place}, passed.underWay = 0 → allSettled? (advanceAll max guarded bounds passed world ts).1 = none →
      allPending place (advanceAll max guarded bounds passed world ts).1 ≠ []
  | [], _ => by simp [advanceAll, allSettled?]
  | task :: rest, h => by
    simp only [advanceAll]
    split <;> intro calm
    · have tail := advanceAll_rests max guarded bounds _ _ _ (by exact (Task.ensures_advance max guarded _ world past task h.1).2) rest h.2 calm
      have head := Task.advance_rests max guarded _ world past task h.1 (World.calm_of_failUnless tail.1)
      refine ⟨head.1, fun idle unsettled => ?_⟩
      simp only [allPending, ne_eq, List.append_eq_nil_iff, List.map_eq_nil_iff, not_and]
      intro silent
      obtain ⟨result, settled⟩ := Option.ne_none_iff_exists'.1 fun unsettled => head.2 unsettled silent
      refine tail.2 (by cases result <;> simpa [settled, Passed.add]) ?_
      simpa [allSettled?, settled] using unsettled
    · have calm := (advanceAll_rests max guarded bounds _ _ _ past rest h.2 calm).1
      refine ⟨calm, fun idle => absurd ?_ ‹¬ _›⟩
      cases limit : bounds.concurrency <;> simp [calm, Bounds.haveRoom, idle, limit]
      omega
end

end Stepfold
