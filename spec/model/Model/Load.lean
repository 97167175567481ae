import Model.Document
/-! From JSON to a `Document`, with the defaults of spec/nodes.md. This is no `check`: it reads a valid document, and
refuses only what it cannot read. -/
namespace Stepfold.Load

def needed {α} (value : Option α) : Result α := orFault value "NODE_INVALID"
def parsed {α} (value : Option α) : Result α := orFault value "TEMPLATE_REF_INVALID"

def template (value : Value) : Result Template := do parsed (parseTemplate (← needed value.text?))
def json (value : Value) : Result JsonTemplate := parsed (JsonTemplate.parse value)
def path (value : Value) : Result Expression := do parsed (parsePath (← needed value.text?))
def flag (settings : Members) (key : Text) : Bool := (settings.get key).bool?.getD false

/-- RULE-1, RULE-2 -/
def rule (given : Value) : Result Rule := do
  let settings ← needed given.object?
  let operator := ((settings.get? "operator").getD (.text "not_empty")).printed
  return {
    subject := ← path ((settings.get? "state_key").getD (.text "input"))
    operator := ← needed (Operator.named? operator)
    value := ← json (settings.get "value")
    strict := flag settings "strict" }

/-- RULE-11 -/
def test (settings : Members) : Result Test := do
  let rules ← ((settings.get? "rules").elim [.object settings] Value.parts).mapM rule
  return if (settings.get "logic").printed == Text.of "any" then .any rules else .all rules

/-- NODE-3 -/
def set (value : Value) : Result (List (Text × Setting)) :=
  (inPrintOrder (value.object?.getD [])).mapM fun (key, value) => return (key, .json (← json value))

/-- A setting, how it is read, and its default. -/
abbrev Row := String × (Value → Result Setting) × Option Value

/-- NODE-14 -/
def payload (type : String) (settings : Members) : Result (List (Text × Setting)) := do
  let budgets : Budgets :=
    { state := (settings.get "budget_state").natural?, rag := (settings.get "budget_rag").natural? }
  let text value := Setting.text <$> template value
  let prose value := (Setting.text · budgets) <$> template value
  let data value := Setting.json <$> json value
  let messages value := (Setting.messages · budgets) <$> json value
  let verbatim value : Result Setting := pure (.verbatim value)
  let blank := some (Value.text [])
  let model := [("prompt", prose, blank), ("system", prose, none),
    ("messages", messages, none), ("model", text, none)]
  let tool := [("name", text, none), ("arguments", data, some (.object []))]
  let own : List Row ← match type with
    | "human" => pure [("prompt", text, blank), ("schema", verbatim, none)]
    | "llm" | "agent" => pure (model ++ [("tools", verbatim, none), ("schema", verbatim, none)])
    | "decide" => pure (model ++ [("choices", verbatim, none)])
    | "retrieve" =>
      pure [("source", text, none), ("query", text, none), ("top_k", (.hits <$> json ·), some (.number 5))]
    | "tool" => pure tool
    | "mcp" => pure (("server", text, none) :: tool)
    | "http" => pure [("method", (.method <$> template ·), some (.text "GET")), ("url", (.url <$> template ·), none),
        ("headers", (.headers <$> json ·), some (.object [])), ("body", data, some .null)]
    | "email" => pure [("to", (.recipients <$> template ·), none), ("subject", (.subject <$> template ·), blank),
        ("body", text, blank)]
    | "delay" => pure [("seconds", (.seconds <$> json ·), none)]
    | _ => fault "NODE_INVALID"
  let rows : List Row := own ++ [("options", data, none), ("timeout", (.seconds <$> json ·), none)]
  rows.filterMapM fun (key, read, default) =>
    ((settings.get? key).or default).mapM fun value => return (Text.of key, ← read value)

def defaultOutputKeys : List (String × Text) :=
  [("call", "child_output"), ("map", "map_results"), ("human", "human_response"), ("llm", "llm_response"),
   ("agent", "agent_response"), ("retrieve", "rag_context"), ("tool", "tool_result"), ("mcp", "mcp_result"),
   ("http", "http_response"), ("email", "email_result")]

/-- RETRY-1 -/
def retry (given : Value) : Result Retry := return {
  attempts := ((given.member? "attempts").bind Value.natural?).getD 3
  delay := .seconds (← json ((given.member? "delay").getD (.number (1 / 2))))
  factor := ((given.member? "factor").bind Value.number?).getD 2 }

/-- NODE-12, SET-2 -/
def shared (type : String) (settings : Members) : Result Shared := return {
  outputKey := (settings.get "output_key").text?.or (if settings.has "set" then none else defaultOutputKeys.lookup type)
  set := ← set (settings.get "set")
  retry := ← ((settings.get? "retry").filter (·.bool? != some false)).mapM retry
  cacheTtl := ← (settings.get? "cache_ttl").mapM (.seconds <$> json ·) }

