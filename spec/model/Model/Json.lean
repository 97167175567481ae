import Model.Parser
import Model.Value
/-! Reading JSON text: for a filter's arguments, for `parse_json`, and for the adapter. -/
namespace Stepfold.Json
open Parser

/-- The digits after a point, if there is one. -/
def fraction : Parser Rat :=
  (do symbol "."; let digits ← while1 isNumeral; return readNumerals digits / 10 ^ digits.length) <|> pure 0

def exponent : Parser Int :=
  (do
    let _ ← satisfy (isAmong "eE")
    let sign ← optional (satisfy (isAmong "+-"))
    -- Any exponent beyond this gives zero or overflows, and would take long to find so.
    let e : Int := min (readNumerals (← while1 isNumeral)) 100000
    return if sign == some '-'.toNat then -e else e) <|> pure 0

/-- The exact value, before it is rounded to a double. -/
def number : Parser Rat := do
  let negative ← has "-"
  let whole ← readNatural? (← while1 isNumeral)
  let size : Rat := (whole + (← fraction)) * 10 ^ (← exponent)
  return if negative then -size else size

def unicodeEscape : Parser Nat := do symbol "\\u"; readHex? (← exactly 4 fun _ => true)

def surrogatePair : Parser Nat := do
  let high ← unicodeEscape
  let low ← unicodeEscape
  guard (high / 0x400 == 0x36 && low / 0x400 == 0x37)
  return 0x10000 + high % 0x400 * 0x400 + low % 0x400

def shortEscape : Parser Nat := do
  symbol "\\"
  ((Text.of "\"\\/bfnrt").zip (Text.of "\"\\/\x08\x0c\n\r\t")).lookup (← satisfy fun _ => true)

def string : Parser Text :=
  let plain := satisfy fun c => 0x20 ≤ c && !isAmong "\"\\" c
  symbol "\"" *> many (plain <|> shortEscape <|> surrogatePair <|> unicodeEscape) <* symbol "\""

def double : Parser Value := do return .number (← toDouble? (← number))

/-- VAL-9 -/
def isLargeInteger (written : Text) : Bool :=
  !written.any (isAmong ".eE") && (whole number written).any (·.num.natAbs > 2 ^ 53)

/-- A large integer stays the text of its digits (VAL-9). -/
def doubleOrDigits : Parser Value := fun text =>
  let (written, rest) := text.span (isAmong "0123456789+-.eE")
  if isLargeInteger written then some (.text written, rest) else double text

def scalar (number : Parser Value) : Parser Value :=
  .text <$> string <|> number <|>
    symbol "null" *> pure .null <|> symbol "true" *> pure (.bool true) <|> symbol "false" *> pure (.bool false)

/-- A value that is nested at most `depth` deep. -/
def value (number : Parser Value) : (depth : Nat) → Parser Value
  | 0 => scalar number
  | depth + 1 => do
    if ← has "[" then .list <$> (blanks *> commaSeparated (value number depth)) <* token "]"
    else if ← has "{" then
      let members ← blanks *> commaSeparated (do return (← string <* token ":", ← value number depth)) <* token "}"
      return .object (Members.merge [] members)
    else scalar number

def parse (text : Text) (number := double) : Option Value := whole (blanks *> value number text.length <* blanks) text

end Stepfold.Json
