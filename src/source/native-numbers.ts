// In a native document a large integer is text, except where it is a bound, which only a number can be.
import type { DocumentPath } from '../value/finding.js'
import { MAX_NESTING } from '../value/measure.js'
import { isLargeInteger } from '../value/parse-json.js'

const SCHEMA_BOUND = /^(?:(?:exclusiveM|m)(?:in|ax)imum|multipleOf|m(?:in|ax)(?:Length|Items|Properties|Contains))$/
const NODE_BOUND = /^(?:max_steps|max_visits|concurrency|budget_state|budget_rag|top_k|timeout|cache_ttl|seconds)$/

/** Schemas taken from OpenAPI often have `maximum: 9223372036854775807`. */
function isBound(place: DocumentPath): boolean {
  const [key, parent, grandparent] = [String(place.at(-1)), place.at(-2), place.at(-3)]
  if (SCHEMA_BOUND.test(key)) return place.includes('schema') || place.includes('parameters')
  if (parent === 'limits') return key.startsWith('max_')
  if (parent === 'retry') return key === 'delay' || key === 'factor'
  return (grandparent === 'nodes' || grandparent === 'invariants') && NODE_BOUND.test(key)
}

/** A copy of a document in which the large integers that are bounds are numbers again. */
export function roundBounds(document: unknown): unknown {
  // YAML's aliases share values, and can even make a cycle, so each value is copied once.
  const copies = new Map<object, unknown>()
  function copy(value: unknown, place: DocumentPath): unknown {
    if (typeof value === 'string') return isLargeInteger(value) && isBound(place) ? Number(value) : value
    if (typeof value !== 'object' || value === null || place.length > MAX_NESTING) return value
    if (copies.has(value)) return copies.get(value)
    copies.set(value, value)
    const members = Object.entries(value).map(([key, inner]) => [key, copy(inner, [...place, key])] as const)
    return copies
      .set(value, Array.isArray(value) ? members.map(([, item]) => item) : Object.fromEntries(members))
      .get(value)
  }
  return copy(document, [])
}
