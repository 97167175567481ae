// The state: what may be put in, what a write becomes, and what a node sees.
import * as E from 'fp-ts/lib/Either.js'
import {
  type Field,
  FIELD_TYPES,
  fits,
  REDUCED_TYPE,
  type Reducer,
  reducerFits,
  REDUCERS,
  type Schema,
  type State,
  TYPE_NAMES,
} from '../../state/field.js'
import { reduce as reduceField } from '../../state/reduce.js'
import { fail, type Fault } from '../../value/fault.js'
import { describe, getOwn, isList, isObject, type Json, type MaybeJson, quote, setOwn } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import type { Declared } from './document.js'
import type { Report } from './report.js'
import { float } from './values.js'

export type Fields = Schema['fields']

/** Superstep keeps the position of a For each under this prefix and the node's id. */
export const POSITION = 'loop:'

/** A type's name is never checked, and one that is unknown takes any value, but no reducer. */
function fieldFrom(written: string, named: string): E.Either<Fault, Field> {
  const type = FIELD_TYPES.find((known) => known === written) ?? 'any'
  const reducer = REDUCERS.find((known) => known === named)
  if (!reducer) return fail('REDUCER_INVALID', `Unknown reducer ${quote(named)}.${suggest(named, REDUCERS)}`)
  if (reducer === 'replace' || (type !== 'any' && reducerFits(type, reducer))) return E.right({ type, reducer })
  const needed = TYPE_NAMES[REDUCED_TYPE[reducer]]
  return fail('REDUCER_INVALID', `The reducer ${quote(reducer)} needs ${needed}, but the type is ${quote(written)}.`)
}

export function readFields(declared: readonly Declared[], report: Report): Fields {
  const fields = new Map<string, Field>()
  for (const { name, type, reducer, ...where } of declared) {
    if (name.startsWith(POSITION))
      report('FIELD_UNKNOWN', `${quote(name)} cannot be declared: names starting "${POSITION}" are reserved.`, where)
    const field = fieldFrom(type, reducer)
    if (E.isLeft(field)) report(field.left.code, field.left.message, where, { key: ['reducer'] })
    fields.set(name, E.isLeft(field) ? { type: 'any', reducer: 'replace' } : field.right)
  }
  return fields
}

/** Makes either side of a reducer into what the reducer works on. */
export function coerce(reducer: Reducer, value: MaybeJson = null): Json {
  switch (reducer) {
    case 'replace':
      return value
    case 'append':
      return isList(value) ? value : value === null ? [] : [value]
    case 'merge':
      return isObject(value) ? value : {}
    case 'add':
      return typeof value === 'number' ? value : 0
  }
}

export const reduce = (type: string, named: string, current: MaybeJson, write: Json): E.Either<Fault, Json> =>
  E.flatMap(fieldFrom(type, named), ({ reducer }) =>
    reduceField({ type: 'any', reducer }, coerce(reducer, current), coerce(reducer, write)),
  )

/** Only the input is held to the types. A key that is not declared stays in the state, where no node sees it. */
export const checkInput =
  (fields: Fields) =>
  (input: State): E.Either<Fault, State> => {
    for (const [key, value] of Object.entries(input)) {
      const type = fields.get(key)?.type ?? 'any'
      if (!fits(type, value))
        return fail(
          'WORKFLOW_INVALID',
          `The input ${quote(key)} must be ${TYPE_NAMES[type]}; found ${describe(value)}.`,
        )
    }
    return E.right(input)
  }

/** Such a sum starts from 0.0, and so is always a float. */
export const isFloat = (field: Field | undefined): boolean => field?.type === 'number' && field.reducer === 'add'

/** What a node sees of the named fields. One with a reducer is never unset. */
export function view(fields: Fields, names: Iterable<string>, state: State): State {
  const seen: Record<string, Json> = {}
  for (const name of names) {
    const field = fields.get(name)
    const stored = getOwn(state, name)
    if (!field || (stored === undefined && field.reducer === 'replace')) continue
    const value = coerce(field.reducer, stored)
    setOwn(seen, name, isFloat(field) ? float(Number(value)) : value)
  }
  return seen
}
