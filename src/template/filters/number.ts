import { asNumber, toDecimal } from '../../condition/order.js'
import { isList, type MaybeJson } from '../../value/json.js'
import { defineFilter, type Filter } from '../filter.js'
import { VALUE_WORK, weighSurface } from '../work.js'
import { weighItems } from './list.js'

/** JSON has no infinity, no NaN and one zero. */
const toJsonNumber = (result: number): number | null => (Number.isFinite(result) ? result + 0 : null)

const defineArithmetic = (described: Pick<Filter, 'help'>, operate: (a: number, b: number) => number): Filter =>
  defineFilter(['number'], {
    ...described,
    takes: ['number'],
    gives: 'number',
    apply: (a, b) => (typeof a === 'number' ? toJsonNumber(operate(a, b)) : null),
  })

const isNumbers = (value: MaybeJson): value is readonly number[] =>
  isList(value) && value.every((item) => typeof item === 'number')

const defineAggregate = (
  described: Pick<Filter, 'help'>,
  combine: (a: number, b: number) => number,
  start: number,
): Filter =>
  defineFilter([], {
    ...described,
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
  plus: defineArithmetic({ help: 'The number with the argument added.' }, (a, b) => a + b),
  minus: defineArithmetic({ help: 'The number less the argument.' }, (a, b) => a - b),
  times: defineArithmetic({ help: 'The number multiplied by the argument.' }, (a, b) => a * b),
  divided_by: defineArithmetic({ help: 'The number divided by the argument: 7 by 2 is 3.5.' }, (a, b) => a / b),
  round: defineFilter(['digits?'], {
    help: 'The number rounded to this many decimals, by default none. Halves go away from zero.',
    takes: ['number'],
    gives: 'number',
    work: () => 8 * VALUE_WORK,
    apply: (value, decimals = 0) => (typeof value === 'number' ? toJsonNumber(round(value, decimals)) : null),
  }),
  number: defineFilter([], {
    help: 'Decimal text as a number.',
    takes: ['number', 'string'],
    gives: 'number',
    work: weighSurface,
    apply: (value) => toJsonNumber(asNumber(value) ?? NaN),
  }),
  sum: defineAggregate({ help: 'The sum of a list of numbers.' }, (a, b) => a + b, 0),
  min: defineAggregate({ help: 'The least of a list of numbers.' }, (a, b) => Math.min(a, b), Infinity),
  max: defineAggregate({ help: 'The greatest of a list of numbers.' }, (a, b) => Math.max(a, b), -Infinity),
}
