import Theorems.Terms
/-! Parsing a text that has no `{{` but escaped ones. -/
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

theorem escapeBraces_of_plain {text : Text} (plain : ¬ Text.of "{{" <:+: text) : escapeBraces text = text := by
  fun_induction escapeBraces text with
  | case1 rest => exact absurd ⟨[], rest, rfl⟩ plain
  | case2 _ _ _ ih => rw [ih fun h => plain (List.infix_cons h)]
  | case3 => rfl

theorem escapeBraces_opens_nothing (text : Text) : ¬ [123, 123] <+: escapeBraces text := by
  fun_cases escapeBraces text with
  | case2 _ rest _ => fun_cases escapeBraces rest <;> simp_all <;> omega
  | _ => simp

theorem parts_of_escaped (expression scope budgets) (text : Text) : ∀ bound, (escapeBraces text).length ≤ bound →
    ∃ template, Grammar.parts expression bound (escapeBraces text) = some template ∧
      template.render scope budgets = text := by
  have closed := escapeBraces_opens_nothing text
  fun_induction escapeBraces text with
  | case1 rest ih =>
    rintro (_ | bound) enough <;> simp at enough
    obtain ⟨template, parsed, rendered⟩ := ih (escapeBraces_opens_nothing _) bound (by omega)
    have escaped : Text.after? (92 :: 123 :: 123 :: escapeBraces rest) "\\{{" = some (escapeBraces rest) := by
      simp [Text.after?, show Text.of "\\{{" = [92, 123, 123] by decide, List.isPrefixOf?]
    exact ⟨Grammar.prepend "{{" template, by simp [Grammar.parts, escaped, parsed], by rw [render_prepend, rendered]; rfl⟩
  | case2 c rest _ ih =>
    rintro (_ | bound) enough <;> simp at enough
    obtain ⟨template, parsed, rendered⟩ := ih (escapeBraces_opens_nothing _) bound enough
    have closed : Grammar.opensReference (c :: escapeBraces rest) = false :=
      Bool.eq_false_iff.2 fun h => closed (prefix_of_opensReference h)
    have unescaped : Text.after? (c :: escapeBraces rest) "\\{{" = none := Option.eq_none_iff_forall_ne_some.2 fun _ h =>
      escapeBraces_opens_nothing rest (List.cons_prefix_cons.1 (prefix_of_after? h : 92 :: [123, 123] <+: _)).2
    exact ⟨Grammar.prepend [c] template, by simp [Grammar.parts, closed, unescaped, parsed],
      by simp [render_prepend, rendered]⟩
  | case3 => exact fun bound _ => ⟨[], by cases bound <;> rfl, rfl⟩

end Stepfold
