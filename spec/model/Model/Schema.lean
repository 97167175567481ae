import Model.Compare
/-! JSON Schema, draft 2020-12 (ASK-4), without the keywords that need regular expressions or annotations. -/
namespace Stepfold.Schema

def hasType (value : Value) (name : Value) : Bool :=
  match name.printed.toString with
  | "null" => value.isNull
  | "boolean" => value.bool?.isSome
  | "number" => value.number?.isSome
  | "integer" => value.integer?.isSome
  | "string" => value.text?.isSome
  | "array" => value.list?.isSome
  | "object" => value.object?.isSome
  | _ => false

/-- Follows a reference such as `#/$defs/name`. -/
def follow (root : Value) (reference : Text) : Option Value :=
  (reference.split "/").tail.foldlM (init := root) fun value key =>
    value.member? key <|> do (← value.list?)[← readNatural? key]?

/-- Whether a value meets one keyword of `schema`. `fits` judges by a schema within it. -/
def meets (root : Value) (fits : Value → Value → Bool) (schema : Members) (value : Value) (keyword : Text)
    (given : Value) : Bool :=
  let bound (size : Option Rat) (relation : Rat → Rat → Bool) := size.all fun x => given.number?.all (relation x)
  let count {α} (parts : Option (List α)) : Option Rat := parts.map (·.length)
  let items := value.list?.getD []
  let members := value.object?.getD []
  let hasAll (keys : Value) := value.object?.all fun members => keys.parts.all (members.has ·.printed)
  let forPresent (test : Value → Value → Bool) :=
    (given.object?.getD []).all fun (key, part) => (members.get? key).all (test part)
  match keyword.toString with
  | "$ref" => (follow root given.printed).all (fits · value)
  | "type" => (given.list?.getD [given]).any (hasType value)
  | "const" => equals true given value
  | "enum" => given.parts.any (equals true value)
  | "allOf" => given.parts.all (fits · value)
  | "anyOf" => given.parts.any (fits · value)
  | "oneOf" => given.parts.countP (fits · value) == 1
  | "not" => !fits given value
  | "if" => (schema.get? (if fits given value then "then" else "else")).all (fits · value)
  | "minimum" => bound value.number? (· ≥ ·)
  | "maximum" => bound value.number? (· ≤ ·)
  | "exclusiveMinimum" => bound value.number? (· > ·)
  | "exclusiveMaximum" => bound value.number? (· < ·)
  | "multipleOf" => bound value.number? fun x unit => (shortestDecimal x / shortestDecimal unit).den == 1
  | "minLength" => bound (count value.text?) (· ≥ ·)
  | "maxLength" => bound (count value.text?) (· ≤ ·)
  | "minItems" => bound (count value.list?) (· ≥ ·)
  | "maxItems" => bound (count value.list?) (· ≤ ·)
  | "minProperties" => bound (count value.object?) (· ≥ ·)
  | "maxProperties" => bound (count value.object?) (· ≤ ·)
  | "uniqueItems" => given.isEmpty || (items.eraseDupsBy (equals true)).length == items.length
  | "prefixItems" => (given.parts.zipWith fits items).all id
  | "items" => (items.drop (schema.get "prefixItems").parts.length).all (fits given)
  | "contains" => value.list?.all fun items =>
    let found := items.countP (fits given)
    (schema.get "minContains").natural?.getD 1 ≤ found && (schema.get "maxContains").natural?.all (found ≤ ·)
  | "required" => hasAll given
  | "properties" => forPresent fits
  | "additionalProperties" => members.all fun (k, v) => ((schema.get "properties").member? k).isSome || fits given v
  | "propertyNames" => members.all fun (k, _) => fits given (.text k)
  | "dependentRequired" => forPresent fun keys _ => hasAll keys
  | "dependentSchemas" => forPresent fun part _ => fits part value
  | _ => true

def fitsWithin (root : Value) : (depth : Nat) → (schema value : Value) → Bool
  | depth + 1, .object schema, value => schema.all fun (k, v) => meets root (fitsWithin root depth) schema value k v
  | _, schema, _ => schema.bool?.getD false

/-- No value is deeper than 256 (LIM-8), which leaves 16 schemas within one another for each level. -/
def fits (schema value : Value) : Bool := fitsWithin schema 4096 schema value

end Stepfold.Schema
