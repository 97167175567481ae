import Model.Expression
/-! Budgets (BUD-1 to BUD-7). -/
namespace Stepfold

structure Budgets where
  state : Option Nat := none
  rag : Option Nat := none

def marker : Text := "\n\n[truncated]"
def separator : Text := "\n\n---\n\n"

/-- BUD-1 -/
def tokens (text : Text) : Nat := (text.length + 3) / 4

/-- BUD-4, BUD-5 -/
def cut (budget : Nat) (text : Text) : Text :=
  if tokens text ≤ budget then text else
  let most := 4 * (budget - 4)
  let sentences := ((text.take most).reverse.dropWhile (!isAmong ".!?" ·)).reverse
  (if sentences != [] && 9 * most / 10 ≤ sentences.length then sentences else text.take most) ++ marker

/-- BUD-6 -/
def cutChunks (budget : Nat) (text : Text) : Text :=
  if tokens text ≤ budget then text else
  let chunks := text.split separator
  let leading (count : Nat) := separator.intercalate (chunks.take count)
  match ((List.range chunks.length).takeWhile fun count => tokens (leading (count + 1)) ≤ budget).length with
  | 0 => cut budget (chunks.headD [])
  | count =>
    let kept := leading count ++ separator
    kept ++ cut (max 1 (budget - tokens kept)) (chunks.getD count [])

/-- The field with which a reference begins. -/
def Expression.field? : Expression → Option Text
  | .field name => name
  | .step subject _ | .filter subject .. | .each subject _ => subject.field?
  | .constant _ => none

/-- What a part of a template puts in, given its value (BUD-2, BUD-3, BUD-7). -/
def Budgets.putIn (budgets : Budgets) (part : Expression) (value : Value) : Text :=
  if part.isConstant then value.printed
  else if part.field? != some "rag_context" then budgets.state.elim value.printed (cut · value.printed)
  else budgets.rag.elim value.printed fun budget =>
    let endsInContext := match part.path with
      | .step _ (.constant (.text key)) => key == Text.of "context"
      | _ => false
    match value, value.member? "context", endsInContext with
    | .object members, some (.text context), false =>
      (Value.object (Members.set members "context" (.text (cutChunks budget context)))).printed
    | _, _, _ => cutChunks budget value.printed

end Stepfold
