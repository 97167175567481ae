// The solver of the flow analyses. A set is a bigint with a bit for each member, so one pass serves all fields at once.
import { components } from '../../graph/strong-components.js'
import { at, depthFirst } from '../../graph/adjacency.js'

/** A set for each vertex. */
export type Sets = (vertex: number) => bigint

export const EVERYTHING = -1n

export const bit = (index: number): bigint => 1n << BigInt(index)

/** An operand that changes nothing is not copied, so the nodes of a long chain share one set. */
export const intersect = (a: bigint, b: bigint): bigint => (a === EVERYTHING ? b : b === EVERYTHING ? a : a & b)
export const union = (a: bigint, b: bigint): bigint => (a === 0n ? b : b === 0n ? a : a | b)

export const unionOver = <A>(items: readonly A[], setOf: (item: A) => bigint): bigint =>
  items.reduce((set, item) => union(set, setOf(item)), 0n)

export const intersectOver = <A>(items: readonly A[], setOf: (item: A) => bigint): bigint =>
  items.reduce((set, item) => intersect(set, setOf(item)), EVERYTHING)

/**
 * The fixed point of `compute`, starting from `initial` everywhere. `compute` may look only at a vertex's `inputs`.
 * A vertex that is not listed has the empty set.
 */
export function solveDataflow(
  vertices: readonly number[],
  inputs: (vertex: number) => readonly number[],
  initial: bigint,
  compute: (vertex: number, sets: Sets) => bigint,
): Sets {
  const places = new Map(vertices.map((vertex, place) => [vertex, place]))
  const edges = vertices.map((vertex) => inputs(vertex).flatMap((input) => places.get(input) ?? []))
  const values = vertices.map(() => initial)
  const sets: Sets = (vertex) => values[places.get(vertex) ?? -1] ?? 0n

  const component = components(edges)
  const groups = vertices.map((): number[] => [])
  const seen = vertices.map(() => false)
  const isNew = (place: number): boolean => !seen[place] && (seen[place] = true)
  edges.forEach((_, root) => depthFirst(edges, root, isNew, (place) => at(groups, at(component, place)).push(place)))

  for (const group of groups.reverse())
    // Each sweep goes the opposite way to the last, so a chain of cycles converges in a few.
    for (let changed = true; changed; group.reverse()) {
      changed = false
      for (const place of group) {
        const value = compute(at(vertices, place), sets)
        changed ||= value !== values[place] && (group.length > 1 || at(edges, place).includes(place))
        values[place] = value
      }
    }
  return sets
}

/** For each vertex, its own set and those of all that its inputs lead to. */
export const gather = (vertices: readonly number[], inputs: (vertex: number) => readonly number[], own: Sets): Sets =>
  solveDataflow(vertices, inputs, 0n, (vertex, sets) => union(own(vertex), unionOver(inputs(vertex), sets)))
