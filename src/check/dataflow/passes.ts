// Where one pass of a cycle ends and the next begins.
import type { Flow } from '../../graph/control-flow.js'
import { cyclicGroups } from '../../graph/strong-components.js'
import { type Adjacency, at, reachable } from '../../graph/adjacency.js'
import { addTo } from '../../value/lists.js'

/** The graph without its back edges, which are those to a node that dominates their source. */
export const withoutBackEdges = ({ successors, dominates }: Flow): Adjacency =>
  successors.map((targets, source) => targets.filter((target) => !dominates(target, source)))

/** The part of a loop's body between its `continue` and the places where a branch re-enters, the loop included. */
export function findReturnPath({ successors, loops, dominates, bodyOf }: Flow, loop: number): ReadonlySet<number> {
  const body = bodyOf(loop)
  return reachable(
    [loop],
    (vertex) => (vertex === loop ? (loops.get(loop) ?? []) : at(successors, vertex)),
    (vertex) => body.has(vertex) && dominates(loop, vertex),
  )
}

/** The edges by which a branch that took `continue` re-enters the body at a node that does not dominate the loop. */
export function findSideEntries(flow: Flow, loop: number): (readonly [source: number, target: number])[] {
  const { successors, onward, dominates, bodyOf } = flow
  const body = bodyOf(loop)
  return [...findReturnPath(flow, loop)].flatMap((source) =>
    at(successors, source)
      .filter((target) => body.has(target) && !dominates(loop, target) && !dominates(target, loop))
      .filter((target) => source !== loop || !at(onward, loop).includes(target))
      .map((target) => [source, target] as const),
  )
}

/** Tells whether an edge begins another pass: it is a back edge or, on a cycle that has none, a side entry. */
export function createPassTest(flow: Flow): (source: number, target: number) => boolean {
  const sideEntries = new Map<number, number[]>()
  for (const vertex of flow.loops.size > 0 ? cyclicGroups(withoutBackEdges(flow)).flat() : [])
    if (flow.loops.has(vertex))
      for (const [source, target] of findSideEntries(flow, vertex)) addTo(sideEntries, source, target)
  return (source, target) => flow.dominates(target, source) || sideEntries.get(source)?.includes(target) === true
}
