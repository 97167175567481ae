// Answers "is there a path from here to there?" without searching the whole graph each time.
import { createMemo } from './memo.js'
import { components } from './strong-components.js'
import { at, reachable, reverse } from './adjacency.js'

export interface Reachability {
  /** The number of vertices. */
  readonly size: number
  /** Whether there is a path, which may be empty. False for a vertex that is not in the graph. */
  readonly leadsTo: (from: number, to: number) => boolean
  readonly isOnCycle: (vertex: number) => boolean
}

/**
 * Each vertex gets a depth: the length of the longest path to it, a cycle counting as one vertex. Depth never falls
 * along a path, so a search back from `to` can stop at the depth of `from`. `onSearch` is told the size of each search.
 */
export function indexReachability(
  vertices: readonly number[],
  predecessorsOf: (vertex: number) => readonly number[],
  onSearch?: (size: number) => void,
): Reachability {
  const places = new Map(vertices.map((vertex, place) => [vertex, place]))
  const predecessors = vertices.map((vertex) => predecessorsOf(vertex).flatMap((source) => places.get(source) ?? []))
  const component = components(reverse(predecessors))
  const depths = vertices.map(() => 0)
  const depthOf = (place: number): number => at(depths, at(component, place))
  for (const place of [...vertices.keys()].sort((a, b) => at(component, a) - at(component, b)))
    for (const source of at(predecessors, place))
      if (component[source] !== component[place])
        depths[at(component, place)] = Math.max(depthOf(place), depthOf(source) + 1)

  const memo = createMemo<ReadonlySet<number>>()
  const ancestorsWithin = (place: number, distance: number): ReadonlySet<number> =>
    memo(`${place} ${distance}`, () => {
      const isNear = (other: number): boolean => depthOf(place) - depthOf(other) <= distance
      const found = reachable([place], (other) => at(predecessors, other), isNear)
      onSearch?.(found.size)
      return found
    })

  function leadsTo(from: number, to: number): boolean {
    const [source, target] = [places.get(from), places.get(to)]
    if (source === undefined || target === undefined) return false
    const distance = depthOf(target) - depthOf(source)
    if (distance <= 0) return component[source] === component[target]
    // Rounding up to a power of two lets one search serve a branch for many steps as it comes nearer.
    return ancestorsWithin(target, 2 ** Math.ceil(Math.log2(distance))).has(source)
  }

  function isOnCycle(vertex: number): boolean {
    const place = places.get(vertex)
    return place !== undefined && at(predecessors, place).some((source) => component[source] === component[place])
  }

  return { size: vertices.length, leadsTo, isOnCycle }
}
