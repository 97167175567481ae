import { expect, test } from 'vitest'
import { holds, OPERATOR_NAMES, Rule, testsPresence } from '../../src/condition/rule.js'
import { decode } from '../../src/value/codec.js'

test('four operators ask whether there is a value at all', () =>
  expect(OPERATOR_NAMES.filter(testsPresence)).toEqual(['empty', 'not_empty', 'is_null', 'is_not_null']))

test('a rule is strict only if it says so', () =>
  expect([holds('equals', 7, '7'), holds('equals', 7, '7', true)]).toEqual([true, false]))

test('a misspelt operator is refused, with the one that was meant', () =>
  expect(decode(Rule, { operator: 'equal' }).left[0].message).toMatch(/operator "equal".*"equals"/))
