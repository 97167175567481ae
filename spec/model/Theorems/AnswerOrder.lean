import Theorems.Lemmas.Delivery
/-! The order in which answers arrive. An `Oracle` fixes the answer to each request, a cache's and a timer's too, and
`deliver` gives them in some order and some batches. -/
namespace Stepfold

/-- If one way of delivering the answers ends `done`, no other way fails. Each that ends has the same state, the same
number of steps, and the same events in some order: the same requests answered, and the same commits in every frame.

That one way ends `done` is needed: of two faults, the one that arrives first fails the run (FAULT-1). -/
theorem answer_order_does_not_matter {program : Program} {input oracle batches otherBatches state} {run one other : Run}
    (started : program.start input = .ok run)
    (oneWay : run.deliver oracle batches = .ok one) (done : one.status = .done state)
    (otherWay : run.deliver oracle otherBatches = .ok other) :
    other.status = .waiting ∨
      other.status = .done state ∧ other.world.steps = one.world.steps ∧ other.world.events.Perm one.world.events := by
  obtain ⟨origin, begun⟩ : ∃ origin : Run, origin.Continues oracle run := by
    obtain ⟨_, _, rfl⟩ := Program.start_eq_ok started
    exact ⟨_, Run.Continues.advance ⟨rfl, Nat.zero_le _, fun _ => rfl, fun _ => rfl⟩⟩
  have first := begun.deliver oneWay
  have second := begun.deliver otherWay
  obtain ⟨outcome, rfl, meaning⟩ := Run.status_done (oracle := oracle) done
  have spared := second.spared ⟨outcome, _, (first.meaning _).symm.trans (meaning _), by simpa using first.steps⟩
  cases status : other.status with
  | waiting => exact .inl rfl
  | failed => simp only [Run.status, spared] at status; split at status <;> simp_all
  | done =>
    obtain ⟨_, rfl, meaning'⟩ := Run.status_done (oracle := oracle) status
    have same (weights) :=
      (meaning' weights).symm.trans <| (second.meaning _).trans <| (first.meaning _).symm.trans (meaning _)
    simp only [Prod.mk.injEq, Except.ok.injEq] at same
    refine .inr ⟨by rw [(same (stepWeights 0)).1], by simpa using (same (stepWeights 0)).2, ?_⟩
    classical
    refine List.perm_iff_count.2 fun event => ?_
    rw [List.count_eq_countP, List.count_eq_countP, ← cost_counting, ← cost_counting]
    exact (same _).2

end Stepfold
