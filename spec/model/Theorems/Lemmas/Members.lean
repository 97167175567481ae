import Theorems.Terms
/-! Setting and merging an object's members. -/
namespace Stepfold.Members

theorem get?_set (members : Members) (key value other) :
    (members.set key value).get? other = if other = key then some value else members.get? other := by
  induction members with
  | nil => grind [set, get?]
  | cons head rest ih => grind [set, get?]

theorem mem_keys_set (members : Members) (key value other) :
    other ∈ (members.set key value).map (·.1) ↔ other = key ∨ other ∈ members.map (·.1) := by
  induction members with
  | nil => simp [set]
  | cons head rest ih => simp only [set]; split <;> simp only [List.map_cons, List.mem_cons, ih] <;> grind

theorem Distinct.set {members : Members} (h : members.Distinct) (key value) : (members.set key value).Distinct := by
  induction members with
  | nil => simp [Members.set, Distinct]
  | cons head rest ih =>
    simp only [Members.set]
    split <;> simp only [Distinct, List.map_cons, List.nodup_cons, mem_keys_set] at * <;> grind

theorem set_set (members : Members) (key a b) : (members.set key a).set key b = members.set key b := by
  induction members <;> grind [set]

theorem set_comm {members : Members} {key other} (has : key ∈ members.map (·.1)) (differ : key ≠ other) (a b) :
    (members.set other b).set key a = (members.set key a).set other b := by
  induction members with
  | nil => cases has
  | cons head rest ih => simp only [List.map_cons, List.mem_cons] at has; grind [set]

theorem merge_cons (lower : Members) (key value rest) : lower.merge ((key, value) :: rest) = (lower.set key value).merge rest := rfl

theorem set_merge {key} (value) : ∀ {upper lower : Members}, key ∈ lower.map (·.1) → key ∉ upper.map (·.1) →
    (lower.merge upper).set key value = (lower.set key value).merge upper
  | [], _, _, _ => rfl
  | (other, _) :: rest, lower, has, lacks => by
    simp only [List.map_cons, List.mem_cons, not_or] at lacks
    rw [merge_cons, merge_cons, set_merge value ((mem_keys_set ..).2 (.inr has)) lacks.2, set_comm has lacks.1]

theorem merge_set (key value) : ∀ {upper : Members} (lower : Members), upper.Distinct →
    lower.merge (upper.set key value) = (lower.merge upper).set key value
  | [], _, _ => rfl
  | (other, _) :: rest, lower, distinct => by
    have ⟨lacks, distinct⟩ := List.nodup_cons.1 distinct
    rw [set]
    split
    · subst other
      rw [merge_cons, merge_cons, set_merge value ((mem_keys_set ..).2 (.inl rfl)) lacks, set_set]
    · exact merge_set key value _ distinct

theorem merge_assoc (lower : Members) : ∀ {a : Members} (b), a.Distinct → (lower.merge a).merge b = lower.merge (a.merge b)
  | _, [], _ => rfl
  | _, (key, value) :: rest, distinct => by
    rw [merge_cons, merge_cons, ← merge_set key value lower distinct, merge_assoc lower rest (distinct.set ..)]

end Stepfold.Members
