import { expect, test } from 'vitest'
import { layOverDefaults, writableKeys } from '../../src/state/input.js'

const schema = {
  fields: new Map([
    ['topic', { type: 'string', reducer: 'replace' }],
    ['tries', { type: 'integer', reducer: 'add', default: 0 }],
    ['__own', { type: 'any', reducer: 'replace' }],
  ]),
  open: false,
}

test('a field without a default stays unset', () =>
  expect(layOverDefaults(schema, [])({}).right).toStrictEqual({ tries: 0 }))

test('reserved keys are never suggested', () => expect([...writableKeys(schema)]).toEqual(['topic', 'tries']))

test.each([
  [{}, 'INPUT_MISSING', /needs the input "topic"/],
  [{ topic: 1 }, 'TYPE_MISMATCH', /input "topic" must be text; found the number 1/],
  [{ topik: 'a' }, 'FIELD_UNKNOWN', /input.*"topik".*Did you mean "topic"/],
  [{ __own: 1 }, 'FIELD_UNKNOWN', /input.*"__own".*reserved/],
])('the input %j is refused, and told why', (input, code, message) =>
  expect(layOverDefaults(schema, ['topic'])(input).left).toEqual({ code, message: expect.stringMatching(message) }),
)
