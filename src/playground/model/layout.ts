// Where the nodes and edges of an outline go.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre'

export interface Point {
  readonly x: number
  readonly y: number
}

export interface Size {
  readonly width: number
  readonly height: number
}

/** Edges name nodes by their index. `label` is the room for one. */
export interface LayoutInput {
  readonly nodes: readonly Size[]
  readonly edges: readonly { readonly from: number; readonly to: number; readonly label: Size }[]
}

/** In the order of the sketch. A node's point, and a label's, is its centre. */
export interface Layout extends Size {
  readonly nodes: readonly Point[]
  readonly edges: readonly { readonly points: readonly Point[]; readonly label: Point }[]
}

const toPoint = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x, y })

export function layOut({ nodes, edges }: LayoutInput): Layout {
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
