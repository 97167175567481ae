// What follows from a gate: each row is a rule that has held, a rule that should then hold, and the verdict.
import { describe, expect, it } from 'vitest'
import { end, rule, verdictOf, when } from './verified.js'

const NUMBER = { type: 'number' }
const between = (minimum, maximum, type = 'number') => ({ type, minimum, maximum })
const listOf = (items, more = {}) => ({ type: 'array', items, ...more })
const objectOf = (properties, more = {}) => ({ type: 'object', required: Object.keys(properties), properties, ...more })
const ANYTHING = rule('__steps', 'equals', 0)

function follows([gate, invariant, schemas = {}], passes = true) {
  const state = {
    x: {},
    y: {},
    ...Object.fromEntries(Object.entries(schemas).map(([key, schema]) => [key, { schema }])),
  }
  const nodes = [passes ? when('gate', gate, 'goal') : when('gate', gate, [], 'goal'), end('goal')]
  return verdictOf({ before: 'goal', ...invariant }, nodes, { state, inputs: Object.keys(schemas) })
}

const table = (rows) =>
  it.each(Object.entries(rows))('%s', async (_, [verdict, ...row]) => expect(await follows(row)).toBe(verdict))

describe('numbers', () =>
  table({
    'no double lies between two neighbours': [
      'holds',
      rule('x', 'gt', 100),
      rule('x', 'gte', 100.00000000000001),
      { x: NUMBER },
    ],
    'decimal text does': ['broken', rule('x', 'gt', 100), rule('x', 'gte', 100.00000000000001)],
    'nor an integer between two integers': [
      'holds',
      rule('x', 'lt', 5),
      rule('x', 'lte', 4),
      { x: { type: 'integer' } },
    ],
    'a fraction does': ['broken', rule('x', 'lt', 5), rule('x', 'lte', 4), { x: NUMBER }],
    '0.1 + 0.2 is over 0.3': ['broken', rule('x', 'lte', 0.1), rule('x | plus(0.2)', 'lte', 0.3), { x: between(0, 1) }],
    'adding 1 may change nothing': ['broken', ANYTHING, rule('x | plus(1)', 'gt', '{{x}}'), { x: NUMBER }],
    'but never takes away': ['holds', ANYTHING, rule('x | plus(1)', 'gte', '{{x}}'), { x: NUMBER }],
    'sums keep their bounds': [
      'holds',
      ANYTHING,
      rule('x | plus(y) | plus(x)', 'lte', 150),
      { x: between(0, 50), y: between(0, 50) },
    ],
    'products keep theirs': [
      'holds',
      ANYTHING,
      rule('x | times(y)', 'lte', 100),
      { x: between(0, 10), y: between(0, 10) },
    ],
    'a product may overflow': ['broken', ANYTHING, rule('x | times(2)', 'is_not_null'), { x: NUMBER }],
    'a divisor may be 0': [
      'broken',
      ANYTHING,
      rule('x | divided_by(y)', 'is_not_null'),
      { x: between(0, 1), y: between(0, 99, 'integer') },
    ],
    'rounding keeps a bound': ['holds', rule('x', 'lte', 100), rule('x | round(2)', 'lte', 100), { x: NUMBER }],
    'but hides a little': ['broken', rule('x | round(2)', 'lte', 100), rule('x', 'lte', 100), { x: NUMBER }],
    'text is read as its number': ['holds', rule('x', 'lte', 100), rule('x | number | default(0)', 'lte', 100)],
    'text takes no arithmetic': ['broken', rule('x', 'lte', 100), rule('x | plus(0)', 'lte', 100)],
  }))

