import Model.Fault
/-! When a computation that may fail succeeds. -/
namespace Stepfold
variable {α β : Type}

@[simp] theorem pure_eq_ok (a : α) : (pure a : Result α) = .ok a := rfl
@[simp] theorem ok_bind (a : α) (f : α → Result β) : (Except.ok a >>= f) = f a := rfl
@[simp] theorem error_bind (e) (f : α → Result β) : (Except.error e >>= f) = .error e := rfl
@[simp] theorem fault_ne_ok (code) (a : α) : fault code = .ok a ↔ False := by simp [fault]

theorem bind_eq_ok {x : Result α} {f : α → Result β} {b} : (x >>= f) = .ok b ↔ ∃ a, x = .ok a ∧ f a = .ok b := by
  cases x <;> simp

@[simp] theorem require_eq_ok {condition code u} : require condition code = .ok u ↔ condition = true := by
  cases condition <;> simp [require]

theorem of_mapM_eq_ok {f : α → Result β} : ∀ {as : List α} {bs}, as.mapM f = .ok bs → ∀ a ∈ as, ∃ b ∈ bs, f a = .ok b
  | _ :: _, _, h, a, mem => by
    simp only [List.mapM_cons, bind_eq_ok, pure_eq_ok, Except.ok.injEq] at h
    obtain ⟨b, head, bs, tail, rfl⟩ := h
    rcases List.mem_cons.1 mem with rfl | mem
    · exact ⟨b, by simp, head⟩
    · obtain ⟨b, mem, ok⟩ := of_mapM_eq_ok tail a mem
      exact ⟨b, by simp [mem], ok⟩

end Stepfold
