import Model.Scheduler
/-! The addresses at which a task may yet ask. They only ever become fewer, and an answer takes its own away. -/
namespace Stepfold

mutual
/-- Within the present turn. -/
def Process.MayAsk (address : Address) : Process → Prop
  | .ask .. => address = []
  | .all _ tasks _ => MayAskAmong address 0 tasks
  | _ => False
def Task.MayAsk (address : Address) : Task → Prop
  | .mk _ progress current _ _ => ∃ attempt turn rest, address = attempt :: turn :: rest ∧
    (progress.attempt < attempt ∨ progress.attempt = attempt ∧ (progress.turn < turn ∨ progress.turn = turn ∧ current.MayAsk rest))
def MayAskAmong (address : Address) (place : Nat) : List Task → Prop
  | [] => False
  | task :: tasks => (∃ rest, address = place :: rest ∧ task.MayAsk rest) ∨ MayAskAmong address (place + 1) tasks
end

theorem MayAskAmong.le {first rest} : ∀ {ts place}, MayAskAmong (first :: rest) place ts → place ≤ first
  | _ :: _, _, .inl ⟨_, h, _⟩ => by cases h; omega
  | _ :: _, _, .inr h => Nat.le_of_succ_le h.le

mutual
theorem Process.mayAsk_of_pending (address request) : (p : Process) → (address, request) ∈ p.pending → p.MayAsk address
  | .done _, h | .fail _, h | .abort .., h | .step _, h | .report .., h | .ask .., h => by
    simp_all [Process.pending, Process.MayAsk]
  | .all _ tasks _, h => mayAskAmong_of_pending _ _ 0 tasks h
theorem Task.mayAsk_of_pending (address request) : (t : Task) → (address, request) ∈ t.pending → t.MayAsk address
  | .mk _ _ current _ _, h => by
    obtain ⟨⟨rest, _⟩, mem, same⟩ := List.mem_map.1 h
    cases same
    exact ⟨_, _, _, rfl, .inr ⟨rfl, .inr ⟨rfl, Process.mayAsk_of_pending _ _ current (List.mem_filter.1 mem).1⟩⟩⟩
theorem mayAskAmong_of_pending (address request place) :
    (ts : List Task) → (address, request) ∈ allPending place ts → MayAskAmong address place ts
  | [], h => nomatch h
  | task :: tasks, h => by
    rcases List.mem_append.1 h with h | h
    · obtain ⟨⟨rest, _⟩, mem, same⟩ := List.mem_map.1 h
      cases same
      exact .inl ⟨_, rfl, Task.mayAsk_of_pending _ _ task mem⟩
    · exact .inr (mayAskAmong_of_pending _ _ _ tasks h)
end

mutual
theorem Process.mayAsk_record (answers address) : (p : Process) → (p.record answers).MayAsk address →
    p.MayAsk address ∧ ∀ request, (address, request) ∈ p.pending → answers address = none
  | .done _, h | .fail _, h | .abort .., h | .step _, h | .report .., h => by simp [Process.record, Process.MayAsk] at h
  | .ask .., h => by rw [Process.record] at h; split at h <;> simp_all [Process.MayAsk]
  | .all _ tasks _, h => mayAskAmong_record _ _ 0 tasks h
theorem Task.mayAsk_record (answers address) : (t : Task) → (t.record answers).MayAsk address →
    t.MayAsk address ∧ ∀ request, (address, request) ∈ t.pending → answers address = none
  | .mk _ progress current _ _, ⟨attempt, turn, rest, same, h⟩ => by
    have ih := Process.mayAsk_record (fun id => answers (progress.attempt :: progress.turn :: id)) rest current
    refine ⟨⟨_, _, _, same, by grind⟩, fun request mem => ?_⟩
    obtain ⟨⟨_, _⟩, inner, again⟩ := List.mem_map.1 mem
    cases again; cases same
    exact (ih (by grind)).2 _ (List.mem_filter.1 inner).1
theorem mayAskAmong_record (answers address place) : (ts : List Task) → MayAskAmong address place (recordAll answers place ts) →
    MayAskAmong address place ts ∧ ∀ request, (address, request) ∈ allPending place ts → answers address = none
  | [], h => nomatch h
  | task :: tasks, .inl ⟨rest, same, h⟩ => by
    have ih := Task.mayAsk_record _ _ task h
    refine ⟨.inl ⟨_, same, ih.1⟩, fun request mem => ?_⟩
    subst same
    rcases List.mem_append.1 mem with mem | mem
    · obtain ⟨_, inner, again⟩ := List.mem_map.1 mem
      cases again; exact ih.2 _ inner
    · have := (mayAskAmong_of_pending _ _ _ _ mem).le; omega
  | task :: tasks, .inr h => by
    have ih := mayAskAmong_record _ _ _ tasks h
    refine ⟨.inr ih.1, fun request mem => ?_⟩
    rcases List.mem_append.1 mem with mem | mem
    · obtain ⟨_, _, again⟩ := List.mem_map.1 mem
      cases again; have := h.le; omega
    · exact ih.2 _ mem
