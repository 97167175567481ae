// JOIN_INVALID: a branch that can leave a cycle while its sibling goes round.
import { at, cyclicGroups, reachable, reverse } from '../../graph/strong-components.js'
import { dominance } from '../../graph/dominators.js'
import type { Finding } from '../../value/finding.js'
import { MOST_FINDINGS, nameOf, nameOfWay, type Survey, warning, type Way } from '../indexed-graph.js'

/** A branch goes round when it leaves `pivot` by a way that passes `again`. */
interface Cycle {
  readonly pivot: number
  readonly body: ReadonlySet<number>
  readonly again: (way: Way) => boolean
}

function cyclesOf({ flow, nodes, isLive }: Survey): Cycle[] {
  const loops = [...flow.bodies].map(([pivot, body]): Cycle => ({
    pivot,
    body,
    again: ({ label }) => label === at(nodes, pivot).repeats,
  }))
  const unguarded = cyclicGroups(flow.onward).map((group) => ({
    pivot: group.reduce((a, b) => (at(flow.rank, a) < at(flow.rank, b) ? a : b)),
    body: new Set(group),
    again: () => true,
  }))
  return [...loops, ...unguarded].filter(({ pivot }) => isLive(pivot))
}

/** A node outside that ends the whole run, or is a request made on the side in each pass, is no way out. */
function isAside({ flow, nodes }: Survey, vertex: number): boolean {
  const { facts, executor } = at(nodes, vertex)
  const isLeaf = at(flow.successors, vertex).length === 0 && at(flow.predecessors, vertex).length === 1
  return facts.fails === true || (isLeaf && executor.asks !== undefined)
}

// Going round and going out are two vertices that lead to one sink. A fan-out has separate paths to both exactly if no
// single vertex lies between it and the sink (Menger's theorem), which one search for dominators tells for all.
function leaksOf(survey: Survey, { pivot, body, again }: Cycle): { fanOut: Way; outside: number }[] {
  const members = [...body]
  const fanOuts = members.flatMap((vertex) => at(survey.ways, vertex).filter(({ targets }) => targets.length > 1))
  if (fanOuts.length === 0) return []
  const [SINK, ROUND, OUT] = [0, 1, 2]
  const places = new Map(members.map((vertex, index) => [vertex, 3 + index]))
  const placeOf = (vertex: number): number[] => [places.get(vertex) ?? (isAside(survey, vertex) ? [] : OUT)].flat()
  const onFrom = (way: Way): number[] =>
    way.source === pivot && again(way)
      ? way.targets.map((to) => (body.has(to) ? ROUND : OUT))
      : way.targets.flatMap(placeOf)
  const edges = [
    [],
    [SINK],
    [SINK],
    ...members.map((vertex) => at(survey.ways, vertex).flatMap(onFrom)),
    ...fanOuts.map(({ targets }) => targets.flatMap(placeOf)),
  ]
  const { immediate } = dominance(reverse(edges), edges, SINK)
  const leaking = fanOuts.filter((_, index) => immediate[3 + members.length + index] === SINK)
  return leaking.slice(0, MOST_FINDINGS).map((fanOut) => {
    const onward = (vertex: number): readonly number[] =>
      body.has(vertex) && vertex !== pivot ? at(survey.flow.successors, vertex) : []
    const reached = [...reachable(fanOut.targets, onward, () => true)]
    return { fanOut, outside: reached.find((vertex) => placeOf(vertex)[0] === OUT) ?? pivot }
  })
}

export function findLeavingBranches(survey: Survey): Finding[] {
  const { graph, nodes } = survey
  if (!graph.flow || survey.fanOuts.length === 0) return []
  const findings = new Map<Way, Finding>()
  for (const cycle of cyclesOf(survey))
    for (const { fanOut, outside } of findings.size < MOST_FINDINGS ? leaksOf(survey, cycle) : []) {
      const message =
        `Of the parallel branches from ${nameOfWay(survey, fanOut)}, one can leave for ${nameOf(survey, outside)} ` +
        `while another goes round by ${nameOf(survey, cycle.pivot)}, so what follows may run on several passes. ` +
        'Let the branches meet first, and leave the cycle from there.'
      if (!findings.has(fanOut)) findings.set(fanOut, warning(graph, at(nodes, fanOut.source), 'JOIN_INVALID', message))
    }
  return [...findings.values()].slice(0, MOST_FINDINGS)
}
