// From an outline to the sizes that a layout needs, and from the layout to the things that are drawn.
import { type Box, boundPoints, boxAround, type Layout, type LayoutInput, type Point, type Size } from './geometry.js'
import type { DrawnEdge, Outline } from './outline.js'

const NODE_HEIGHT = 42
/** A node's icon, borders and padding. */
const NODE_TRIM = 54
export const START_SIZE = 10

/** The width of a text as the page draws it: as a node's name, or in the small type of a node's type or a label. */
export type MeasureText = (text: string, role: 'name' | 'small') => number

/** In `input`, node 0 is the dot where a run starts, and its edges are last. */
export interface Drawing {
  readonly names: readonly string[]
  readonly edges: readonly DrawnEdge[]
  readonly input: LayoutInput
}

/** Each node is as wide as its whole name. */
export function prepareDrawing({ nodes, edges, start }: Outline, measure: MeasureText): Drawing {
  const names = [...nodes.keys()]
  const numbers = new Map(names.map((name, index) => [name, index + 1]))
  const toNumber = (name: string): number => numbers.get(name) ?? 0
  const sizeLabel = (label: string): Size =>
    label === '' ? { width: 0, height: 0 } : { width: 16 + Math.ceil(measure(label, 'small')), height: 18 }
  const sizes = [...nodes.values()].map(({ name, facts }) => ({
    width: Math.max(96, NODE_TRIM + Math.ceil(Math.max(measure(name, 'name'), measure(facts.type, 'small')))),
    height: NODE_HEIGHT,
  }))
  const input = {
    nodes: [{ width: START_SIZE, height: START_SIZE }, ...sizes],
    edges: [
      ...edges.map(({ from, to, label }) => ({ from: toNumber(from), to: toNumber(to), label: sizeLabel(label) })),
      ...start.map((to) => ({ from: 0, to: toNumber(to), label: sizeLabel('') })),
    ],
  }
  return { names, edges, input }
}

export interface PlacedEdge {
  /** Absent for an edge from the start. */
  readonly edge?: DrawnEdge
  readonly points: readonly Point[]
  readonly label: Point
  readonly box: Box
}

/** A graph that has been laid out. */
export interface Scene extends Size {
  readonly start: Point
  readonly nodes: ReadonlyMap<string, Box>
  readonly edges: readonly PlacedEdge[]
}

export function buildScene({ names, edges, input }: Drawing, layout: Layout): Scene {
  const [start = { x: 0, y: 0 }, ...centres] = layout.nodes
  const place = (index: number): Box => boxAround(centres[index] ?? start, input.nodes[index + 1] ?? layout)
  return {
    width: layout.width,
    height: layout.height,
    start,
    nodes: new Map(names.map((name, index) => [name, place(index)])),
    edges: layout.edges.map((route, index) => ({ ...route, edge: edges[index], box: boundPoints(route.points) })),
  }
}
