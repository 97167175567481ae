import Theorems.Lemmas.Calls
/-! Delivering an oracle's answers, in any batches, keeps a run's meaning. -/
namespace Stepfold

/-- The result that a run will have, and the cost of its past and its future together. -/
def Run.meaning (run : Run) (weights : Weights) (oracle : Oracle) : Meaning :=
  charge (run.world.cost weights) (run.root.meaning weights oracle)

/-- The oracle's answers lead to a result, within `max_steps`. -/
def Run.Succeeds (run : Run) (oracle : Oracle) : Prop :=
  ∃ outcome steps, run.meaning (stepWeights run.maxSteps) oracle = (.ok outcome, steps) ∧ steps ≤ run.maxSteps

/-- `later` has the meaning of `run`, and has not failed if that succeeds. -/
structure Run.Continues (oracle : Oracle) (run later : Run) : Prop where
  maxSteps : later.maxSteps = run.maxSteps
  steps : later.world.steps ≤ run.maxSteps
  meaning : ∀ weights, later.meaning weights oracle = run.meaning weights oracle
  spared : run.Succeeds oracle → later.world.failure = none

variable {oracle : Oracle} {run later : Run}

theorem Run.Continues.advance (h : run.Continues oracle later) : run.Continues oracle later.advance where
  maxSteps := h.maxSteps
  steps := h.maxSteps ▸ Task.advance_steps _ _ _ (h.maxSteps ▸ h.steps) _
  meaning weights := (Task.meaning_advance weights later.maxSteps false oracle later.world later.root).trans (h.meaning weights)
  spared succeeds := by
    have ⟨outcome, steps, meaning, within⟩ := succeeds
    rw [← h.meaning, ← h.maxSteps] at meaning
    simp only [Run.meaning, charge, Prod.mk.injEq, cost_stepWeights] at meaning
    exact Task.advance_spares _ _ oracle _ (h.spared succeeds) _ (by have := h.maxSteps; omega) fun _ => ⟨_, meaning.1⟩

theorem Run.Continues.deliver {last} : ∀ {batches later}, run.Continues oracle later → later.deliver oracle batches = .ok last →
    run.Continues oracle last
  | [], _, h, delivered => by cases delivered; exact h
  | batch :: _, later, h, delivered => by
    simp only [Run.deliver, List.foldlM_cons, bind_eq_ok] at delivered
    obtain ⟨_, resumed, delivered⟩ := delivered
    obtain ⟨-, rfl⟩ := Run.resume_eq_ok resumed
    refine Run.Continues.deliver (Run.Continues.advance ?_) delivered
    refine ⟨h.maxSteps, h.steps, fun weights => ?_, h.spared⟩
    rw [← h.meaning, Run.meaning, Run.meaning, Task.meaning_record]
    intro address answer found
    obtain ⟨_, _, same, -⟩ := List.lookup_eq_some_iff.1 found
    obtain ⟨_, _, pair⟩ := List.mem_map.1 (same ▸ List.mem_append_right _ List.mem_cons_self)
    cases pair; rfl

theorem Run.status_done {state} (h : run.status = .done state) :
    ∃ outcome, outcome.result = state ∧ ∀ weights, run.meaning weights oracle = (.ok outcome, run.world.cost weights) := by
  unfold Run.status at h
  split at h <;> cases h
  exact ⟨_, rfl, fun weights => by simp [Run.meaning, Task.meaning_of_settled weights _ _ _ ‹_›, charge]⟩

theorem cost_counting (test : Event → Bool) (world : World) :
    world.cost { step := 0, abort := 0, event := fun event => if test event then 1 else 0 } = world.events.countP test := by
  simp only [World.cost, Nat.mul_zero, Nat.zero_add]
  induction world.events <;> simp_all [List.countP_cons, Nat.add_comm]

end Stepfold
