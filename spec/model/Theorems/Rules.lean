import Theorems.Lemmas.Reads
import Theorems.Lemmas.Result
import Theorems.Terms
/-! Rules. -/
namespace Stepfold

/-- A rule holds or it does not, whatever the values. Its one fault is a `value` that is over the size limit (LIM-7). -/
theorem rules_are_total (rule : Rule) (maxSize scope) :
    (∃ verdict, rule.holds maxSize scope = .ok verdict) ↔ (rule.value.resolve scope).within maxSize := by
  unfold Rule.holds measured
  split <;> simp_all [fault]

/-- Exactly one holds of `empty` and `not_empty`, of `equals` and `not_equals`, and of `is_null` and `is_not_null`. -/
theorem negations_are_complements {operator opposite : Operator} (h : operator.opposite? = some opposite) (strict a b) :
    opposite.holds strict a b = !operator.holds strict a b := by
  cases operator <;> cases h <;> simp [Operator.holds]

/-- `any` of the negated rules is the negation of `all`, and the other way round, faults included. -/
theorem all_and_any_are_dual (rules : List Rule) (h : ∀ rule ∈ rules, rule.operator.opposite?.isSome) (maxSize scope) :
    (Test.any (rules.map (·.negated))).holds maxSize scope = ((Test.all rules).holds maxSize scope).map not ∧
    (Test.all (rules.map (·.negated))).holds maxSize scope = ((Test.any rules).holds maxSize scope).map not := by
  induction rules with
  | nil => exact ⟨rfl, rfl⟩
  | cons rule rest ih =>
    rw [List.forall_mem_cons] at h
    obtain ⟨opposite, is⟩ := Option.isSome_iff_exists.1 h.1
    have negated : rule.negated.holds maxSize scope = (rule.holds maxSize scope).map not := by
      simp only [Rule.holds, Rule.negated, is, Option.getD_some, negations_are_complements is]
      cases measured maxSize (rule.value.resolve scope) <;> rfl
    have ih := ih h.2
    simp only [Test.holds, List.map_cons, List.anyM, List.allM, negated] at ih ⊢
    rcases rule.holds maxSize scope with _ | _ | _ <;> simp [Except.map, ih]

/-- `lt` and `gt` are irreflexive and asymmetric. -/
theorem the_order_is_strict {operator : Operator} (h : operator = .lt ∨ operator = .gt) (strict a b) :
    operator.holds strict a a = false ∧ (operator.holds strict a b → operator.holds strict b a = false) := by
  rcases h with rfl | rfl <;> simp only [Operator.holds, ordered] <;>
    rcases a.position? with _ | ⟨_, _⟩ <;> rcases b.position? with _ | ⟨_, _⟩ <;> grind

/-- If a is at most b, and b at most c, then a is at most c. -/
theorem order_is_transitive {strict a b c} :
    Operator.lte.holds strict a b → Operator.lte.holds strict b c → Operator.lte.holds strict a c := by
  simp only [Operator.holds, ordered]
  rcases a.position? with _ | ⟨_, _⟩ <;> rcases b.position? with _ | ⟨_, _⟩ <;>
    rcases c.position? with _ | ⟨_, _⟩ <;> grind

/-- `gt` mirrors `lt`, and `gte` mirrors `lte`. On a comparable pair `gt` is the negation of `lte`;
on any other, neither holds. -/
theorem order_operators_agree (strict a b) :
    Operator.gt.holds strict a b = Operator.lt.holds strict b a ∧
    Operator.gte.holds strict a b = Operator.lte.holds strict b a ∧
    (Operator.gt.holds strict a b && Operator.lte.holds strict a b) = false ∧
    (Operator.gt.holds strict a b || Operator.lte.holds strict a b) = ordered (fun _ _ => true) a b := by
  simp only [Operator.holds, ordered]
  rcases a.position? with _ | ⟨_, _⟩ <;> rcases b.position? with _ | ⟨_, _⟩ <;> grind

/-- `equals` is reflexive, symmetric and transitive, strict or not. -/
theorem equals_is_an_equivalence (strict) : Equivalence fun a b => Operator.equals.holds strict a b = true := by
  constructor <;> simp +contextual [Operator.holds, equals]

/-- Changing the fields that a rule does not name never changes its result. -/
theorem a_rule_reads_only_its_paths (rule : Rule) (maxSize) {s t : Scope}
    (agree : ∀ name ∈ rule.subject.reads ++ rule.value.reads, s name = t name) :
    rule.holds maxSize s = rule.holds maxSize t := by
  rw [List.forall_mem_append] at agree
  simp only [Rule.holds, Expression.evaluate_congr s t _ agree.1, JsonTemplate.resolve_congr {} _ agree.2]

end Stepfold