def children (settings : Members) : Result Children := return {
  workflow := settings.get "workflow"
  over := ← (settings.get? "over").mapM path
  input := ← (settings.get? "input").elim (pure (.verbatim (.object []))) (.json <$> json ·)
  result := ← (settings.get? "result").mapM (.json <$> json ·)
  concurrency := (settings.get "concurrency").natural? }

def kind (settings : Members) : Result Kind := do
  match (settings.get "type").printed.toString with
  | "set_state" =>
    let writes ← match (settings.get "key").text?, settings.get? "from_key" with
      | some key, some source => pure [(key, .path (← path source))]
      | some key, none => set (.object [(key, settings.get "value")])
      | none, _ => set (settings.get "set")
    return .setState writes (flag settings "reset")
  | "join" => return .setState [] false
  | "stop" =>
    if let some message := settings.get? "fail" then return .fail (.text (← template message))
    return .setState (← set (.object (settings.filter (·.1 == Text.of "reply")))) false
  | "condition" => .condition <$> test settings
  | "switch" => .switch <$> (settings.get "cases").parts.mapM fun case =>
    return ((← needed (case.member? "id")).printed, ← rule case)
  | "loop" => return .loop (← rule (.object settings)) ((settings.get "max_steps").natural?.getD 10)
  | type@"call" | type@"map" => return .effect (.children (← children settings)) (← shared type settings)
  | type =>
    let kind := if type == "delay" then "timer" else type
    return .effect (.ask kind (← payload type settings) (settings.get? "schema")) (← shared type settings)

/-- The places of an id, or of a list of ids. -/
def places (ids : List Text) (given : Value) : Result (List Nat) :=
  (given.list?.getD [given]).mapM fun id => orFault (ids.idxOf? id.printed) "EDGE_INVALID"

/-- DOC-5, DOC-6, ERR-1 -/
def node (ids : List Text) (given : Value) : Result Node := do
  let settings ← needed given.object?
  let onward : List (Exit × Value) := match settings.get "next" with
    | .null => []
    | .object labels => labels.map fun (label, targets) => (.label label, targets)
    | targets => [(.next, targets)]
  let exits := onward ++ (settings.get? "on_error").toList.map (.error, ·)
  let edges := exits.mapM fun (exit, targets) => return (exit, ← places ids targets)
  return { id := (settings.get "id").printed, kind := ← kind settings, edges := ← edges }

/-- STATE-2, RED-8 -/
def field (settings : Members) : Result Field := do
  let named {α} (key : Text) (default : α) (names : List (String × α)) :=
    (settings.get? key).elim (some default) (names.lookup ·.printed.toString)
  let type ← needed <| named "type" FieldType.any [("string", .string), ("number", .number), ("integer", .integer),
    ("boolean", .boolean), ("object", .object), ("list", .list), ("any", .any)]
  let reducer :=
    named "reducer" Reducer.replace [("replace", .replace), ("add", .add), ("merge", .merge), ("append", .append)]
  let reducer ← orFault (reducer.filter (·.goesWith type)) "REDUCER_INVALID"
  require (type.fits (settings.get "default")) "TYPE_MISMATCH"
  let isPrivate := flag settings "private"
  return { type, reducer, default := settings.get? "default", schema := settings.get? "schema", isPrivate }

/-- INV-1 to INV-3 -/
def invariant (ids : List Text) (given : Value) : Result Invariant := do
  let settings ← needed given.object?
  let before ← (settings.get? "before").mapM fun id => needed (ids.idxOf? id.printed)
  match before, (settings.get "max_visits").natural? with
  | some node, some most => return .maxVisits node most
  | some node, none => .before node <$> test settings
  | none, _ => (if flag settings "at_end" then .atEnd else .always) <$> test settings

def document (given : Value) : Result Document := do
  let settings ← needed given.object?
  let nodes := (settings.get "nodes").parts
  let ids := nodes.map fun node => ((node.member? "id").getD .null).printed
  return {
    nodes := ← nodes.mapM (node ids)
    start := ← (settings.get? "start").elim (pure [0]) (places ids)
    state := ← (settings.get "state").object?.mapM (·.mapM fun (key, given) =>
      return (key, ← field (← needed given.object?)))
    inputs := (settings.get "inputs").parts.map Value.printed
    invariants := ← (settings.get "invariants").parts.mapM (invariant ids) }

/-- `workflows` has the documents that the host supplies (CHILD-1). -/
def program (workflow : Value) (workflows : Members) (runId : Text) : Result Program := do
  let limit (key : Text) (default : Nat) := (do (← (← workflow.member? "limits").member? key).natural?).getD default
  let defaults : Limits := {}
  return {
    root := ← document workflow
    limits := { steps := limit "max_steps" defaults.steps, items := limit "max_items" defaults.items,
                depth := limit "max_depth" defaults.depth, size := limit "max_value_size" defaults.size }
    child := fun setting => (document (setting.text?.elim setting workflows.get)).toOption
    runId }

end Stepfold.Load
