// The size and depth of values, which `max_value_size` and the limit on nesting bound.
import * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from './fault.js'
import { isList, type Json, quote } from './json.js'

/** JSON may nest this deep. The bound keeps every recursive walk, ours and the engine's, inside the stack. */
export const MAX_NESTING = 256

/** A value's length as JSON text, not counting escapes, and how deep it nests. */
export interface Measure {
  readonly size: number
  readonly depth: number
}

// Remembering the measures of large values makes shared structure cost its distinct parts, not its printed size.
// Small values are quicker to walk again.
const measures = new WeakMap<object, Measure>()
const WORTH_REMEMBERING = 128

/** The measure of a large value that the core made. */
export const knownMeasure = (container: object): Measure | undefined => measures.get(container)

export const rememberMeasure = (container: object, measure: Measure): void => void measures.set(container, measure)

/** The size of `"key":value`. */
export const memberSize = (key: string, size: number): number => key.length + 3 + size

const leafSize = (value: string | number | boolean | null): number =>
  typeof value === 'string' ? value.length + 2 : String(value).length

/** Freezes a value that the core made, all the way down, and measures it. Never give it a caller's object. */
export function freezeAndMeasure(value: Json): Measure {
  if (typeof value !== 'object' || value === null) return { size: leafSize(value), depth: 0 }
  const known = measures.get(value)
  if (known) {
    if (Object.isExtensible(value)) Object.freeze(value)
    return known
  }
  let size = 1
  let depth = 0
  const count = (member: Json): number => {
    if (typeof member !== 'object' || member === null) return leafSize(member)
    const inner = freezeAndMeasure(member)
    if (inner.depth > depth) depth = inner.depth
    return inner.size
  }
  if (isList(value)) for (const item of value) size += count(item) + 1
  else for (const key of Object.keys(value)) size += memberSize(key, count(value[key] ?? null)) + 1
  const measure = { size: Math.max(size, 2), depth: depth + 1 }
  Object.freeze(value)
  if (size >= WORTH_REMEMBERING) measures.set(value, measure)
  return measure
}

/** As `freezeAndMeasure`, but a text counts as it prints, without quotes. */
export const measurePrinted = (value: Json): Measure =>
  typeof value === 'string' ? { size: value.length, depth: 0 } : freezeAndMeasure(value)

/** No number prints longer, so under any usual limit one need not be printed to be measured. */
const LONGEST_NUMBER = 25

/** The value, frozen, if it is neither too large nor too deep. `name` is the field or setting that would hold it. */
export function checkSize<A extends Json>(value: A, maxSize: number, name: string): E.Either<Fault, A> {
  if (typeof value === 'number' && maxSize >= LONGEST_NUMBER) return E.right(value)
  const { size, depth } = measurePrinted(value)
  if (depth > MAX_NESTING)
    return fail('LIMIT_EXCEEDED', `${quote(name)} would nest more than ${MAX_NESTING} levels deep.`)
  if (size <= maxSize) return E.right(value)
  const advice = 'Make it smaller, or raise limits.max_value_size.'
  return fail('LIMIT_EXCEEDED', `${quote(name)} would print as ${size} characters; the limit is ${maxSize}. ${advice}`)
}
