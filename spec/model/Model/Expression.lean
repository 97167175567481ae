import Model.Filters
/-! What stands between a reference's braces, and its value (spec/templates.md). -/
namespace Stepfold

inductive Expression
  | constant (value : Value)
  | field (name : Text)
  | step (subject step : Expression)
  | filter (subject : Expression) (name : String) (arguments : List Expression)
  | each (subject : Expression) (template : List Expression)

/-- The author's own text is a constant, and anything else is a reference. -/
abbrev Template := List Expression

/-- The value of each name that can be read. -/
abbrev Scope := Text → Value

/-- Brings names into scope, which hide those that were there. -/
def Scope.with (scope : Scope) (names : Members) : Scope := fun name => (names.get? name).getD (scope name)

def itemNames (item : Value) (index : Nat) : Members := [("item", item), ("index", .ofNat index)]

/-- A template's value, from those of its parts (RES-2, RES-3). -/
def joinParts : List Value → Value
  | [value] => value
  | values => .text (values.flatMap Value.printed)

mutual
def Expression.evaluate (scope : Scope) : Expression → Value
  | .constant value => value
  | .field name => scope name
  | .step subject step => (subject.evaluate scope).step (step.evaluate scope)
  | .filter subject name arguments => applyFilter name (subject.evaluate scope) (evaluateAll scope arguments)
  | .each subject template =>
    match subject.evaluate scope with
    | .list items =>
      .list (items.mapIdx fun index item => joinParts (evaluateAll (scope.with (itemNames item index)) template))
    | _ => .null
def evaluateAll (scope : Scope) : List Expression → List Value
  | [] => []
  | expression :: rest => expression.evaluate scope :: evaluateAll scope rest
end

mutual
/-- The fields that an expression is said to read. -/
def Expression.reads : Expression → List Text
  | .constant _ => []
  | .field name => [name]
  | .step subject step => subject.reads ++ step.reads
  | .filter subject _ arguments => subject.reads ++ readsOfAll arguments
  | .each subject template => subject.reads ++ (readsOfAll template).filter (· ∉ [Text.of "item", Text.of "index"])
def readsOfAll : List Expression → List Text
  | [] => []
  | expression :: rest => expression.reads ++ readsOfAll rest
end

def Expression.isConstant : Expression → Bool | .constant _ => true | _ => false

/-- The path, without the filters after it. -/
def Expression.path : Expression → Expression
  | .filter subject .. | .each subject _ => subject.path
  | path => path

/-- The names of the filters, the last one first. -/
def Expression.filters : Expression → List String
  | .filter subject name _ => name :: subject.filters
  | .each subject _ => "each" :: subject.filters
  | _ => []

end Stepfold
