// A graph as the analyses see it: by number, with each node's alternatives set apart.
import { at } from '../graph/strong-components.js'
import type { Lookup, WriteFact } from '../analysis/facts.js'
import { type Flow, buildFlow } from '../graph/control-flow.js'
import type { CoreNode, Graph } from '../machine/model/graph.js'
import type { Finding, DocumentPath } from '../value/finding.js'
import { quote } from '../value/json.js'
import { addTo } from '../value/lists.js'
import type { Suppression } from './error-suppression.js'

/** One of the ways on from a node. A visit takes one way, and starts a branch at each of its targets. */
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
  readonly damage: Suppression
  readonly nodes: readonly CoreNode[]
  /** By vertex, the root included. */
  readonly ways: readonly (readonly EdgeGroup[])[]
  /** The vertices that the root reaches, itself included. */
  readonly live: readonly number[]
  readonly isLive: (vertex: number) => boolean
  /** The ways that start several branches. */
  readonly fanOuts: readonly EdgeGroup[]
  readonly writings: ReadonlyMap<string, readonly NodeWrite[]>
}

/** No analysis lists more findings than this for one graph. */
export const MOST_FINDINGS = 50

function listEdgeGroups({ next, labels, onError, facts }: CoreNode, source: number, flow: Flow): EdgeGroup[] {
  // The edges of a node that fails by mistake are followed, so that the faults behind it are told at the same time.
  if (facts.fails && next.length === 0) return []
  const way = (ids: readonly string[], how?: Partial<EdgeGroup>): EdgeGroup => ({ source, targets: toVertices(ids, flow), ...how })
  return [
    ...(labels.size === 0 || next.length > 0 ? [way(next)] : []),
    ...[...labels].map(([label, ids]) => way(ids, { label })),
    ...(onError.length > 0 || facts.writes.some(({ caught }) => caught) ? [way(onError, { caught: true })] : []),
  ]
}

const toVertices = (ids: readonly string[], { numberOf }: Flow): number[] =>
  [...new Set(ids.map(numberOf))].filter((vertex) => vertex >= 0)

/** The field that a reference reads. */
export const getFieldName = ({ path }: Lookup): string => path[0]?.key ?? ''

export function indexGraph(
  graph: Graph,
  damage: Suppression,
  flow = buildFlow([...graph.nodes.values()], graph.start),
): IndexedGraph {
  const nodes = [...graph.nodes.values()]
  const ways = nodes.map((node, source) => listEdgeGroups(node, source, flow))
  ways.push([{ source: flow.root, targets: toVertices(graph.start, flow) }])
  const isLive = (vertex: number): boolean => flow.rank[vertex] !== -1
  const live = [flow.root, ...nodes.keys()].filter(isLive)
  const writings = new Map<string, NodeWrite[]>()
  nodes.forEach(({ facts }, node) => facts.writes.forEach((write) => addTo(writings, write.key, { node, write })))
  const fanOuts = live.flatMap((vertex) => at(ways, vertex).filter(({ targets }) => targets.length > 1))
  return { graph, flow, damage, nodes, ways, live, isLive, fanOuts, writings }
}

/** A vertex as a message names it. */
export function describeVertex({ nodes }: IndexedGraph, vertex: number): string {
  const node = nodes[vertex]
  return node ? quote(node.name ?? node.id) : 'the start'
}

/** A few vertices by name, and a count of the rest. */
export function describeVertices(survey: IndexedGraph, vertices: readonly number[]): string {
  const distinct = [...new Set(vertices)]
  const names = distinct.slice(0, 3).map((vertex) => describeVertex(survey, vertex))
  const last = distinct.length > 3 ? `${distinct.length - 3} more` : names.pop()
  return names.length === 0 ? `${last}` : `${names.join(', ')} and ${last}`
}

/** Where a way begins, for a message. */
export const describeEdgeGroup = (survey: IndexedGraph, { source, label, caught }: EdgeGroup): string =>
  (caught ? 'a failure of ' : label === undefined ? '' : `the label ${quote(label)} of `) + describeVertex(survey, source)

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
