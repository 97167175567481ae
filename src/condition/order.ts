// The order of numbers, decimal texts and dates (RULE-7 to RULE-9).
import type { MaybeJson } from '../value/json.js'
import { trimBy } from '../value/text.js'

const DECIMAL = /^-?\d+(?:\.\d+)?$/
const DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?)?)?$/

const order = <A>(a: A, b: A): number => (a < b ? -1 : a > b ? 1 : 0)

/** A number, or the double nearest to a decimal text. */
export function asNumber(value: MaybeJson): number | undefined {
  if (typeof value === 'number') return value
  return typeof value === 'string' && DECIMAL.test(value) ? Number(value) : undefined
}

/** A number as it prints, or a decimal text, as sign × 0.digits × 10^exponent. No zero is at either end of the digits. */
export function toDecimal(value: number | string): { sign: number; digits: string; exponent: number } {
  const [mantissa = '', power = 0] = String(value).split('e')
  const [whole = '', fraction = ''] = mantissa.replace('-', '').split('.')
  const written = whole + fraction
  const digits = trimBy(written, (unit) => unit === 0x30)
  const sign = digits === '' ? 0 : mantissa.startsWith('-') ? -1 : 1
  return { sign, digits, exponent: whole.length + Number(power) - written.search(/[1-9]/) }
}

function compareDecimals(left: number | string, right: number | string): number {
  const [a, b] = [toDecimal(left), toDecimal(right)]
  return order(a.sign, b.sign) || a.sign * (order(a.exponent, b.exponent) || order(a.digits, b.digits)) || 0
}

/** An ISO 8601 date that the calendar has, as whole seconds since 1970 and the decimal text of the rest. */
function parseDate(value: MaybeJson): { seconds: number; fraction: string } | undefined {
  const match = typeof value === 'string' ? DATE.exec(value) : null
  if (!match) return undefined
  const at = (group: number): number => Number(match[group] ?? 0)
  const [month, hour, minute, second, zoneHours, zoneMinutes] = [at(2) - 1, at(4), at(5), at(6), at(9), at(10)]
  const midnight = new Date(0)
  midnight.setUTCFullYear(at(1), month, at(3))
  if (midnight.getUTCMonth() !== month || Math.max(hour, zoneHours) > 23 || Math.max(minute, second, zoneMinutes) > 59)
    return undefined
  const zone = (zoneHours * 60 + zoneMinutes) * (match[8] === '-' ? -1 : 1)
  const seconds = midnight.getTime() / 1000 + (hour * 60 + minute - zone) * 60 + second
  return { seconds, fraction: `0.${match[7] ?? 0}` }
}

/** Milliseconds since 1970, for an ISO 8601 date that the calendar has. */
export function asInstant(value: MaybeJson): number | undefined {
  const date = parseDate(value)
  return date && date.seconds * 1000 + Number(date.fraction) * 1000
}

/** -1, 0 or 1 for two numbers or two dates, with no rounding. Otherwise NaN, for which every comparison is false. */
export function compare(left: MaybeJson, right: MaybeJson): number {
  if (typeof left === 'number' && typeof right === 'number') return order(left, right)
  if (isNumeric(left) && isNumeric(right)) return order(Number(left), Number(right)) || compareDecimals(left, right)
  const [a, b] = [parseDate(left), parseDate(right)]
  return a && b ? order(a.seconds, b.seconds) || compareDecimals(a.fraction, b.fraction) : NaN
}

const isNumeric = (value: MaybeJson): value is number | string => asNumber(value) !== undefined
