/** A JSON value. Everything that a run holds is one. */
export type Json = null | boolean | number | string | JsonList | JsonObject
export type JsonList = readonly Json[]
export interface JsonObject {
  readonly [key: string]: Json
}

/** What a path finds: a value, or `undefined` where there is none. */
export type MaybeJson = Json | undefined

export const isList = (value: unknown): value is JsonList => Array.isArray(value)

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** An object's own member, so that `constructor` and its like are ordinary names. */
export const getOwn = <A>(object: Readonly<Record<string, A>>, key: string): A | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined

/** Sets a member of an object under construction. Plain assignment would take `__proto__` as the prototype. */
export function setOwn<A>(object: Record<string, A>, key: string, value: A): void {
  if (key !== '__proto__') object[key] = value
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
}

/** Freezes a value that the core made, but for the parts that are frozen. It spares immer's tests for drafts. */
export function freezeDeeply<A>(value: A): A {
  if (typeof value !== 'object' || !Object.isExtensible(value)) return value
  if (Array.isArray(value)) for (let index = 0; index < value.length; index++) freezeDeeply(value[index])
  else for (const key in value) if (typeof value[key] === 'object') freezeDeeply(value[key])
  return Object.freeze(value)
}

/** The members whose keys pass the test, in their order. */
export function pickKeys(object: JsonObject, keep: (key: string) => boolean): JsonObject {
  const picked: Record<string, Json> = {}
  for (const key of Object.keys(object)) if (keep(key)) setOwn(picked, key, object[key] ?? null)
  return picked
}

/** `{ [key]: value }`, for hot paths, where the engine is slow to make that. */
export function singleton(key: string, value: Json): JsonObject {
  const object: Record<string, Json> = {}
  setOwn(object, key, value)
  return object
}

/** JSON text with sorted keys: equal values give equal text. */
export function canonical(value: Json): string {
  if (isList(value)) return `[${value.map(canonical).join(',')}]`
  if (!isObject(value)) return JSON.stringify(value)
  const members = Object.keys(value).sort()
  return `{${members.map((key) => `${JSON.stringify(key)}:${canonical(value[key] ?? null)}`).join(',')}}`
}

/** A name or a short text as it appears in a message. */
export const quote = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 79)}…` : text)

export const quoteAll = (texts: Iterable<string>): string => [...texts].map(quote).join(', ')

/** What was found, for a message. Short whatever the value's size. */
export function describe(value: unknown): string {
  if (value === undefined) return 'nothing'
  if (typeof value === 'string') return `the text ${quote(value)}`
  if (typeof value === 'number') return `the number ${value}`
  if (value === null || typeof value === 'boolean') return String(value)
  if (typeof value !== 'object') return `a ${typeof value}`
  return isList(value) ? (value.length === 0 ? 'an empty list' : 'a list') : 'an object'
}
