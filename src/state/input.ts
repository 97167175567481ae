import * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from '../value/fault.js'
import { type Json, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import { fieldOf, fits, isReserved, type Schema, type State, typeMismatch } from './field.js'

/** The fields that a workflow or its caller may write, for suggestions. */
export function* writableKeys({ fields, unlisted }: Schema): Iterable<string> {
  for (const key of fields.keys()) if (!isReserved(key) && !unlisted?.has(key)) yield key
}

/** Why a workflow or its caller may not write this key, if that is so. */
export function whyUnwritable(schema: Schema, key: string): string | undefined {
  if (isReserved(key)) return `${quote(key)} cannot be written: keys starting "__" are reserved.`
  return fieldOf(schema, key) ? undefined : `The state has no field ${quote(key)}.${suggest(key, writableKeys(schema))}`
}

/** Makes first states: the input is checked, then laid over the defaults. */
export function layOverDefaults(schema: Schema, required: readonly string[]): (input: State) => E.Either<Fault, State> {
  const defaults = Object.fromEntries(
    [...schema.fields].flatMap(([key, field]): [string, Json][] =>
      field.default === undefined ? [] : [[key, field.default]],
    ),
  )
  return (input) => {
    for (const [key, value] of Object.entries(input)) {
      const unwritable = whyUnwritable(schema, key)
      if (unwritable) return fail('FIELD_UNKNOWN', `In the input: ${unwritable}`)
      const type = fieldOf(schema, key)?.type ?? 'any'
      if (!fits(type, value)) return typeMismatch('The input', key, type, value)
    }
    const missing = required.find((key) => !Object.hasOwn(input, key))
    if (missing !== undefined) return fail('INPUT_MISSING', `The workflow needs the input ${quote(missing)}.`)
    return E.right({ ...defaults, ...input })
  }
}
