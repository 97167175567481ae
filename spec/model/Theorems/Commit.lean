import Theorems.Lemmas.Writes
import Theorems.Reducers
/-! The commit. `fieldAfter` folds one field's own writes through its reducer. -/
namespace Stepfold
variable {fields : Fields} {maxSize : Nat} {state next : State} {writes : List Write}

/-- A commit that gives a state has made every write to every field. So if one write fails, it gives no state. -/
theorem a_commit_is_all_or_nothing (h : commit fields maxSize state writes = .ok next) (key) :
    fieldAfter fields state writes key = .ok (next.get? key) :=
  (of_foldWrites (commit_eq_ok.1 h).1).2 key

/-- A field that nobody writes keeps its value, or stays unset. -/
theorem untouched_fields_stay (h : commit fields maxSize state writes = .ok next) {key}
    (untouched : ∀ write ∈ writes, write.key ≠ key) : next.get? key = state.get? key := by
  have none : writesTo key writes = [] := by simpa [writesTo] using untouched
  simpa [fieldAfter, none, eq_comm] using a_commit_is_all_or_nothing h key

/-- Any order of the writes that keeps the order of each field's own succeeds too, with the same values. -/
theorem writes_to_different_fields_commute {reordered} (same : ∀ key, writesTo key reordered = writesTo key writes)
    (h : commit fields maxSize state writes = .ok next) :
    ∃ next', commit fields maxSize state reordered = .ok next' ∧ ∀ key, next'.get? key = next.get? key := by
  have ⟨folded, good⟩ := commit_eq_ok.1 h
  have ⟨calm, values⟩ := of_foldWrites folded
  have among (write) (mem : write ∈ reordered) : write ∈ writes :=
    (List.mem_filter.1 (show write ∈ writesTo write.key writes from same _ ▸ by simpa [writesTo])).1
  have values' (key) : fieldAfter fields state reordered key = .ok (next.get? key) := by
    rw [← values, fieldAfter, same]; rfl
  obtain ⟨next', folded'⟩ := foldWrites_succeeds (earlier := [])
    (fun a ha b hb => calm a (among a ha) b (among b hb)) fun key => ⟨_, values' key⟩
  have agree (key) : next'.get? key = next.get? key :=
    Except.ok.inj (((of_foldWrites folded').2 key).symm.trans (values' key))
  exact ⟨next', commit_eq_ok.2 ⟨folded', fun write mem => agree _ ▸ good write (among write mem)⟩, agree⟩

/-- A well-typed state stays so, if each field's reducer goes with its type, as loading requires (RED-8). -/
theorem a_well_typed_state_stays_so (valid : ∀ key, (fields key).reducer.goesWith (fields key).type)
    (typed : WellTyped fields state) (h : commit fields maxSize state writes = .ok next) : WellTyped fields next := by
  intro key
  constructor
  · have fold := a_commit_is_all_or_nothing h key
    have keys : ∀ write ∈ writesTo key writes, write.key = key := by simp [writesTo]
    have fits := (typed key).1
    unfold fieldAfter at fold
    generalize writesTo key writes = own, state.get? key = current at fold keys fits
    induction own generalizing current with
    | nil => simp_all
    | cons write later ih =>
      simp only [List.foldlM_cons, bind_eq_ok, List.forall_mem_cons] at fold keys
      obtain ⟨value, reduced, fold⟩ := fold
      obtain ⟨rfl, keys⟩ := keys
      refine ih value fold keys (reducers_keep_the_type ?_ fits reduced)
      unfold Write.reducer; split
      · simp [Reducer.goesWith]
      · exact valid _
  · by_cases written : ∃ write ∈ writes, write.key = key
    · obtain ⟨write, mem, rfl⟩ := written
      exact ((commit_eq_ok.1 h).2 write mem).2
    · rw [untouched_fields_stay h (by simpa using written)]; exact (typed key).2

end Stepfold
