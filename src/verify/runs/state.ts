// The symbolic state of a frame, and the paths that lead to one.
import { LOOP_COUNTS } from '../../nodes/types/loop.js'
import { isReserved } from '../../state/field.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { testRule } from '../values/rules.js'
import type { Scope } from '../values/terms.js'
import * as V from '../values/value.js'
import type { Value } from '../values/value.js'
import type { FrameContext } from './context.js'

export interface SymbolicState {
  /** The fields that have been written, and the counters. */
  readonly written: ReadonlyMap<string, Value>
  /** Any other field. */
  readonly initial: (key: string) => Value
}

/** The runs that have come to some point, merged: `when` says which they are. */
export interface Path {
  readonly when: Expr
  readonly state: SymbolicState
}

// The interpreter's counters are kept among the fields, under reserved keys.
export const STEPS = '__steps'
export const passesKey = (loop: string): string => `__passes ${loop}`
export const visitsKey = (node: string): string => `__visits ${node}`
export const reachedKey = (node: string): string => `__reached ${node}`
export const isCounter = (key: string): boolean => isReserved(key) && key !== LOOP_COUNTS

export const NO_COUNT = V.constant(0)

export const read = ({ written, initial }: SymbolicState, key: string): Value =>
  written.get(key) ?? (isCounter(key) ? NO_COUNT : isReserved(key) ? V.MISSING : initial(key))

export const write = (state: SymbolicState, entries: Iterable<readonly [string, Value]>): SymbolicState => ({
  ...state,
  written: new Map([...state.written, ...entries]),
})

/** Counts stay far below the size at which doubles round. */
export function addCounts(a: Value, b: Value): Value {
  const [ofA, ofB] = [V.rangeOf(a), V.rangeOf(b)]
  const range = { least: ofA.least + ofB.least, most: ofA.most + ofB.most, isWhole: true }
  const sum = V.mapCases([a, b], (x, y) => Number(x) + Number(y))
  return sum ?? { ...V.fromNumber(S.add(V.numberOf(a), V.numberOf(b))), range }
}

export const increment = (count: Value): Value => addCounts(count, V.constant(1))

export const isAtMost = (count: Value, most: number): Expr =>
  testRule({ operator: 'lte', strict: false }, count, V.constant(most), 0)

export const anyCount = (obstacle?: string): Value => V.fromNumber(S.variable('Int', { obstacle }))

export function chooseState(condition: Expr, a: SymbolicState, b: SymbolicState): SymbolicState {
  if (a === b) return a
  const keys = new Set([...a.written.keys(), ...b.written.keys()])
  return {
    written: new Map([...keys].map((key) => [key, V.choose(condition, read(a, key), read(b, key))])),
    initial:
      a.initial === b.initial ? a.initial : V.memoise((key) => V.choose(condition, a.initial(key), b.initial(key))),
  }
}

/** No run may take two of the paths. */
export function mergePaths(paths: readonly Path[]): Path | undefined {
  const [first, ...others] = paths.filter(({ when }) => when !== S.FALSE)
  if (!first) return undefined
  return {
    when: S.some([first, ...others].map(({ when }) => when)),
    state: others.reduce((merged, { when, state }) => chooseState(when, state, merged), first.state),
  }
}

/** What a node, or an invariant before it, can read. */
export function createScope(
  { execution, ids }: FrameContext,
  state: SymbolicState,
  node: string | undefined,
  locals: Readonly<Record<string, Value>> = {},
): Scope {
  const provided = { __steps: read(state, STEPS), __current_node_id: V.constant(node ?? null) }
  const names = new Map([...ids, ...Object.entries({ ...provided, ...locals })])
  return {
    field: (key) => (isCounter(key) ? V.MISSING : read(state, key)),
    local: (name) => names.get(name) ?? V.MISSING,
    unfoldedItems: execution.bounds.items,
  }
}
