// What passes between a graph and its callers: the fields that they give it, and those that they read at its end.
import * as E from 'fp-ts/lib/Either.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import { listMembers, readsIn } from '../../analysis/terms.js'
import type { Json } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import type { NodeRead } from '../indexed-graph.js'
import { type IndexedGraph, indexGraph } from '../indexed-graph.js'

export interface Caller {
  readonly graph: Graph
  readonly node: CoreNode
}

export function indexCallers(graphs: readonly Graph[]): ReadonlyMap<Graph, readonly Caller[]> {
  const callers = new Map<Graph, Caller[]>()
  for (const graph of graphs)
    for (const node of graph.nodes.values()) {
      const child = getChildGraph(node)
      if (child) addTo(callers, child, { graph, node })
    }
  return callers
}

/** The workflow that a node calls. */
export const getChildGraph = ({ facts, executor: { children } }: CoreNode): Graph | undefined =>
  facts.forks ? undefined : children?.graph()

/** Whether a graph's first state may hold a field because it is an input, or some caller gives it. */
export function createInputTest(graph: Graph, callers: readonly Caller[]): (key: string) => boolean {
  const keys = new Set(graph.inputs)
  // A dialect may add keys of its own to any input.
  const least = graph.prepare(Object.fromEntries(graph.inputs.map((key): [string, Json] => [key, null])))
  if (E.isRight(least))
    for (const key of Object.keys(least.right)) if (graph.schema.fields.get(key)?.default === undefined) keys.add(key)
  for (const { node } of callers) {
    const members = listMembers(node.facts.child?.input)
    if (!members) return (key) => !graph.schema.fields.get(key)?.private
    for (const [key] of members) keys.add(key)
    if (node.facts.child?.over) keys.add('item').add('index')
  }
  return (key) => keys.has(key)
}

/** The reads of the callers' `result`s, as those of one more node, at which all the child's branches meet. */
export function addResultReads(
  child: IndexedGraph,
  callers: readonly Caller[],
): { readonly indexed: IndexedGraph; readonly reads: readonly NodeRead[] } | undefined {
  const vertex = child.nodes.length
  const nodeReads = callers.flatMap(({ graph, node }) => {
    const { result } = node.facts.child ?? {}
    return (result ? readsIn(result) : []).map((read) => ({ vertex, read, node, graph }))
  })
  const [first] = nodeReads
  if (!first) return undefined
  let id = 'the end'
  while (child.graph.nodes.has(id)) id += '.'
  const orEnd = (targets: readonly string[]): readonly string[] => (targets.length > 0 ? targets : [id])
  const nodes = child.nodes.map((node): CoreNode => ({
    ...node,
    next: node.labels.size > 0 || node.facts.fails ? node.next : orEnd(node.next),
    labels: new Map([...node.labels].map(([label, targets]) => [label, orEnd(targets)])),
    onError: node.facts.writes.some(({ caught }) => caught) ? orEnd(node.onError) : node.onError,
  }))
  const facts = { type: 'end', at: [], reads: [], writes: [], tests: [] }
  nodes.push({ id, name: id, next: [], labels: new Map(), onError: [], executor: first.node.executor, facts })
  const graph = { ...child.graph, nodes: new Map(nodes.map((node) => [node.id, node])) }
  return { indexed: indexGraph(graph, child.suppression), reads: nodeReads }
}
