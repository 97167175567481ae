// A few lines of YAML can alias one template into millions. Each copy would be parsed and compiled, so they are counted first.
import { measureReferences } from '../../template/tokenize.js'
import type { Fault } from '../../value/fault.js'
import { isList, type Json } from '../../value/json.js'

/** The most characters that the references of one document may have in all (`TPL-11`). */
export const MAX_TEMPLATE_TEXT = 1_000_000

const PATH_SETTINGS = new Set(['state_key', 'from_key', 'over'])

/** Counting stops once it is over `most`. */
function measure(value: Json, most: number, key = ''): number {
  if (typeof value === 'string') return PATH_SETTINGS.has(key) ? value.length : measureReferences(value, most)
  if (typeof value !== 'object' || value === null) return 0
  const keys = isList(value) ? undefined : Object.keys(value)
  const members = isList(value) ? value : Object.values(value)
  let size = 0
  for (let at = 0; at < members.length && size <= most; at++)
    size += measure(members[at] ?? null, most - size, keys?.[at])
  // What stands beside a reference in a list or an object is compiled too.
  return size === 0 ? 0 : size + members.length
}

/** The refusal of a document that has too much template text, if it has. */
export const checkTemplateText = (document: Json): Fault | undefined =>
  measure(document, MAX_TEMPLATE_TEXT) > MAX_TEMPLATE_TEXT
    ? {
        code: 'LIMIT_EXCEEDED',
        message: `The document's references have over ${MAX_TEMPLATE_TEXT} characters in all, each YAML alias counting as a copy. Use fewer aliases, or split the document into workflows that call each other.`,
      }
    : undefined
