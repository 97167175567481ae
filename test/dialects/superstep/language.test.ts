import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compileTemplate, orThrow, render } from '../../../src/api/index.js'
import { language } from '../../../src/dialects/superstep/language.js'
import { fold, matcher } from '../../../src/dialects/superstep/match.js'
import { byCodePoints, repr } from '../../../src/dialects/superstep/values.js'

const rendered = (template, state) =>
  orThrow(render(orThrow(compileTemplate(template, { dialect: 'superstep' })), state))

test.each([
  [
    '{{state.v}}',
    [9e-5, -1.5e-100, 0.0001, 1e21, -1.25e22],
    '[9e-05, -1.5e-100, 0.0001, 1000000000000000000000, -12500000000000000000000]',
  ],
  ['{{state.v.١}}{{state.v.𝟘𝟚}}{{state.v.01}}', ['a', 'b', 'c'], 'bcb'],
  ['{{state.v.01}}', { 1: 'no', '01': 'yes' }, 'yes'],
  ['{{state.v | truncate(３)}}', 'abcd', 'ab…'],
  ['{{state.v | truncate(-1)}}', '', '…'],
  [`{{state.v | truncate(${'9'.repeat(400)})}}`, 'abcd', 'abcd'],
  ['{{\u001c\u0085state.v\u3000}}{{\ufeffstate.v}}', 'x', 'x{{\ufeffstate.v}}'],
  ['{{state.v | default("}} | upper")}}', null, '}} | upper'],
  ['{{state.v.length}}{{state.constructor}}{{state.__proto__}}', [1], ''],
])('%s renders as in Python', (template, v, text) => expect(rendered(template, { v })).toBe(text))

test('a long reference that never closes stays as text', () => {
  const template = `{{state.v${'|   trim   '.repeat(5000)}`
  expect(rendered(template, {})).toBe(template)
})

test("the parts cover the text in order, and a filter's span starts at its name", () => {
  const pieces = fc.constantFrom(
    '{{state.a',
    '{{',
    '}}',
    ' ',
    '.0',
    '| upper',
    '|join("',
    '")',
    '😀',
    '{{state.b|last }}',
  )
  fc.assert(
    fc.property(fc.array(pieces), (list) => {
      const source = list.join('')
      const parts = language.parse(source)
      expect(parts.map(({ start, end }) => source.slice(start, end)).join('')).toBe(source)
      for (const { name, start } of parts.flatMap((part) => part.filters ?? []))
        expect(source.startsWith(name, start)).toBe(true)
    }),
  )
})

test('folding is full, and normalises nothing', () =>
  expect(fold('ßẞ ΟΔΟΣ ς ﬁ İ ı I ꭰ e\u0301')).toBe('ssss οδοσ σ fi i\u0307 ı i Ꭰ e\u0301'))

test("lists and objects are matched in Python's notation", () =>
  expect(repr(["it's", `'"`, 'a\n\\\u00a0\u200b\u{e0001}é', null, true, { k: 1e-7 }])).toBe(
    String.raw`["it's", '\'"', 'a\n\\\xa0\u200b\U000e0001é', None, True, {'k': 1e-07}]`,
  ))

test.each([
  ['𝐀yes', 'default'],
  ['😀yes', 'yes'],
  ['eyes, yes', 'yes'],
  ['yes 😀😀', 'yes'],
  ['yes² ', 'default'],
])('%s takes %s', (value, label) => expect(orThrow(matcher(['yes', '😀😀', 'default'])(value))).toBe(label))

test('ids are ordered by code points', () =>
  expect(['😀', 'ab', '\uffff', 'a', 'B'].sort(byCodePoints)).toEqual(['B', 'a', 'ab', '\uffff', '😀']))
