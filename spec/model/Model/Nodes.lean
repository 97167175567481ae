import Model.Effects
/-! One visit of a node (spec/nodes.md), with `set`, `cache_ttl`, `retry` and `on_error`. -/
namespace Stepfold

/-- The writes and the label of a node that has its result (ASK-1, ASK-7, SET-1, SET-2). -/
def Shared.outcome (shared : Shared) (site : Site) (decides : Bool) (reply : Reply) : Result Outcome := do
  let set ← evaluateSettings shared.set site.maxSize (site.scope.with [("answer", reply.result), ("meta", reply.meta)])
  let keys := ((if decides then [Text.of "decision_" ++ site.node.id] else []) ++ shared.outputKey.toList).eraseDups
  return { writes := keys.map (·, reply.result) ++ set, exit := if decides then .label reply.result.printed else .next }

/-- The key and the time to live, if the node uses the cache (CACHE-1). -/
def Shared.cacheEntry (shared : Shared) (site : Site) (effect : Effect) : Result (Option Members) := do
  let ttl ← shared.cacheTtl.elim (pure (.number 0)) (·.evaluate site.maxSize site.scope)
  if ttl.isEmpty then return none else return some [("key", ← effect.cacheKey site), ("ttl", ttl)]

def askCache (site : Site) (payload : Members) (next : Value → Process) : Process :=
  .ask { node := site.name, kind := "cache", payload } fun | .ok value _ => next value | .fail _ => next .null

def Shared.finish (shared : Shared) (site : Site) (effect : Effect) (reply : Reply) (recurs := false) : Process :=
  site.given ((shared.outcome site (effect matches .ask "decide" ..) reply).mapError ({ · with recurs })) .done

/-- An attempt, whose result the cache keeps before the node makes its writes (CACHE-3). -/
def Shared.attempt (shared : Shared) (site : Site) (effect : Effect) : Process :=
  site.given (shared.cacheEntry site effect) fun entry =>
  effect.attempt site fun reply =>
    match entry with
    | none => shared.finish site effect reply (recurs := effect matches .children _)
    | some entry =>
      askCache site (entry.set "value" (.list [reply.result, reply.meta])) fun _ => shared.finish site effect reply

/-- The first attempt, unless the cache has a result (CACHE-1). -/
def Shared.first (shared : Shared) (site : Site) (effect : Effect) : Process :=
  site.given (shared.cacheEntry site effect) fun
    | none => shared.attempt site effect
    | some entry => askCache site entry fun
      | .list [result, «meta»] => shared.finish site effect { result, «meta» }
      | _ => shared.attempt site effect

/-- ERR-1 to ERR-3 -/
def onError (node : Node) (fault : Fault) : Process :=
  let error := Value.ofFields [("code", .text (fault.ownCode.getD fault.code)), ("message", .text fault.message)]
  if node.isWired .error then .done { writes := [(Text.of "error_" ++ node.id, error)], exit := .error }
  else .fail fault

/-- RETRY-2, RETRY-4 -/
def Fault.isRetried (fault : Fault) : Bool :=
  !fault.final && fault.code ∈ ["EFFECT_FAILED", "TIMEOUT", "OUTPUT_INVALID", "CHOICE_INVALID"]

/-- What follows a fault, with so many attempts left (RETRY-3, RETRY-6). -/
def Shared.mend (shared : Shared) (site : Site) (effect : Effect) (left : Nat) (fault : Fault) : Process :=
  match shared.retry.filter fun _ => 0 < left && fault.isRetried with
  | none => onError site.node fault
  | some retry =>
    match retry.delay.evaluate site.maxSize site.scope with
    | .error fault => onError site.node { fault with node := site.name, final := true }
    | .ok delay =>
      let failed := retry.attempts - left
      let backoff := roundToPrecision (delay.number?.getD 0 * roundToPrecision (retry.factor ^ (failed - 1)))
      let seconds := fault.wait.getD (min backoff (2 ^ 53 - 1))
      let payload := [(Text.of "seconds", .number seconds), ("attempt", .ofNat (failed + 1))]
      .ask { node := site.name, kind := "timer", payload } fun _ => shared.attempt site effect

/-- RUN-5 -/
def escapeId (id : Text) : Text := id.flatMap fun c => if isAmong "%/:" c then percentEncode [c] else [c]

def Site.plainPolicy (site : Site) : Policy where
  idPart count :=
    Text.of "/" ++ (Text.of ":").intercalate [escapeId site.node.id, printNat (site.frame.steps + 1), printNat count]
  restarts := true

def Site.policy (site : Site) (retry : Option Retry) : Policy :=
  { site.plainPolicy with
    guards := retry.isSome || site.node.isWired .error
    chances := retry.elim 1 (·.attempts)
    mends := fun left fault => (0 < left && fault.isRetried) || site.node.isWired .error }

/-- The label of a loop whose count before this visit is `count` (LOOP-1 to LOOP-4). -/
def loopLabel (node : Node) (maxSteps count : Nat) (ruleHolds : Bool) : Result Text :=
  if ruleHolds then pure "exit"
  else if count + 1 ≤ maxSteps then pure "continue"
  else if node.isWired (.label "exhausted") then pure "exhausted"
  else fault "MAX_LOOP_ITERATIONS"

def Site.visit (site : Site) : Task :=
  let atOnce (outcome : Result Outcome) : Task := .begin (site.given outcome .done) site.plainPolicy
  let choose (label : Result Text) := atOnce (label.map ({ exit := .label · }))
  match site.node.kind with
  | .setState set reset => atOnce do return { writes := ← evaluateSettings set site.maxSize site.scope, reset }
  | .fail message => atOnce do
    throw { code := "STOPPED", message := (← message.evaluate site.maxSize site.scope).printed }
  | .condition test => choose do return (Value.bool (← test.holds site.maxSize site.scope)).printed
  | .switch cases => choose do
    match ← cases.findM? (·.2.holds site.maxSize site.scope) with
    | some (id, _) => return id
    | none => if site.node.isWired (.label "default") then return "default" else fault "NO_ROUTE"
  | .loop rule maxSteps =>
    choose (rule.holds site.maxSize site.scope >>= loopLabel site.node maxSteps (site.frame.count site.place))
  | .effect effect shared => .begin (shared.first site effect) (site.policy shared.retry) (shared.mend site effect)

end Stepfold
