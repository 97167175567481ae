// UNREACHABLE: nodes that no path from a start node reaches.
import { at } from '../../graph/adjacency.js'
import type { Finding } from '../../value/finding.js'
import { MOST_FINDINGS, describeVertex, describeVertices, type IndexedGraph, createWarning } from '../indexed-graph.js'

export function findUnreachable(indexed: IndexedGraph): Finding[] {
  const { graph, flow, nodes, isLive, suppression } = indexed
  if (suppression.hidesStart || nodes.some((node, vertex) => isLive(vertex) && suppression.hidesEdges(node))) return []
  const stranded = [...nodes.keys()].filter((vertex) => !isLive(vertex) && at(nodes, vertex).name !== null)
  return stranded.slice(0, MOST_FINDINGS).map((vertex) => {
    const sources = at(flow.predecessors, vertex)
      .flatMap((source) => (at(nodes, source).name === null ? at(flow.predecessors, source) : source))
      .filter((source) => source !== vertex)
    const cause =
      sources.length === 0
        ? 'nothing leads on to it. Lead an edge there, or remove it'
        : `it follows only ${describeVertices(indexed, sources)}, which no path from the start reaches`
    return createWarning(
      graph,
      at(nodes, vertex),
      'UNREACHABLE',
      `${describeVertex(indexed, vertex)} never runs: ${cause}.`,
    )
  })
}
