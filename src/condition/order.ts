import type { MaybeJson } from '../value/json.js'

const DECIMAL = /^-?\d+(?:\.\d+)?$/
const DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?(?:Z|([+-])(\d\d)(?::?(\d\d))?)?)?$/

export function asNumber(value: MaybeJson): number | undefined {
  if (typeof value === 'number') return value
  return typeof value === 'string' && DECIMAL.test(value) ? Number(value) : undefined
}

/** Milliseconds since 1970, for an ISO 8601 date that the calendar has. */
export function asInstant(value: MaybeJson): number | undefined {
  const match = typeof value === 'string' ? DATE.exec(value) : null
  if (!match) return undefined
  const at = (group: number): number => Number(match[group] ?? 0)
  const [year, month, day, hour, minute, second, zoneHours, zoneMinutes] = [
    at(1),
    at(2),
    at(3),
    at(4),
    at(5),
    at(6),
    at(8),
    at(9),
  ]
  const midnight = new Date(0)
  midnight.setUTCFullYear(year, month - 1, day)
  if (
    midnight.getUTCMonth() !== month - 1 ||
    Math.max(hour, zoneHours) > 23 ||
    Math.max(minute, second, zoneMinutes) >= 60
  )
    return undefined
  const zone = (zoneHours * 60 + zoneMinutes) * (match[7] === '-' ? -1 : 1)
  return midnight.getTime() + (hour * 60 + minute - zone) * 60_000 + second * 1000
}

/** -1, 0 or 1 for two numbers or two dates. Otherwise NaN, for which every comparison is false. */
export function compare(left: MaybeJson, right: MaybeJson): number {
  const place = asNumber(left) === undefined ? asInstant : asNumber
  const [a, b] = [place(left), place(right)]
  if (a === undefined || b === undefined) return NaN
  return a < b ? -1 : a > b ? 1 : 0
}
