import Theorems.Lemmas.Meaning
/-! A walk fails a run only if its meaning is a fault or costs too many steps; and it keeps within `max_steps`. -/
namespace Stepfold

/-- Counts steps, and counts a fault that nothing catches as too many. -/
def stepWeights (max : Nat) : Weights := { step := 1, abort := max + 1, event := fun _ => 0 }

@[simp] theorem cost_stepWeights (max) (world : World) : world.cost (stepWeights max) = world.steps := by
  simp [World.cost, stepWeights, List.map_const']

theorem collect_ok {bounds results outcomes} (h : collect bounds results = .ok outcomes) :
    results = outcomes.map .ok ∧ bounds.allowSize (outcomes.map (·.size)).sum = true := by
  have all : ∀ (results : List (Result Outcome)) outcomes, results.mapM id = .ok outcomes → results = outcomes.map .ok := by
    intro results
    induction results with
    | nil => simp [pure, Except.pure]
    | cons result rest ih =>
      cases result <;> cases h : rest.mapM id <;> simp [h, bind, Except.bind, pure, Except.pure]
      exact ih _ h
  cases m : results.mapM id <;> simp only [collect, m, bind, Except.bind, reduceCtorEq] at h
  split at h <;> cases h
  exact ⟨all _ _ m, ‹_›⟩

theorem Bounds.allowSize_of_le {bounds : Bounds} {a b} (h : bounds.allowSize b = true) (le : a ≤ b) :
    bounds.allowSize a = true := by
  cases s : bounds.size <;> simp_all [Bounds.allowSize]; omega

theorem cost_le_mending (policy again chances attempt) (m : Meaning) : m.2 ≤ (mending policy again chances attempt m).2 := by
  rcases m with ⟨_ | _, _⟩ <;> cases chances <;> simp [mending]
  split <;> simp [charge]

theorem mending_unguarded {policy : Policy} (h : policy.guards = false) (again chances attempt m) :
    mending policy again chances attempt m = m := by
  rcases m with ⟨_ | _, _⟩ <;> cases chances <;> simp [mending, Policy.willMend, h]

mutual
theorem Process.advance_spares (max guarded oracle turn) (world : World) (calm : world.failure = none) : (p : Process) →
    world.steps + (p.meaning (stepWeights max) oracle turn).2 ≤ max →
    (guarded = false → ∃ outcome, (p.meaning (stepWeights max) oracle turn).1 = .ok outcome) →
    (p.advance max guarded turn world).2.2.failure = none
  | .done _, _, _ | .fail _, _, _ | .ask .., _, _ => by simpa [Process.advance]
  | .abort .., cheap, _ => by simp [Process.meaning, stepWeights] at cheap; omega
  | .step next, cheap, good => by
    have one : (stepWeights max).step = 1 := rfl
    simp only [Process.meaning, charge] at cheap good
    rw [Process.advance, if_pos (by simp [calm]; omega)]
    exact Process.advance_spares max _ oracle _ _ (by exact calm) (next ()) (by simp only []; omega) good
  | .report _ next, cheap, good => by
    simp only [Process.meaning, charge] at cheap good
    rw [Process.advance]
    exact Process.advance_spares max _ oracle _ _ (by exact calm) (next ()) (by simp only []; omega) good
  | .all bounds tasks next, cheap, good => by
    simp only [Process.meaning, joining, charge] at cheap good
    have spared := advanceAll_spares max guarded bounds {} (oracle.under turn) 0 world calm tasks (by omega) fun unguarded => by
      obtain ⟨_, ok⟩ := good unguarded
      split at ok
      · exact ⟨_, (collect_ok ‹_›).1, by simpa using (collect_ok ‹_›).2⟩
      · cases ok
    have kept := meanings_advance (stepWeights max) max guarded bounds {} (oracle.under turn) 0 world tasks
    simp only [Process.advance]
    split
    · rename_i outcomes h
      obtain ⟨results, settled, collected⟩ := Option.map_eq_some_iff.1 h
      simp only [meanings_of_settled _ _ _ _ _ settled, charge, Prod.mk.injEq, cost_stepWeights] at kept
      simp only [← kept.1, collected] at cheap good
      exact Process.advance_spares max _ oracle _ _ spared (next outcomes) (by omega) good
    · exact spared
theorem Task.advance_spares (max guarded oracle) (world : World) (calm : world.failure = none) : (t : Task) →
    world.steps + (t.meaning (stepWeights max) oracle).2 ≤ max →
    (guarded = false → ∃ outcome, (t.meaning (stepWeights max) oracle).1 = .ok outcome) →
    (t.advance max guarded world).2.failure = none
  | .mk policy progress current first mend, cheap, good => by
    have spared := Process.advance_spares max (guarded || policy.guards) (oracle.under progress.attempt) progress.turn world calm
      current (Nat.le_trans (Nat.add_le_add_left (by rw [Task.meaning]; exact cost_le_mending ..) _) cheap) fun h => by
        rw [Bool.or_eq_false_iff] at h
        simpa only [Task.meaning, mending_unguarded h.2] using good h.1
    have kept := congrArg Prod.fst (Task.meaning_advance (stepWeights max) max guarded oracle world (.mk policy progress current first mend))
    simp only [Task.advance, charge, World.failUnless, World.fail, spared, Option.none_or] at kept ⊢
    cases guarded
    · obtain ⟨_, ok⟩ := good rfl
      simp only [Task.fault?, Bool.false_eq_true, if_false]
      split
      · rw [Task.meaning_of_settled _ _ _ _ ‹_›, ok] at kept; cases kept
      · rfl
    · rfl
theorem advanceAll_spares (max guarded) (bounds : Bounds) (passed : Passed) (oracle place) (world : World)
    (calm : world.failure = none) : (ts : List Task) →
    world.steps + (meanings (stepWeights max) oracle place ts).2 ≤ max →
    (guarded = false → ∃ outcomes : List Outcome, (meanings (stepWeights max) oracle place ts).1 = outcomes.map .ok ∧
      bounds.allowSize (passed.size + (outcomes.map (·.size)).sum) = true) →
    (advanceAll max guarded bounds passed world ts).2.failure = none
  | [], _, _ => by simpa [advanceAll]
  | task :: rest, cheap, good => by
    simp only [meanings] at cheap good
    have kept := Task.meaning_advance (stepWeights max) max guarded (oracle.under place) world task
    simp only [charge, Prod.mk.injEq, cost_stepWeights] at kept
    have parts : guarded = false → (∃ outcome, (task.meaning (stepWeights max) (oracle.under place)).1 = .ok outcome) ∧
        ∃ outcomes : List Outcome, (meanings (stepWeights max) oracle (place + 1) rest).1 = outcomes.map .ok ∧
          bounds.allowSize ((passed.add (task.advance max guarded world).1.settled?).size + (outcomes.map (·.size)).sum) = true := by
      intro unguarded
      obtain ⟨_ | ⟨outcome, outcomes⟩, oks, small⟩ := good unguarded <;> simp at oks
      refine ⟨⟨_, oks.1⟩, outcomes, oks.2, Bounds.allowSize_of_le small ?_⟩
      rcases settled : (task.advance max guarded world).1.settled? with _ | _ | _ <;> simp [Passed.add]
      have := kept.1
      rw [Task.meaning_of_settled _ _ _ _ settled, oks.1] at this
      cases this; omega
    have spared := Task.advance_spares max guarded (oracle.under place) world calm task (by omega) fun h => (parts h).1
    simp only [advanceAll]
    split
    · refine advanceAll_spares max guarded bounds _ oracle (place + 1) _ ?_ rest ?_ fun h => (parts h).2
      · cases guarded
        · obtain ⟨_, _, _, small⟩ := parts rfl
          simp [World.failUnless, World.fail, spared, Bounds.allowSize_of_le small (Nat.le_add_right ..)]
        · simp [World.failUnless, World.fail, spared]
      · simp only [World.failUnless, World.fail]; omega
    · refine advanceAll_spares max guarded bounds _ oracle (place + 1) _ calm rest (by omega) fun unguarded => ?_
      obtain ⟨_ | ⟨_, outcomes⟩, oks, small⟩ := good unguarded <;> simp at oks
      exact ⟨outcomes, oks.2, Bounds.allowSize_of_le small (by simp)⟩
end

mutual
theorem Process.advance_steps (max guarded turn) (world : World) (h : world.steps ≤ max) :
    (p : Process) → (p.advance max guarded turn world).2.2.steps ≤ max
  | .done _ | .fail _ | .ask .. | .abort .. => h
  | .step next => by
    rw [Process.advance]
    split
    · exact Process.advance_steps _ _ _ _ (by simp_all; omega) (next ())
    · exact h
  | .report _ next => by rw [Process.advance]; exact Process.advance_steps _ _ _ _ (by exact h) (next ())
  | .all bounds tasks next => by
    have ih := advanceAll_steps max guarded bounds {} world h tasks
    simp only [Process.advance]
    split
    · exact Process.advance_steps _ _ _ _ ih (next _)
    · exact ih
theorem Task.advance_steps (max guarded) (world : World) (h : world.steps ≤ max) :
    (t : Task) → (t.advance max guarded world).2.steps ≤ max
  | .mk _ _ current _ _ => Process.advance_steps _ _ _ _ h current
theorem advanceAll_steps (max guarded bounds passed) (world : World) (h : world.steps ≤ max) :
    (ts : List Task) → (advanceAll max guarded bounds passed world ts).2.steps ≤ max
  | [] => h
  | task :: rest => by
    simp only [advanceAll]
    split
    · exact advanceAll_steps _ _ _ _ _ (by exact Task.advance_steps _ _ _ h task) rest
    · exact advanceAll_steps _ _ _ _ _ h rest
end

end Stepfold
