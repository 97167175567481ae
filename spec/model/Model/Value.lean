import Model.Number
/-! Values, their printed text and their size (spec/values.md). Missing is null throughout (VAL-2). -/
namespace Stepfold

inductive Value where
  | null
  | bool (b : Bool)
  | number (q : Rat)
  | text (t : Text)
  | list (items : List Value)
  | object (members : List (Text × Value))
  deriving Inhabited

/-- An object's members, in the order in which they were inserted. -/
abbrev Members := List (Text × Value)

namespace Members

def get? (members : Members) (key : Text) : Option Value := members.lookup key
def get (members : Members) (key : Text) : Value := (members.get? key).getD .null
def has (members : Members) (key : Text) : Bool := (members.get? key).isSome

/-- An overwritten key keeps its place. -/
def set : Members → Text → Value → Members
  | [], key, value => [(key, value)]
  | (k, v) :: rest, key, value => if k = key then (k, value) :: rest else (k, v) :: set rest key value

/-- Lays `upper` over `lower`, one level deep. -/
def merge (lower upper : Members) : Members := upper.foldl (fun members (k, v) => members.set k v) lower

end Members

/-- `0`, or numerals with no leading zero. -/
def readNatural? (text : Text) : Option Nat :=
  if text.all isNumeral && printNat (readNumerals text) == text then some (readNumerals text) else none

/-- VAL-7 -/
def inPrintOrder {α} (members : List (Text × α)) : List (Text × α) :=
  let rank (key : Text) := min ((readNatural? key).getD (2 ^ 32)) (2 ^ 32 - 1)
  members.mergeSort fun a b => rank a.1 ≤ rank b.1

/-- VAL-5 -/
def quote (text : Text) : Text :=
  let short : List (Nat × Text) :=
    [(34, "\\\""), (92, "\\\\"), (8, "\\b"), (9, "\\t"), (10, "\\n"), (12, "\\f"), (13, "\\r")]
  let escape c := (short.lookup c).getD (if c < 0x20 || isSurrogate c then Text.of "\\u" ++ printNat c 16 4 else [c])
  [34] ++ text.flatMap escape ++ [34]

namespace Value

def ofNat (n : Nat) : Value := .number n
def ofFields (fields : List (String × Value)) : Value := .object (fields.map fun (k, v) => (k, v))

def isNull : Value → Bool | .null => true | _ => false
def bool? : Value → Option Bool | .bool b => b | _ => none
def number? : Value → Option Rat | .number q => q | _ => none
def text? : Value → Option Text | .text t => t | _ => none
def list? : Value → Option (List Value) | .list items => items | _ => none
def object? : Value → Option Members | .object members => members | _ => none
def integer? (value : Value) : Option Int := (value.number?.filter (·.den = 1)).map (·.num)
def natural? (value : Value) : Option Nat := value.integer?.bind Int.toNat?
def member? (value : Value) (key : Text) : Option Value := value.object?.bind (·.get? key)

mutual
/-- VAL-5 -/
def json : Value → Text
  | .null => "null"
  | .bool b => if b then "true" else "false"
  | .number q => printNumber q
  | .text t => quote t
  | .list items => Text.of "[" ++ (Text.of ",").intercalate (jsonOfItems items) ++ Text.of "]"
  | .object members =>
    let printed := (inPrintOrder (jsonOfMembers members)).map fun (k, v) => quote k ++ Text.of ":" ++ v
    Text.of "{" ++ (Text.of ",").intercalate printed ++ Text.of "}"
def jsonOfItems : List Value → List Text
  | [] => []
  | v :: rest => v.json :: jsonOfItems rest
def jsonOfMembers : List (Text × Value) → List (Text × Text)
  | [] => []
  | (k, v) :: rest => (k, v.json) :: jsonOfMembers rest
end

/-- VAL-4 -/
def printed : Value → Text
  | .null => []
  | .text t => t
  | value => value.json

/-- The length of the JSON text, with an escaped character counted as itself. -/
def jsonSize : Value → Nat
  | .text t => t.units + 2
  | .list items => max 2 (1 + (items.map fun v => v.jsonSize + 1).sum)
  | .object members => max 2 (1 + (members.attach.map fun ⟨(k, v), _⟩ => k.units + v.jsonSize + 4).sum)
  | scalar => scalar.json.length
decreasing_by all_goals (have := List.sizeOf_lt_of_mem ‹_›; simp at *; omega)

/-- LIM-6 -/
def size : Value → Nat
  | .text t => t.units
  | value => value.jsonSize

def parts : Value → List Value
  | .list items => items
  | .object members => members.map (·.2)
  | _ => []

/-- Whether lists and objects are nested at most so deep (LIM-8). -/
def nestedWithin : Nat → Value → Bool
  | 0, value => value.list?.isNone && value.object?.isNone
  | depth + 1, value => value.parts.all (nestedWithin depth)

/-- LIM-6, LIM-8 -/
def within (value : Value) (maxSize : Nat) : Bool := value.size ≤ maxSize && value.nestedWithin 256

end Value
end Stepfold
