import Model.Text
/-! The few combinators with which the grammars are written.
A parser takes a text and gives what it read and the rest. -/
namespace Stepfold

abbrev Parser := StateT Text Option

namespace Parser

def symbol (s : Text) : Parser Unit := fun text => (text.after? s).map ((), ·)

def satisfy (test : Nat → Bool) : Parser Nat
  | c :: rest => if test c then some (c, rest) else none
  | [] => none

def while0 (test : Nat → Bool) : Parser Text := fun text => some (text.span test)

def while1 (test : Nat → Bool) : Parser Text := return (← satisfy test) :: (← while0 test)

def exactly (count : Nat) (test : Nat → Bool) : Parser Text := (List.range count).mapM fun _ => satisfy test

def blanks : Parser Unit := discard (while0 (isAmong " \t\n\r"))

/-- A symbol, with blanks before and after it. -/
def token (s : Text) : Parser Unit := blanks *> symbol s <* blanks

def has (s : Text) : Parser Bool := Option.isSome <$> optional (symbol s)

/-- Reads as often as it can. Each reading takes some text, so the text itself bounds their number. -/
def many {α} (item : Parser α) : Parser (List α) := fun text => go text [] text where
  go : Text → List α → Parser (List α)
    | [], items, text => some (items.reverse, text)
    | _ :: bound, items, text =>
      match item text with
      | some (a, rest) => go bound (a :: items) rest
      | none => some (items.reverse, text)

/-- Items between commas, perhaps none. -/
def commaSeparated {α} (item : Parser α) : Parser (List α) :=
  (return (← item) :: (← many (token "," *> item))) <|> pure []

/-- Reads the whole of a text. -/
def whole {α} (parser : Parser α) (text : Text) : Option α :=
  match parser text with
  | some (a, []) => some a
  | _ => none

end Parser
end Stepfold
