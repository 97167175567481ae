// The tests that a rule, and the filter `where`, can make.
import { equal, equalAsText, isEmpty } from '../value/equality.js'
import { type MaybeJson, isList } from '../value/json.js'
import { print } from '../value/print.js'
import { compare } from './order.js'

type Equality = (a: MaybeJson, b: MaybeJson) => boolean

function contains(found: MaybeJson, value: MaybeJson, same: Equality): boolean {
  if (typeof found === 'string') return found.includes(print(value))
  return isList(found) && found.some((member) => same(member, value))
}

const OPERATORS = {
  empty: (found) => isEmpty(found),
  not_empty: (found) => !isEmpty(found),
  equals: (found, value, same) => same(found, value),
  not_equals: (found, value, same) => !same(found, value),
  contains,
  gt: (found, value) => compare(found, value) > 0,
  gte: (found, value) => compare(found, value) >= 0,
  lt: (found, value) => compare(found, value) < 0,
  lte: (found, value) => compare(found, value) <= 0,
  is_true: (found, _, same) => same(found, true),
  is_false: (found, _, same) => same(found, false),
  is_null: (found) => equal(found, null),
  is_not_null: (found) => !equal(found, null),
} satisfies Record<string, (found: MaybeJson, value: MaybeJson, same: Equality) => boolean>

export type Operator = keyof typeof OPERATORS
export const OPERATOR_NAMES = Object.keys(OPERATORS) as readonly Operator[]

/** Whether an operator holds between what a path found and a rule's value. */
export const holds = (operator: Operator, found: MaybeJson, value: MaybeJson, strict = false): boolean =>
  OPERATORS[operator](found, value, strict ? equal : equalAsText)

/** Whether the operator asks if there is a value at all, so that a rule with it expects an unset field. */
export const testsPresence = (operator: Operator): boolean =>
  operator === 'empty' || operator === 'not_empty' || operator === 'is_null' || operator === 'is_not_null'
