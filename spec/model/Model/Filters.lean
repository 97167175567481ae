import Model.Compare
import Model.Path
import Model.Unicode
/-! The filters (spec/filters.md), but for `each`, which is part of `Model.Expression`. -/
namespace Stepfold

/-- What an argument must be. -/
inductive Parameter | any | text | list | number | integer | positive | digits | operator

def Parameter.takes : Parameter → Value → Bool
  | .any, _ | .text, .text _ | .list, .list _ | .number, .number _ => true
  | .integer, value => value.integer?.isSome
  | .positive, value => value.natural?.any (0 < ·)
  | .digits, value => value.natural?.any (· ≤ 15)
  | .operator, .text name => (Operator.named? name).isSome
  | _, _ => false

/-- The lists of arguments that a filter takes (FIL-2). An unknown one takes none. -/
def signatures : String → List (List Parameter)
  | "upper" | "lower" | "trim" | "json" | "length" | "first" | "last" | "url" | "raw" | "number" | "sum" | "min" | "max"
  | "reverse" | "flatten" | "keys" | "values" | "parse_json" => [[]]
  | "default" => [[.any]]
  | "join" | "pluck" | "split" => [[.text]]
  | "truncate" => [[.integer]]
  | "slice" => [[.integer], [.integer, .integer]]
  | "where" => [[.text], [.text, .any], [.text, .operator, .any]]
  | "plus" | "minus" | "times" | "divided_by" => [[.number]]
  | "round" => [[], [.digits]]
  | "sort" | "unique" => [[], [.text]]
  | "concat" => [[.list]]
  | "chunk" => [[.positive]]
  | "replace" => [[.text, .text]]
  | "if" => [[.any], [.any, .any]]
  | _ => []

def trim (isBlank : Nat → Bool) (text : Text) : Text := ((text.dropWhile isBlank).reverse.dropWhile isBlank).reverse

/-- FIL-15 -/
def percentEncode (text : Text) : Text :=
  text.flatMap fun c =>
    if isAsciiLetter c || isNumeral c || isAmong "-_.!~*'()" c then [c]
    else (Unicode.utf8 c).flatMap fun byte => Text.of "%" ++ Unicode.upper (printNat byte 16 2)

/-- FIL-11 -/
def slice {α} (items : List α) (first : Int) (last : Option Int) : List α :=
  let place (n : Int) := (if n < 0 then n + items.length else n).toNat
  (items.take (last.elim items.length place)).drop (place first)

def chunk {α} (size : Nat) (items : List α) : List (List α) :=
  (List.range ((items.length + size - 1) / size)).map fun n => (items.drop (n * size)).take size

def roundDecimal (digits : Nat) (q : Rat) : Rat :=
  let size : Rat := ((shortestDecimal q).abs * 10 ^ digits + 1 / 2).floor / 10 ^ digits
  if q < 0 then -size else size

/-- Numbers, then texts by code point, then the rest. -/
def sortsNoLater : Value → Value → Bool
  | .number x, .number y => x ≤ y
  | .number _, _ => true
  | _, .number _ => false
  | .text s, .text t => s ≤ t
  | _, .text _ => false
  | _, _ => true

def finite (q : Rat) : Value := (toDouble? q).elim .null .number

