import Model.Graph
/-! `search` finds the least set that holds the sources and is closed under the edges. -/
namespace Stepfold
variable {edges : Nat → List Nat}

theorem search_go_least (P : Nat → Prop) : ∀ (rounds) (allowed sources : List Nat),
    (∀ n ∈ allowed, n ∈ sources → P n) → (∀ m, P m → ∀ n ∈ allowed, n ∈ edges m → P n) →
    ∀ n ∈ search.go edges rounds allowed sources, P n
  | 0, _, _, _, _ => by simp [search.go]
  | rounds + 1, allowed, sources, base, closed => by
    have ih := search_go_least P rounds (allowed.filter (· ∉ sources)) ((allowed.filter (· ∈ sources)).flatMap edges)
      (by simp only [List.mem_filter, List.mem_flatMap]; grind) (by grind)
    simp only [search.go]; grind

theorem search_go_closed : ∀ (rounds) (allowed sources : List Nat), allowed.length ≤ rounds → ∀ n ∈ allowed,
    (n ∈ sources ∨ ∃ m ∈ search.go edges rounds allowed sources, n ∈ edges m) → n ∈ search.go edges rounds allowed sources
  | 0, _, _, _ => by simp_all
  | rounds + 1, allowed, sources, enough => by
    simp only [search.go]
    split
    · simp_all
    · obtain ⟨found, mem⟩ := List.exists_mem_of_ne_nil _ ‹_›
      have fewer : (allowed.filter (· ∉ sources)).length < allowed.length :=
        List.length_filter_lt_length_iff_exists.2 ⟨found, by simpa using mem⟩
      have ih := search_go_closed rounds (allowed.filter (· ∉ sources)) ((allowed.filter (· ∈ sources)).flatMap edges) (by omega)
      grind

theorem mem_search_self {allowed : List Nat} {n} (h : n ∈ allowed) : n ∈ search edges allowed [n] :=
  search_go_closed _ _ _ (Nat.le_refl _) n h (.inl (by simp))

theorem mem_of_mem_search {allowed sources : List Nat} {n} (h : n ∈ search edges allowed sources) : n ∈ allowed :=
  search_go_least (· ∈ allowed) _ _ _ (fun _ h _ => h) (fun _ _ _ h _ => h) n h

theorem search_trans {allowed : List Nat} {a b c} (first : b ∈ search edges allowed [a]) (second : c ∈ search edges allowed [b]) :
    c ∈ search edges allowed [a] :=
  search_go_least (· ∈ search edges allowed [a]) _ _ _ (by simp_all)
    (fun m found n mem edge => search_go_closed _ _ _ (Nat.le_refl _) n mem (.inr ⟨m, found, edge⟩)) c second

/-- Following the edges, one comes to a node that can be reached back from all that it reaches. -/
theorem exists_closed_group {allowed : List Nat} (n) (h : n ∈ allowed) :
    ∃ m ∈ allowed, ∀ other ∈ search edges allowed [m], m ∈ search edges allowed [other] := by
  by_cases closed : ∀ other ∈ search edges allowed [n], n ∈ search edges allowed [other]
  · exact ⟨n, h, closed⟩
  · obtain ⟨other, reached, oneWay⟩ : ∃ other ∈ search edges allowed [n], n ∉ search edges allowed [other] := by simpa using closed
    have : (allowed.filter (· ∈ search edges allowed [other])).length < (allowed.filter (· ∈ search edges allowed [n])).length := by
      have within : allowed.filter (· ∈ search edges allowed [other]) =
          (allowed.filter (· ∈ search edges allowed [n])).filter (· ∈ search edges allowed [other]) := by
        rw [List.filter_filter]
        exact List.filter_congr fun _ _ => by simpa using search_trans reached
      rw [within]
      exact List.length_filter_lt_length_iff_exists.2 ⟨n, by simp [h, mem_search_self h], by simpa⟩
    exact exists_closed_group other (mem_of_mem_search reached)
termination_by (allowed.filter (· ∈ search edges allowed [n])).length

theorem activeAmong_subset (holds reached) : activeAmong holds reached ⊆ reached := by
  intro node mem
  simp only [activeAmong] at mem
  split at mem
  · exact List.mem_of_find?_eq_some (Option.mem_toList.1 mem)
  · exact (List.mem_filter.1 mem).1

theorem activeAmong_ne_nil (holds) {reached : List Nat} (h : reached ≠ []) : activeAmong holds reached ≠ [] := by
  obtain ⟨node, mem⟩ := List.exists_mem_of_ne_nil _ h
  simp only [activeAmong]
  split
  · simpa using exists_closed_group (edges := fun node => reached.filter (holds · node)) node mem
  · assumption

end Stepfold
