// One step of a frame (spec/steps.md), with the invariants that are tested in it (spec/invariants.md).
import type { CoreNode, Invariant } from '../../machine/model/graph.js'
import { isAlwaysDue } from '../../machine/step/invariants.js'
import { ANY_FIELD, fieldOf } from '../../state/field.js'
import { addTo } from '../../value/lists.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { evaluateTests } from '../values/terms.js'
import * as V from '../values/value.js'
import type { Caller, RunFrame } from './children.js'
import { commit } from './commit.js'
import type { FrameContext } from './context.js'
import { type ControlGraph, type Position, stayIf } from './control-graph.js'
import { faultWhen, firstFault, type SymbolicFault } from './faults.js'
import { anyFieldValue } from './fields.js'
import { listWaiting, planStep } from './holding.js'
import { explainUsersNode, type Visit, visitNode } from './nodes.js'
import * as P from './state.js'
import type { Path, SymbolicState } from './state.js'

export function testInvariant(frame: FrameContext, state: SymbolicState, invariant: Invariant): Expr {
  const { before, maxVisits, tests, logic } = invariant
  if (maxVisits === undefined) return evaluateTests(tests, logic, P.createScope(frame, state, before))
  const visits = P.read(state, P.visitsKey(before ?? ''))
  return P.isAtMost(visits, maxVisits)
}

/** Notes how the invariants that are due can be broken, and gives the runs that go on. */
export function enforce(
  frame: FrameContext,
  { when, state }: Path,
  isDue: (invariant: Invariant) => Expr | boolean,
): Path {
  const kept = frame.graph.invariants.map((invariant) => {
    const due = isDue(invariant)
    if (due === false || due === S.FALSE) return S.TRUE
    const holds = S.implies(due === true ? S.TRUE : due, testInvariant(frame, state, invariant))
    addTo(frame.execution.encoding.breaches, invariant, S.and(when, S.not(holds)))
    return holds
  })
  return { when: S.and(when, ...kept), state }
}

export const hasVisitCounter = ({ graph }: FrameContext, { id }: CoreNode): boolean =>
  graph.invariants.some(({ before, maxVisits }) => before === id && maxVisits !== undefined)

/** Adds 1 to each counter whose condition holds. */
function countUp(state: SymbolicState, counters: readonly (readonly [string, Expr])[]): SymbolicState {
  const counted = counters.map(([key, when]) => {
    const count = P.read(state, key)
    return [key, V.choose(when, P.increment(count), count)] as const
  })
  return counted.length === 0 ? state : P.write(state, counted)
}

/** The state after a user's node, which can write any field, and can change the counts of loops through its notes. */
export function forgetFields({ graph }: FrameContext, state: SymbolicState, node: CoreNode): SymbolicState {
  const obstacle = explainUsersNode(node)
  const loops = [...graph.nodes.values()].filter(({ repeats }) => repeats !== undefined)
  return {
    written: new Map([
      ...[...state.written].filter(([key]) => key.startsWith('__')),
      ...loops.map(({ id }) => [P.passesKey(id), P.anyCount(obstacle)] as const),
    ]),
    initial: V.memoise((key) => anyFieldValue(fieldOf(graph.schema, key) ?? ANY_FIELD, obstacle)),
  }
}

export interface Stepped {
  readonly next: readonly (readonly [Position, Path])[]
  readonly fault: SymbolicFault
}

/** A node that is not active does nothing, and does not keep the step from ending. */
function visitIfActive(caller: Caller, isActive: Expr): Visit {
  if (isActive === S.TRUE) return visitNode(caller)
  const ifActive = <A extends { when: Expr }>(one: A): A => ({ ...one, when: S.and(isActive, one.when) })
  const { exits, writes, fault } = visitNode({ ...caller, path: ifActive(caller.path) })
  const idle = { when: S.not(isActive), targets: [] }
  return { exits: [...exits.map(ifActive), idle], writes: writes.map(ifActive), fault: ifActive(fault) }
}

const markReached = (state: SymbolicState, reached: ReadonlyMap<string, Expr>): SymbolicState =>
  P.write(
    state,
    [...reached].map(([id, when]) => [P.reachedKey(id), V.choose(when, V.constant(1), P.NO_COUNT)]),
  )

export function takeStep(
  frame: FrameContext,
  control: ControlGraph,
  position: Position,
  from: Path,
  runFrame: RunFrame,
): Stepped {
  const { limits, countsSteps } = frame.execution
  const { merged } = position
  const plan = merged && planStep(frame, merged, from)
  const activity = new Map(position.active.map(({ id }) => [id, plan?.isActive(id) ?? S.TRUE]))
  const isActive = (id: string): Expr => activity.get(id) ?? S.FALSE
  const active = position.active.filter(({ id }) => isActive(id) !== S.FALSE)
  const taken = P.addCounts(frame.stepsBefore, P.read(from.state, P.STEPS))
  const isAllowed = countsSteps ? P.isAtMost(taken, limits.max_steps - 1) : S.TRUE
  const counters = active
    .filter((node) => hasVisitCounter(frame, node))
    .map(({ id }) => [P.visitsKey(id), isActive(id)] as const)
  const begun = { when: S.and((plan ?? from).when, isAllowed), state: countUp(from.state, counters) }
  const path = enforce(frame, begun, ({ before }) => before !== undefined && isActive(before))
  if (path.when === S.FALSE) return { next: [], fault: faultWhen(S.FALSE) }

  const visits = active.map((node) => visitIfActive({ frame, node, path, runFrame }, isActive(node.id)))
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

  const state = countUp(committed.state, countsSteps ? [[P.STEPS, S.TRUE]] : [])
  const isTested = frame.graph.invariants.some(isAlwaysDue)
  const { when } = enforce(
    frame,
    { when: S.and(path.when, isTested ? allDone : S.TRUE, S.not(refusal.when)), state },
    isAlwaysDue,
  )
  const held = plan
    ? listWaiting(merged).map((id) => stayIf(plan.isHeld(id), id))
    : [[{ when: S.TRUE, targets: position.held }]]
  const ways = control.successors(position, [...held, ...visits.map(({ exits }) => exits)])
  return {
    next: ways.map((way) => [
      way.to,
      { when: S.and(when, way.when), state: way.reached ? markReached(state, way.reached) : state },
    ]),
    fault: { ...fault, when: S.and(path.when, fault.when) },
  }
}

function forgetStep(
  frame: FrameContext,
  state: SymbolicState,
  node: CoreNode,
  visits: readonly Visit[],
): ReturnType<typeof commit> {
  const reserved = visits.flatMap(({ writes }) => writes.filter(({ key }) => key.startsWith('__')))
  const faults = [faultWhen(S.variable('Bool', { obstacle: explainUsersNode(node) }))]
  return { state: forgetFields(frame, commit(frame, state, reserved).state, node), faults }
}
