// One step of a frame (spec/steps.md), with the invariants that are tested in it (spec/invariants.md).
import type { CoreNode, Invariant } from '../../machine/model/graph.js'
import { ANY_FIELD, fieldOf } from '../../state/field.js'
import { addTo } from '../../value/lists.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { evaluateTests } from '../values/terms.js'
import { memoise } from '../values/value.js'
import type { RunFrame } from './children.js'
import { commit } from './commit.js'
import type { FrameContext } from './context.js'
import type { ControlGraph, Position } from './control-graph.js'
import { faultWhen, firstFault, type SymbolicFault } from './faults.js'
import { anyFieldValue } from './fields.js'
import { explainUsersNode, visitNode } from './nodes.js'
import * as P from './state.js'
import type { Path, SymbolicState } from './state.js'

export function testInvariant(frame: FrameContext, state: SymbolicState, invariant: Invariant): Expr {
  const { before, maxVisits, tests, logic } = invariant
  if (maxVisits === undefined) return evaluateTests(tests, logic, P.createScope(frame, state, before))
  const visits = P.read(state, P.visitsKey(before ?? ''))
  return P.isAtMost(visits, maxVisits)
}

/** Notes how the invariants that are due can be broken, and gives the runs that go on. */
export function enforce(frame: FrameContext, { when, state }: Path, isDue: (invariant: Invariant) => boolean): Path {
  const kept = frame.graph.invariants.filter(isDue).map((invariant) => {
    const holds = testInvariant(frame, state, invariant)
    addTo(frame.execution.encoding.breaches, invariant, S.and(when, S.not(holds)))
    return holds
  })
  return { when: S.and(when, ...kept), state }
}

export const isAlwaysDue = ({ before, atEnd }: Invariant): boolean => before === undefined && !atEnd

/** The keys of the counters of visits that a step of these nodes adds to. */
export const listVisitCounters = ({ graph }: FrameContext, active: readonly CoreNode[]): string[] =>
  active.flatMap(({ id }) =>
    graph.invariants.some(({ before, maxVisits }) => before === id && maxVisits !== undefined) ? [P.visitsKey(id)] : [],
  )

const countUp = (state: SymbolicState, keys: readonly string[]): SymbolicState =>
  keys.length === 0
    ? state
    : P.write(
        state,
        keys.map((key) => [key, P.increment(P.read(state, key))]),
      )

/** The state after a user's node, which can write any field, and can change the counts of loops through its notes. */
export function forgetFields({ graph }: FrameContext, state: SymbolicState, node: CoreNode): SymbolicState {
  const obstacle = explainUsersNode(node)
  const loops = [...graph.nodes.values()].filter(({ repeats }) => repeats !== undefined)
  return {
    written: new Map([
      ...[...state.written].filter(([key]) => key.startsWith('__')),
      ...loops.map(({ id }) => [P.passesKey(id), P.anyCount(obstacle)] as const),
    ]),
    initial: memoise((key) => anyFieldValue(fieldOf(graph.schema, key) ?? ANY_FIELD, obstacle)),
  }
}

export interface Stepped {
  readonly next: ReadonlyMap<Position, Path>
  readonly fault: SymbolicFault
}

export function takeStep(
  frame: FrameContext,
  control: ControlGraph,
  position: Position,
  from: Path,
  runFrame: RunFrame,
): Stepped {
  const { limits, countsSteps } = frame.execution
  const { active } = position
  const taken = P.addCounts(frame.stepsBefore, P.read(from.state, P.STEPS))
  const isAllowed = countsSteps ? P.isAtMost(taken, limits.max_steps - 1) : S.TRUE
  const begun = { when: S.and(from.when, isAllowed), state: countUp(from.state, listVisitCounters(frame, active)) }
  const path = enforce(frame, begun, (invariant) => active.some(({ id }) => id === invariant.before))
  if (path.when === S.FALSE) return { next: new Map(), fault: faultWhen(S.FALSE) }

  const visits = active.map((node) => visitNode({ frame, node, path, runFrame }))
  const allDone = S.all(visits.map(({ exits }) => S.some(exits.map(({ when }) => when))))
  const users = active.find(({ facts }) => !facts.settings)
  // A user's node may write before its siblings, and so make their writes fit or not.
  const committed = users
    ? forgetStep(frame, path.state, users, visits)
    : commit(
        frame,
        path.state,
        visits.flatMap(({ writes }) => writes),
      )
  const refusal = firstFault(committed.faults)
  const fault = firstFault([...visits.map((visit) => visit.fault), { ...refusal, when: S.and(allDone, refusal.when) }])

  const state = countUp(committed.state, countsSteps ? [P.STEPS] : [])
  const isTested = frame.graph.invariants.some(isAlwaysDue)
  const { when } = enforce(
    frame,
    { when: S.and(path.when, isTested ? allDone : S.TRUE, S.not(refusal.when)), state },
    isAlwaysDue,
  )
  const ways = control.successors(
    position,
    visits.map(({ exits }) => exits),
  )
  return {
    next: new Map([...ways].map(([to, taken]) => [to, { when: S.and(when, taken), state }])),
    fault: { ...fault, when: S.and(path.when, fault.when) },
  }
}

function forgetStep(
  frame: FrameContext,
  state: SymbolicState,
  node: CoreNode,
  visits: readonly ReturnType<typeof visitNode>[],
): ReturnType<typeof commit> {
  const reserved = visits.flatMap(({ writes }) => writes.filter(({ key }) => key.startsWith('__')))
  const faults = [faultWhen(S.variable('Bool', { obstacle: explainUsersNode(node) }))]
  return { state: forgetFields(frame, commit(frame, state, reserved).state, node), faults }
}
