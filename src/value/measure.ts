import { abort } from './fault.js'
import { isList, type Json, quote } from './json.js'

/** JSON may nest this deep. The bound keeps every recursive walk, ours and the engine's, inside the stack. */
export const MAX_NESTING = 256

/** A value's length as JSON text, not counting escapes, and how deep it nests. */
export interface Measure {
  readonly size: number
  readonly depth: number
}

// Only values that the core froze are remembered, so an entry is never stale. Remembering the large ones makes
// shared structure cost its distinct parts, not its printed size; the small ones are quicker to walk again.
const sealed = new WeakMap<object, Measure>()
const WORTH_REMEMBERING = 128

export const memberSize = (key: string, size: number): number => key.length + 3 + size

const leafSize = (value: string | number | boolean | null): number =>
  typeof value === 'string' ? value.length + 2 : String(value).length

/** Freezes a container whose members are sealed and whose measure is known. */
export function sealAs(container: object, measure: Measure): Measure {
  Object.freeze(container)
  if (measure.size >= WORTH_REMEMBERING) sealed.set(container, measure)
  return measure
}

/** Freezes a value that the core made, all the way down, and measures it. Never give it a caller's object. */
export function freezeAndMeasure(value: Json): Measure {
  if (typeof value !== 'object' || value === null) return { size: leafSize(value), depth: 0 }
  const known = sealed.get(value)
  if (known) return known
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
  return sealAs(value, { size: Math.max(size, 2), depth: depth + 1 })
}

/** Aborts with `LIMIT_EXCEEDED` if a measure is over a limit. `name` is the field or setting that would hold it. */
export function checkMeasure({ size, depth }: Measure, maxSize: number, name: string): void {
  if (depth > MAX_NESTING) abort('LIMIT_EXCEEDED', `${quote(name)} would nest more than ${MAX_NESTING} levels deep.`)
  if (size > maxSize) {
    const advice = 'Make it smaller, or raise limits.max_value_size.'
    abort('LIMIT_EXCEEDED', `${quote(name)} would print as ${size} characters; the limit is ${maxSize}. ${advice}`)
  }
}

/** As `seal`, but a text counts as it prints, without quotes. */
export const measurePrinted = (value: Json): Measure =>
  typeof value === 'string' ? { size: value.length, depth: 0 } : freezeAndMeasure(value)

/** Seals a value, and aborts if it is over a limit. */
export const sealWithin = (value: Json, maxSize: number, name: string): void =>
  checkMeasure(measurePrinted(value), maxSize, name)

/** The measure of a large value that the core made. */
export const knownMeasure = (container: object): Measure | undefined => sealed.get(container)
