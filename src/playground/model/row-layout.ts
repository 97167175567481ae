// The layout of a graph that is too large for dagre, whose stack overflows on a chain of 2,000 nodes. It takes linear
// time: each node goes in the row below all that lead to it, and crossings are left as they fall.
import { addTo } from '../../value/lists.js'
import type { Layout, LayoutInput, Point } from './geometry.js'

const [MARGIN, NODE_GAP, ROW_PITCH, DETOUR] = [60, 40, 92, 36]

/** Reverse postorder: a node comes before all that it leads to, except along an edge that closes a cycle. */
function sortNodes(count: number, targets: ReadonlyMap<number, readonly number[]>): number[] {
  const seen = new Set<number>()
  const trees: number[][] = []
  for (let root = 0; root < count; root++) {
    const finished: number[] = []
    const stack = [{ node: root, leaving: false }]
    for (let top = stack.pop(); top; top = stack.pop()) {
      if (top.leaving) finished.push(top.node)
      else if (!seen.has(top.node)) {
        seen.add(top.node)
        stack.push({ node: top.node, leaving: true })
        for (const node of targets.get(top.node) ?? []) stack.push({ node, leaving: false })
      }
    }
    trees.push(finished.reverse())
  }
  return trees.flat()
}

function assignRows({ nodes, edges }: LayoutInput): Map<number, number[]> {
  const targets = new Map<number, number[]>()
  for (const { from, to } of edges) addTo(targets, from, to)
  const depths = new Map<number, number>()
  const rows = new Map<number, number[]>()
  for (const node of sortNodes(nodes.length, targets)) {
    const depth = depths.get(node) ?? 0
    addTo(rows, depth, node)
    for (const to of targets.get(node) ?? []) depths.set(to, Math.max(depths.get(to) ?? 0, depth + 1))
  }
  return rows
}

export function layOutInRows(input: LayoutInput): Layout {
  const rows = assignRows(input)
  const sizeAt = (node: number): { width: number; height: number } => input.nodes[node] ?? { width: 0, height: 0 }
  const measureRow = (row: readonly number[]): number =>
    row.reduce((sum, node) => sum + sizeAt(node).width + NODE_GAP, 0)
  const widest = [...rows.values()].reduce((most, row) => Math.max(most, measureRow(row)), 0)
  const width = widest + 2 * (MARGIN + DETOUR)

  const centres = input.nodes.map((): Point => ({ x: 0, y: 0 }))
  for (const [depth, row] of rows) {
    let left = (width - measureRow(row) + NODE_GAP) / 2
    for (const node of row) {
      centres[node] = { x: left + sizeAt(node).width / 2, y: MARGIN + ROW_PITCH * (depth + 0.25) }
      left += sizeAt(node).width + NODE_GAP
    }
  }

  /**
   * An edge to the next row is direct. Any other goes round the side: forward on the right, back on the left. `shift`
   * keeps it clear of the earlier edges between the same two nodes.
   */
  function route(from: number, to: number, shift: number): Layout['edges'][number] {
    const [a = { x: 0, y: 0 }, b = a] = [centres[from], centres[to]]
    if (b.y - a.y === ROW_PITCH) {
      const label = { x: (a.x + b.x) / 2 + shift, y: a.y + ROW_PITCH / 2 }
      const points = [{ x: a.x, y: a.y + sizeAt(from).height / 2 }, label, { x: b.x, y: b.y - sizeAt(to).height / 2 }]
      return { points, label }
    }
    const side = b.y > a.y ? 1 : -1
    const start = { x: a.x + (side * sizeAt(from).width) / 2, y: a.y + 8 }
    const end = { x: b.x + (side * sizeAt(to).width) / 2, y: b.y - 8 }
    const x = side * (Math.max(side * start.x, side * end.x) + DETOUR + shift)
    const [leave, arrive] = [start.y + (side * ROW_PITCH) / 4, end.y - (side * ROW_PITCH) / 4]
    const lane = [start.y, leave, arrive, end.y].map((y) => ({ x, y }))
    return { points: [start, ...lane, end], label: { x, y: a.y + (side * ROW_PITCH) / 2 } }
  }

  const taken = new Map<string, number>()
  const edges = input.edges.map(({ from, to, label }) => {
    const before = taken.get(`${from} ${to}`)
    const shift = before === undefined ? 0 : before + label.width / 2 + 4
    taken.set(`${from} ${to}`, shift + label.width / 2)
    return route(from, to, shift)
  })
  const height = 2 * MARGIN + ROW_PITCH * (rows.size - 0.5)
  return { width, height, nodes: centres, edges }
}
