import Model.Fault
import Model.Schema
/-! Fields, reducers and the commit (spec/state.md). -/
namespace Stepfold

abbrev State := Members

inductive FieldType | string | number | integer | boolean | object | list | any
  deriving DecidableEq

inductive Reducer | replace | add | merge | append
  deriving DecidableEq

structure Field where
  type : FieldType := .any
  reducer : Reducer := .replace
  default : Option Value := none
  schema : Option Value := none
  isPrivate : Bool := false

/-- STATE-3, STATE-4 -/
def FieldType.fits : FieldType → Value → Bool
  | .any, _ | _, .null => true
  | .string, .text _ | .number, .number _ | .boolean, .bool _ | .object, .object _ | .list, .list _ => true
  | .integer, .number q => q.den == 1
  | _, _ => false

/-- RED-8 -/
def Reducer.goesWith : Reducer → FieldType → Bool
  | .replace, _ | _, .any | .add, .number | .add, .integer | .merge, .object | .append, .list => true
  | _, _ => false

/-- RED-6 -/
def Reducer.startFrom : Reducer → Option Value → Value
  | .add, none | .add, some .null => .number 0
  | .merge, none | .merge, some .null => .object []
  | .append, none | .append, some .null => .list []
  | _, current => current.getD .null

/-- A field's new value from its current one and a write (RED-1 to RED-7). `none` is an unset field. -/
def reduce (type : FieldType) (reducer : Reducer) (current : Option Value) (write : Value) : Result (Option Value) :=
  match reducer, reducer.startFrom current, write with
  | .replace, _, _ => if type.fits write then pure write else fault "TYPE_MISMATCH"
  | _, _, .null => pure current
  | .add, .number x, .number y =>
    if type.fits write then (toDouble? (x + y)).elim (fault "LIMIT_EXCEEDED") (pure <| Value.number ·)
    else fault "TYPE_MISMATCH"
  | .merge, .object lower, .object upper => pure (Value.object (Members.merge lower upper))
  | .append, .list items, _ => pure (Value.list (items ++ write.list?.getD [write]))
  | _, _, _ => fault "TYPE_MISMATCH"

structure Write where
  /-- The writer's place in the node list. -/
  node : Nat
  key : Text
  value : Value
  reset : Bool := false

/-- What is declared of each field. Any other has the type `any`, and is replaced (STATE-1, STATE-8). -/
abbrev Fields := Text → Field

/-- COMMIT-4 -/
def Write.reducer (fields : Fields) (write : Write) : Reducer :=
  if write.reset then .replace else (fields write.key).reducer

/-- COMMIT-5 -/
def Write.conflicts (fields : Fields) (a b : Write) : Bool :=
  a.key == b.key && a.key != Text.of "email_result" && a.node != b.node &&
    (a.reducer fields == .replace || b.reducer fields == .replace)

def Write.reduce (fields : Fields) (current : Option Value) (write : Write) : Result (Option Value) :=
  Stepfold.reduce (fields write.key).type (write.reducer fields) current write.value

/-- COMMIT-1, COMMIT-2 -/
def foldWrites (fields : Fields) (earlier : List Write) (state : State) : List Write → Result State
  | [] => pure state
  | write :: later => do
    require (!earlier.any (·.conflicts fields write)) "WRITE_CONFLICT"
    let value ← write.reduce fields (state.get? write.key)
    foldWrites fields (write :: earlier) (value.elim state (state.set write.key)) later

/-- STATE-12 -/
def Field.meetsSchema (field : Field) (value : Value) : Bool := field.schema.all (Schema.fits · value)

/-- COMMIT-3, COMMIT-6 -/
def commit (fields : Fields) (maxSize : Nat) (state : State) (writes : List Write) : Result State := do
  let next ← foldWrites fields [] state writes
  require (writes.all fun write => (next.get? write.key).all (·.within maxSize)) "LIMIT_EXCEEDED"
  require (writes.all fun write => (next.get? write.key).all (fields write.key).meetsSchema) "TYPE_MISMATCH"
  return next

end Stepfold
