// What is to be laid out, and the curves that are drawn from the result.
import type { Point, Size, LayoutInput } from './layout.js'
import type { DrawnEdge, Outline } from './outline.js'

export const NODE_HEIGHT = 42
export const START_SIZE = 10

export const widthOf = (name: string, type: string): number =>
  Math.min(210, Math.max(96, 54 + Math.max(name.length * 8, type.length * 6.4)))

const roomFor = (label: string): Size =>
  label === '' ? { width: 0, height: 0 } : { width: Math.min(150, 16 + label.length * 6.4), height: 18 }

/** The part of an outline that is drawn. In the sketch, node 0 is the dot where a run starts, and its edges are last. */
export interface Drawing {
  readonly names: readonly string[]
  readonly edges: readonly DrawnEdge[]
  readonly sketch: LayoutInput
}

export function prepareDrawing(outline: Outline, shown: ReadonlySet<string>): Drawing {
  const nodes = [...outline.nodes.values()].filter(({ name }) => shown.has(name))
  const numbers = new Map(nodes.map(({ name }, index) => [name, index + 1]))
  const numberOf = (name: string): number => numbers.get(name) ?? 0
  const edges = outline.edges.filter(({ from, to }) => shown.has(from) && shown.has(to))
  const sketch = {
    nodes: [
      { width: START_SIZE, height: START_SIZE },
      ...nodes.map(({ name, facts }) => ({ width: widthOf(name, facts.type), height: NODE_HEIGHT })),
    ],
    edges: [
      ...edges.map(({ from, to, label }) => ({ from: numberOf(from), to: numberOf(to), label: roomFor(label) })),
      ...outline.start.filter((to) => shown.has(to)).map((to) => ({ from: 0, to: numberOf(to), label: roomFor('') })),
    ],
  }
  return { names: nodes.map(({ name }) => name), edges, sketch }
}

/** An SVG path from the first point to the last, rounded at each one between. */
export function curveThrough(points: readonly Point[]): string {
  const pieces = points.map(({ x, y }, index) => {
    const [before, after] = [points[index - 1], points[index + 1]]
    if (!before || !after) return `${before ? 'L' : 'M'}${x},${y}`
    return `L${(before.x + x) / 2},${(before.y + y) / 2}Q${x},${y} ${(after.x + x) / 2},${(after.y + y) / 2}`
  })
  return pieces.join('')
}
