// The body of a loop (LOOP-7): the nodes that a pass goes through.
//
// A *way round* is a path from a `continue` target back to the loop. A loop inside another has ways round that go
// round the outer one too. They are kept out of its body by a boundary: the loop's *top*, a node that dominates it.
import type { Dominance } from './dominators.js'
import { createMemo } from './memo.js'
import { indexReachability, type Reachability } from './reachability.js'
import { components } from './strong-components.js'
import { type Adjacency, at, reachable, reverse } from './adjacency.js'

export interface LoopGraph extends Dominance {
  readonly successors: Adjacency
  readonly predecessors: Adjacency
  /** The successors, less those that only a loop's `continue` leads to. */
  readonly onward: Adjacency
  /** Each loop that the root reaches, with the targets of its `continue`. */
  readonly loops: ReadonlyMap<number, readonly number[]>
}

export interface LoopBodies {
  /** A loop's body, the loop itself included. Empty for any other node. */
  readonly bodyOf: (loop: number) => ReadonlySet<number>
  /** The loops whose counts start again when this one takes `continue` (LOOP-8). */
  readonly enclosedBy: (loop: number) => number[]
}

/** A body is found when it is first asked for: together, those of deeply nested loops are quadratic in size. */
export function createLoopBodies(graph: LoopGraph): LoopBodies {
  const { successors, predecessors, onward, loops, immediate, dominates } = graph
  const component = loops.size > 0 ? components(successors) : []
  let withoutContinue: Reachability | undefined

  function leadsOnTo(from: number, to: number): boolean {
    if (!withoutContinue) {
      const sources = reverse(onward)
      withoutContinue = indexReachability([...onward.keys()], (vertex) => at(sources, vertex))
    }
    return withoutContinue.leadsTo(from, to)
  }

  /** Where the ways round that take no other `continue` re-enter: at the loop, or a node that it does not dominate. */
  function findReentries(loop: number, targets: readonly number[]): number[] {
    const isBeneath = (vertex: number): boolean => vertex !== loop && dominates(loop, vertex)
    const passed = reachable(
      targets,
      (vertex) => (isBeneath(vertex) ? at(onward, vertex) : []),
      (vertex) => component[vertex] === component[loop],
    )
    return [...passed].filter((vertex) => !isBeneath(vertex) && leadsOnTo(vertex, loop))
  }

  /** The nearest dominator of the loop beneath which some way round stays. */
  function findNearestTop(loop: number, targets: readonly number[]): number {
    const seen = new Set(targets.filter((target) => component[target] === component[loop]))
    let outside = [...seen]
    for (let top = loop; outside.length > 0; top = at(immediate, top)) {
      const worklist = outside
      outside = []
      for (const vertex of worklist)
        if (vertex === loop) return top
        else if (!dominates(top, vertex)) outside.push(vertex)
        else
          for (const next of at(successors, vertex))
            if (component[next] === component[loop] && seen.size < seen.add(next).size) worklist.push(next)
    }
    return loop
  }

  function findTop(loop: number, targets: readonly number[]): number {
    const reentries = findReentries(loop, targets)
    if (reentries.length === 0) return findNearestTop(loop, targets)
    let top = loop
    for (const reentry of reentries) while (!dominates(top, reentry)) top = at(immediate, top)
    return top
  }

  function findBody(loop: number): ReadonlySet<number> {
    const targets = loops.get(loop)
    if (!targets) return new Set()
    const top = findTop(loop, targets)
    const leadBack = reachable(
      [loop],
      (vertex) => at(predecessors, vertex),
      (vertex) => dominates(top, vertex),
    )
    return reachable(
      [loop],
      (vertex) => (vertex === loop ? targets : at(successors, vertex)),
      (vertex) => leadBack.has(vertex),
    )
  }

  const memo = createMemo<ReadonlySet<number>>()
  const bodyOf = (loop: number): ReadonlySet<number> => memo(loop, () => findBody(loop))

  /** A loop that follows this one's exit may lead back to it. If they reset each other, neither would ever end. */
  function findFollowing(loop: number): ReadonlySet<number> {
    const top = findTop(loop, loops.get(loop) ?? [])
    return reachable(
      at(onward, loop),
      (vertex) => at(onward, vertex),
      (vertex) => vertex !== top && dominates(top, vertex),
    )
  }

  function enclosedBy(loop: number): number[] {
    const inner = [...bodyOf(loop)].filter((other) => loops.has(other) && !bodyOf(other).has(loop))
    if (!inner.some((other) => leadsOnTo(loop, other))) return inner
    const following = findFollowing(loop)
    return inner.filter((other) => !following.has(other))
  }

  return { bodyOf, enclosedBy }
}
