// Which fields are written by the time a node runs: on some path to it, and on every one.
import { at } from '../../graph/strong-components.js'
import { createMeeting } from '../../graph/meeting.js'
import { createPassTest } from './passes.js'
import { mayHoldAtOnce, findGuardedFields } from './guards.js'
import { bit, union, EVERYTHING, intersectOver, unionOver, type Sets, solveDataflow } from './solver.js'
import { type IndexedGraph, type EdgeGroup } from '../indexed-graph.js'

export interface WrittenFields {
  readonly bitOf: (key: string) => bigint
  /** Written on some path to the vertex. */
  readonly maybe: Sets
  /** The same, without going round a cycle. */
  readonly thisPass: Sets
  /** Written whatever labels are taken. */
  readonly surely: Sets
  /** Written whenever this way is taken. */
  readonly surelyAfter: (way: EdgeGroup) => bigint
  readonly waysInto: (vertex: number) => readonly EdgeGroup[]
}

/** The nodes that the searches around meeting places may visit, for each node of the graph. */
const SEARCHED_PER_NODE = 12

/** A fan-out is asked about once for each of its targets, and again on every sweep. */
function memoiseByGroup(compute: (way: EdgeGroup) => bigint): (way: EdgeGroup) => bigint {
  const known = new Map<EdgeGroup, bigint>()
  return (way) => {
    const set = known.get(way) ?? compute(way)
    known.set(way, set)
    return set
  }
}

/** `keys` are the fields asked about, and `given` says which others the caller supplies. */
export function findWrittenFields(survey: IndexedGraph, keys: readonly string[], given: (key: string) => boolean): WrittenFields {
  const { flow, nodes, ways, live, damage } = survey
  const bits = new Map(keys.map((key, index) => [key, bit(index)]))
  const bitOf = (key: string): bigint => bits.get(key) ?? 0n
  const arrivals = ways.map((): EdgeGroup[] => [])
  for (const way of live.flatMap((vertex) => at(ways, vertex)))
    for (const target of way.targets) at(arrivals, target).push(way)
  const waysInto = (vertex: number): readonly EdgeGroup[] => at(arrivals, vertex)
  const sourcesOf = (vertex: number): number[] => waysInto(vertex).map(({ source }) => source)

  function writesOn({ source, caught = false }: EdgeGroup): bigint {
    const node = nodes[source]
    if (!node) return 0n
    if (damage.hidesWrites(node)) return EVERYTHING
    return unionOver(node.facts.writes, (write) => ((write.caught ?? false) === caught ? bitOf(write.key) : 0n))
  }

  function onSomePath(counts: (way: EdgeGroup, vertex: number) => boolean): Sets {
    const into = arrivals.map((all, vertex) => all.filter((way) => counts(way, vertex)))
    const inputs = (vertex: number): number[] => at(into, vertex).map(({ source }) => source)
    return solveDataflow(live, inputs, 0n, (vertex, sets) =>
      unionOver(at(into, vertex), (way) => union(sets(way.source), writesOn(way))),
    )
  }
  const maybe = onSomePath(() => true)
  const beginsPass = createPassTest(flow)
  const isCyclic = live.some((vertex) => sourcesOf(vertex).some((source) => beginsPass(source, vertex)))
  const thisPass = isCyclic ? onSomePath(({ source }, vertex) => !beginsPass(source, vertex)) : maybe

  const shownBy = findGuardedFields(survey, bitOf)

  /** What the body has written when a loop that must have gone round is left. */
  function leftBy({ source, label }: EdgeGroup): bigint {
    const node = nodes[source]
    if (node?.repeats === undefined || label === node.repeats) return 0n
    const atOnce = node.facts.tests.some((test) => test.label === label && mayHoldAtOnce(survey, test, given))
    return atOnce ? 0n : maybe(source) & ~thisPass(source)
  }

  const gainOn = memoiseByGroup((way) => unionOver([writesOn, shownBy, leftBy], (gain) => gain(way)))

  const { approaches, holds: waitsFor } = createMeeting(flow)
  const forks = new Set(survey.fanOuts.map(({ source }) => source))
  let budget = 5000 + SEARCHED_PER_NODE * live.length

  /** What is sure to be written between a node's immediate dominator and the node, by any of the branches. */
  function broughtTo(meeting: number): bigint {
    if (forks.size === 0 || waysInto(meeting).length < 2) return 0n
    // Where meeting places overlap without end, a doubtful warning is dropped rather than worked out.
    if (budget < 0) return maybe(meeting)
    const top = at(flow.immediate, meeting)
    const between = [...approaches(meeting)].filter((vertex) => !flow.dominates(meeting, vertex))
    budget -= approaches(meeting).size
    if (!forks.has(top) && !between.some((vertex) => forks.has(vertex))) return 0n
    const promised = (way: EdgeGroup, sets: Sets): bigint =>
      union(
        gainOn(way),
        unionOver(way.targets, (target) => (at(nodes, target).facts.fails ? EVERYTHING : sets(target))),
      )
    const inevitable = solveDataflow(
      between.filter((vertex) => waitsFor(vertex, meeting)),
      (vertex) => at(flow.successors, vertex),
      EVERYTHING,
      (vertex, sets) => intersectOver(at(ways, vertex), (way) => promised(way, sets)),
    )
    const promisedBy = memoiseByGroup((way) => promised(way, inevitable))
    const fromOutside = (vertex: number): EdgeGroup[] =>
      waysInto(vertex).filter(({ source }) => !flow.dominates(meeting, source))
    return solveDataflow([meeting, ...between], sourcesOf, EVERYTHING, (vertex, sets) =>
      intersectOver(fromOutside(vertex), (way) => union(sets(way.source), promisedBy(way))),
    )(meeting)
  }

  const brought = new Map(live.map((vertex) => [vertex, broughtTo(vertex)]))
  const after = (way: EdgeGroup, sets: Sets): bigint => union(sets(way.source), gainOn(way))
  const surely = solveDataflow(live, sourcesOf, EVERYTHING, (vertex, sets) =>
    vertex === flow.root
      ? 0n
      : union(
          brought.get(vertex) ?? 0n,
          intersectOver(waysInto(vertex), (way) => after(way, sets)),
        ),
  )
  return { bitOf, maybe, thisPass, surely, surelyAfter: (way) => after(way, surely), waysInto }
}
