import { copyJson } from '../../value/copy-json.js'
import * as E from '../../value/either.js'
import { callUserCode } from '../../value/fault.js'
import { type Json, quote } from '../../value/json.js'
import { toFailure } from '../failure.js'
import type { Filter, Filters } from '../filter.js'

/**
 * A filter of the user's own. It must be pure. A missing value or argument arrives as null.
 * It is declared as a method so that a function whose arguments are narrower than `Json` still fits.
 */
export type UserFilter = { apply(value: Json, ...args: Json[]): Json | undefined }['apply']
export type UserFilters = Readonly<Record<string, UserFilter>>

const adapt = (name: string, filter: UserFilter, expose: (value: Json) => Json): Filter => ({
  gives: 'any',
  apply(value = null, ...args) {
    // A call without arguments passes one that is undefined.
    const given = [value, ...(args[0] === undefined ? [] : (args as Json[]))].map(expose) as [Json, ...Json[]]
    const result = callUserCode('EFFECT_FAILED', () => filter(...given) ?? null)
    if (E.isLeft(result))
      return toFailure({ ...result.left, message: `The filter ${quote(name)} threw: ${result.left.message}` })
    const copy = copyJson(result.right, `The result of the filter ${quote(name)}`, 'TYPE_MISMATCH')
    return E.isLeft(copy) ? toFailure(copy.left) : copy.right
  },
})

/** Adds the user's filters, which hide those of the same name. `expose` readies a value for being seen by them. */
export function withUserFilters(base: Filters, added?: UserFilters, expose = (value: Json): Json => value): Filters {
  if (!added) return base
  return new Map([
    ...base,
    ...Object.entries(added).map(([name, filter]) => [name, adapt(name, filter, expose)] as const),
  ])
}
