import Model.Fault
import Model.Template
/-! A node's settings, and what each must come to (DOC-7, NODE-14, SAFE-1 to SAFE-5). -/
namespace Stepfold

inductive Setting
  /-- Taken as written. -/
  | verbatim (value : Value)
  | path (expression : Expression)
  | text (template : Template) (budgets : Budgets := {})
  | json (template : JsonTemplate)
  | messages (template : JsonTemplate) (budgets : Budgets)
  | seconds (template : JsonTemplate)
  | hits (template : JsonTemplate)
  | method (template : Template)
  | url (template : Template)
  | headers (template : JsonTemplate)
  | recipients (template : Template)
  | subject (template : Template)

def isToken (text : Text) : Bool :=
  text != [] && text.all fun c => isAsciiLetter c || isNumeral c || isAmong "!#$%&'*+-.^_`|~" c

/-- SAFE-4 -/
def breaksLine (value : Value) : Bool := value.text?.any (·.any (isAmong "\n\r\x00"))

/-- SAFE-4, SAFE-5 -/
def isOneRecipient (text : Text) : Bool := !text.any (isAmong ",;\n\r\x00") && text.count '@'.toNat ≤ 1

/-- SAFE-1, SAFE-2 -/
def renderUrl (template : Template) (scope : Scope) : Text :=
  List.flatten <| template.mapIdx fun place part =>
    let text := (part.evaluate scope).printed
    if part.isConstant || place == 0 || part.filters.head? == some "raw" || "url" ∈ part.filters then text
    else percentEncode text

/-- SAFE-3 -/
def countParentSegments (url : Text) : Nat :=
  let isBlank c := c == 0xFEFF || (Unicode.isWhiteSpace c && !isAmong "\x1c\x1d\x1e\x1f\u0085" c)
  let path := (trim isBlank (url.filter (!isAmong "\t\n\r" ·))).takeWhile (!isAmong "?#" ·)
  let dots : List Text := [".", "%2e", "%2E"]
  ((Text.split path "/").flatMap (·.split "\\")).countP fun part => dots.any fun a => dots.any (a ++ · == part)

def Setting.evaluate (setting : Setting) (maxSize : Nat) (scope : Scope) : Result Value :=
  let checked (value : Value) (isRight : Value → Bool) : Result Value := do
    require (isRight (← measured maxSize value)) "TYPE_MISMATCH"
    return value
  let safely (isSafe : Bool) (text : Text) := require isSafe "TYPE_MISMATCH" *> measured maxSize (.text text)
  let putIn (template : Template) := (template.filter (!·.isConstant)).map fun part => (part.evaluate scope).printed
  let orIfNull (value empty : Value) := if value.isNull then empty else value
  match setting with
  | .verbatim value => pure value
  | .path expression => pure (expression.evaluate scope)
  | .text template budgets => measured maxSize (.text (template.render scope budgets))
  | .json template => measured maxSize (template.resolve scope)
  | .messages template budgets =>
    (orIfNull · (.list [])) <$> checked (template.resolve scope budgets) fun v => v.isNull || v.list?.isSome
  | .seconds template => checked (template.resolve scope) (·.number?.any (0 ≤ ·))
  | .hits template => checked (template.resolve scope) (·.natural?.any (0 < ·))
  | .method template => checked (.text (template.render scope)) (isToken ·.printed)
  | .url template =>
    let written := template.flatMap fun | .constant value => value.printed | _ => Text.of "x"
    checked (.text (renderUrl template scope)) (countParentSegments ·.printed ≤ countParentSegments written)
  | .headers template =>
    (orIfNull · (.object [])) <$> checked (template.resolve scope) fun headers =>
      headers.isNull || headers.object?.any (·.all fun (k, v) => isToken k && !(v.list?.getD [v]).any breaksLine)
  | .subject template => safely (!(putIn template).any (breaksLine <| .text ·)) (template.render scope)
  | .recipients template =>
    match template.resolve scope with
    | .list items => -- ASK-14
      safely (items.all (·.text?.any isOneRecipient)) ((Text.of ", ").intercalate (items.map Value.printed))
    | _ => safely ((putIn template).all isOneRecipient) (template.render scope)

/-- Evaluates in order, so the first fault wins. -/
def evaluateSettings (settings : List (Text × Setting)) (maxSize : Nat) (scope : Scope) : Result Members :=
  settings.mapM fun (name, setting) => return (name, ← setting.evaluate maxSize scope)

end Stepfold
