import Theorems.Lemmas.PlainText
import Theorems.Lemmas.Reads
/-! Templates. -/
namespace Stepfold

/-- What is put in is never read again. Whatever a reference's value looks like, rendering puts its printed text
between what comes before and after, and resolving gives the value itself. -/
theorem there_is_one_pass (before after : Template) (reference : Expression) (scope) :
    Template.render (before ++ [reference] ++ after) scope =
        before.render scope ++ (reference.evaluate scope).printed ++ after.render scope ∧
      Template.resolve [reference] scope = reference.evaluate scope := by
  have whole (value : Value) : Budgets.putIn {} reference value = value.printed := by simp [Budgets.putIn]
  refine ⟨by simp [Template.render, whole], ?_⟩
  simp only [Template.resolve, whole]
  split <;> simp_all [Value.printed]

/-- A text without `{{` parses, and renders as itself under any budgets. -/
theorem plain_text_is_unchanged (text : Text) (plain : ¬ Text.of "{{" <:+: text) (scope budgets) :
    (parseTemplate text).map (·.render scope budgets) = some text := by
  obtain ⟨_, parsed, rendered⟩ := parts_of_plain (Grammar.expression 33) scope budgets text plain
  simp [parseTemplate, parsed, rendered]

/-- Two states that agree on the fields which a template is said to read give the same text, and the same value. -/
theorem a_template_reads_only_its_fields (s t : Scope) (budgets) :
    (∀ template : Template, (∀ name ∈ readsOfAll template, s name = t name) →
      template.render s budgets = template.render t budgets) ∧
    (∀ template : JsonTemplate, (∀ name ∈ template.reads, s name = t name) →
      template.resolve s budgets = template.resolve t budgets) :=
  ⟨fun _ => Template.render_congr budgets, JsonTemplate.resolve_congr budgets⟩

end Stepfold
