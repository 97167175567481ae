// Committing a step's writes through the reducers (spec/state.md).
import { ANY_FIELD, type Field, fieldOf, REDUCED_TYPE } from '../../state/field.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { calculate } from '../values/arithmetic.js'
import { concatenate, makeList, mergeObjects } from '../values/containers.js'
import * as V from '../values/value.js'
import type { Value } from '../values/value.js'
import type { FrameContext } from './context.js'
import { allowFault, faultWhen, hasLowLimit, mayBeLarge, type SymbolicFault } from './faults.js'
import { fitsFieldSchema, fitsType } from './fields.js'
import { isCounter, read, type SymbolicState, write } from './state.js'

export interface SymbolicWrite {
  readonly node: string
  readonly when: Expr
  readonly key: string
  readonly value: Value
  readonly reset?: boolean
}

interface Reduced {
  readonly value: Value
  readonly fits: Expr
  readonly overflows?: Expr
}

/** Spares the solver the other kinds, where a value is only used if it is a number. */
const supposeNumber = (value: Value): Value =>
  value.cases || !value.kinds.includes('number')
    ? value
    : { ...V.fromNumber(V.numberOf(value)), range: V.rangeOf(value) }

/** Supposes that the write is not null. */
function applyReducer({ type, reducer }: Field, current: Value, value: Value): Reduced {
  const served = fitsType(REDUCED_TYPE[reducer], current)
  const fits = S.and(served, fitsType(type === 'any' ? REDUCED_TYPE[reducer] : type, value))
  if (reducer === 'merge') return { value: mergeObjects(current, value), fits }
  if (reducer === 'append')
    return { value: concatenate(current, V.choose(V.is(value, 'list'), value, makeList([value]))), fits: served }
  const sum = calculate(
    'plus',
    supposeNumber(V.choose(V.isNull(current), V.constant(0), current)),
    supposeNumber(value),
  )
  return { value: sum, fits, overflows: V.isNull(sum) }
}

function reduce(field: Field, current: Value, { value: written, reset }: SymbolicWrite): Reduced {
  const value = V.orNull(written)
  if (reset || field.reducer === 'replace') return { value, fits: fitsType(field.type, value) }
  const isNull = V.isNull(value)
  const reduced = applyReducer(field, current, value)
  return {
    value: V.choose(isNull, current, reduced.value),
    fits: S.or(isNull, reduced.fits),
    overflows: reduced.overflows && S.and(S.not(isNull), reduced.overflows),
  }
}

/** The new state means something only where none of the faults arises. */
export function commit(
  frame: FrameContext,
  before: SymbolicState,
  writes: readonly SymbolicWrite[],
): { state: SymbolicState; faults: SymbolicFault[] } {
  const fieldAt = (key: string): Field => fieldOf(frame.graph.schema, key) ?? ANY_FIELD
  const replaces = ({ key, reset }: SymbolicWrite): boolean => reset === true || fieldAt(key).reducer === 'replace'
  const changed = new Map<string, Value>()
  const made = new Map<string, SymbolicWrite[]>()
  const faults: SymbolicFault[] = []
  const failWhen = (when: Expr, code: string): void => void (when !== S.FALSE && faults.push(faultWhen(when, code)))

  for (const one of writes.filter(({ when }) => when !== S.FALSE)) {
    const { node, when, key } = one
    const current = changed.get(key) ?? read(before, key)
    const { value, fits, overflows = S.FALSE } = reduce(fieldAt(key), current, one)
    changed.set(key, V.choose(when, value, current))
    if (isCounter(key)) continue
    const earlier = made.get(key) ?? []
    const rivals = (frame.graph.schema.lastWriteWins?.has(key) ? [] : earlier).filter(
      (other) => other.node !== node && (replaces(one) || replaces(other)),
    )
    made.set(key, [...earlier, one])
    failWhen(S.and(when, S.some(rivals.map((other) => other.when))), 'WRITE_CONFLICT')
    failWhen(S.and(when, S.not(fits)), 'TYPE_MISMATCH')
    failWhen(S.and(when, overflows), 'LIMIT_EXCEEDED')
  }

  const state = write(before, changed)
  const grows = ([key, some]: [string, SymbolicWrite[]]): boolean =>
    hasLowLimit(frame) || (!some.every(replaces) && mayBeLarge(read(state, key)))
  if (frame.isGuarded && [...made].some(grows))
    faults.push(
      allowFault(
        frame,
        `a field of ${frame.prefix.slice(0, -1)} may grow past the size limit, and on_error would catch that. Make the rule hold on that way too`,
      ),
    )
  for (const [key, some] of made) {
    const isWritten = S.some(some.map(({ when }) => when))
    failWhen(S.and(isWritten, S.not(fitsFieldSchema(fieldAt(key), read(state, key), frame.execution))), 'TYPE_MISMATCH')
  }
  return { state, faults }
}
