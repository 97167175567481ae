// Where parallel branches meet. The aim: a node runs once a pass, whatever the lengths of the branches that lead to
// it, and a branch that was not taken blocks nothing.
import { at, components, reachable } from './strong-components.js'
import type { Flow } from './control-flow.js'

/** Searches are remembered until they hold this many nodes in all. */
const MOST_REMEMBERED = 1_000_000

export interface Meeting {
  /** Whether a branch at `other` holds `node`. */
  readonly holds: (other: number, node: number) => boolean
  /** All that could hold `node` by being on its way there. */
  readonly approaches: (node: number) => ReadonlySet<number>
}

/**
 * A node is held while another branch is at a node that it dominates, or can reach it without being at or passing
 * its immediate dominator. If the node can come round to itself in that way, such a path might lead into its next
 * pass, and so must not take the `continue` of a loop whose body holds both.
 */
export function meetingOf({
  successors,
  predecessors,
  onward,
  immediate,
  dominates,
  bodies,
  loopsAround,
}: Flow): Meeting {
  const searches = new Map<number | string, ReadonlySet<number>>()
  let remembered = 0

  function approaches(node: number, barred: readonly number[] = []): ReadonlySet<number> {
    const key = barred.length === 0 ? node : `${node} ${barred.join()}`
    const known = searches.get(key)
    if (known) return known
    const sources = (vertex: number): number[] =>
      at(predecessors, vertex).filter((source) => !barred.includes(source) || at(onward, source).includes(vertex))
    const gate = at(immediate, node)
    const found = reachable([node], sources, (vertex) => vertex !== gate && immediate[vertex] !== -1)
    if ((remembered += found.size) > MOST_REMEMBERED) {
      searches.clear()
      remembered = found.size
    }
    searches.set(key, found)
    return found
  }

  const comesRound = (node: number): boolean => at(successors, node).some((next) => approaches(node).has(next))

  function holds(other: number, node: number): boolean {
    if (other === node) return false
    if (dominates(node, other)) return true
    const shared = at(loopsAround, node).filter((loop) => bodies.get(loop)?.has(other))
    return approaches(node, shared.length > 0 && comesRound(node) ? shared : []).has(other)
  }

  return { holds, approaches }
}

/** When all are held: among the groups whose members are held only by one another, the first listed node. */
function firstOfDeadlock(reached: readonly number[], { holds }: Meeting): number {
  const holders = reached.map((node) => reached.flatMap((other, index) => (holds(other, node) ? [index] : [])))
  const group = components(holders)
  const heldFromOutside = new Set(
    group.filter((own, index) => at(holders, index).some((holder) => group[holder] !== own)),
  )
  return at(
    reached,
    group.findIndex((own) => !heldFromOutside.has(own)),
  )
}

/** Splits the reached nodes into those that run now and those that are held, each in the document's order. */
export function joinSchedule(
  flow: Flow,
): (reached: readonly string[]) => { go: readonly string[]; held: readonly string[] } {
  const meeting = meetingOf(flow)
  const named = (nodes: readonly number[]): string[] => nodes.map((node) => at(flow.ids, node))

  // Few of the reached nodes can hold a given one, so a wide fan-out need not try every pair.
  function heldAmong(reached: readonly number[]): Set<number> {
    const present = new Set(reached)
    const byRank = reached.toSorted((a, b) => at(flow.rank, a) - at(flow.rank, b))
    const isHeld = (node: number, index: number): boolean => {
      const following = byRank[index + 1]
      if (following !== undefined && flow.dominates(node, following)) return true
      const near = meeting.approaches(node)
      for (const other of near.size < present.size ? near : present)
        if (present.has(other) && meeting.holds(other, node)) return true
      return false
    }
    return new Set(byRank.filter(isHeld))
  }

  return (ids) => {
    if (ids.length <= 1) return { go: ids, held: [] }
    const reached = [...new Set(ids.map(flow.numberOf))].sort((a, b) => a - b)
    const held = heldAmong(reached)
    if (held.size === reached.length) held.delete(firstOfDeadlock(reached, meeting))
    return {
      go: named(reached.filter((node) => !held.has(node))),
      held: named(reached.filter((node) => held.has(node))),
    }
  }
}
