import Theorems.Lemmas.History
/-! A loop's count never passes its `max_steps`, and grows with each `continue` until it is reset. -/
namespace Stepfold
variable {document : Document} {maxSize loop : Nat} {frame next : Frame} {visits : List Visit}

theorem counts_of_commitStep (h : document.commitStep maxSize frame visits = .ok next) :
    next.counts = countsAfter document.flow frame visits := by
  simp only [Document.commitStep, bind_eq_ok] at h
  obtain ⟨_, _, h⟩ := h
  cases h; rfl

theorem lookup_filter_key (keep : Nat → Bool) (counts : List (Nat × Nat)) :
    (counts.filter fun entry => keep entry.1).lookup loop = if keep loop then counts.lookup loop else none := by
  induction counts <;> grind

theorem lookup_map_key (value : Nat → Nat) (keys : List Nat) :
    (keys.map fun key => (key, value key)).lookup loop = if loop ∈ keys then some (value loop) else none := by
  induction keys <;> grind

theorem count_after (h : document.commitStep maxSize frame visits = .ok next) :
    next.count loop = (if continuesIn loop visits then frame.count loop + 1 else frame.count loop) ∨
      next.count loop = 0 ∧ ¬ KeepsCount document loop visits := by
  have continued : loop ∈ (visits.filter (·.goesRound)).map (·.place) ↔ continuesIn loop visits := by
    simp [continuesIn, and_assoc]
  rw [Frame.count, counts_of_commitStep h]
  simp only [countsAfter]
  generalize rounds : (visits.filter (·.goesRound)).map (·.place) = places at continued
  rw [lookup_filter_key fun loop => !places.any fun outer => (loop ∉ places || loop < outer) && document.flow.encloses outer loop,
    List.lookup_append, lookup_map_key (frame.count · + 1), lookup_filter_key fun loop => visits.all (·.place != loop)]
  split
  · by_cases goes : continuesIn loop visits
    · simp [goes, continued.2 goes]
    · simp only [continued, goes, Bool.false_eq_true, if_false, Option.none_or]
      split
      · exact .inl rfl
      · refine .inr ⟨rfl, ?_⟩
        simp only [continuesIn, KeepsCount] at *; grind
  · refine .inr ⟨rfl, ?_⟩
    rename_i reset
    obtain ⟨outer, mem, -, encloses⟩ : ∃ outer ∈ places, (loop ∉ places ∨ loop < outer) ∧ document.flow.encloses outer loop := by
      simpa using reset
    subst rounds
    simp only [KeepsCount]; grind

theorem History.count_le {steps node rule most} (found : document.nodes[loop]? = some node) (kind : node.kind = .loop rule most)
    (history : History document maxSize steps frame) : frame.count loop ≤ most := by
  induction history with
  | first => exact Nat.zero_le _
  | step _ lawful committed ih =>
    rcases count_after (loop := loop) committed with h | ⟨h, -⟩ <;> rw [h]
    · split
      · obtain ⟨visit, mem, goes⟩ := List.any_eq_true.1 ‹_›
        simp only [Bool.and_eq_true, beq_iff_eq] at goes
        obtain ⟨goes, rfl⟩ := goes
        have ⟨same, below⟩ := lawful visit mem
        exact below rule most (by grind) goes
      · exact ih
    · omega

theorem History.continues_le_count {earlier} : ∀ {recent frame}, History document maxSize (recent ++ earlier) frame →
    (∀ visits ∈ recent, KeepsCount document loop visits) → recent.countP (continuesIn loop) ≤ frame.count loop
  | [], _, _, _ => Nat.zero_le _
  | _ :: _, _, .step history _ committed, keeps => by
    rw [List.forall_mem_cons] at keeps
    have ih := history.continues_le_count keeps.2
    rcases count_after (loop := loop) committed with h | ⟨-, h⟩
    · rw [h, List.countP_cons]; split <;> omega
    · exact absurd keeps.1 h

theorem History.suffix {steps} : ∀ {later frame}, History document maxSize (later ++ steps) frame → ∃ frame, History document maxSize steps frame
  | [], _, h => ⟨_, h⟩
  | _ :: _, _, .step history _ _ => history.suffix

end Stepfold
