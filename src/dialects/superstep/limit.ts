// The step limit, which each For each raises for the whole graph.
import { at, reachable } from '../../graph/adjacency.js'
import type { Layout, Vertex } from './layout.js'
import { readMaxItems } from './nodes/routers.js'

const BASE = 25
const MOST_RAISE = 100_000

/** Each level of nesting at least doubles a raise, so this many are over the most. It bounds the recursion. */
const DEEPEST = Math.ceil(Math.log2(MOST_RAISE))

/** The run fails once this many supersteps in a row have been committed. */
export function stepLimit({ vertices, successors }: Layout): number {
  const raises = new Map<Vertex, number>()
  let counted = 0

  function raiseOf(loop: Vertex, around: readonly Vertex[]): number {
    const known = raises.get(loop)
    if (known !== undefined) return known
    // Every node of every body adds to the sum, so the searches can stop once they alone make the most.
    if (around.length > DEEPEST || counted > MOST_RAISE) return MOST_RAISE
    const body = reachable(
      loop.outgoing.filter(({ label }) => label === 'each').map(({ to }) => to.number),
      (number) => at(successors, number),
      (number) => number !== loop.number,
    )
    counted += body.size
    let steps = 1
    for (const number of body) {
      const inner = at(vertices, number)
      steps += inner.type === 'foreach' && !around.includes(inner) ? raiseOf(inner, [...around, loop]) : 1
    }
    const raise = Math.min(readMaxItems(loop) * steps + 1, MOST_RAISE)
    raises.set(loop, raise)
    return raise
  }

  const loops = vertices.filter(({ type }) => type === 'foreach')
  const raise = loops.reduce((sum, loop) => sum + raiseOf(loop, []), 0)
  return BASE + Math.min(raise, MOST_RAISE)
}
