import Model.Template
/-! Parsing a text that has no `{{`. -/
namespace Stepfold

theorem prefix_of_after? {text start rest : Text} (h : text.after? start = some rest) : start <+: text := by
  induction start generalizing text with
  | nil => simp
  | cons c start ih =>
    cases text <;> simp [Text.after?, List.isPrefixOf?] at h
    simpa [h.1] using ih h.2

theorem prefix_of_opensReference {text} (h : Grammar.opensReference text) : Text.of "{{" <+: text := by
  cases opened : text.after? "{{"
  · simp [Grammar.opensReference, SeqRight.seqRight, StateT.bind, Parser.symbol, opened] at h
  · exact prefix_of_after? opened

theorem render_prepend (text template scope budgets) :
    (Grammar.prepend text template).render scope budgets = text ++ template.render scope budgets := by
  unfold Grammar.prepend
  split <;> simp [Template.render, Budgets.putIn, Expression.isConstant, Expression.evaluate, Value.printed]

theorem parts_of_plain (expression scope budgets) : ∀ text : Text, ¬ Text.of "{{" <:+: text →
    ∃ template, Grammar.parts expression text.length text = some template ∧ template.render scope budgets = text
  | [], _ => ⟨[], rfl, rfl⟩
  | c :: rest, plain => by
    obtain ⟨template, parsed, rendered⟩ := parts_of_plain expression scope budgets rest fun h => plain (List.infix_cons h)
    have closed : Grammar.opensReference (c :: rest) = false :=
      Bool.eq_false_iff.2 fun h => plain (prefix_of_opensReference h).isInfix
    have unescaped : Text.after? (c :: rest) "\\{{" = none :=
      Option.eq_none_iff_forall_ne_some.2 fun _ h => plain (List.IsInfix.trans ⟨[92], [], by decide⟩ (prefix_of_after? h).isInfix)
    exact ⟨Grammar.prepend [c] template, by simp [Grammar.parts, closed, unescaped, parsed], by simp [render_prepend, rendered]⟩

end Stepfold
