import { type Adjacency, at, depthFirst } from './adjacency.js'

/** A vertex dominates another if every path from the root to that one passes it. */
export interface Dominance {
  /** Each vertex's immediate dominator; -1 for the root and for what it does not reach. */
  readonly immediate: readonly number[]
  /** For each vertex, those whose immediate dominator it is. */
  readonly children: Adjacency
  /** A numbering in which all that a vertex dominates follows it without a gap. */
  readonly rank: readonly number[]
  /** A vertex that the root reaches dominates itself. */
  readonly dominates: (upper: number, lower: number) => boolean
}

/** Lengauer and Tarjan's algorithm, with path compression. */
function findImmediateDominators(successors: Adjacency, predecessors: Adjacency, root: number): number[] {
  const filled = (): number[] => successors.map(() => -1)
  const [semi, parent, ancestor, immediate] = [filled(), filled(), filled(), filled()]
  const best = successors.map((_, vertex) => vertex)
  const waiting = successors.map((): number[] => [])
  const order: number[] = []
  depthFirst(successors, root, (vertex, from) => {
    if (semi[vertex] !== -1) return false
    semi[vertex] = order.push(vertex) - 1
    parent[vertex] = from
    return true
  })

  function lowestAbove(vertex: number): number {
    const path: number[] = []
    for (let v = vertex; ancestor[v] !== -1 && ancestor[at(ancestor, v)] !== -1; v = at(ancestor, v)) path.push(v)
    for (const v of path.reverse()) {
      const above = at(ancestor, v)
      if (at(semi, at(best, above)) < at(semi, at(best, v))) best[v] = at(best, above)
      ancestor[v] = at(ancestor, above)
    }
    return at(best, vertex)
  }

  const others = order.slice(1)
  for (const vertex of others.toReversed()) {
    for (const from of at(predecessors, vertex))
      if (semi[from] !== -1) semi[vertex] = Math.min(at(semi, vertex), at(semi, lowestAbove(from)))
    at(waiting, at(order, at(semi, vertex))).push(vertex)
    const above = (ancestor[vertex] = at(parent, vertex))
    for (const waiter of at(waiting, above).splice(0)) {
      const lowest = lowestAbove(waiter)
      immediate[waiter] = at(semi, lowest) < at(semi, waiter) ? lowest : above
    }
  }
  for (const vertex of others)
    if (immediate[vertex] !== order[at(semi, vertex)]) immediate[vertex] = at(immediate, at(immediate, vertex))
  return immediate
}

export function findDominators(successors: Adjacency, predecessors: Adjacency, root: number): Dominance {
  const immediate = findImmediateDominators(successors, predecessors, root)
  const children = successors.map((): number[] => [])
  immediate.forEach((upper, vertex) => children[upper]?.push(vertex))
  const rank = successors.map(() => -1)
  const end = successors.map(() => -1)
  let count = 0
  const enter = (vertex: number): boolean => (rank[vertex] = count++) >= 0
  depthFirst(children, root, enter, (vertex) => (end[vertex] = count))
  return {
    immediate,
    children,
    rank,
    dominates: (upper, lower) => at(rank, upper) <= at(rank, lower) && at(rank, lower) < at(end, upper),
  }
}
