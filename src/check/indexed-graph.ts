// A graph as the analyses read it: nodes are numbers, and each node's edges are grouped by label.
import { at } from '../graph/adjacency.js'
import type { Lookup, ReadFact, WriteFact } from '../analysis/facts.js'
import { type Flow, buildFlow } from '../graph/control-flow.js'
import type { CoreNode, Graph } from '../machine/model/graph.js'
import type { Finding, DocumentPath } from '../value/finding.js'
import { quote } from '../value/json.js'
import { addTo } from '../value/lists.js'
import type { Suppression } from './error-suppression.js'

/** The edges of one label, of `next` or of `on_error`. A visit takes one group, and starts a branch at each target. */
export interface EdgeGroup {
  readonly source: number
  readonly targets: readonly number[]
  readonly label?: string
  /** Taken when the node fails. */
  readonly caught?: boolean
}

interface NodeWrite {
  readonly node: number
  readonly write: WriteFact
}

export interface IndexedGraph {
  readonly graph: Graph
  readonly flow: Flow
  readonly suppression: Suppression
  readonly nodes: readonly CoreNode[]
  /** By vertex, the root included. */
  readonly edgeGroups: readonly (readonly EdgeGroup[])[]
  /** The vertices that the root reaches, itself included. */
  readonly live: readonly number[]
  readonly isLive: (vertex: number) => boolean
  /** The edge groups that start several branches. */
  readonly fanOuts: readonly EdgeGroup[]
  readonly writesByField: ReadonlyMap<string, readonly NodeWrite[]>
}

/** No analysis lists more findings than this for one graph. */
export const MOST_FINDINGS = 50

function listEdgeGroups({ next, labels, onError, facts }: CoreNode, source: number, flow: Flow): EdgeGroup[] {
  // A node that always fails leads nowhere. If it has a `next` by mistake, that is followed, to check what lies behind it.
  if (facts.fails && next.length === 0) return []
  const edgeGroup = (ids: readonly string[], how?: Partial<EdgeGroup>): EdgeGroup => ({
    source,
    targets: toVertices(ids, flow),
    ...how,
  })
  return [
    ...(labels.size === 0 || next.length > 0 ? [edgeGroup(next)] : []),
    ...[...labels].map(([label, ids]) => edgeGroup(ids, { label })),
    ...(onError.length > 0 || facts.writes.some(({ caught }) => caught) ? [edgeGroup(onError, { caught: true })] : []),
  ]
}

const toVertices = (ids: readonly string[], { numberOf }: Flow): number[] =>
  [...new Set(ids.map(numberOf))].filter((vertex) => vertex >= 0)

/** The field that a reference reads. */
export const getFieldName = ({ path }: Lookup): string => path[0]?.key ?? ''

export function indexGraph(
  graph: Graph,
  suppression: Suppression,
  flow = buildFlow([...graph.nodes.values()], graph.start),
): IndexedGraph {
  const nodes = [...graph.nodes.values()]
  const edgeGroups = nodes.map((node, source) => listEdgeGroups(node, source, flow))
  edgeGroups.push([{ source: flow.root, targets: toVertices(graph.start, flow) }])
  const isLive = (vertex: number): boolean => flow.rank[vertex] !== -1
  const live = [flow.root, ...nodes.keys()].filter(isLive)
  const writesByField = new Map<string, NodeWrite[]>()
  nodes.forEach(({ facts }, node) => facts.writes.forEach((write) => addTo(writesByField, write.key, { node, write })))
  const fanOuts = live.flatMap((vertex) => at(edgeGroups, vertex).filter(({ targets }) => targets.length > 1))
  return { graph, flow, suppression, nodes, edgeGroups, live, isLive, fanOuts, writesByField }
}

/** A vertex as a message names it. */
export function describeVertex({ nodes }: IndexedGraph, vertex: number): string {
  const node = nodes[vertex]
  return node ? quote(node.name ?? node.id) : 'the start'
}

/** A few vertices by name, and a count of the rest. */
export function describeVertices(indexed: IndexedGraph, vertices: readonly number[]): string {
  const distinct = [...new Set(vertices)]
  const names = distinct.slice(0, 3).map((vertex) => describeVertex(indexed, vertex))
  const last = distinct.length > 3 ? `${distinct.length - 3} more` : names.pop()
  return names.length === 0 ? `${last}` : `${names.join(', ')} and ${last}`
}

/** Where an edge group begins, for a message. */
export const describeEdgeGroup = (indexed: IndexedGraph, { source, label, caught }: EdgeGroup): string =>
  (caught ? 'a failure of ' : label === undefined ? '' : `the label ${quote(label)} of `) +
  describeVertex(indexed, source)

/** A warning at a place in a node, by default the node itself. One about an invariant has no node. */
export function createWarning(
  graph: Graph,
  node: CoreNode | undefined,
  code: string,
  message: string,
  place: { readonly at: DocumentPath; readonly span?: Finding['span'] } | undefined = node?.facts,
): Finding {
  const workflow = node?.facts.workflow ?? graph.workflow
  return {
    code,
    severity: 'warning',
    message,
    ...(typeof node?.name === 'string' && { node: node.name }),
    path: place?.at ?? [],
    ...(place?.span && { span: place.span }),
    ...(workflow !== undefined && { workflow }),
  }
}

/** A read that takes place at `vertex`. It is written in `node` of `graph`: for a child's `result`, in the caller. */
export interface NodeRead {
  readonly vertex: number
  readonly read: ReadFact
  readonly node: CoreNode
  readonly graph: Graph
}

/** The reads of a graph's own nodes. */
export const listReads = ({ graph, nodes }: IndexedGraph): NodeRead[] =>
  nodes.flatMap((node, vertex) => node.facts.reads.map((read) => ({ vertex, read, node, graph })))
