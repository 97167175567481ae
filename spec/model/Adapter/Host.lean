import Model.Run
/-! The host of a case: it gives answers in rounds, and takes a session's actions (CASE-4, CASE-5, CASE-9). -/
namespace Stepfold.Adapter

/-- REQ-4, REQ-5 -/
def readAnswer (given : Value) : Result Answer := do
  let members ← orFault given.object? "ANSWER_INVALID"
  let hasOnly (keys : List Text) := require (members.all (·.1 ∈ keys)) "ANSWER_INVALID"
  require (members.all (·.2.nestedWithin 256)) "LIMIT_EXCEEDED"
  if let some value := members.get? "ok" then
    hasOnly ["ok", "meta"]
    return .ok value (members.get "meta")
  hasOnly ["fail", "code", "retry"]
  let message ← orFault (members.get "fail").text? "ANSWER_INVALID"
  let ownCode : Option Text ← (members.get? "code").mapM (orFault ·.text? "ANSWER_INVALID")
  let final := (members.get "retry").bool? == some false
  let wait := (members.get "retry").number?.filter (0 ≤ ·)
  require (final || wait.isSome || !members.has "retry") "ANSWER_INVALID"
  let code := if ownCode == some (Text.of "TIMEOUT") then "TIMEOUT" else "EFFECT_FAILED"
  return .fail { code, message, ownCode, final, wait }

structure Host where
  /-- The entries that each node has left. -/
  entries : List (Text × List Answer) := []
  cache : Members := []
  /-- The requests that were pending when entries were dealt, the latest first. -/
  shown : List (Address × Request) := []
  timers : List Value := []

/-- CASE-4 -/
def answerAtOnce (request : Request) : StateM Host (Option Answer) := do
  let key := (request.payload.get "key").printed
  match request.kind, request.payload.get? "value" with
  | "timer", _ =>
    modify fun host => { host with timers := host.timers ++ [request.payload.get "seconds"] }
    return some (.ok .null)
  | "cache", none => return some (.ok ((← get).cache.get key))
  | "cache", some value =>
    modify fun host => { host with cache := host.cache.set key value }
    return some (.ok .null)
  | _, _ => return none

/-- CASE-5 -/
def deal (request : Request) : StateM Host (Option Answer) := modifyGet fun host =>
  let left := ((host.entries.lookup request.node).getD []).dropWhile fun entry => (request.refusal entry).isSome
  let entries := host.entries.map fun (node, old) => (node, if node == request.node then left.tail else old)
  (left.head?, { host with entries })

/-- The answers of the next delivery. -/
def nextAnswers (run : Run) : StateM Host (List (Address × Answer)) := do
  let pending := run.pending
  let answerEach (answer : Request → StateM Host (Option Answer)) :=
    pending.filterMapM fun (id, request) => return (← answer request).map (id, ·)
  let immediate ← answerEach answerAtOnce
  if !immediate.isEmpty then return immediate
  modify fun host =>
    { host with shown := (pending.filter fun (id, _) => (host.shown.lookup id).isNone).reverse ++ host.shown }
  answerEach deal

def readEntries (answers : Value) : Result (List (Text × List Answer)) :=
  (answers.object?.getD []).mapM fun (node, entries) =>
    return (node, ← (← orFault entries.list? "ANSWER_INVALID").mapM readAnswer)

def playRounds (run : Run) (entries : List (Text × List Answer)) : StateT Host Result Run := do
  modify ({ · with entries })
  let mut run := run
  repeat
    let answers ← modifyGet (nextAnswers run)
    if answers.isEmpty then break
    run ← run.resume answers
  return run

/-- CASE-9. A run of the model is a value, so saving it changes nothing. -/
def act (run : Run) (action : Members) : StateT Host Result Run := do
  match (action.get "do").printed.toString with
  | "rounds" => playRounds run (← readEntries (action.get "answers"))
  | "resume" =>
    let answers ← ((action.get "answers").object?.getD []).mapM fun (id, answer) => do
      let (address, _) ← orFault (run.pending.find? (·.2.id == id)) "REQUEST_UNKNOWN"
      return (address, ← readAnswer answer)
    run.resume answers
  | "reopen" => run.reopen
  | _ => pure run

end Stepfold.Adapter
