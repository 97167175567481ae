import Model.Graph
import Model.Rule
import Model.Setting
import Model.State
/-! A document that has been loaded (spec/documents.md). A node is named by its place in the node list. -/
namespace Stepfold

/-- The settings of a `call`, or of a `map`, which has `over`. -/
structure Children where
  /-- An id, or a document written in place. -/
  workflow : Value
  over : Option Expression
  input : Setting
  result : Option Setting
  concurrency : Option Nat

/-- What a node does in order to have a result. -/
inductive Effect
  | ask (kind : String) (payload : List (Text × Setting)) (schema : Option Value)
  | children (children : Children)

structure Retry where
  attempts : Nat
  delay : Setting
  factor : Rat

/-- NODE-12. `outputKey` has its default filled in. -/
structure Shared where
  outputKey : Option Text
  set : List (Text × Setting)
  retry : Option Retry
  cacheTtl : Option Setting

/-- A `join` is a `set_state` that sets nothing, and a `stop` without `fail` one that sets at most `reply`. -/
inductive Kind
  | setState (set : List (Text × Setting)) (reset : Bool)
  | fail (message : Setting)
  | condition (test : Test)
  | switch (cases : List (Text × Rule))
  | loop (rule : Rule) (maxSteps : Nat)
  | effect (effect : Effect) (shared : Shared)

/-- A way out of a node. -/
inductive Exit | next | label (name : Text) | error
  deriving DecidableEq

structure Node where
  id : Text
  kind : Kind
  /-- The targets of each way out that is wired. -/
  edges : List (Exit × List Nat)

def Node.isLoop (node : Node) : Bool := node.kind matches .loop ..
def Node.targets (node : Node) (exit : Exit) : List Nat := (node.edges.lookup exit).getD []
def Node.isWired (node : Node) (exit : Exit) : Bool := (node.edges.lookup exit).isSome
def Node.goesRound (node : Node) (exit : Exit) : Bool := node.isLoop && exit == .label "continue"

/-- spec/invariants.md -/
inductive Invariant
  | always (test : Test)
  | before (node : Nat) (test : Test)
  | maxVisits (node : Nat) (most : Nat)
  | atEnd (test : Test)

def graphOf (nodes : List Node) (start : List Nat) : Graph :=
  let targets (goingRound : Bool) (node : Node) := (node.edges.filter (node.goesRound ·.1 == goingRound)).flatMap (·.2)
  let continues := (nodes.map (targets true)).toArray
  let leadsTo := (nodes.map (targets false) ++ [start]).toArray
  { root := nodes.length, continues := (continues.getD · []), leadsTo := (leadsTo.getD · []) }

structure Document where
  nodes : List Node
  start : List Nat
  /-- `none` is an open state. -/
  state : Option (List (Text × Field))
  inputs : List Text
  invariants : List Invariant
  flow : Flow := { toGraph := graphOf nodes start }

def Document.fields (document : Document) : Fields := fun key => (document.state.bind (·.lookup key)).getD {}

/-- STATE-1, STATE-8, STATE-9. `mapped` says that a `map` runs the document. -/
def Document.hasField (document : Document) (mapped : Bool) (key : Text) : Bool :=
  !(Text.of "__").isPrefixOf key && document.state.all fun declared =>
    (declared.lookup key).isSome || key == Text.of "reply" || (mapped && key ∈ [Text.of "item", Text.of "index"]) ||
      document.nodes.any fun node => key ∈ [Text.of "decision_" ++ node.id, Text.of "error_" ++ node.id]

/-- STATE-5, STATE-14 -/
def Document.firstState (document : Document) (mapped : Bool) (input : Value) : Result State := do
  require (input.parts.all (·.nestedWithin 256)) "LIMIT_EXCEEDED"
  let given : Members := (← orFault input.object? "TYPE_MISMATCH").filter (·.1 != Text.of "__loop_iterations")
  (inPrintOrder given).forM fun (key, value) => do
    let field := document.fields key
    require (document.hasField mapped key && !field.isPrivate) "FIELD_UNKNOWN"
    require (field.type.fits value && field.meetsSchema value) "TYPE_MISMATCH"
  require (document.inputs.all given.has) "INPUT_MISSING"
  let defaults := (document.state.getD []).filterMap fun (key, field) => field.default.map (key, ·)
  return Members.merge defaults given

structure Limits where
  steps : Nat := 1000000
  items : Nat := 100000
  depth : Nat := 32
  size : Nat := 67108864

/-- A root document, its limits (LIM-9), and the document that each `workflow` setting stands for. -/
structure Program where
  root : Document
  limits : Limits
  child : Value → Option Document
  runId : Text

end Stepfold
