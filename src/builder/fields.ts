// Field declarations, and the TypeScript types that follow from them.
import type { StandardSchemaV1 } from '@standard-schema/spec'
import type { Json, JsonList, JsonObject } from '../value/json.js'
import type { TypedSchema } from './schemas.js'

interface Declared<Type, Value, Reducer = never> {
  readonly type: Type
  readonly reducer?: 'replace' | Reducer
  readonly default?: Value | null
  readonly schema?: JsonObject | boolean
  /** An input may not hold it. */
  readonly private?: boolean
  /** A Valibot schema has a `type` too, and must not pass for a declaration. */
  readonly '~standard'?: never
}

/** A field whose type is that of a schema of zod, Valibot or ArkType. */
interface WithSchema {
  readonly type?: keyof Values
  readonly schema: TypedSchema
  readonly reducer?: 'replace' | 'add' | 'merge' | 'append'
  readonly default?: Json
  readonly private?: boolean
}

/** A field as a document declares it. Each type takes only the reducers that fit it. */
export type Declaration =
  | Declared<'string', string>
  | Declared<'number' | 'integer', number, 'add'>
  | Declared<'boolean', boolean>
  | Declared<'object', JsonObject, 'merge'>
  | Declared<'list', JsonList, 'append'>
  | Declared<'any', Json, 'add' | 'merge' | 'append'>
  | WithSchema
  | TypedSchema

export type Declarations = Readonly<Record<string, Declaration>>

/** Carries a finer type than a document can state. The member is never there. */
interface Holding<Value> {
  readonly '~value'?: Value
}

/** An interface is not JSON to the compiler until it is spelt out. */
type Plain<T> = Json extends T ? Json : T extends object ? { readonly [K in keyof T]: Plain<T[K]> } : T

type Growing<Type, Reducer, Value> = {
  readonly type: Type
  readonly reducer: Reducer
  readonly default: never
} & Holding<Value>

/** A list with items of a type of yours, which the compiler checks and a run does not. With `append` it starts as `[]`. */
export function listOf<Item>(): { readonly type: 'list' } & Holding<readonly Plain<Item>[]>
export function listOf<Item>(reducer: 'append'): Growing<'list', 'append', readonly Plain<Item>[]>
export function listOf(reducer?: 'append'): Declaration {
  return reducer ? { type: 'list', reducer, default: [] } : { type: 'list' }
}

/** An object of a type of yours, which the compiler checks and a run does not. With `merge` it starts as `{}`. */
export function objectOf<Value extends object>(): { readonly type: 'object' } & Holding<Plain<Value>>
export function objectOf<Value extends object>(reducer: 'merge'): Growing<'object', 'merge', Partial<Plain<Value>>>
export function objectOf(reducer?: 'merge'): Declaration {
  return reducer ? { type: 'object', reducer, default: {} } : { type: 'object' }
}

interface Values {
  string: string
  number: number
  integer: number
  boolean: boolean
  object: JsonObject
  list: JsonList
  any: Json
}

type SchemaOf<D> = D extends StandardSchemaV1
  ? D
  : D extends { readonly schema: infer S extends StandardSchemaV1 }
    ? S
    : never
type HasSchema<D> = [SchemaOf<D>] extends [never] ? false : true
type OutputOf<D> = StandardSchemaV1.InferOutput<SchemaOf<D>>

type ValueOf<D> =
  HasSchema<D> extends true
    ? unknown extends OutputOf<D>
      ? Json
      : Exclude<OutputOf<D>, undefined>
    : '~value' extends keyof D
      ? NonNullable<D['~value']>
      : D extends { readonly type: infer Type extends keyof Values }
        ? Values[Type]
        : Json

type Reduced = { readonly reducer: 'add' | 'merge' | 'append' }

/** A schema has a default if it takes `undefined` and never gives it. */
type SchemaFills<D> =
  undefined extends OutputOf<D> ? false : undefined extends StandardSchemaV1.InferInput<SchemaOf<D>> ? true : false

type IsAlwaysSet<D, IsInput> =
  HasSchema<D> extends true
    ? true extends IsInput | SchemaFills<D> | (D extends WithSchema & { readonly default: unknown } ? true : false)
      ? true
      : false
    : D extends { readonly default: unknown }
      ? true
      : false

/** Null fits every declared type, though a reducer never leaves it. A schema says for itself whether null fits. */
type NullOf<D> = HasSchema<D> extends true ? never : D extends Reduced & { readonly default: unknown } ? never : null

type SetKeys<F, Inputs> = {
  [K in keyof F]: IsAlwaysSet<F[K], K extends Inputs ? true : false> extends true ? K : never
}[keyof F]

export type StateOf<F extends Declarations, Inputs = never> = {
  readonly [K in keyof F as K extends SetKeys<F, Inputs> ? K : never]: ValueOf<F[K]> | NullOf<F[K]>
} & { readonly [K in keyof F as K extends SetKeys<F, Inputs> ? never : K]?: ValueOf<F[K]> | NullOf<F[K]> }

/** Text with a reference, whose value is known only when the workflow runs. */
export type Templated = `${string}{{${string}}}${string}`

type Resolvable<T> =
  Templated | null | (Json extends T ? Json : T extends object ? { readonly [K in keyof T]: Resolvable<T[K]> } : T)

/** What a reducer takes: under `append` one item too, and under `merge` some of the members. */
type Update<D> = D extends { readonly reducer: 'append' }
  ? ValueOf<D> | (ValueOf<D> extends readonly (infer Item)[] ? Item : never)
  : D extends { readonly reducer: 'merge' }
    ? Partial<ValueOf<D>>
    : ValueOf<D>

/** What a document may write to a field. */
export type Written<D> = Resolvable<Update<D>>

/** What a function gives for the fields that it writes. It may leave out those that have a reducer. */
export type Updates<F> = {
  readonly [K in keyof F as F[K] extends Reduced ? never : K]: Update<F[K]> | NullOf<F[K]>
} & { readonly [K in keyof F as F[K] extends Reduced ? K : never]?: Update<F[K]> }
