import { expect, test } from 'vitest'
import { asInstant } from '../../../src/dialects/neuron/instant.js'
import { answerCase } from '../../../src/conformance/evaluate-case.js'

const rendered = (template, state, dialect = 'neuron') => answerCase({ op: 'render', dialect, template, state })
const tested = (rule, state) => answerCase({ op: 'condition', dialect: 'neuron', rule, state })

test.each([
  [1234567890123.25, '1234567890123.2'],
  [1234567890123.75, '1234567890123.8'],
  [-1234567890123.25, '-1234567890123.2'],
  [99999999999999.9, '1.0E+14'],
  [0.0000999999999999999, '0.0001'],
  [1e15, '1000000000000000'],
  [1e21, '1.0E+21'],
  [[1e21, -1e-7], '[1.0e+21,-1.0e-7]'],
  [{ a: {}, b: { 0: 'x', 1: '\u2028/' } }, '{"a":[],"b":["x","\\u2028/"]}'],
])('%j prints as %s', (value, text) => expect(rendered('{{v}}', { v: value })).toEqual({ value: text }))

test('inherited names are ordinary keys', () => {
  const state = JSON.parse('{"__proto__": {"a": 1}, "l": [1], "t": "abc"}')
  const template = '{{__proto__.a}}|{{constructor}}|{{l.length}}|{{t.length}}|{{t.0}}|{{l.00}}'
  expect(rendered(template, state)).toEqual({ value: '1|||||' })
  expect(tested({ state_key: '__proto__.a', operator: 'constructor' }, state)).toEqual({ value: true })
  expect(tested({ state_key: 't', operator: 'equals', value: 'toString' }, state)).toEqual({ value: false })
})

test('the vault is empty, and the flat dialect has none', () => {
  expect(rendered('{{ var.KEY_1 }}', { var: { KEY_1: 1 } })).toEqual({ error: 'TEMPLATE_REF_INVALID' })
  expect(rendered('{{var.Key}}', { var: { Key: 1 } })).toEqual({ value: '{{var.Key}}' })
  expect(rendered('{{var.KEY}}', {}, 'neuron-flat')).toEqual({ value: '{{var.KEY}}' })
})

test.each([
  [{ operator: 'equals', value: '1.0', strict: true }, 1, false],
  [{ operator: 'equals', value: '1.5', strict: true }, 1.5, true],
  [{ operator: 'equals', value: [], strict: true }, {}, true],
  [{ operator: 'equals', value: { 1: 'b', 0: 'a' } }, ['a', 'b'], true],
  [{ operator: 'equals', value: { a: null } }, { b: null }, false],
  [{ operator: 'equals', value: { a: 1, b: 2 }, strict: 1 }, { b: 2, a: 1 }, false],
  [{ operator: 'equals', value: ' TRUE ', value_type: 'string', strict: true }, 'yes', true],
  [{ operator: 'contains', value: '1.50' }, 'at 1.5', true],
  [{ operator: 'contains', value: '100000000000000.0' }, '1.0E+14', true],
  [{ operator: 'gt', value: '15e-1' }, 1.2, true],
  [{ operator: 'gt', value: 0 }, '1\0', false],
])('%j of %j is %s', (rule, input, value) => expect(tested(rule, { input })).toEqual({ value }))

test("a rule that needs a container's text fails", () =>
  expect(tested({ operator: 'contains', value: ['a'] }, { input: 'a' })).toEqual({ error: 'TYPE_MISMATCH' }))

test.each([
  ['2023-02-31', '2023-03-03T00:00:00Z'],
  ['2024-01-15 10:30+05:30', '2024-01-15T05:00:00Z'],
  ['2024-01-15Z', '2024-01-15T00:00:00Z'],
  ['Mon, 15 Jan 2024 10:30:00 GMT', '2024-01-15T10:30:00Z'],
  ['0099-01-01', '0099-01-01T00:00:00Z'],
])('%s is the instant %s', (text, iso) => expect(asInstant(text)).toBe(Date.parse(iso) / 1000))

test.each(['2024-13-01', '2024-01-32', '15 Janu 2024', 'tomorrow', '', true, []])('%j is no instant', (value) =>
  expect(asInstant(value)).toBeUndefined(),
)
