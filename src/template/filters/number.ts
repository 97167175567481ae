import { asNumber, toDecimal } from '../../condition/order.js'
import { isList, type MaybeJson } from '../../value/json.js'
import { defineFilter, type Filter } from '../filter.js'
import { VALUE_WORK, weighItems, weighSurface } from '../work.js'

/** JSON has no infinity, no NaN and one zero. */
const toJsonNumber = (result: number): number | null => (Number.isFinite(result) ? result + 0 : null)

/** Each is given its own whole function: one that they shared would be slower for all. */
const defineArithmetic = (apply: (a: MaybeJson, b: number) => number | null): Filter =>
  defineFilter(['number'], { takes: ['number'], gives: 'number', apply })

const isNumbers = (value: MaybeJson): value is readonly number[] =>
  isList(value) && value.every((item) => typeof item === 'number')

const defineAggregate = (combine: (a: number, b: number) => number, start: number): Filter =>
  defineFilter([], {
    takes: ['list'],
    gives: 'number',
    work: weighItems,
    apply: (value) => (isNumbers(value) ? toJsonNumber(value.reduce(combine, start)) : null),
  })

/** Rounds the decimal that a number prints as, not its binary value: 1.005 is a little less than it prints. */
function round(value: number, decimals: number): number {
  const scale = Number(`1e${decimals}`)
  const scaled = value * scale
  // Far from a half, the error of the product cannot change the result.
  if (Math.abs(scaled) < 1e12 && Math.abs(Math.abs(scaled % 1) - 0.5) > 0.001) return Math.round(scaled) / scale
  const { sign, digits, exponent } = toDecimal(value)
  const kept = exponent + decimals
  if (kept >= digits.length) return value
  if (kept < 0) return 0
  return sign * Number(`${BigInt(digits.slice(0, kept)) + (digits.charAt(kept) >= '5' ? 1n : 0n)}e-${decimals}`)
}

export const numberFilters = {
  plus: defineArithmetic((a, b) => (typeof a === 'number' ? toJsonNumber(a + b) : null)),
  minus: defineArithmetic((a, b) => (typeof a === 'number' ? toJsonNumber(a - b) : null)),
  times: defineArithmetic((a, b) => (typeof a === 'number' ? toJsonNumber(a * b) : null)),
  divided_by: defineArithmetic((a, b) => (typeof a === 'number' ? toJsonNumber(a / b) : null)),
  round: defineFilter(['digits?'], {
    takes: ['number'],
    gives: 'number',
    work: () => 8 * VALUE_WORK,
    apply: (value, decimals = 0) => (typeof value === 'number' ? toJsonNumber(round(value, decimals)) : null),
  }),
  number: defineFilter([], {
    takes: ['number', 'string'],
    gives: 'number',
    work: weighSurface,
    apply: (value) => toJsonNumber(asNumber(value) ?? NaN),
  }),
  sum: defineAggregate((a, b) => a + b, 0),
  min: defineAggregate((a, b) => Math.min(a, b), Infinity),
  max: defineAggregate((a, b) => Math.max(a, b), -Infinity),
}
