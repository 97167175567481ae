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

/-- Any text parses and renders as itself, under any budgets, once each `{{` is escaped. So does one without `{{`. -/
theorem plain_text_is_unchanged (text : Text) (scope budgets) :
    (parseTemplate (escapeBraces text)).map (·.render scope budgets) = some text ∧
      (¬ Text.of "{{" <:+: text → (parseTemplate text).map (·.render scope budgets) = some text) := by
  obtain ⟨_, parsed, rendered⟩ := parts_of_escaped (Grammar.expression 33) scope budgets text _ (Nat.le_refl _)
  have escaped : (parseTemplate (escapeBraces text)).map (·.render scope budgets) = some text := by
    simp [parseTemplate, parsed, rendered]
  exact ⟨escaped, fun plain => by rwa [escapeBraces_of_plain plain] at escaped⟩

/-- Two states that agree on the fields which a template is said to read give the same text, and the same value. -/
theorem a_template_reads_only_its_fields (s t : Scope) (budgets) :
    (∀ template : Template, (∀ name ∈ readsOfAll template, s name = t name) →
      template.render s budgets = template.render t budgets) ∧
    (∀ template : JsonTemplate, (∀ name ∈ template.reads, s name = t name) →
      template.resolve s budgets = template.resolve t budgets) :=
  ⟨fun _ => Template.render_congr budgets, JsonTemplate.resolve_congr budgets⟩

end Stepfold
