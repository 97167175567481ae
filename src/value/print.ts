import { abort } from './fault.js'
import type { MaybeJson } from './json.js'
import { knownMeasure } from './measure.js'

const texts = new WeakMap<object, string>()

/** JSON text. That of a large value which the core has frozen is made once. */
export function printJson(value: MaybeJson = null): string {
  if (typeof value === 'number')
    return Number.isFinite(value) ? `${value}` : abort('TYPE_MISMATCH', `${value} is not a JSON number.`)
  if (typeof value === 'object' && value !== null && knownMeasure(value) && !Object.isExtensible(value)) {
    const text = texts.get(value) ?? JSON.stringify(value)
    texts.set(value, text)
    return text
  }
  const text = JSON.stringify(value) as string | undefined
  return text ?? abort('TYPE_MISMATCH', `A ${typeof value} is not a JSON value.`)
}

/** Text as it is, null and missing as nothing, all else as JSON text. */
export const print = (value: MaybeJson): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : printJson(value)
