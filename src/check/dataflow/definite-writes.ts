// Which fields are written on every path to a node.
import { at } from '../../graph/adjacency.js'
import { createMeeting } from '../../graph/meeting.js'
import { createPassTest } from './passes.js'
import { mayHoldAtOnce, findGuardedFields } from './guards.js'
import type { PossibleWrites } from './possible-writes.js'
import { union, EVERYTHING, intersectOver, unionOver, type Sets, solveDataflow } from './solver.js'
import { type IndexedGraph, type EdgeGroup } from '../indexed-graph.js'

export interface DefiniteWrites {
  /** Written on some path to the vertex that does not go round a cycle. */
  readonly thisPass: Sets
  /** Written whatever labels are taken. */
  readonly surely: Sets
  /** Written whenever this edge group is taken. */
  readonly surelyAfter: (edgeGroup: EdgeGroup) => bigint
}

/** The nodes that the searches around meeting places may visit, for each node of the graph. */
const SEARCHED_PER_NODE = 12

/** A fan-out is asked about once for each of its targets, and again on every sweep. */
function memoiseByGroup(compute: (edgeGroup: EdgeGroup) => bigint): (edgeGroup: EdgeGroup) => bigint {
  const known = new Map<EdgeGroup, bigint>()
  return (edgeGroup) => {
    const set = known.get(edgeGroup) ?? compute(edgeGroup)
    known.set(edgeGroup, set)
    return set
  }
}

/** `given` says which fields the caller supplies. */
export function findDefiniteWrites(
  indexed: IndexedGraph,
  { bitOf, groupsInto, writesOn, onSomePath, maybe }: PossibleWrites,
  given: (key: string) => boolean,
): DefiniteWrites {
  const { flow, nodes, edgeGroups, live } = indexed
  const sourcesOf = (vertex: number): number[] => groupsInto(vertex).map(({ source }) => source)
  const beginsPass = createPassTest(flow)
  const isCyclic = live.some((vertex) => sourcesOf(vertex).some((source) => beginsPass(source, vertex)))
  const thisPass = isCyclic ? onSomePath((source, vertex) => !beginsPass(source, vertex)) : maybe

  const shownBy = findGuardedFields(indexed, bitOf)

  /** What the body has written when a loop that must have gone round is left. */
  function writtenByPastPasses({ source, label }: EdgeGroup): bigint {
    const node = nodes[source]
    if (node?.repeats === undefined || label === node.repeats) return 0n
    const atOnce = node.facts.tests.some((test) => test.label === label && mayHoldAtOnce(indexed, test, given))
    return atOnce ? 0n : maybe(source) & ~thisPass(source)
  }

  const addedBy = memoiseByGroup((edgeGroup) =>
    unionOver([writesOn, shownBy, writtenByPastPasses], (gain) => gain(edgeGroup)),
  )

  const { approaches, holds: waitsFor } = createMeeting(flow)
  const forks = new Set(indexed.fanOuts.map(({ source }) => source))
  let budget = 5000 + SEARCHED_PER_NODE * live.length

  /** What is sure to be written between a node's immediate dominator and the node, by any of the branches. */
  function findWrittenByBranches(meeting: number): bigint {
    if (forks.size === 0 || groupsInto(meeting).length < 2) return 0n
    // Over budget: assume that what may be written is, which can only drop a warning.
    if (budget < 0) return maybe(meeting)
    const top = at(flow.immediate, meeting)
    const between = [...approaches(meeting)].filter((vertex) => !flow.dominates(meeting, vertex))
    budget -= approaches(meeting).size
    if (!forks.has(top) && !between.some((vertex) => forks.has(vertex))) return 0n
    const promised = (edgeGroup: EdgeGroup, sets: Sets): bigint =>
      union(
        addedBy(edgeGroup),
        unionOver(edgeGroup.targets, (target) => (at(nodes, target).facts.fails ? EVERYTHING : sets(target))),
      )
    const inevitable = solveDataflow(
      between.filter((vertex) => waitsFor(vertex, meeting)),
      (vertex) => at(flow.successors, vertex),
      EVERYTHING,
      (vertex, sets) => intersectOver(at(edgeGroups, vertex), (edgeGroup) => promised(edgeGroup, sets)),
    )
    const promisedBy = memoiseByGroup((edgeGroup) => promised(edgeGroup, inevitable))
    const fromOutside = (vertex: number): EdgeGroup[] =>
      groupsInto(vertex).filter(({ source }) => !flow.dominates(meeting, source))
    return solveDataflow([meeting, ...between], sourcesOf, EVERYTHING, (vertex, sets) =>
      intersectOver(fromOutside(vertex), (edgeGroup) => union(sets(edgeGroup.source), promisedBy(edgeGroup))),
    )(meeting)
  }

  const byBranches = new Map(live.map((vertex) => [vertex, findWrittenByBranches(vertex)]))
  const after = (edgeGroup: EdgeGroup, sets: Sets): bigint => union(sets(edgeGroup.source), addedBy(edgeGroup))
  const surely = solveDataflow(live, sourcesOf, EVERYTHING, (vertex, sets) =>
    vertex === flow.root
      ? 0n
      : union(
          byBranches.get(vertex) ?? 0n,
          intersectOver(groupsInto(vertex), (edgeGroup) => after(edgeGroup, sets)),
        ),
  )
  return { thisPass, surely, surelyAfter: (edgeGroup) => after(edgeGroup, surely) }
}
