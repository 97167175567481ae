import Model.Template
/-! An expression's value depends only on the names in its `reads`. -/
namespace Stepfold

mutual
theorem Expression.evaluate_congr (s t : Scope) :
    (e : Expression) → (∀ name ∈ e.reads, s name = t name) → e.evaluate s = e.evaluate t
  | .constant _, _ => rfl
  | .field name, h => h name (by simp [Expression.reads])
  | .step subject step, h => by
    simp only [Expression.reads, List.forall_mem_append] at h
    simp only [Expression.evaluate, Expression.evaluate_congr s t subject h.1, Expression.evaluate_congr s t step h.2]
  | .filter subject _ arguments, h => by
    simp only [Expression.reads, List.forall_mem_append] at h
    simp only [Expression.evaluate, Expression.evaluate_congr s t subject h.1, evaluateAll_congr s t arguments h.2]
  | .each subject template, h => by
    simp only [Expression.reads, List.forall_mem_append] at h
    have inner (item index) := evaluateAll_congr (s.with (itemNames item index)) (t.with (itemNames item index)) template
      fun name mem => by
        have := h.2 name
        simp only [Scope.with, itemNames, Members.get?, List.lookup]
        generalize Text.of "item" = a, Text.of "index" = b at *
        grind
    simp only [Expression.evaluate, Expression.evaluate_congr s t subject h.1, inner]
theorem evaluateAll_congr (s t : Scope) :
    (es : List Expression) → (∀ name ∈ readsOfAll es, s name = t name) → evaluateAll s es = evaluateAll t es
  | [], _ => rfl
  | e :: rest, h => by
    simp only [readsOfAll, List.forall_mem_append] at h
    simp only [evaluateAll, Expression.evaluate_congr s t e h.1, evaluateAll_congr s t rest h.2]
end

variable {s t : Scope}

theorem Template.render_congr (budgets) : ∀ {template : Template}, (∀ name ∈ readsOfAll template, s name = t name) →
    template.render s budgets = template.render t budgets
  | [], _ => rfl
  | part :: rest, h => by
    simp only [readsOfAll, List.forall_mem_append] at h
    have ih := Template.render_congr budgets h.2
    simp_all only [Template.render, List.flatMap_cons, Expression.evaluate_congr s t part h.1]

theorem JsonTemplate.resolve_congr (budgets) : (template : JsonTemplate) → (∀ name ∈ template.reads, s name = t name) →
    template.resolve s budgets = template.resolve t budgets
  | .leaf template, h => by
    simp only [JsonTemplate.reads] at h
    simp only [JsonTemplate.resolve, Template.resolve, Template.render_congr budgets h]
    split
    · rw [Expression.evaluate_congr s t _ (by simpa [readsOfAll] using h)]
    · rfl
  | .list parts, h | .object _ parts, h => by
    simp only [JsonTemplate.reads, List.forall_mem_flatMap] at h
    simp only [JsonTemplate.resolve]
    rw [List.map_congr_left fun part mem => JsonTemplate.resolve_congr budgets part (h part mem)]

end Stepfold
