// spec/values.md, spec/state.md and spec/rules.md, written for reading rather than speed. Nothing here uses src/.
import { isDeepStrictEqual } from 'node:util'

export const typeOf = (value) =>
  value === null || value === undefined ? 'null' : Array.isArray(value) ? 'list' : typeof value

export const printed = (value) =>
  typeof value === 'string' ? value : typeOf(value) === 'null' ? '' : JSON.stringify(value)

export function mapLeaves(value, change) {
  if (typeOf(value) === 'list') return value.map((item) => mapLeaves(item, change))
  if (typeOf(value) !== 'object') return change(value ?? null)
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapLeaves(member, change)]))
}

export function equals(a, b, strict = false) {
  const leaf = (value) => (strict || value === null ? value : printed(value))
  return isDeepStrictEqual(mapLeaves(a, leaf), mapLeaves(b, leaf))
}

export const isEmpty = (value) => [null, false, 0, '', [], {}].some((empty) => equals(value, empty, true))

export function step(value, key) {
  if (typeOf(value) === 'list') return /^(0|-?[1-9][0-9]*)$/.test(key) ? (value.at(Number(key)) ?? null) : null
  return typeOf(value) === 'object' && Object.hasOwn(value, key) ? value[key] : null
}

/** A JSON string or number. */
export const SCALAR = String.raw`"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`

/** Undefined for a text that is not JSON, or that holds a number too large for a double. */
export function parseJson(text) {
  const isLarge = (token) => /^-?\d+$/.test(token) && BigInt(token.replace('-', '')) > 2n ** 53n
  const exact = text.replace(new RegExp(SCALAR, 'g'), (token) => (isLarge(token) ? `"${token}"` : token))
  try {
    JSON.parse(text)
    return mapLeaves(JSON.parse(exact), (leaf) => {
      if (leaf === Infinity || leaf === -Infinity) throw new RangeError()
      return leaf === 0 ? 0 : leaf
    })
  } catch {
    return undefined
  }
}

/** A number as it prints, or a decimal text, as a numerator and a denominator. */
export function toFraction(value) {
  if (typeof value !== 'number' && !(typeof value === 'string' && /^-?[0-9]+(\.[0-9]+)?$/.test(value))) return undefined
  const [, whole, decimals = '', exponent = 0] = /^(-?\d+)(?:\.(\d+))?(?:e(.+))?$/.exec(String(value))
  const power = BigInt(exponent) - BigInt(decimals.length)
  return power < 0 ? [BigInt(whole + decimals), 10n ** -power] : [BigInt(whole + decimals) * 10n ** power, 1n]
}

/** A date as a fraction of seconds since 1970. */
function toInstant(value) {
  const match =
    typeof value === 'string' &&
    /^(\d{4}-\d\d-\d\d)(?:[T ]((?!24)\d\d:\d\d)(?:(:\d\d)(\.\d+)?)?(?:Z|([+-]\d\d)(?::?(\d\d))?)?)?$/.exec(value)
  if (!match) return undefined
  const [, day, time = '00:00', seconds = '', decimals = '', hours = '+00', minutes = '00'] = match
  const whole = Date.parse(`${day}T${time}${seconds}${hours}:${minutes}`) / 1000
  if (!new Date(day).toJSON()?.startsWith(day) || Number.isNaN(whole)) return undefined
  const [above, below] = toFraction(`0${decimals}`)
  return [BigInt(whole) * below + above, below]
}

export function holds(operator, subject, value, strict) {
  const order = (test) =>
    [toFraction, toInstant].some((read) => {
      const [a, b] = [read(subject), read(value)]
      return Boolean(a && b) && test(a[0] * b[1], b[0] * a[1])
    })
  return {
    empty: () => isEmpty(subject),
    not_empty: () => !isEmpty(subject),
    equals: () => equals(subject, value, strict),
    not_equals: () => !equals(subject, value, strict),
    contains: () =>
      typeOf(subject) === 'string'
        ? subject.includes(printed(value))
        : typeOf(subject) === 'list' && subject.some((item) => equals(item, value, strict)),
    gt: () => order((a, b) => a > b),
    gte: () => order((a, b) => a >= b),
    lt: () => order((a, b) => a < b),
    lte: () => order((a, b) => a <= b),
    is_true: () => equals(subject, true, strict),
    is_false: () => equals(subject, false, strict),
    is_null: () => typeOf(subject) === 'null',
    is_not_null: () => typeOf(subject) !== 'null',
  }[operator]()
}

export const fits = (type, value) =>
  typeOf(value) === 'null' || type === 'any' || (type === 'integer' ? Number.isInteger(value) : typeOf(value) === type)

const SERVED = { add: ['number', 'integer'], merge: ['object'], append: ['list'] }

/** `{value}`, in which undefined is an unset field, or `{error}`. */
export function reduce({ type = 'any', reducer = 'replace' }, current, write) {
  const mismatch = { error: 'TYPE_MISMATCH' }
  if (reducer !== 'replace' && type !== 'any' && !SERVED[reducer].includes(type)) return { error: 'REDUCER_INVALID' }
  if (!fits(type, current)) return mismatch
  if (reducer === 'replace') return fits(type, write) ? { value: write } : mismatch
  if (write === null) return { value: current }
  const [served] = SERVED[reducer]
  if (!fits(served, current)) return mismatch
  if (reducer === 'append') return { value: (current ?? []).concat(write) }
  if (!fits(served, write) || !fits(type, write)) return mismatch
  if (reducer === 'merge') return { value: { ...current, ...write } }
  const sum = (current ?? 0) + write
  return Number.isFinite(sum) ? { value: sum } : { error: 'LIMIT_EXCEEDED' }
}

/** The length of the printed text, an escaped character counting as itself. */
export const sizeOf = (value) =>
  typeof value === 'string' ? value.length : JSON.stringify(value).replace(/\\(u....|.)/g, '.').length

/** `{state}` after a step's writes, or `{error}`. `writers` has a list of writes for each node. */
export function commit(fields, before, writers, maxSize = Infinity) {
  const state = new Map(Object.entries(before))
  const made = []
  for (const [node, writes] of writers.entries())
    for (const { key, value, reset } of writes) {
      const field = {
        reducer: 'replace',
        ...(Object.hasOwn(fields, key) && fields[key]),
        ...(reset && { reducer: 'replace' }),
      }
      const replaces = field.reducer === 'replace'
      if (made.some((other) => other.key === key && other.node !== node && (other.replaces || replaces)))
        return { error: 'WRITE_CONFLICT' }
      made.push({ key, node, replaces })
      const result = reduce(field, state.get(key), value)
      if (result.error) return result
      if (result.value !== undefined) state.set(key, result.value)
    }
  return [...state.values()].some((value) => sizeOf(value) > maxSize)
    ? { error: 'LIMIT_EXCEEDED' }
    : { state: Object.fromEntries(state) }
}
