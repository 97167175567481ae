// When one branch waits for another: MEET-1 to MEET-4 of spec/steps.md.
//
// A node should run once in each pass, after every branch that is still on its way there. Every path to a node passes
// its immediate dominator, here called its *gate*. So a branch that is beneath the gate belongs to this pass, and one
// that would have to pass the gate again belongs to the next.
import { addTo } from '../value/lists.js'
import type { Flow } from './control-flow.js'
import { createMemo } from './memo.js'
import { indexReachability, type Reachability } from './reachability.js'
import { at, reachable } from './adjacency.js'

export interface Meeting {
  /** Whether `node` must wait for a branch that is at `other`. */
  readonly holds: (other: number, node: number) => boolean
  /** The node, and all that can reach it without passing its gate. */
  readonly approaches: (node: number) => ReadonlySet<number>
}

/** `onSearch` is told the size of each search, for a caller that must bound its work. */
export function createMeeting(flow: Flow, onSearch?: (size: number) => void): Meeting {
  const { predecessors, onward, immediate, children, dominates, bodyOf } = flow

  function holds(other: number, node: number): boolean {
    if (other === node) return false
    // MEET-2: a branch of the node's last pass is still running.
    if (dominates(node, other)) return true
    // MEET-3: only paths beneath the gate count.
    const gate = at(immediate, node)
    if (other === gate || !dominates(gate, other)) return false
    // MEET-4: on a cycle that avoids the gate, it is a loop's `continue` that begins the next pass.
    const comesRound = pathsBeneath(gate, []).isOnCycle(node)
    const barred = comesRound ? loopsAround(node).filter((loop) => bodyOf(loop).has(other)) : []
    // MEET-1: the other branch may still arrive.
    return pathsBeneath(gate, barred).leadsTo(other, node)
  }

  function searchBack(from: readonly number[], gate: number): ReadonlySet<number> {
    const isBeneath = (vertex: number): boolean => vertex !== gate && dominates(gate, vertex)
    const found = reachable(from, (vertex) => at(predecessors, vertex), isBeneath)
    onSearch?.(found.size)
    return found
  }

  /** The paths to the nodes that have this gate, which neither pass it nor take the `continue` of a barred loop. */
  const pathsMemo = createMemo<Reachability>()
  const pathsBeneath = (gate: number, barred: readonly number[]): Reachability =>
    pathsMemo(barred.length === 0 ? gate : `${gate} ${barred.join()}`, () => {
      const isBarred = new Set(barred)
      const sourcesOf = (vertex: number): number[] =>
        at(predecessors, vertex).filter((source) => !isBarred.has(source) || at(onward, source).includes(vertex))
      return indexReachability([...searchBack(at(children, gate), gate)], sourcesOf, onSearch)
    })

  /** The loops beneath a node's gate whose bodies hold the node. They are found for all nodes of the gate at once. */
  const loopsMemo = createMemo<ReadonlyMap<number, readonly number[]>>()
  function loopsAround(node: number): readonly number[] {
    const gate = at(immediate, node)
    const byNode = loopsMemo(gate, () => {
      const found = new Map<number, number[]>()
      for (const loop of searchBack(at(children, gate), gate)) {
        const body = bodyOf(loop)
        onSearch?.(body.size)
        for (const member of body) if (immediate[member] === gate) addTo(found, member, loop)
      }
      return found
    })
    return byNode.get(node) ?? []
  }

  const approachesMemo = createMemo<ReadonlySet<number>>()
  return { holds, approaches: (node) => approachesMemo(node, () => searchBack([node], at(immediate, node))) }
}
