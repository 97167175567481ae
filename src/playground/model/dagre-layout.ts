// The layout of a graph of ordinary size. It has few crossings, but is slow on a large graph.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre'
import type { Layout, LayoutInput, Point } from './geometry.js'

const toPoint = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x, y })

export function layOutWithDagre({ nodes, edges }: LayoutInput): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true })
  graph.setGraph({ nodesep: 22, edgesep: 16, ranksep: 32, marginx: 20, marginy: 20 })
  nodes.forEach(({ width, height }, index) => graph.setNode(`n${index}`, { width, height }))
  edges.forEach(({ from, to, label }, index) =>
    graph.setEdge(`n${from}`, `n${to}`, { ...label, labelpos: 'c' }, `e${index}`),
  )
  layout(graph)
  const { width = 0, height = 0 } = graph.graph()
  return {
    width,
    height,
    nodes: nodes.map((_, index) => toPoint(graph.node(`n${index}`))),
    edges: edges.map(({ from, to }, index) => {
      const edge = graph.edge(`n${from}`, `n${to}`, `e${index}`)
      return { points: edge.points ?? [], label: toPoint(edge) }
    }),
  }
}
