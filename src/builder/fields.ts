// Field declarations, and the TypeScript types that follow from them.
import type { Json, JsonList, JsonObject } from '../value/json.js'

interface Declared<Type, Value, Reducer = never> {
  readonly type: Type
  readonly reducer?: 'replace' | Reducer
  readonly default?: Value | null
}

/** A field as a document declares it. Each type takes only the reducers that fit it. */
export type Declaration =
  | Declared<'string', string>
  | Declared<'number' | 'integer', number, 'add'>
  | Declared<'boolean', boolean>
  | Declared<'object', JsonObject, 'merge'>
  | Declared<'list', JsonList, 'append'>
  | Declared<'any', Json, 'add' | 'merge' | 'append'>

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

type ValueOf<D extends Declaration> = '~value' extends keyof D ? NonNullable<D['~value']> : Values[D['type']]

/** A reduced field with a default always has a value. Any other may be null, and without a default unset. */
type Reduced = { readonly reducer: 'add' | 'merge' | 'append' }
type Defaulted = { readonly default: unknown }

export type StateOf<F extends Declarations> = {
  readonly [K in keyof F as F[K] extends Defaulted ? K : never]: ValueOf<F[K]> | (F[K] extends Reduced ? never : null)
} & { readonly [K in keyof F as F[K] extends Defaulted ? never : K]?: ValueOf<F[K]> | null }

/** Text with a reference, whose value is known only when the workflow runs. */
export type Templated = `${string}{{${string}}}${string}`

type Resolvable<T> =
  Templated | null | (Json extends T ? Json : T extends object ? { readonly [K in keyof T]: Resolvable<T[K]> } : T)

/** What may be written to a field: under `append`, one item too. */
export type Written<D extends Declaration> = Resolvable<
  | ValueOf<D>
  | (D extends { readonly reducer: 'append' } ? (ValueOf<D> extends readonly (infer Item)[] ? Item : never) : never)
>
