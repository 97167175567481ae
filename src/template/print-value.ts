// How the native language prints a value. Only `render` can meet one that is not JSON, as it does not check its state.
// Then this throws, as `JSON.stringify` does for a BigInt, and `render` refuses the state.
import type { MaybeJson } from '../value/json.js'
import { printJson as stringify } from '../value/print.js'

/** What follows the whole part of a number, for each count of hundredths: '', '.01', … '.99'. */
const HUNDREDTHS = Array.from({ length: 100 }, (_, count) => `${count / 100}`.slice(1))

/** The engine is slow to find the digits of a fraction, so those of an amount such as 19.95 are looked up. */
function printNumber(value: number): string {
  if (Number.isInteger(value)) return `${value}`
  const hundredths = Math.round(value * 100)
  if (value > 0 && value < 1e7 && hundredths / 100 === value)
    return `${Math.floor(value)}${HUNDREDTHS[hundredths % 100]}`
  if (!Number.isFinite(value)) throw new TypeError(`${value} is not a JSON number.`)
  return `${value}`
}

export function printJson(value: MaybeJson = null): string {
  const text = typeof value === 'number' ? printNumber(value) : stringify(value)
  if (!text) throw new TypeError(`A ${typeof value} is not a JSON value.`)
  return text
}

/** Text as it is, null and missing as nothing, all else as JSON text. */
export const print = (value: MaybeJson = null): string =>
  typeof value === 'string' ? value : value === null ? '' : printJson(value)
