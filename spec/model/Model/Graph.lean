/-! Which of the reached nodes are active (spec/steps.md). A node is its place in the node list. Each definition is a
plain search, as the spec words it. -/
namespace Stepfold

/-- The nodes on the paths that begin in `sources` and stay within `allowed`. -/
def search (edges : Nat → List Nat) (allowed sources : List Nat) : List Nat :=
  go allowed.length allowed sources
where
  /-- Each round finds a node, which is then no longer allowed. -/
  go : (rounds : Nat) → (allowed sources : List Nat) → List Nat
    | 0, _, _ => []
    | rounds + 1, allowed, sources =>
      let found := allowed.filter (· ∈ sources)
      if found = [] then [] else found ++ go rounds (allowed.filter (· ∉ sources)) (found.flatMap edges)

structure Graph where
  /-- The virtual root comes after the nodes, so this is also their number. -/
  root : Nat
  /-- A loop's `continue` targets. -/
  continues : Nat → List Nat
  /-- All other targets. The root's are the start nodes. -/
  leadsTo : Nat → List Nat

namespace Graph
variable (graph : Graph)

def nodes : List Nat := List.range (graph.root + 1)
def edges (node : Nat) : List Nat := graph.leadsTo node ++ graph.continues node
def without (node : Nat) : List Nat := graph.nodes.filter (· != node)

/-- The nodes that `upper` dominates, itself included. -/
def dominatedBy (upper : Nat) : List Nat :=
  let around := search graph.edges (graph.without upper) [graph.root]
  (search graph.edges graph.nodes [graph.root]).filter (· ∉ around)

end Graph

/-- A graph, with the nodes that each node dominates, worked out when first needed. -/
structure Flow extends Graph where
  dominated : Thunk (Array (List Nat)) := .mk fun _ => (toGraph.nodes.map toGraph.dominatedBy).toArray

namespace Flow
variable (flow : Flow)

def beneath (upper : Nat) : List Nat := flow.dominated.get.getD upper []
def dominates (upper lower : Nat) : Bool := lower ∈ flow.beneath upper

/-- Of the dominators that pass `test`, the one that all the others dominate. -/
def nearest (test : Nat → Bool) : Nat :=
  let uppers := flow.nodes.filter test
  (uppers.find? fun one => uppers.all (flow.dominates · one)).getD flow.root

def immediateDominator (node : Nat) : Nat := flow.nearest fun upper => upper != node && flow.dominates upper node

/-- The nodes on the ways round a loop that take only `edges` and stay within `allowed` (LOOP-9). -/
def waysRound (loop : Nat) (edges : Nat → List Nat) (allowed : List Nat) : List Nat :=
  let onward (node : Nat) := if node == loop then [] else edges node
  let ahead := search onward allowed (flow.continues loop)
  search (fun node => ahead.filter (node ∈ onward ·)) ahead [loop]

/-- LOOP-9 -/
def top (loop : Nat) : Nat :=
  let direct := flow.waysRound loop flow.leadsTo flow.nodes
  let behind :=
    search flow.leadsTo (direct.filter fun node => node != loop && flow.dominates loop node) (flow.continues loop)
  let reentries :=
    (flow.continues loop ++ behind.flatMap flow.leadsTo).filter fun node => node ∈ direct && node ∉ behind
  let spansAWay (upper : Nat) := flow.waysRound loop flow.edges (flow.beneath upper) != []
  if direct != [] then flow.nearest fun upper => (loop :: reentries).all (flow.dominates upper)
  else if spansAWay flow.root then flow.nearest spansAWay
  else loop

/-- LOOP-7 -/
def body (loop : Nat) : List Nat :=
  loop :: flow.waysRound loop flow.edges (flow.beneath (flow.top loop))

/-- LOOP-7 -/
def encloses (outer inner : Nat) : Bool :=
  inner ∈ flow.body outer && outer ∉ flow.body inner &&
    let top := flow.top outer
    inner ∉ search flow.leadsTo ((flow.beneath top).erase top) (flow.leadsTo outer)

/-- MEET-1 to MEET-4 -/
def holds (other node : Nat) : Bool :=
  other != node && (flow.dominates node other ||
    let thisPass := flow.without (flow.immediateDominator node)
    let comesRound := node ∈ search flow.edges thisPass (flow.edges node)
    let barred := thisPass.filter fun loop => comesRound && flow.continues loop != [] && [other, node] ⊆ flow.body loop
    let edges (source : Nat) := if source ∈ barred then flow.leadsTo source else flow.edges source
    node ∈ search edges thisPass [other])

end Flow

/-- STEP-1, MEET-6. `reached` is in the order of the node list. -/
def activeAmong (holds : Nat → Nat → Bool) (reached : List Nat) : List Nat :=
  let holders (node : Nat) := reached.filter (holds · node)
  let behind (node : Nat) := search holders reached [node]
  match reached.filter (holders · == []) with
  | [] => (reached.find? fun node => (behind node).all (node ∈ behind ·)).toList
  | free => free

end Stepfold
