// Which of the reached nodes run in a step (MEET-5, MEET-6). Whether one holds another is decided in meeting.ts.
import type { Flow } from './control-flow.js'
import { createMeeting, type Meeting } from './meeting.js'
import { components } from './strong-components.js'
import { at } from './adjacency.js'

/** Up to this many reached nodes, every pair of them is tried. */
const FEW = 32

function findHeld(reached: readonly number[], flow: Flow, { holds, approaches }: Meeting): Set<number> {
  if (reached.length <= FEW) return new Set(reached.filter((node) => reached.some((other) => holds(other, node))))

  // The same, for a wide fan-out. A node is held only by one that it dominates, and then also by the next in rank, or
  // by one of those that approach it, which are usually few.
  const isReached = new Set(reached)
  const byRank = reached.toSorted((a, b) => at(flow.rank, a) - at(flow.rank, b))
  return new Set(
    byRank.filter((node, index) => {
      const following = byRank[index + 1]
      if (following !== undefined && flow.dominates(node, following)) return true
      const near = approaches(node)
      for (const other of near.size < isReached.size ? near : isReached)
        if (isReached.has(other) && holds(other, node)) return true
      return false
    }),
  )
}

/** MEET-6: of the groups whose members are held only by one another, the node that is listed first. */
function breakDeadlock(reached: readonly number[], { holds }: Meeting): number {
  const holders = reached.map((node) => reached.flatMap((other, index) => (holds(other, node) ? [index] : [])))
  const group = components(holders)
  const heldFromOutside = new Set(
    group.filter((own, index) => at(holders, index).some((holder) => group[holder] !== own)),
  )
  const first = group.findIndex((own) => !heldFromOutside.has(own))
  return at(reached, first)
}

/** Splits the reached nodes into those that run now and those that are held, each in the document's order. */
export function joinSchedule(
  flow: Flow,
): (reached: readonly string[]) => { go: readonly string[]; held: readonly string[] } {
  const meeting = createMeeting(flow)
  const toIds = (nodes: readonly number[]): string[] => nodes.map((node) => at(flow.ids, node))
  return (ids) => {
    if (ids.length <= 1) return { go: ids, held: [] }
    const reached = [...new Set(ids.map(flow.numberOf))].sort((a, b) => a - b)
    const held = findHeld(reached, flow, meeting)
    if (held.size === reached.length) held.delete(breakDeadlock(reached, meeting))
    return {
      go: toIds(reached.filter((node) => !held.has(node))),
      held: toIds(reached.filter((node) => held.has(node))),
    }
  }
}
