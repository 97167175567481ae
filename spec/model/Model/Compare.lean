import Model.Json
/-! The operators of a rule, on values (spec/rules.md). -/
namespace Stepfold
open Parser

/-- RULE-3 -/
def Value.isEmpty : Value → Bool
  | .null | .bool false | .text [] | .list [] | .object [] => true
  | .number q => q == 0
  | _ => false

/-- What equal values have in common: members are sorted by key and, unless `strict`, numbers and booleans are
their JSON text (RULE-4, RULE-5). -/
def Value.canonical (strict : Bool) : Value → Value
  | .list items => .list (items.map (canonical strict))
  | .object members =>
    .object ((members.attach.map fun ⟨(k, v), _⟩ => (k, v.canonical strict)).mergeSort fun a b => a.1 ≤ b.1)
  | .null => .null
  | scalar => if strict then scalar else .text scalar.printed
decreasing_by all_goals (have := List.sizeOf_lt_of_mem ‹_›; simp at *; omega)

def equals (strict : Bool) (a b : Value) : Bool := (a.canonical strict).json == (b.canonical strict).json

/-- RULE-7 -/
def decimalText : Parser Rat := do
  let negative ← has "-"
  let size := readNumerals (← while1 isNumeral) + (← Json.fraction)
  return if negative then -size else size

def numerals (count most : Nat) : Parser Nat := do
  let n := readNumerals (← exactly count isNumeral)
  guard (n ≤ most)
  return n

/-- Days since the year 0000 began. -/
def date : Parser Nat := do
  let year ← numerals 4 9999 <* symbol "-"
  let month ← numerals 2 12 <* symbol "-"
  let day ← numerals 2 31
  let leapYearsBefore (y : Nat) := (y + 3) / 4 + (y + 399) / 400 - (y + 99) / 100
  let february := 28 + leapYearsBefore (year + 1) - leapYearsBefore year
  let months := [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
  guard (1 ≤ month && 1 ≤ day && day ≤ months.getD (month - 1) 0)
  return 365 * year + leapYearsBefore year + (months.take (month - 1)).sum + day - 1

/-- Seconds ahead of UTC. -/
def offset : Parser Rat := symbol "Z" *> pure 0 <|> do
  let sign : Rat ← (symbol "+" *> pure 1) <|> (symbol "-" *> pure (-1))
  let hours ← numerals 2 23
  let minutes : Nat ← (has ":" *> numerals 2 59) <|> pure 0
  return sign * (3600 * hours + 60 * minutes)

/-- Seconds since midnight, UTC. -/
def time : Parser Rat := do
  let hours ← satisfy (isAmong "T ") *> numerals 2 23
  let minutes ← symbol ":" *> numerals 2 59
  let seconds : Rat ← (do symbol ":"; return (← numerals 2 59) + (← Json.fraction)) <|> pure 0
  return 3600 * hours + 60 * minutes + seconds - (← offset <|> pure 0)

/-- RULE-8 -/
def instant : Parser Rat := do return 86400 * (← date) + (← time <|> pure 0)

inductive Scale | number | instant
  deriving DecidableEq

/-- Where a value stands, if it can be ordered. A number stands where it prints. -/
def Value.position? : Value → Option (Scale × Rat)
  | .number q => some (.number, shortestDecimal q)
  | .text t => (whole decimalText t).map (.number, ·) <|> (whole instant t).map (.instant, ·)
  | _ => none

/-- RULE-7 to RULE-9 -/
def ordered (relation : Rat → Rat → Bool) (a b : Value) : Bool :=
  match a.position?, b.position? with
  | some (scale, x), some (scale', y) => scale == scale' && relation x y
  | _, _ => false

inductive Operator
  | empty | notEmpty | equals | notEquals | contains | gt | gte | lt | lte | isTrue | isFalse | isNull | isNotNull

def Operator.named? (name : Text) : Option Operator :=
  List.lookup name.toString
    [("empty", .empty), ("not_empty", .notEmpty), ("equals", .equals), ("not_equals", .notEquals),
     ("contains", .contains), ("gt", .gt), ("gte", .gte), ("lt", .lt), ("lte", .lte), ("is_true", .isTrue),
     ("is_false", .isFalse), ("is_null", .isNull), ("is_not_null", .isNotNull)]

def Operator.holds (operator : Operator) (strict : Bool) (subject value : Value) : Bool :=
  let is := Stepfold.equals strict subject
  match operator with
  | .empty => subject.isEmpty
  | .notEmpty => !subject.isEmpty
  | .equals => is value
  | .notEquals => !is value
  | .contains =>
    match subject with
    | .text t => t.includes value.printed
    | .list items => items.any (Stepfold.equals strict · value)
    | _ => false
  | .gt => ordered (· > ·) subject value
  | .gte => ordered (· ≥ ·) subject value
  | .lt => ordered (· < ·) subject value
  | .lte => ordered (· ≤ ·) subject value
  | .isTrue => is (.bool true)
  | .isFalse => is (.bool false)
  | .isNull => is .null
  | .isNotNull => !is .null

end Stepfold
