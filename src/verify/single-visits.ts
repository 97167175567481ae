// What the edges alone show, in any dialect: a frame that follows one edge at a time comes back to a node only by a cycle.
import { buildFlow } from '../graph/control-flow.js'
import { components } from '../graph/strong-components.js'
import type { CoreNode, Graph, Invariant } from '../machine/model/graph.js'

/** A dialect has its own rules for where branches fork and join, which may run a node twice. */
const takesOneEdge = ({ next, labels, onError, facts }: CoreNode): boolean =>
  !facts.forks && !facts.waits && [next, onError, ...labels.values()].every(({ length }) => length <= 1)

/** The invariants that allow a visit to a node which no run visits twice. */
export function findKeptByEdges({ nodes, start, invariants }: Graph): Invariant[] {
  if (start.length > 1 || ![...nodes.values()].every(takesOneEdge)) return []
  const { successors, numberOf } = buildFlow([...nodes.values()], start)
  const component = components(successors)
  const isOnCycle = (node: number): boolean => successors[node]?.some((to) => component[to] === component[node]) ?? true
  return invariants.filter(({ before = '', maxVisits = 0 }) => maxVisits > 0 && !isOnCycle(numberOf(before)))
}
