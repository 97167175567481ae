// How PHP sees a JSON value: lists and objects are one type, and text often counts as a number.
import { isBlank } from '../../value/equality.js'
import { getOwn, isList, type Json, type JsonList, type JsonObject, type MaybeJson } from '../../value/json.js'
import { trimBy } from '../../value/text.js'

/** An ordered map. A list is the one whose keys are 0, 1 and so on. */
export type Container = JsonList | JsonObject

export const isContainer = (value: MaybeJson): value is Container => typeof value === 'object' && value !== null

export const listEntries = (container: Container): [string, Json][] => Object.entries<Json>(container)

const INDEX = /^(?:0|[1-9]\d*)$/

export function getMember(value: MaybeJson, key: string): MaybeJson {
  if (isList(value)) return INDEX.test(key) ? value[Number(key)] : undefined
  return isContainer(value) ? getOwn(value, key) : undefined
}

const TRIMMED = new Set([0x20, 0x09, 0x0a, 0x0d, 0x00, 0x0b])

export const trim = (text: string): string => trimBy(text, (unit) => TRIMMED.has(unit))

export const isTruthy = (value: MaybeJson): boolean =>
  !(value === false || value === 0 || value === '0' || isBlank(value))

const LEADING_NUMBER = /^[ \t-\r]*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?[ \t-\r]*/

/** The exact value of a number or of numeric text. */
export function asReal(value: MaybeJson): number | undefined {
  if (typeof value === 'number') return value
  return typeof value === 'string' && LEADING_NUMBER.exec(value)?.[0] === value ? Number(value) : undefined
}

const LARGEST_INTEGER = 2 ** 63

// Adding 0 turns -0 into 0.
const cutToInteger = (real: number): number =>
  Math.trunc(Math.min(Math.max(real, -LARGEST_INTEGER), LARGEST_INTEGER)) + 0

/** Numeric text without a point is cut toward zero: "15e-1" is 1. */
export function asNumber(value: MaybeJson): number | undefined {
  const real = asReal(value)
  return real !== undefined && typeof value === 'string' && !value.includes('.') ? cutToInteger(real) : real
}

/** PHP's cast, which never fails: text counts as the number that it starts with. */
export function asInteger(value: MaybeJson): number {
  if (typeof value === 'string') return cutToInteger(Number(LEADING_NUMBER.exec(value)?.[0] ?? 0))
  return typeof value === 'number' ? cutToInteger(value) : Number(isTruthy(value))
}

/** A whole number from 0, which may be written as digits in text. */
export function asWhole(value: MaybeJson): number | undefined {
  const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value
  return typeof number === 'number' && Number.isInteger(number) && number >= 0 ? number : undefined
}

export function asFlag(value: MaybeJson): boolean | undefined {
  if (typeof value === 'boolean') return value
  if (typeof value !== 'string' && typeof value !== 'number') return undefined
  const word = trim(String(value))
  return /^(?:1|true|on|yes)$/i.test(word) ? true : /^(?:0|false|off|no)$/i.test(word) ? false : undefined
}

/** PHP's `===`: containers need the same keys in the same order. */
export function strictlyEqual(a: MaybeJson = null, b: MaybeJson = null): boolean {
  if (a === b) return true
  if (!isContainer(a) || !isContainer(b)) return false
  const [ours, theirs] = [listEntries(a), listEntries(b)]
  return (
    ours.length === theirs.length &&
    ours.every(([key, member], index) => key === theirs[index]?.[0] && strictlyEqual(member, theirs[index][1]))
  )
}

/** PHP 8's `==`. */
export function looselyEqual(a: MaybeJson = null, b: MaybeJson = null): boolean {
  if (a === b) return true
  if (a === null && typeof b === 'string') return b === ''
  if (b === null && typeof a === 'string') return a === ''
  if ([a, b].some((side) => side === null || typeof side === 'boolean')) return isTruthy(a) === isTruthy(b)
  if (isContainer(a) && isContainer(b)) {
    const ours = listEntries(a)
    const matches = ([key, member]: [string, Json]): boolean =>
      getMember(b, key) !== undefined && looselyEqual(member, getMember(b, key))
    return ours.length === Object.keys(b).length && ours.every(matches)
  }
  return asReal(a) !== undefined && asReal(a) === asReal(b)
}

/** The value at a path, or null. `*` applies the rest of the path to each member. */
export function lookUp(root: MaybeJson, path: readonly string[], from = 0): Json {
  let value = root
  for (let index = from; index < path.length; index++) {
    if (!isContainer(value)) return null
    const part = path[index] ?? ''
    if (part === '*') {
      const found = Object.values<Json>(value).map((member) => lookUp(member, path, index + 1))
      return path.includes('*', index + 1) ? found.flatMap((list) => list ?? []) : found
    }
    value = getMember(value, part)
  }
  return value ?? null
}
