// When one branch waits for another: MEET-1 to MEET-4 of spec/steps.md.
//
// A node should run once in each pass, after every branch that is still on its way there. Every path to a node passes
// its immediate dominator. So a branch that is beneath the dominator belongs to this pass, and one
// that would have to pass the dominator again belongs to the next.
import { addTo } from '../value/lists.js'
import { at, reachable } from './adjacency.js'
import type { Flow } from './control-flow.js'
import { createMemo } from './memo.js'
import { indexReachability, type Reachability } from './reachability.js'

export interface Meeting {
  /** Whether `node` must wait for a branch that is at `other`. */
  readonly holds: (other: number, node: number) => boolean
  /** The node, and all that can reach it without passing its dominator. */
  readonly approaches: (node: number) => ReadonlySet<number>
}

/** `onSearch` is told the size of each search, for a caller that must bound its work. */
export function createMeeting(flow: Flow, onSearch?: (size: number) => void): Meeting {
  const { predecessors, onward, immediate, children, dominates, bodyOf } = flow

  function holds(other: number, node: number): boolean {
    if (other === node) return false
    // MEET-2: a branch of the node's last pass is still running.
    if (dominates(node, other)) return true
    // MEET-3: only paths beneath the dominator count.
    const dominator = at(immediate, node)
    if (other === dominator || !dominates(dominator, other)) return false
    // MEET-4: on a cycle that avoids the dominator, it is a loop's `continue` that begins the next pass.
    const comesRound = pathsBeneath(dominator, []).isOnCycle(node)
    const excluded = comesRound ? loopsAround(node).filter((loop) => bodyOf(loop).has(other)) : []
    // MEET-1: the other branch may still arrive.
    return pathsBeneath(dominator, excluded).leadsTo(other, node)
  }

  function searchBack(from: readonly number[], dominator: number): ReadonlySet<number> {
    const isBeneath = (vertex: number): boolean => vertex !== dominator && dominates(dominator, vertex)
    const found = reachable(from, (vertex) => at(predecessors, vertex), isBeneath)
    onSearch?.(found.size)
    return found
  }

  /** The paths to the nodes that have this dominator, which neither pass it nor take the `continue` of a excluded loop. */
  const pathsMemo = createMemo<Reachability>()
  const pathsBeneath = (dominator: number, excluded: readonly number[]): Reachability =>
    pathsMemo(excluded.length === 0 ? dominator : `${dominator} ${excluded.join()}`, () => {
      const isExcluded = new Set(excluded)
      const sourcesOf = (vertex: number): number[] =>
        at(predecessors, vertex).filter((source) => !isExcluded.has(source) || at(onward, source).includes(vertex))
      return indexReachability([...searchBack(at(children, dominator), dominator)], sourcesOf, onSearch)
    })

  /** The loops beneath a node's dominator whose bodies hold the node. They are found for all nodes of the dominator at once. */
  const loopsMemo = createMemo<ReadonlyMap<number, readonly number[]>>()
  function loopsAround(node: number): readonly number[] {
    const dominator = at(immediate, node)
    const byNode = loopsMemo(dominator, () => {
      const found = new Map<number, number[]>()
      for (const loop of searchBack(at(children, dominator), dominator)) {
        const body = bodyOf(loop)
        onSearch?.(body.size)
        for (const member of body) if (immediate[member] === dominator) addTo(found, member, loop)
      }
      return found
    })
    return byNode.get(node) ?? []
  }

  const approachesMemo = createMemo<ReadonlySet<number>>()
  return { holds, approaches: (node) => approachesMemo(node, () => searchBack([node], at(immediate, node))) }
}
