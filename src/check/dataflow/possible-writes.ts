// Which fields are written on some path to a node.
import { at } from '../../graph/adjacency.js'
import type { EdgeGroup, IndexedGraph } from '../indexed-graph.js'
import { bit, EVERYTHING, type Sets, solveDataflow, union, unionOver } from './solver.js'

export interface PossibleWrites {
  readonly bitOf: (key: string) => bigint
  readonly groupsInto: (vertex: number) => readonly EdgeGroup[]
  /** What a node has written when it takes this edge group. */
  readonly writesOn: (edgeGroup: EdgeGroup) => bigint
  /** Written on some path to the vertex whose edges all count. */
  readonly onSomePath: (counts: (source: number, target: number) => boolean) => Sets
  /** Written on some path to the vertex. */
  readonly maybe: Sets
}

/** `keys` are the fields asked about. */
export function findPossibleWrites(indexed: IndexedGraph, keys: readonly string[]): PossibleWrites {
  const { nodes, edgeGroups, live, suppression } = indexed
  const bits = new Map(keys.map((key, index) => [key, bit(index)]))
  const bitOf = (key: string): bigint => bits.get(key) ?? 0n
  const arrivals = edgeGroups.map((): EdgeGroup[] => [])
  for (const edgeGroup of live.flatMap((vertex) => at(edgeGroups, vertex)))
    for (const target of edgeGroup.targets) at(arrivals, target).push(edgeGroup)

  function writesOn({ source, caught = false }: EdgeGroup): bigint {
    const node = nodes[source]
    if (!node) return 0n
    if (suppression.hidesWrites(node)) return EVERYTHING
    return unionOver(node.facts.writes, (write) => ((write.caught ?? false) === caught ? bitOf(write.key) : 0n))
  }

  function onSomePath(counts: (source: number, target: number) => boolean): Sets {
    const into = arrivals.map((all, vertex) => all.filter(({ source }) => counts(source, vertex)))
    const inputs = (vertex: number): number[] => at(into, vertex).map(({ source }) => source)
    return solveDataflow(live, inputs, 0n, (vertex, sets) =>
      unionOver(at(into, vertex), (edgeGroup) => union(sets(edgeGroup.source), writesOn(edgeGroup))),
    )
  }
  return { bitOf, groupsInto: (vertex) => at(arrivals, vertex), writesOn, onSomePath, maybe: onSomePath(() => true) }
}
