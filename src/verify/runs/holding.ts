// Which nodes wait for which (MEET-1 to MEET-4), where only a formula says which of them are reached.
import { buildFlow } from '../../graph/control-flow.js'
import { createMeeting } from '../../graph/meeting.js'
import type { Graph } from '../../machine/model/graph.js'
import { quote } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import type { FrameContext } from './context.js'
import { isAtMost, type Path, reachedKey, read } from './state.js'

export interface Holding {
  /** Each node, in the document's order, with those that hold it when they are reached. */
  readonly holders: ReadonlyMap<string, readonly string[]>
  /** The nodes that none holds. While one is reached, MEET-6 does not apply. */
  readonly leaders: readonly string[]
  /**
   * Each node with those that it dominates, which are left out of `holders`. Both are reached only when a cycle comes
   * round before its last pass is over (MEET-2).
   */
  readonly dominated: ReadonlyMap<string, readonly string[]>
}

export function createHolding({
  nodes,
  start,
  flow = buildFlow([...nodes.values()], start),
}: Graph): (ids: readonly string[]) => Holding {
  const { numberOf, dominates } = flow
  const { holds } = createMeeting(flow)
  return (unsorted) => {
    const ids = unsorted.toSorted((a, b) => numberOf(a) - numberOf(b))
    const relate = (test: (node: number, other: number) => boolean): Map<string, string[]> =>
      new Map(ids.map((id) => [id, ids.filter((other) => other !== id && test(numberOf(id), numberOf(other)))]))
    const holders = relate((node, other) => !dominates(node, other) && holds(other, node))
    return { holders, leaders: ids.filter((id) => holders.get(id)?.length === 0), dominated: relate(dominates) }
  }
}

/** The nodes that may have to wait. */
export const listWaiting = ({ holders }: Holding): string[] =>
  [...holders].flatMap(([id, by]) => (by.length > 0 ? [id] : []))

export interface SymbolicPlan {
  /** The runs for which the plan is right. */
  readonly when: Expr
  readonly isActive: (id: string) => Expr
  readonly isHeld: (id: string) => Expr
}

/** The runs in which MEET-2 holds a node are noted as lost. */
export function planStep(
  { execution, prefix }: FrameContext,
  { holders, dominated }: Holding,
  { when, state }: Path,
): SymbolicPlan {
  const reached = new Map([...holders.keys()].map((id) => [id, S.not(isAtMost(read(state, reachedKey(id)), 0))]))
  const isAnyReached = (ids: readonly string[] = []): Expr => S.some(ids.flatMap((id) => reached.get(id) ?? []))
  const overlaps = [...dominated].map(([id, others]) => {
    const overlap = S.and(isAnyReached([id]), isAnyReached(others))
    if (overlap === S.FALSE) return overlap
    const obstacle = `a cycle may come round to ${quote(prefix + id)} while many branches of its last pass still run. Let them meet before it goes round`
    const used = S.and(when, overlap)
    execution.encoding.lost.push(used)
    execution.encoding.approximations.push({ used, obstacle })
    return overlap
  })
  return {
    when: S.and(when, S.not(S.some(overlaps))),
    isActive: (id) => S.and(isAnyReached([id]), S.not(isAnyReached(holders.get(id)))),
    isHeld: (id) => S.and(isAnyReached([id]), isAnyReached(holders.get(id))),
  }
}