describe('texts and dates', () =>
  table({
    'equal numbers may be spelt differently': [
      'broken',
      [rule('x', 'gte', 7), rule('x', 'lte', 7)],
      rule('x', 'equals', 7),
    ],
    'what equals a number is ordered as it': [
      'holds',
      rule('x', 'equals', '{{y}}'),
      rule('x', 'lte', 9),
      { y: between(1, 9) },
    ],
    'true may be a text': ['broken', rule('x', 'is_true'), { ...rule('x', 'is_true'), strict: true }],
    '"false" is not empty': ['broken', rule('x', 'not_empty'), rule('x', 'not_equals', false)],
    'dates are ordered': ['holds', rule('x', 'lt', '2024-01-01'), rule('x', 'lt', '2024-01-01T01:00+00:30')],
    'a day has hours': ['broken', rule('x', 'gt', '2024-01-01'), rule('x', 'gte', '2024-01-02')],
    'a part of a part is a part': [
      'holds',
      rule('x', 'contains', 'NOT OK'),
      rule('x', 'contains', 'OK'),
      { x: { type: 'string' } },
    ],
    'but not in a list': ['broken', rule('x', 'contains', 'NOT OK'), rule('x', 'contains', 'OK')],
    'a text may hold more': [
      'broken',
      rule('x', 'contains', 'yes'),
      rule('x', 'equals', 'yes'),
      { x: { type: 'string' } },
    ],
    'filters work on constants': ['holds', rule('x', 'equals', 'yes'), rule('x | upper', 'equals', 'YES')],
    'and hide the case': ['broken', rule('x | trim | lower', 'equals', 'yes'), rule('x', 'equals', 'yes')],
    'a pattern gives an example': [
      'broken',
      ANYTHING,
      rule('x', 'is_null'),
      { x: { type: 'string', pattern: '^[A-Z]{2}-\\d{4}$' } },
    ],
  }))

describe('lists and objects', () =>
  table({
    'a schema holds of any item': [
      'holds',
      rule('x | length', 'gt', 50),
      rule('x.50', 'lte', 9),
      { x: listOf(between(0, 9)) },
    ],
    'the last item need not be the first': [
      'broken',
      rule('x | first', 'lte', 9),
      rule('x | last', 'lte', 9),
      { x: listOf(NUMBER) },
    ],
    'a short list has a bounded sum': [
      'holds',
      ANYTHING,
      rule('x | sum', 'lte', 30),
      { x: listOf(between(0, 10, 'integer'), { maxItems: 3 }) },
    ],
    'a longer one has not': ['broken', ANYTHING, rule('x | sum', 'lte', 30), { x: listOf(between(0, 10, 'integer')) }],
    'the same expression has the same value': [
      'holds',
      ...Array(2).fill(rule('x | each("{{item.price | times(item.qty)}}") | sum', 'lte', 9)),
    ],
    'what is kept passed the test': [
      'holds',
      ANYTHING,
      rule('x | where("n", "lt", 5) | pluck("n") | last | default(0)', 'lt', 5),
      { x: listOf({}) },
    ],
    'an item may slip through': [
      'broken',
      rule('x | where("n", "gt", 5)', 'empty'),
      rule('x | pluck("n") | max | default(0)', 'lt', 5),
    ],
    'a table is looked up': [
      'holds',
      ANYTHING,
      rule('x[y] | default(0)', 'lte', 2),
      {
        x: objectOf({ a: { const: 1 }, b: { const: 2 } }, { additionalProperties: false }),
        y: { enum: ['a', 'b', 'c'] },
      },
    ],
    'a reference in a schema is followed': [
      'holds',
      ANYTHING,
      rule('x.n', 'lte', 9),
      { x: { $defs: { n: between(0, 9) }, ...objectOf({ n: { $ref: '#/$defs/n' } }) } },
    ],
    'a member may be absent': [
      'broken',
      ANYTHING,
      rule('x.n', 'lte', 9),
      { x: { type: 'object', properties: { n: between(0, 9) } } },
    ],
  }))

describe('a gate that did not hold', () => {
  it.each([
    [undefined, 'broken'],
    [{ x: NUMBER }, 'holds'],
    [{ x: { type: ['number', 'null'] } }, 'broken'],
  ])('shows the opposite only of a number: %j', async (schemas, verdict) => {
    expect(await follows([rule('x', 'gt', 100), rule('x', 'lte', 100), schemas], false)).toBe(verdict)
  })
})
