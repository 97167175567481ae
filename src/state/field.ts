import type * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from '../value/fault.js'
import { describe, isList, isObject, type Json, type JsonObject, type MaybeJson, quote } from '../value/json.js'

/** A workflow's state: an object of fields. */
export type State = JsonObject

export const FIELD_TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'list', 'any'] as const
export type FieldType = (typeof FIELD_TYPES)[number]

export const REDUCERS = ['replace', 'add', 'merge', 'append'] as const
export type Reducer = (typeof REDUCERS)[number]

export interface Field {
  readonly type: FieldType
  readonly reducer: Reducer
  readonly default?: Json
  /** The input may not hold it. */
  readonly private?: boolean
  /** Its JSON Schema, and the function that says why a value does not fit that. */
  readonly schema?: Json
  readonly validate?: (value: Json) => string | undefined
  /** A list fits the schema if each of its parts does. */
  readonly isItemwise?: boolean
}

/** The fields that a state may have. */
export interface Schema {
  readonly fields: ReadonlyMap<string, Field>
  /** Whether a key that is not among `fields` may be written, by replacing. */
  readonly open: boolean
  /** Fields that exist without a declaration and that no node writes, so no message suggests them. */
  readonly unlisted?: ReadonlySet<string>
  /** Fields on which writes never conflict: the last stands. They hold results that nobody reads. */
  readonly lastWriteWins?: ReadonlySet<string>
}

export const ANY_FIELD: Field = { type: 'any', reducer: 'replace' }

export const fieldOf = ({ fields, open }: Schema, key: string): Field | undefined =>
  fields.get(key) ?? (open ? ANY_FIELD : undefined)

/** Keys starting `__` belong to the interpreter. */
export const isReserved = (key: string): boolean => key.startsWith('__')

/** Each type as a message names it. */
export const TYPE_NAMES: Readonly<Record<FieldType, string>> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  object: 'an object',
  list: 'a list',
  any: 'any value',
}

/** Null, and being unset, fit every type. */
export function fits(type: FieldType, value: MaybeJson): boolean {
  if (value === null || value === undefined || type === 'any') return true
  if (type === 'integer') return Number.isInteger(value)
  return type === 'list' ? isList(value) : type === 'object' ? isObject(value) : typeof value === type
}

/** `what` says whose value it is: "The input", "A value written to". */
export const typeMismatch = (what: string, key: string, type: FieldType, found: MaybeJson): E.Either<Fault, never> =>
  fail('TYPE_MISMATCH', `${what} ${quote(key)} must be ${TYPE_NAMES[type]}; found ${describe(found)}.`)

/** A fault if the value does not fit the field's JSON Schema. `what` is as for `typeMismatch`. */
export function findSchemaFault(what: string, key: string, field: Field, value: Json): Fault | undefined {
  const why = field.validate?.(value)
  return why === undefined
    ? undefined
    : { code: 'TYPE_MISMATCH', message: `${what} ${quote(key)} does not fit its schema: ${why}` }
}

/** The type of value that each reducer works on. */
export const REDUCED_TYPE: Readonly<Record<Reducer, FieldType>> = {
  replace: 'any',
  add: 'number',
  merge: 'object',
  append: 'list',
}

export const reducerFits = (type: FieldType, reducer: Reducer): boolean =>
  reducer === 'replace' || type === 'any' || REDUCED_TYPE[reducer] === (type === 'integer' ? 'number' : type)
