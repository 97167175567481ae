// A state that stands for the start of every later pass of a cycle. What the cycle writes may be anything, but for the
// conjectures that turn out to hold on entering it and after each pass (the Houdini algorithm).
import type { TestFact } from '../../analysis/facts.js'
import { lookupsIn } from '../../analysis/terms.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { isAlwaysDue } from '../../machine/step/invariants.js'
import { LOOP_COUNTS } from '../../nodes/types/loop.js'
import { ANY_FIELD, type Field, fieldOf } from '../../state/field.js'
import { quote } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { evaluateTest } from '../values/terms.js'
import * as V from '../values/value.js'
import type { FrameContext } from './context.js'
import { type Cycle, positionsIn } from './control-graph.js'
import { anyFieldValue, fitsFieldSchema } from './fields.js'
import { listEnclosedLoops } from './nodes.js'
import * as P from './state.js'
import type { Path, SymbolicState } from './state.js'
import { forgetFields, hasVisitCounter, testInvariant } from './step.js'

type Property = (state: SymbolicState) => Expr

const fieldAt = ({ graph }: FrameContext, key: string): Field => fieldOf(graph.schema, key) ?? ANY_FIELD

function listChangedKeys(frame: FrameContext, { head }: Cycle, nodes: readonly CoreNode[]): Set<string> {
  const loops = nodes.filter(({ facts }) => facts.type === 'loop').map(({ id }) => id)
  return new Set([
    ...nodes.flatMap(({ facts }) => facts.writes.map(({ key }) => key)),
    ...loops.flatMap((id) => [LOOP_COUNTS, ...[id, ...listEnclosedLoops(frame.graph, id)].map(P.passesKey)]),
    ...nodes.filter((node) => hasVisitCounter(frame, node)).map(({ id }) => P.visitsKey(id)),
    ...(head.merged ? [...head.merged.holders.keys()].map(P.reachedKey) : []),
    ...(frame.execution.countsSteps ? [P.STEPS] : []),
  ])
}

function conjectureOfField(frame: FrameContext, key: string, entry: SymbolicState): Property[] {
  const first = P.read(entry, key)
  const properties = [
    (value: V.Value) => S.eq(value.term, first.term),
    (value: V.Value) => S.not(V.isNull(value)),
    (value: V.Value) => fitsFieldSchema(fieldAt(frame, key), value, frame.execution),
    ...(first.kinds.includes('number')
      ? [
          (value: V.Value) => S.and(V.is(value, 'number'), S.lte(V.numberOf(first), V.numberOf(value))),
          (value: V.Value) => S.and(V.is(value, 'number'), S.lte(V.numberOf(value), V.numberOf(first))),
        ]
      : []),
  ]
  return properties.map((holds) => (state) => holds(P.read(state, key)))
}

/** Each invariant, each test that reads what the cycle changes and its opposite, and that each field keeps its form. */
function listConjectures(
  frame: FrameContext,
  entry: SymbolicState,
  changes: (key: string) => boolean,
  keys: Set<string>,
): Property[] {
  const { nodes, invariants } = frame.graph
  const readsChanged = ({ subject, value }: TestFact): boolean =>
    [subject, value].flatMap(lookupsIn).some(({ path }) => changes(path[0]?.key ?? ''))
  const tests = [...invariants, ...[...nodes.values()].map(({ facts }) => facts)].flatMap((one) => one.tests)
  return [
    ...invariants.map(
      (invariant): Property =>
        (state) =>
          testInvariant(frame, state, invariant),
    ),
    ...tests.filter(readsChanged).flatMap((test) => {
      const holds: Property = (state) => evaluateTest(test, P.createScope(frame, state, undefined))
      return [holds, (state: SymbolicState) => S.not(holds(state))]
    }),
    ...[...keys].flatMap((key) => conjectureOfField(frame, key, entry)),
  ]
}

/** `takePass` runs the cycle once from a path, and gives the path that comes back to its head. */
export function summariseCycle(
  frame: FrameContext,
  cycle: Cycle,
  entry: Path,
  takePass: (from: Path) => Path | undefined,
): void {
  const { encoding, bounds } = frame.execution
  const nodes = [...new Set(positionsIn(cycle).flatMap(({ active }) => active))]
  const name = quote(frame.prefix + (nodes.find(({ repeats }) => repeats !== undefined) ?? nodes[0])?.id)
  const obstacle = `the loop at ${name} can make more passes than were followed. Lower its max_steps, or add an invariant that says what stays true on every pass`
  encoding.approximations.push({ used: entry.when, obstacle, isBound: true })

  const keys = listChangedKeys(frame, cycle, nodes)
  const forgotten = P.write(
    entry.state,
    [...keys].map((key) => [key, P.isCounter(key) ? P.anyCount() : anyFieldValue(fieldAt(frame, key))]),
  )
  const users = nodes.find(({ facts }) => !facts.settings)
  const state = users ? forgetFields(frame, forgotten, users) : forgotten
  const properties = bounds.conjectures
    ? listConjectures(frame, entry.state, (key) => !!users || keys.has(key), keys)
    : []
  const conjectures = properties.map((holds) => ({
    holds,
    assumed: S.variable('Bool'),
  }))
  // The interpreter never commits a state that breaks one of these.
  const enforced = frame.graph.invariants.filter(isAlwaysDue).map((one) => testInvariant(frame, state, one))
  const given = conjectures.map(({ holds, assumed }) => S.implies(assumed, holds(state)))
  const back = takePass({ when: S.and(entry.when, S.all([...enforced, ...given])), state })
  for (const { holds, assumed } of conjectures) {
    const refutations = [entry, ...(back ? [back] : [])].map((path) => S.and(path.when, S.not(holds(path.state))))
    encoding.conjectures.push({ assumed, refuted: S.some(refutations) })
  }
}
