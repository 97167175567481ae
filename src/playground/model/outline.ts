// The graph as it is drawn: the nodes that a dialect adds are left out, and children's nodes are named `caller/node`.
import { getChildGraph } from '../../check/dataflow/calls.js'
import type { Facts } from '../../analysis/facts.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import type { Finding, DocumentPath } from '../../value/finding.js'

export interface DrawnNode {
  readonly name: string
  readonly facts: Facts
  readonly graph: Graph
  /** What the names of its graph's nodes begin with: `caller/`, or nothing. */
  readonly prefix: string
  /** The id of the child document that it is written in. Absent for the main one. */
  readonly workflow?: string
  /** The graph of the workflow that it calls. */
  readonly child?: Graph
}

export interface DrawnEdge {
  readonly from: string
  readonly to: string
  /** Empty for an edge that needs no label. */
  readonly label: string
  readonly kind: 'next' | 'error' | 'child'
}

export interface Outline {
  readonly graph: Graph
  readonly nodes: ReadonlyMap<string, DrawnNode>
  readonly edges: readonly DrawnEdge[]
  readonly start: readonly string[]
}

// Calls of calls multiply, so once children have added this many nodes, no more are unfolded.
const MOST_CHILD_NODES = 10_000

type Exit = Omit<DrawnEdge, 'from'>

function listExits({ next, labels, onError }: CoreNode): Exit[] {
  const named = (label: string): string => (label === 'default' && labels.size === 1 ? '' : label)
  return [
    ...next.map((to): Exit => ({ to, label: '', kind: 'next' })),
    ...[...labels].flatMap(([label, targets]) =>
      targets.map((to): Exit => ({ to, label: named(label), kind: 'next' })),
    ),
    ...onError.map((to): Exit => ({ to, label: 'on_error', kind: 'error' })),
  ]
}

/** Follows exits through nodes without a name, to the names of those that have one. */
function followToNamedNodes(graph: Graph, exits: readonly Exit[], prefix: string): Exit[] {
  const ends = new Map<string, Exit>()
  const seen = new Set<string>()
  const queue = [...exits]
  for (const exit of queue) {
    const node = graph.nodes.get(exit.to)
    const key = JSON.stringify([exit.to, exit.label])
    if (!node || seen.has(key)) continue
    seen.add(key)
    if (node.name !== null) ends.set(JSON.stringify([node.name, exit.label]), { ...exit, to: prefix + node.name })
    else for (const { to } of listExits(node)) queue.push({ ...exit, to })
  }
  return [...ends.values()]
}

const listEntryEdges = (graph: Graph, label: string, prefix: string): Exit[] =>
  followToNamedNodes(
    graph,
    graph.start.map((to) => ({ to, label, kind: 'child' })),
    prefix,
  )

export function buildOutline(root: Graph): Outline {
  const nodes = new Map<string, DrawnNode>()
  const edges: DrawnEdge[] = []
  const queue = [{ graph: root, prefix: '', callers: [root] }]
  let count = 0
  for (const { graph, prefix, callers } of queue)
    for (const node of graph.nodes.values()) {
      if (node.name === null) continue
      const from = prefix + node.name
      const child = getChildGraph(node)
      const workflow = node.facts.workflow ?? graph.workflow
      if (!nodes.has(from)) nodes.set(from, { name: from, facts: node.facts, graph, prefix, workflow, child })
      for (const exit of followToNamedNodes(graph, listExits(node), prefix)) edges.push({ ...exit, from })
      if (!child || callers.includes(child) || count + child.nodes.size > MOST_CHILD_NODES) continue
      count += child.nodes.size
      queue.push({ graph: child, prefix: `${from}/`, callers: [...callers, child] })
      const label = node.facts.child?.over ? 'each item' : 'calls'
      for (const exit of listEntryEdges(child, label, `${from}/`)) edges.push({ ...exit, from })
    }
  return { graph: root, nodes, edges, start: listEntryEdges(root, '', '').map(({ to }) => to) }
}

export const isWithin = (inner: DocumentPath, outer: DocumentPath): boolean =>
  outer.length <= inner.length && outer.every((step, index) => step === inner[index])

/** The innermost node whose settings hold a finding's place. */
export function findNodeAt({ nodes }: Outline, { path = [], workflow }: Finding): DrawnNode | undefined {
  let best: DrawnNode | undefined
  for (const node of nodes.values()) {
    const { at } = node.facts
    if (node.workflow === workflow && at.length > (best?.facts.at.length ?? 0) && isWithin(path, at)) best = node
  }
  return best
}

/** The name itself if that node is drawn, or else the name of its nearest caller that is. */
export function findDrawnName({ nodes }: Outline, name: string): string | undefined {
  for (let end = name.length; end > 0; end = name.lastIndexOf('/', end - 1))
    if (nodes.has(name.slice(0, end))) return name.slice(0, end)
  return undefined
}

/** The nodes whose name or type holds the text, in any case. An exact name comes first, then names, then types. */
export function searchNodes({ nodes }: Outline, text: string): string[] {
  const wanted = text.trim().toLowerCase()
  const rank = ({ name, facts }: DrawnNode): number =>
    [name.toLowerCase() === wanted, name.toLowerCase().includes(wanted), facts.type.includes(wanted)].indexOf(true)
  return [...nodes.values()]
    .filter((node) => wanted !== '' && rank(node) !== -1)
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name }) => name)
}
