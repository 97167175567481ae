import Model.Process
/-! The nodes that ask (spec/nodes.md) and those that have children (spec/children.md). -/
namespace Stepfold

/-- Runs a child document from a state, under a full name, and says what follows when it is done. -/
abbrev RunChild := Document → (path : Text) → State → (finish : Frame → Process) → Process

/-- Where a node is visited. -/
structure Site where
  program : Program
  /-- `none` at the greatest depth (LIM-5). -/
  runChild : Option RunChild
  /-- The full name of the frame's caller and a `/`, or nothing in the root frame (CHILD-6). -/
  path : Text
  frame : Frame
  place : Nat
  node : Node

namespace Site
def name (site : Site) : Text := site.path ++ site.node.id
def maxSize (site : Site) : Nat := site.program.limits.size
def scope (site : Site) : Scope := site.frame.scope site.program.runId site.node.id
def fail (site : Site) (fault : Fault) : Process := .fail { fault with node := site.name }
def given {α} (site : Site) (result : Result α) : (α → Process) → Process := .given result site.fail
end Site

/-- What an effect gives, and what the cache keeps (CACHE-3). -/
structure Reply where
  result : Value
  «meta» : Value := .null

/-- ASK-5 -/
def withToolCalls (answer : Value) : Option Members := do
  let given : Members ← if answer.text?.isSome then some [("text", answer)] else answer.object?
  let calls ← if (given.get "tool_calls").isNull then some [] else (given.get "tool_calls").list?
  return (Members.merge [("text", .text [])] given).set "tool_calls" (.list calls)

/-- A node's result, from the `ok` of its answer (ASK-3 to ASK-9, ASK-13). -/
def resultOf (kind : String) (payload : Members) (schema : Option Value) (answer : Value) : Result Value := do
  let judge (value : Value) := require (schema.all (Schema.fits · value)) "OUTPUT_INVALID"
  if kind == "decide" then
    require ((payload.get "choices").parts.any (equals true answer)) "CHOICE_INVALID"
    return answer
  else if kind == "retrieve" then
    let texts ← orFault (answer.list?.bind (·.mapM fun hit => (hit.member? "text").bind Value.text?)) "OUTPUT_INVALID"
    return .ofFields
      [("query", payload.get "query"), ("results", answer), ("context", .text (separator.intercalate texts))]
  else if kind == "llm" && !(payload.get "tools").isEmpty then
    let result ← orFault (withToolCalls answer) "OUTPUT_INVALID"
    if (result.get "tool_calls").isEmpty then judge (result.get "text")
    return .object result
  else
    judge answer
    return answer

/-- LIM-7, ASK-2 -/
def refusalOf (site : Site) (kind : String) (schema : Option Value) : Answer → Option String
  | .ok value _ =>
    if !value.within site.maxSize then "LIMIT_EXCEEDED"
    else if kind == "human" && !schema.all (Schema.fits · value) then "ANSWER_INVALID"
    else none
  | .fail _ => none

def ask (site : Site) (kind : String) (payload : Members) (schema : Option Value) (next : Reply → Process) : Process :=
  .ask { node := site.name, kind, payload, refusal := refusalOf site kind schema } fun
    | .ok answer «meta» => site.given (resultOf kind payload schema answer) fun result => next { result, «meta» }
    | .fail fault => site.fail fault

/-- The input of each child, or the fault that it has when it starts (CHILD-2, CHILD-3, MAP-2, MAP-4). -/
def Children.inputs (children : Children) (site : Site) : Result (List (Result Value)) := do
  let inputWith (names : Members) : Result Value := do
    let input ← children.input.evaluate site.maxSize (site.scope.with names)
    return .object (names.merge (← orFault input.object? "TYPE_MISMATCH"))
  match children.over with
  | none => return [inputWith []]
  | some over =>
    let items ← orFault (over.evaluate site.scope).list? "TYPE_MISMATCH"
    return items.mapIdx fun index item => inputWith (itemNames item index)

/-- One child, from its input to its result (CHILD-3, CHILD-4). -/
def Children.child (children : Children) (site : Site) (run : RunChild) (document : Document) (input : Result Value) :
    Process :=
  site.given (input >>= document.firstState children.over.isSome) fun state =>
    run document (site.name ++ Text.of "/") state fun last =>
      let scope := last.scope site.program.runId site.node.id
      site.given (children.result.elim (pure (.object last.state)) (·.evaluate site.maxSize scope))
        (.done { result := · })

/-- CHILD-1, MAP-1, MAP-3, LIM-4, LIM-5 -/
def Children.run (children : Children) (site : Site) (next : Reply → Process) : Process :=
  site.given (children.inputs site) fun inputs =>
  site.given (require (inputs.length ≤ site.program.limits.items) "MAX_ITEMS") fun _ =>
  if inputs.isEmpty then next { result := .list [] } else
  site.given (orFault site.runChild "MAX_DEPTH") fun run =>
  site.given (orFault (site.program.child children.workflow) "NODE_INVALID") fun document =>
  let bounds :=
    { concurrency := children.concurrency, size := children.over.map fun _ => site.maxSize, node := site.name }
  let begin (item : Nat) input :=
    Task.begin (children.child site run document input) { idPart := fun _ => Text.of "/" ++ printNat item }
  .all bounds (inputs.mapIdx begin) fun outcomes =>
    let results := outcomes.map (·.result)
    next { result := if children.over.isSome then .list results else results.headD .null }

/-- One attempt. -/
def Effect.attempt (effect : Effect) (site : Site) (next : Reply → Process) : Process :=
  match effect with
  | .ask kind payload schema =>
    site.given (evaluateSettings payload site.maxSize site.scope) (Stepfold.ask site kind · schema next)
  | .children settings => settings.run site next

/-- CACHE-2 -/
def Effect.cacheKey (effect : Effect) (site : Site) : Result Value := do
  let asked ← match effect with
    | .ask _ payload _ => Value.object <$> evaluateSettings payload site.maxSize site.scope
    | .children settings => do pure (.list (← (← settings.inputs site).mapM id))
  return .text ((Value.list [.text site.name, asked]).canonical true).json

end Stepfold
