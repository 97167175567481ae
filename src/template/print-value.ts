// How the native language prints a value. `render` does not check its state, so what is not JSON is refused here.
import type { MaybeJson } from '../value/json.js'
import { printJson as stringify } from '../value/print.js'
import { exitWith } from './early-exit.js'

export function printJson(value: MaybeJson = null): string {
  if (typeof value === 'number')
    return Number.isFinite(value) ? `${value}` : exitWith('TYPE_MISMATCH', `${value} is not a JSON number.`)
  // A function has no JSON text.
  return stringify(value) ?? exitWith('TYPE_MISMATCH', `A ${typeof value} is not a JSON value.`)
}

/** Text as it is, null and missing as nothing, all else as JSON text. */
export const print = (value: MaybeJson): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : printJson(value)
