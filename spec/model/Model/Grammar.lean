import Model.Expression
/-! The grammar of spec/templates.md. `none` is `TEMPLATE_REF_INVALID`. -/
namespace Stepfold.Grammar
open Parser

def startsName (c : Nat) : Bool := c == '_'.toNat || Unicode.isLetter c

def name : Parser Text :=
  return (← satisfy startsName) :: (← while0 fun c => startsName c || c == '-'.toNat || Unicode.isMarkOrDigit c)

def wholeNumber : Parser Text := return (if ← has "-" then Text.of "-" else []) ++ (← while1 isNumeral)

def step (argument : Parser Expression) : Parser Expression :=
  symbol "." *> (.constant ∘ dotStep) <$> (name <|> wholeNumber) <|>
    symbol "[" *> blanks *> argument <* blanks <* symbol "]"

/-- PATH-1, PATH-2, PATH-10 -/
def field : Parser Text := do
  if ← has "state." then name <|> wholeNumber
  else if ← has "state[" then do
    let key ← blanks *> Json.scalar Json.doubleOrDigits <* blanks <* symbol "]"
    guard (key.text?.isSome || key.integer?.isSome)
    return key.printed
  else name

/-- FIL-2. Only a constant's kind is known before a run. -/
def mayTake : Parameter → Expression → Bool
  | parameter, .constant value => parameter.takes value
  | .operator, _ => false
  | _, _ => true

/-- Where a filter needs a number, a large integer is the nearest double (TPL-7). -/
def asDouble : Expression → Expression
  | .constant (.text digits) =>
    .constant (((whole Json.double digits).filter fun _ => Json.isLargeInteger digits).getD (.text digits))
  | other => other

def filter (argument : Parser Expression) (template : Text → Option Template) : Parser (Expression → Expression) := do
  let name := (← token "|" *> name).toString
  let arguments ← (token "(" *> commaSeparated argument <* token ")") <|> pure []
  match name, arguments with
  | "each", [.constant (.text text)] => let parts ← template text; return (.each · parts)
  | _, _ =>
    let arguments := if fitSignature name arguments mayTake then arguments else arguments.map asDouble
    guard (fitSignature name arguments mayTake)
    return (.filter · name arguments)

/-- `true`, `false` and `null` are scalars only as whole names. -/
def scalar : Parser Expression :=
  .constant <$> ((do whole (Json.scalar failure) (← name)) <|> .text <$> Json.string <|> Json.doubleOrDigits)

/-- TPL-3 -/
def opensReference (text : Text) : Bool := (symbol "{{" *> blanks *> satisfy startsName : Parser _) text |>.isSome

/-- Puts the author's own text before a template. -/
def prepend (text : Text) : Template → Template
  | .constant (.text more) :: rest => .constant (.text (text ++ more)) :: rest
  | rest => .constant (.text text) :: rest

/-- TPL-3 to TPL-5. Each part takes some text, so the length of the text bounds their number. -/
def parts (expression : Parser Expression) : (bound : Nat) → Text → Option Template
  | 0, _ | _, [] => some []
  | bound + 1, text@(c :: rest) =>
    if let some rest := Text.after? text "\\{{" then prepend "{{" <$> parts expression bound rest
    else if opensReference text then do
      let (reference, rest) ← (symbol "{{" *> expression <* symbol "}}") text
      return reference :: (← parts expression bound rest)
    else prepend [c] <$> parts expression bound rest

/-- An expression in which others are nested less than `depth` deep (TPL-10). -/
def expression : (depth : Nat) → Parser Expression
  | 0 => failure
  | depth + 1 => do
    let argument := scalar <|> expression depth
    let field ← blanks *> field
    let steps ← many (step argument)
    let filters ← many (filter argument fun text => parts (expression depth) text.length text) <* blanks
    return filters.foldl (fun subject filter => filter subject) (steps.foldl .step (.field field))

end Grammar

def parseTemplate (text : Text) : Option Template := Grammar.parts (Grammar.expression 33) text.length text

/-- PATH-7 -/
def parsePath (text : Text) : Option Expression := Parser.whole (Grammar.expression 33) text

end Stepfold
