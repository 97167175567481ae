// Finds the fan-outs whose branches can leave a part of the graph in different ways, without meeting first.
import { at, reachable, reverse } from '../../graph/adjacency.js'
import { findDominators } from '../../graph/dominators.js'
import type { EdgeGroup } from '../indexed-graph.js'

/** A part of the graph, and what becomes of a branch that leaves it. */
export interface Region {
  readonly members: ReadonlySet<number>
  /** The edge groups of a member that are followed. */
  readonly groupsFrom: (vertex: number) => readonly EdgeGroup[]
  /** What becomes of a branch that comes to `target`: it stays, does not count, or has a fate, which is a number. */
  readonly fateOf: (target: number, by?: EdgeGroup) => 'inside' | 'ignored' | number
}

/**
 * The fan-outs from which two branches can come to different fates without meeting. Each fate is a vertex that leads to
 * one sink. Such paths exist exactly if no one vertex lies on every path from the fan-out to the sink (Menger's theorem),
 * which one search for dominators tells for all fan-outs.
 */
export function findDivergingFanOuts({ members, groupsFrom, fateOf }: Region): EdgeGroup[] {
  const fanOuts = [...members].flatMap((vertex) => groupsFrom(vertex).filter(({ targets }) => targets.length > 1))
  if (fanOuts.length === 0) return []
  const SINK = 0
  const edges: number[][] = [[]]
  const places = new Map([...members].map((vertex) => [vertex, edges.push([]) - 1]))
  const fates = new Map<number, number>()
  const follow = (targets: readonly number[], by?: EdgeGroup): number[] =>
    targets.flatMap((target) => {
      const fate = fateOf(target, by)
      if (fate === 'ignored') return []
      if (fate === 'inside') return places.get(target) ?? []
      if (!fates.has(fate)) fates.set(fate, edges.push([SINK]) - 1)
      return fates.get(fate) ?? []
    })
  for (const [vertex, place] of places)
    edges[place] = groupsFrom(vertex).flatMap((edgeGroup) => follow(edgeGroup.targets, edgeGroup))
  const starts = fanOuts.map(({ targets }) => edges.push(follow(targets)) - 1)
  const { immediate } = findDominators(reverse(edges), edges, SINK)
  return fanOuts.filter((_, index) => immediate[at(starts, index)] === SINK)
}

/** The nodes outside a region that the branches of a fan-out come to, each with its fate. */
export function findExits({ groupsFrom, fateOf }: Region, fanOut: EdgeGroup): { target: number; fate: number }[] {
  const isInside = (target: number, by?: EdgeGroup): boolean => fateOf(target, by) === 'inside'
  const staying = (edgeGroup: EdgeGroup): number[] => edgeGroup.targets.filter((target) => isInside(target, edgeGroup))
  const passed = reachable(
    fanOut.targets.filter((target) => isInside(target)),
    (vertex) => groupsFrom(vertex).flatMap(staying),
    () => true,
  )
  return [fanOut, ...[...passed].flatMap(groupsFrom)].flatMap((edgeGroup) =>
    edgeGroup.targets.flatMap((target) => {
      const fate = fateOf(target, edgeGroup)
      return typeof fate === 'number' ? [{ target, fate }] : []
    }),
  )
}
