import Model.Budget
import Model.Grammar
/-! Rendering and resolving (TPL-1, RES-1 to RES-4). -/
namespace Stepfold

/-- TPL-1 -/
def Template.render (template : Template) (scope : Scope) (budgets : Budgets := {}) : Text :=
  template.flatMap fun part => budgets.putIn part (part.evaluate scope)

/-- RES-2, RES-3, BUD-2 -/
def Template.resolve (template : Template) (scope : Scope) (budgets : Budgets := {}) : Value :=
  match template with
  | [part] =>
    match part.evaluate scope with
    | .text text => .text (budgets.putIn part (.text text))
    | value => value
  | _ => .text (template.render scope budgets)

/-- A JSON value whose strings are templates. Any other scalar is a template of one constant. -/
inductive JsonTemplate
  | leaf (template : Template)
  | list (items : List JsonTemplate)
  | object (keys : List Text) (members : List JsonTemplate)

def JsonTemplate.constant (value : Value) : JsonTemplate := .leaf [.constant value]

def JsonTemplate.parse : Value → Option JsonTemplate
  | .text text => .leaf <$> parseTemplate text
  | .list items => .list <$> items.mapM parse
  | .object members => .object (members.map (·.1)) <$> members.attach.mapM fun ⟨(_, v), _⟩ => parse v
  | scalar => some (.constant scalar)
decreasing_by all_goals (have := List.sizeOf_lt_of_mem ‹_›; simp at *; omega)

/-- RES-1 -/
def JsonTemplate.resolve (template : JsonTemplate) (scope : Scope) (budgets : Budgets := {}) : Value :=
  match template with
  | .leaf template => template.resolve scope budgets
  | .list items => .list (items.map (·.resolve scope budgets))
  | .object keys members => .object (keys.zip (members.map (·.resolve scope budgets)))

def JsonTemplate.reads : JsonTemplate → List Text
  | .leaf template => readsOfAll template
  | .list parts | .object _ parts => parts.flatMap reads

end Stepfold
