// The faults that a symbolic run can meet, for an `on_error` to catch.
import type { Term } from '../../analysis/facts.js'
import { lookupsIn } from '../../analysis/terms.js'
import { isUsersFilter } from '../../symbolic/interpret-term.js'
import { DEFAULT_LIMITS } from '../../machine/model/limits.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { evaluate, type Scope } from '../values/terms.js'
import * as V from '../values/value.js'
import type { Value } from '../values/value.js'
import type { FrameContext } from './context.js'

export interface SymbolicFault {
  readonly when: Expr
  readonly code: Value
  readonly message: Value
}

export const anyText = (): Value => V.anyValue(['text'])

export const faultWhen = (when: Expr, code?: string): SymbolicFault => ({
  when,
  code: code === undefined ? anyText() : V.constant(code),
  message: anyText(),
})

/** The first of the faults that arises. */
export const firstFault = (faults: readonly SymbolicFault[]): SymbolicFault =>
  faults
    .filter(({ when }) => when !== S.FALSE)
    .reduceRight(
      (later, { when, code, message }) =>
        later.when === S.FALSE
          ? { when, code, message }
          : {
              when: S.or(when, later.when),
              code: V.choose(when, code, later.code),
              message: V.choose(when, message, later.message),
            },
      { when: S.FALSE, code: V.NULL, message: V.NULL },
    )

/** A fault that cannot be ruled out, and that no scripted answer brings about. */
export function allowFault({ execution }: FrameContext, obstacle: string): SymbolicFault {
  const used = S.variable('Bool')
  execution.encoding.approximations.push({ used, obstacle })
  return faultWhen(used)
}

export const mayBeLarge = ({ cases, kinds }: Value): boolean =>
  !cases && kinds.some((kind) => kind === 'text' || kind === 'list' || kind === 'object')

export const hasLowLimit = ({ execution }: FrameContext): boolean =>
  execution.limits.max_value_size < DEFAULT_LIMITS.max_value_size

/** Whether evaluating a term may pass a limit on size or work, or throw in a user's filter. */
export function mayFail(term: Term, scope: Scope): boolean {
  const lookups = lookupsIn(term)
  const calls = (inner: Term): boolean =>
    (inner.kind === 'state' || inner.kind === 'local') &&
    inner.filters.some((call) => isUsersFilter(call) || call.filter?.grows)
  if (lookups.some(calls)) return true
  const isCopy = lookups[0] === term && lookups[0].filters.length === 0
  return !isCopy && lookups.some((lookup) => mayBeLarge(evaluate({ ...lookup, filters: [] }, scope)))
}
