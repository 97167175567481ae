// The expanded workflow as a graph.
import type { Adjacency } from '../../graph/adjacency.js'
import type { Wiring } from '../../graph/wiring.js'
import { quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import type { Edge, ParsedNode, Workflow } from './document.js'
import type { Report } from './report.js'

export interface Vertex extends ParsedNode {
  /** Its place among the vertices. */
  readonly number: number
  readonly incoming: Link[]
  readonly outgoing: Link[]
}

/** An edge whose ends both exist. */
export interface Link extends Edge {
  readonly from: Vertex
  readonly to: Vertex
}

export interface Layout {
  /** In the document's order, without the notes. */
  readonly vertices: readonly Vertex[]
  readonly byId: ReadonlyMap<string, Vertex>
  readonly successors: Adjacency
  /** Whether any node has a `cache_ttl`. */
  readonly caches: boolean
}

/** A Condition or For each takes one of its edges. Any other node takes all. */
export const isRouter = ({ type }: ParsedNode): boolean => type === 'condition' || type === 'foreach'

/** The items whose key an earlier one has. */
export function repeated<A>(items: readonly A[], keyOf: (item: A) => unknown): A[] {
  const seen = new Set<unknown>()
  return items.filter((item) => seen.size === seen.add(keyOf(item)).size)
}

export function buildLayout({ nodes, edges }: Workflow, report: Report): Layout {
  for (const node of repeated(nodes, ({ id }) => id))
    report('DUPLICATE_ID', `Two nodes have the id ${quote(node.id)}. Give each its own.`, node, { key: ['id'] })
  for (const edge of repeated(edges, ({ id }) => id))
    report('DUPLICATE_ID', 'An earlier edge has the same id, or like this one has none. Give each its own.', edge)

  const notes = new Set(nodes.filter(({ type }) => type === 'note').map(({ id }) => id))
  const byId = new Map<string, Vertex>()
  for (const node of nodes)
    if (node.type !== 'note' && !byId.has(node.id))
      byId.set(node.id, { ...node, number: byId.size, incoming: [], outgoing: [] })

  function endOf(edge: Edge, end: 'source' | 'target'): Vertex | undefined {
    const id = edge[end]
    if (byId.has(id)) return byId.get(id)
    const message = notes.has(id)
      ? `${quote(id)} is a note, which cannot be connected. Remove the edge.`
      : `There is no node ${quote(id)}.${suggest(id, byId.keys())}`
    return void report('EDGE_INVALID', message, edge, { key: [end] })
  }

  for (const edge of edges) {
    const [from, to] = [endOf(edge, 'source'), endOf(edge, 'target')]
    if (!from || !to) continue
    const link = { ...edge, node: from.id, from, to }
    from.outgoing.push(link)
    to.incoming.push(link)
  }
  const vertices = [...byId.values()]
  const successors = vertices.map(({ outgoing }) => outgoing.map(({ to }) => to.number))
  return { vertices, byId, successors, caches: vertices.some(({ data }) => Boolean(data['cache_ttl'])) }
}

export function buildWiring(vertex: Vertex): Wiring {
  const { id, outgoing } = vertex
  return isRouter(vertex)
    ? { id, next: [], labels: new Map(outgoing.map(({ label = '', target }) => [label, [target]])), onError: [] }
    : { id, next: [...new Set(outgoing.map(({ target }) => target))], labels: new Map(), onError: [] }
}
