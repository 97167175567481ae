import Adapter.Host
/-! The answer to a `run` or a `session` (CASE-7, CASE-8, CASE-10). -/
namespace Stepfold.Adapter

/-- CASE-8 -/
def showRequest (request : Request) : Value :=
  let pick (keys : List Text) := Value.object (keys.map fun key => (key, request.payload.get key))
  match request.kind with
  | "retrieve" => request.payload.get "query"
  | "tool" | "mcp" => request.payload.get "arguments"
  | "http" => pick ["method", "url", "body"]
  | "email" => pick ["to", "subject", "body"]
  | _ => request.payload.get "prompt"

def visitedNames : Event → List Text
  | .committed document path _ visited => visited.filterMap fun place => document.nodes[place]?.map (path ++ ·.id)
  | _ => []

def utf16 (text : Text) : List Nat :=
  text.flatMap fun c => if c < 0x10000 then [c] else [0xD800 + (c - 0x10000) / 0x400, 0xDC00 + c % 0x400]

/-- CASE-7 -/
def report (run : Run) (host : Host) : List (String × Value) :=
  let visits := (run.world.events.flatMap visitedNames).foldl (init := []) fun (counts : Members) name =>
    counts.set name (.number ((counts.get name).number?.getD 0 + 1))
  let requests := host.shown.foldl (init := []) fun (lists : Members) (_, request) =>
    lists.set request.node (.list (showRequest request :: (lists.get request.node).parts))
  let waiting := (run.pending.map (·.2.node)).eraseDups.mergeSort (utf16 · ≤ utf16 ·)
  [("visits", .object visits), ("requests", .object requests)] ++ match run.status with
    | .done state => [("status", .text "done"), ("state", state)]
    | .waiting => [("status", .text "waiting"), ("state", run.state), ("waiting", .list (waiting.map .text))]
    | .failed fault => [("status", .text "failed"), ("state", run.state), ("error", .text fault.code)]

/-- CASE-10 -/
def reportSession (run : Run) (host : Host) (refusals : List String) : List (String × Value) :=
  let pending := run.pending.map fun (_, request) => Value.ofFields
    [("id", .text request.id), ("node", .text request.node), ("kind", .text request.kind),
     ("payload", .object request.payload)]
  report run host ++
    [("refusals", .list (refusals.map fun code => .text (.of code))), ("pending", .list pending),
     ("timers", .list host.timers),
     ("steps", .ofNat run.world.steps), ("node", (run.world.failure.bind (·.node)).elim .null .text)]

end Stepfold.Adapter
