import * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from '../value/fault.js'
import { type Json, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import {
  ANY_FIELD,
  fieldOf,
  findSchemaFault,
  fits,
  isReserved,
  type Schema,
  type State,
  typeMismatch,
} from './field.js'

/** The fields that a workflow or its caller may write, for suggestions. */
export function* writableKeys({ fields, unlisted }: Schema): Iterable<string> {
  for (const key of fields.keys()) if (!isReserved(key) && !unlisted?.has(key)) yield key
}

/** Why a node may not write this key, if that is so. */
export function whyUnwritable(schema: Schema, key: string): string | undefined {
  if (isReserved(key)) return `${quote(key)} cannot be written: keys starting "__" are reserved.`
  return fieldOf(schema, key) ? undefined : `The state has no field ${quote(key)}.${suggest(key, writableKeys(schema))}`
}

/** Why an input may not hold this key, if that is so. */
export const whyNoInput = (schema: Schema, key: string): string | undefined =>
  fieldOf(schema, key)?.private
    ? `The field ${quote(key)} is private: only the workflow may set it.`
    : whyUnwritable(schema, key)

/** Makes first states: the input is checked, then laid over the defaults. */
export function layOverDefaults(schema: Schema, required: readonly string[]): (input: State) => E.Either<Fault, State> {
  const defaults = Object.fromEntries(
    [...schema.fields].flatMap(([key, field]): [string, Json][] =>
      field.default === undefined ? [] : [[key, field.default]],
    ),
  )
  return (input) => {
    for (const key of Object.keys(input)) {
      const value = input[key] ?? null
      const unwritable = whyNoInput(schema, key)
      if (unwritable) return fail('FIELD_UNKNOWN', `In the input: ${unwritable}`)
      const field = fieldOf(schema, key) ?? ANY_FIELD
      if (!fits(field.type, value)) return typeMismatch('The input', key, field.type, value)
      const fault = findSchemaFault('The input', key, field, value)
      if (fault) return E.left(fault)
    }
    const missing = required.find((key) => !Object.hasOwn(input, key))
    if (missing !== undefined) return fail('INPUT_MISSING', `The workflow needs the input ${quote(missing)}.`)
    return E.right({ ...defaults, ...input })
  }
}
