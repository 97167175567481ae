import * as E from 'fp-ts/lib/Either.js'
import { copyJson } from '../../value/copy-json.js'
import { messageOf } from '../../value/fault.js'
import { type Json, quote } from '../../value/json.js'
import { exitWith } from '../early-exit.js'
import type { Filter, Filters } from '../filter.js'

/**
 * A filter of the user's own. It must be pure. A missing value or argument arrives as null.
 * It is declared as a method so that a function whose arguments are narrower than `Json` still fits.
 */
export type UserFilter = { apply(value: Json, ...args: Json[]): Json | undefined }['apply']
export type UserFilters = Readonly<Record<string, UserFilter>>

function adapt(name: string, filter: UserFilter, expose: (value: Json) => Json): Filter {
  function call(value: Json, args: readonly Json[]): unknown {
    try {
      return filter(value, ...args) ?? null
    } catch (thrown) {
      return exitWith('EFFECT_FAILED', `The filter ${quote(name)} threw: ${messageOf(thrown)}`)
    }
  }
  return {
    help: 'A filter of your own.',
    gives: 'any',
    apply(value = null, ...args) {
      const given = call(expose(value), (args as Json[]).map(expose))
      const result = copyJson(given, `The result of the filter ${quote(name)}`, 'TYPE_MISMATCH')
      return E.isLeft(result) ? exitWith(result.left.code, result.left.message) : result.right
    },
  }
}

/** Adds the user's filters, which hide those of the same name. `expose` readies a value for being seen by them. */
export function withUserFilters(base: Filters, added?: UserFilters, expose = (value: Json): Json => value): Filters {
  if (!added) return base
  return new Map([
    ...base,
    ...Object.entries(added).map(([name, filter]) => [name, adapt(name, filter, expose)] as const),
  ])
}
