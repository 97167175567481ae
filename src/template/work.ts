// The limit on the work of a template (spec/filters.md, WORK). A unit is about a character read or a byte made.
import { isList, isObject, type MaybeJson } from '../value/json.js'
import { MAX_NESTING } from '../value/measure.js'
import { type Failure, overLimit } from './failure.js'

export const MAX_WORK = 100_000_000

/** What one value counts for, beside its characters. */
export const VALUE_WORK = 16

/** The work done so far in one rendering. */
export interface Meter {
  spent: number
}

/** Counts some work, and gives a failure if that passes the limit. */
export function spend(meter: Meter, work: number): Failure | undefined {
  if ((meter.spent += work) <= MAX_WORK) return undefined
  return overLimit(
    work === Infinity
      ? `A filter's value nests more than ${MAX_NESTING} levels deep.`
      : `A template needs over ${MAX_WORK} units of work. Give its filters less.`,
  )
}

/** The work of going through all of a value, or infinity if it is too deep. Counting stops once it is over the limit. */
export function weigh(value: MaybeJson, depth = 0): number {
  if (typeof value === 'string') return VALUE_WORK + value.length
  if (typeof value !== 'object' || value === null) return VALUE_WORK
  if (depth === MAX_NESTING) return Infinity
  let weight = VALUE_WORK
  if (isList(value))
    for (let at = 0; at < value.length && weight <= MAX_WORK; at++) weight += weigh(value[at], depth + 1)
  else for (const key of Object.keys(value)) if (weight <= MAX_WORK) weight += key.length + weigh(value[key], depth + 1)
  return weight
}

/** The work of counting a value's characters or members. A list knows its length. */
export const weighSurface = (value: MaybeJson): number =>
  typeof value === 'string' ? value.length : isObject(value) ? 4 * VALUE_WORK * Object.keys(value).length : 0

/** The work of visiting each item without looking into it. */
export const weighItems = (value: MaybeJson): number =>
  isList(value) ? VALUE_WORK * value.length : weighSurface(value)

/** How many times over a search for this text may read what it searches. */
export const searchFactor = (sought: MaybeJson): number => 1 + (weigh(sought) >> 6)