end

theorem Task.mayAsk_mended {address} {t : Task} (h : t.mended.MayAsk address) : t.MayAsk address := by
  rcases t with ⟨policy, progress, current, first, mend⟩
  simp only [Task.mended] at h
  split at h
  · split at h
    · obtain ⟨_, _, _, same, h⟩ := h
      exact ⟨_, _, _, same, .inl (by simp only [Progress.nextAttempt] at h; omega)⟩
    · exact h
  · exact h

mutual
theorem Process.mayAsk_advance (max guarded turn world address) : (p : Process) →
    turn < (p.advance max guarded turn world).2.1 ∨
      turn = (p.advance max guarded turn world).2.1 ∧ ((p.advance max guarded turn world).1.MayAsk address → p.MayAsk address)
  | .done _ | .fail _ | .abort .. | .ask .. => .inr ⟨rfl, id⟩
  | .step next => by
    rw [Process.advance]
    split
    · have := Process.mayAsk_advance max guarded (turn + 1) { world with steps := world.steps + 1 } address (next ())
      exact .inl (by omega)
    · exact .inr ⟨rfl, id⟩
  | .report event next => by
    have := Process.mayAsk_advance max guarded (turn + 1) { world with events := event :: world.events } address (next ())
    rw [Process.advance]
    exact .inl (by omega)
  | .all bounds tasks next => by
    simp only [Process.advance]
    split
    · rename_i outcomes _
      have := Process.mayAsk_advance max guarded (turn + 1) (advanceAll max guarded bounds {} world tasks).2 address (next outcomes)
      exact .inl (by omega)
    · exact .inr ⟨rfl, mayAskAmong_advance _ _ _ _ _ _ 0 tasks⟩
theorem Task.mayAsk_advance (max guarded world address) : (t : Task) → (t.advance max guarded world).1.MayAsk address → t.MayAsk address
  | .mk policy progress current _ _, h => by
    simp only [Task.advance] at h
    obtain ⟨_, _, rest, same, h⟩ := Task.mayAsk_mended h
    have := Process.mayAsk_advance max (guarded || policy.guards) progress.turn world rest current
    exact ⟨_, _, _, same, by grind⟩
theorem mayAskAmong_advance (max guarded bounds passed world address place) :
    (ts : List Task) → MayAskAmong address place (advanceAll max guarded bounds passed world ts).1 → MayAskAmong address place ts
  | [], h => h
  | task :: tasks, h => by
    simp only [advanceAll] at h
    split at h
    · exact h.imp (fun ⟨_, same, h⟩ => ⟨_, same, Task.mayAsk_advance _ _ _ _ task h⟩) (mayAskAmong_advance _ _ _ _ _ _ _ tasks)
    · exact h.imp id (mayAskAmong_advance _ _ _ _ _ _ _ tasks)
end

mutual
theorem Process.mayAsk_reopen (address) : (p : Process) → p.reopen.MayAsk address → p.MayAsk address
  | .done _ | .fail _ | .abort .. | .step _ | .report .. | .ask .. => id
  | .all _ tasks _ => mayAskAmong_reopen _ 0 tasks
theorem Task.mayAsk_reopen (address) : (t : Task) → t.reopen.MayAsk address → t.MayAsk address
  | .mk policy progress current _ _, h => by
    by_cases restarts : (policy.restarts && current.failedByItself) = true <;> simp only [Task.reopen, restarts] at h
    · obtain ⟨_, _, _, same, h⟩ := h
      exact ⟨_, _, _, same, .inl (by simp only [Progress.nextAttempt] at h; omega)⟩
    · obtain ⟨_, _, rest, same, h⟩ := h
      have := Process.mayAsk_reopen rest current
      exact ⟨_, _, _, same, by grind⟩
theorem mayAskAmong_reopen (address place) : (ts : List Task) → MayAskAmong address place (reopenAll ts) → MayAskAmong address place ts
  | [], h => h
  | task :: tasks, h => h.imp (fun ⟨_, same, h⟩ => ⟨_, same, Task.mayAsk_reopen _ task h⟩) (mayAskAmong_reopen _ _ tasks)
end

end Stepfold
