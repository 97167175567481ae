import type { MaybeJson } from './json.js'
import { knownMeasure } from './measure.js'

const texts = new WeakMap<object, string>()

/** JSON text. That of a large value which the core has frozen is made once. */
export function printJson(value: MaybeJson = null): string {
  if (typeof value === 'object' && value !== null && knownMeasure(value) && !Object.isExtensible(value)) {
    const text = texts.get(value) ?? JSON.stringify(value)
    texts.set(value, text)
    return text
  }
  return JSON.stringify(value)
}

/** Text as it is, null and missing as nothing, all else as JSON text. */
export const print = (value: MaybeJson): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : printJson(value)
