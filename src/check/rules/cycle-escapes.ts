// JOIN_INVALID: parallel branches of a cycle that do not meet, so that what follows the cycle may run several times.
import type { Flow } from '../../graph/control-flow.js'
import { cyclicGroups } from '../../graph/strong-components.js'
import { type Adjacency, at } from '../../graph/adjacency.js'
import type { Finding } from '../../value/finding.js'
import { findDivergingFanOuts, findExits, type Region } from '../dataflow/diverging-branches.js'
import { findReturnPath } from '../dataflow/passes.js'
import {
  MOST_FINDINGS,
  describeVertex,
  describeEdgeGroup,
  type IndexedGraph,
  createWarning,
  type EdgeGroup,
} from '../indexed-graph.js'

/** The cycles that are searched may hold this many nodes for each node of the graph, which only deep nesting exceeds. */
const SEARCHED_PER_NODE = 20
/** How many nodes that do nothing are looked past. */
const MOST_IDLE = 8

/** The first node in one direction that does something, passing those that only lead one node on to another. */
function skipIdle({ flow, nodes }: IndexedGraph, from: number, edges: Adjacency): number {
  const isIdle = (vertex: number): boolean =>
    nodes[vertex]?.facts.type === 'join' &&
    at(flow.successors, vertex).length === 1 &&
    at(flow.predecessors, vertex).length === 1
  let vertex = from
  for (let left = MOST_IDLE; left > 0 && isIdle(vertex); left--) vertex = at(at(edges, vertex), 0)
  return vertex
}

/** A node that fails the run, or makes one request on the side in each pass, is no way out of a cycle. */
function isAside(indexed: IndexedGraph, target: number): boolean {
  const { successors, predecessors } = indexed.flow
  const vertex = skipIdle(indexed, target, successors)
  const { facts, executor } = at(indexed.nodes, vertex)
  if (facts.fails) return true
  if (at(successors, vertex).length > 0 || executor.asks === undefined) return false
  const [first, ...others] = at(predecessors, vertex)
  const source = skipIdle(indexed, first ?? vertex, predecessors)
  return others.every((other) => skipIdle(indexed, other, predecessors) === source)
}

const [ROUND, OUT] = [0, 1]

/** A cycle, in which a branch either goes round by `pivot` or goes out. */
function describeCycle(indexed: IndexedGraph, pivot: number, members: ReadonlySet<number>, label?: string): Region {
  const goesRound = (edgeGroup: EdgeGroup): boolean =>
    edgeGroup.source === pivot && (label === undefined || edgeGroup.label === label)
  return {
    members,
    groupsFrom: (vertex) => at(indexed.edgeGroups, vertex),
    fateOf: (target, by) =>
      !members.has(target) ? (isAside(indexed, target) ? 'ignored' : OUT) : by && goesRound(by) ? ROUND : 'inside',
  }
}

/** The last dominator of the loop that a branch skips if it re-enters the body at `entry`. */
function findLastSkipped({ immediate, dominates }: Flow, loop: number, entry: number): number {
  let skipped = at(immediate, entry)
  while (!dominates(skipped, loop)) skipped = at(immediate, skipped)
  return skipped
}

/** The way back from a loop's `continue`. Branches that re-enter the body at different stages never meet (MEET-2). */
function describeReturn({ flow, edgeGroups, nodes }: IndexedGraph, loop: number): Region {
  const [members, body] = [findReturnPath(flow, loop), flow.bodyOf(loop)]
  return {
    members,
    groupsFrom: (vertex) =>
      at(edgeGroups, vertex).filter(({ label }) => vertex !== loop || label === at(nodes, loop).repeats),
    fateOf: (target) =>
      !body.has(target)
        ? 'ignored'
        : target !== loop && members.has(target)
          ? 'inside'
          : findLastSkipped(flow, loop, target),
  }
}

/** The fan-outs into a cycle that has no head and no loop. Its nodes hold one another, and run in the order listed (MEET-6). */
function findParallelEntries({ flow, fanOuts }: IndexedGraph): EdgeGroup[] {
  const forward = flow.onward.map((targets, source) => targets.filter((target) => !flow.dominates(target, source)))
  const groupOf = new Map(cyclicGroups(forward).flatMap((group) => group.map((vertex) => [vertex, group] as const)))
  return fanOuts.filter(({ source, targets }) => {
    const entered = targets.flatMap((target) =>
      groupOf.get(target) === groupOf.get(source) ? [] : [groupOf.get(target)],
    )
    const groups = entered.filter((group) => group !== undefined)
    return new Set(groups).size < groups.length
  })
}

export function findCycleEscapes(indexed: IndexedGraph): Finding[] {
  const { graph, flow, nodes, isLive } = indexed
  if (!graph.flow || indexed.fanOuts.length === 0) return []
  const findings = new Map<EdgeGroup, Finding>()
  let budget = 100_000 + SEARCHED_PER_NODE * nodes.length

  function search(region: Region, explain: (exits: ReturnType<typeof findExits>) => string): void {
    budget -= region.members.size
    for (const fanOut of findDivergingFanOuts(region)) {
      if (findings.has(fanOut) || findings.size === MOST_FINDINGS) continue
      const message = `Of the parallel branches from ${describeEdgeGroup(indexed, fanOut)}, ${explain(findExits(region, fanOut))}`
      findings.set(fanOut, createWarning(graph, at(nodes, fanOut.source), 'JOIN_INVALID', message))
    }
  }

  const searchCycle = (pivot: number, members: ReadonlySet<number>, label?: string): void =>
    search(
      describeCycle(indexed, pivot, members, label),
      (exits) =>
        `one can leave for ${describeVertex(indexed, exits.find(({ fate }) => fate === OUT)?.target ?? pivot)} ` +
        `while another goes round by ${describeVertex(indexed, pivot)}, so what follows may run on several passes. ` +
        'Let the branches meet first, and leave the cycle from there.',
    )

  const searchReturn = (loop: number): void =>
    search(describeReturn(indexed, loop), (exits) => {
      const byStage = exits.toSorted((a, b) => at(flow.rank, a.fate) - at(flow.rank, b.fate))
      const [early, late] = [byStage[0], byStage.at(-1)].map((exit) => describeVertex(indexed, exit?.target ?? loop))
      return (
        `one goes back to ${early} and another to ${late}, which comes later in the pass. They do not meet: ` +
        `the first waits until ${describeVertex(indexed, loop)} has been left, and then starts it again. Go back to ${early} alone.`
      )
    })

  for (const loop of flow.loops.keys()) {
    if (budget < 0) break
    searchCycle(loop, flow.bodyOf(loop), at(nodes, loop).repeats)
    searchReturn(loop)
  }
  for (const group of cyclicGroups(flow.onward)) {
    const first = group.reduce((a, b) => (at(flow.rank, a) < at(flow.rank, b) ? a : b))
    if (isLive(first)) searchCycle(first, new Set(group))
  }
  for (const fanOut of findParallelEntries(indexed)) {
    const message =
      `The parallel branches from ${describeEdgeGroup(indexed, fanOut)} enter one cycle at several nodes, and no loop marks its ` +
      'passes, so they may not meet. Lead the cycle back to one node, such as a join, and fan out from there.'
    if (!findings.has(fanOut) && findings.size < MOST_FINDINGS)
      findings.set(fanOut, createWarning(graph, at(nodes, fanOut.source), 'JOIN_INVALID', message))
  }
  return [...findings.values()]
}
