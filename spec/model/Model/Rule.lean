import Model.Fault
import Model.Template
/-! Rules (spec/rules.md). -/
namespace Stepfold

structure Rule where
  subject : Expression
  operator : Operator
  value : JsonTemplate
  strict : Bool

/-- RULE-1, RULE-2. Its `value` is measured, as every setting is (LIM-7). -/
def Rule.holds (rule : Rule) (maxSize : Nat) (scope : Scope) : Result Bool := do
  let value ← measured maxSize (rule.value.resolve scope)
  return rule.operator.holds rule.strict (rule.subject.evaluate scope) value

/-- RULE-11 -/
inductive Test
  | all (rules : List Rule)
  | any (rules : List Rule)

def Test.holds (test : Test) (maxSize : Nat) (scope : Scope) : Result Bool :=
  match test with
  | .all rules => rules.allM (·.holds maxSize scope)
  | .any rules => rules.anyM (·.holds maxSize scope)

end Stepfold