/-- What a filter gives, if its arguments are of the right kinds. -/
def filtered (name : String) (value : Value) (arguments : List Value) : Value :=
  let key (item : Value) := (arguments.head?.bind Value.text?).elim item item.at
  let ofNumbers (combine : List Rat → Option Rat) :=
    ((value.list?.bind (·.mapM Value.number?)).bind combine).elim .null .number
  match name, value, arguments with
  | "raw", _, _ => value
  | "upper", _, _ => .text (Unicode.upper value.printed)
  | "lower", _, _ => .text (Unicode.lower value.printed)
  | "trim", _, _ => .text (trim Unicode.isWhiteSpace value.printed)
  | "json", _, _ => .text value.json
  | "url", _, _ => .text (percentEncode value.printed)
  | "truncate", _, [.number n] =>
    .text (if value.printed.length ≤ n.num then value.printed else value.printed.take (n.num - 1).toNat ++ Text.of "…")
  | "length", .text t, _ => .ofNat t.length
  | "length", _, _ => .ofNat value.parts.length
  | "default", .null, [d] | "default", .text [], [d] | "default", .list [], [d] | "default", .object [], [d] => d
  | "default", _, _ => value
  | "if", _, a :: b => if value.isEmpty then b.headD .null else a
  | "join", .list items, [.text s] => .text (s.intercalate (items.map Value.printed))
  | "join", _, _ => .text value.printed
  | _, .number x, _ =>
    match name, arguments with
    | "number", _ => value
    | "plus", [.number y] => finite (x + y)
    | "minus", [.number y] => finite (x - y)
    | "times", [.number y] => finite (x * y)
    | "divided_by", [.number y] => if y = 0 then .null else finite (x / y)
    | "round", _ => finite (roundDecimal ((arguments.head?.bind Value.natural?).getD 0) x)
    | _, _ => .null
  | _, .text t, _ =>
    match name, arguments with
    | "first", _ => t.head?.elim .null (.text [·])
    | "last", _ => t.getLast?.elim .null (.text [·])
    | "slice", .number a :: b => .text (slice t a.num (b.head?.bind Value.integer?))
    | "number", _ => (Parser.whole decimalText t).elim .null finite
    | "split", [.text s] => .list ((if s = [] then t.map ([·]) else t.split s).map .text)
    | "replace", [.text old, .text new] => .text (if old = [] then t else new.intercalate (t.split old))
    | "parse_json", _ => (Json.parse t Json.doubleOrDigits).getD .null
    | _, _ => .null
  | _, .list items, _ =>
    match name, arguments with
    | "first", _ => items.headD .null
    | "last", _ => items.getLastD .null
    | "slice", .number a :: b => .list (slice items a.num (b.head?.bind Value.integer?))
    | "pluck", _ => .list (items.map key)
    | "where", [_] => .list (items.filter fun item => !(key item).isEmpty)
    | "where", [_, wanted] => .list (items.filter fun item => equals false (key item) wanted)
    | "where", [_, .text operator, wanted] =>
      .list (items.filter fun item => (Operator.named? operator).any (·.holds false (key item) wanted))
    | "sum", _ => ofNumbers (·.foldlM (fun sum x => toDouble? (sum + x)) 0)
    | "min", _ => ofNumbers List.min?
    | "max", _ => ofNumbers List.max?
    | "sort", _ => .list (items.mergeSort fun a b => sortsNoLater (key a) (key b))
    | "unique", _ => .list (items.eraseDupsBy fun a b => equals true (key a) (key b))
    | "reverse", _ => .list items.reverse
    | "flatten", _ => .list (items.flatMap fun item => item.list?.getD [item])
    | "concat", [.list more] => .list (items ++ more)
    | "chunk", [.number n] => .list ((chunk n.num.toNat items).map .list)
    | _, _ => .null
  | "keys", .object members, _ => .list ((inPrintOrder members).map (.text ·.1))
  | "values", .object members, _ => .list ((inPrintOrder members).map (·.2))
  | _, _, _ => .null

/-- Whether arguments fit one of a filter's signatures. -/
def fitSignature {α} (name : String) (arguments : List α) (fits : Parameter → α → Bool) : Bool :=
  (signatures name).any fun signature =>
    signature.length == arguments.length && (signature.zipWith fits arguments).all id

/-- FIL-1. An argument of the wrong kind gives null. -/
def applyFilter (name : String) (value : Value) (arguments : List Value) : Value :=
  if fitSignature name arguments Parameter.takes then filtered name value arguments else .null

end Stepfold
