import { type MaybeJson, isList, isObject, type Json } from './json.js'

const equalBy = (sameLeaf: (a: Json, b: Json) => boolean): ((a: MaybeJson, b: MaybeJson) => boolean) =>
  function same(a: MaybeJson = null, b: MaybeJson = null): boolean {
    if (a === b) return true
    if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => same(item, b[index]))
    if (!isObject(a)) return sameLeaf(a, b)
    if (!isObject(b)) return false
    const keys = Object.keys(a)
    return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && same(a[key], b[key]))
  }

const asText = (value: Json): Json => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value)

/** Equal as JSON. Member order does not count, and missing is null. */
export const equal = equalBy(() => false)

/** Equal once each number and boolean, at any depth, is replaced by its JSON text: 7 equals "7", but not "007". */
export const equalAsText = equalBy((a, b) => asText(a) === asText(b))

/** Missing, null, `""`, `[]` or `{}`. */
export function isBlank(value: MaybeJson): boolean {
  if (value === undefined || value === null || value === '') return true
  return isList(value) ? value.length === 0 : isObject(value) && Object.keys(value).length === 0
}

/** Blank, `false` or 0. */
export const isEmpty = (value: MaybeJson): boolean => value === false || value === 0 || isBlank(value)
