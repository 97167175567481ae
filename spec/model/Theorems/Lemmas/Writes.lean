import Theorems.Lemmas.Members
import Theorems.Lemmas.Result
/-! A commit, seen one field at a time. -/
namespace Stepfold

variable {fields : Fields}

theorem reduce_stays_unset {type reducer current write} (h : reduce type reducer current write = .ok none) : current = none := by
  unfold reduce at h
  split at h <;> try (cases h; done)
  · split at h <;> cases h
  · cases h; rfl
  · split at h
    · generalize toDouble? _ = sum at h; cases sum <;> cases h
    · cases h

theorem fieldAfter_cons {state : State} {write : Write} {value} (h : write.reduce fields (state.get? write.key) = .ok value) (later key) :
    fieldAfter fields state (write :: later) key = fieldAfter fields (value.elim state (state.set write.key)) later key := by
  by_cases same : write.key = key
  · subst same
    cases value
    · simp only [fieldAfter, writesTo, List.filter_cons, decide_true, if_true, List.foldlM_cons, h]
      simp [reduce_stays_unset h]
    · simp [fieldAfter, writesTo, h, Members.get?_set]
  · cases value <;> simp [fieldAfter, writesTo, same, Members.get?_set, Ne.symm same]

theorem Write.conflicts_comm (a b : Write) : a.conflicts fields b = b.conflicts fields a := by
  rw [Bool.eq_iff_iff]; simp only [Write.conflicts]; grind

theorem Write.conflicts_self (a : Write) : a.conflicts fields a = false := by simp [Write.conflicts]

theorem of_foldWrites : ∀ {writes earlier state next}, foldWrites fields earlier state writes = .ok next →
    (∀ a ∈ earlier ++ writes, ∀ b ∈ writes, a.conflicts fields b = false) ∧
      ∀ key, fieldAfter fields state writes key = .ok (next.get? key)
  | [], _, _, _, h => by cases h; simp [fieldAfter, writesTo]
  | write :: later, _, _, _, h => by
    simp only [foldWrites, bind_eq_ok, require_eq_ok] at h
    obtain ⟨_, calm, value, reduced, h⟩ := h
    have ⟨rest, values⟩ := of_foldWrites h
    refine ⟨?_, fun key => by rw [fieldAfter_cons reduced, values]⟩
    simp at calm rest ⊢
    grind [Write.conflicts_comm, Write.conflicts_self]

theorem foldWrites_succeeds : ∀ {writes earlier state}, (∀ a ∈ earlier ++ writes, ∀ b ∈ writes, a.conflicts fields b = false) →
    (∀ key, ∃ value, fieldAfter fields state writes key = .ok value) → ∃ next, foldWrites fields earlier state writes = .ok next
  | [], _, _, _, _ => ⟨_, rfl⟩
  | write :: later, earlier, state, calm, values => by
    obtain ⟨_, h⟩ := values write.key
    simp only [fieldAfter, writesTo, List.filter_cons, decide_true, if_true, List.foldlM_cons, bind_eq_ok] at h
    obtain ⟨value, reduced, -⟩ := h
    simp only [fieldAfter_cons reduced] at values
    obtain ⟨next, h⟩ := foldWrites_succeeds (earlier := write :: earlier) (by grind) values
    refine ⟨next, ?_⟩
    simp only [foldWrites, bind_eq_ok, require_eq_ok]
    exact ⟨(), by simp; grind, value, reduced, h⟩

theorem commit_eq_ok {maxSize state writes next} : commit fields maxSize state writes = .ok next ↔
    foldWrites fields [] state writes = .ok next ∧ ∀ write ∈ writes,
      (next.get? write.key).all (·.within maxSize) ∧ (next.get? write.key).all (fields write.key).meetsSchema := by
  simp only [commit, bind_eq_ok, require_eq_ok, List.all_eq_true, pure_eq_ok, Except.ok.injEq]
  constructor
  · rintro ⟨_, h, _, small, _, valid, rfl⟩; exact ⟨h, fun w mem => ⟨small w mem, valid w mem⟩⟩
  · exact fun ⟨h, good⟩ => ⟨_, h, (), fun w mem => (good w mem).1, (), fun w mem => (good w mem).2, rfl⟩

end Stepfold
