import * as E from 'fp-ts/lib/Either.js'
import { expect, test } from 'vitest'
import { parseAnswer, parseInput } from '../../src/playground/model/parse-form.js'
import { formatScalar, parseScalar } from '../../src/playground/model/scalar-text.js'
import { listSettings } from '../../src/playground/model/settings.js'

test.each([
  ['3', 3],
  ['-0.5', -0.5],
  ['"3"', '3'],
  ['""3""', '"3"'],
  ['"a"', '"a"'],
  ['', ''],
  ['007', '007'],
  ['9007199254740993', '9007199254740993'],
])('a box with %j holds %j', (text, value) => expect([parseScalar(text), formatScalar(value)]).toEqual([value, text]))

test('a fault in typed JSON has its line and column', () => {
  expect(parseInput('', '{\n  "a": 1,\n}', 'native')).toEqual(
    E.left('Initial state JSON, line 3, column 1: JSON allows no comma before "}".'),
  )
})

test('a large integer is kept exact for a native workflow only', () => {
  const text = '{"id": 9007199254740993}'
  expect(parseInput('', text, 'native')).toEqual(E.right({ id: '9007199254740993' }))
  expect(parseAnswer({ as: 'json', text, meta: '' }, 'native')).toEqual(E.right({ ok: { id: '9007199254740993' } }))
  expect(parseInput('', text, 'superstep')).toEqual(E.right({ id: 2 ** 53 }))
})

test("a template's row stays while its last reference is retyped", () => {
  const shown = listSettings({ options: { user: '{{name}}' } })
  const labels = (rows) => rows.map(({ label }) => label)
  expect(labels(listSettings({ options: { user: '{' } }, shown))).toEqual(['options.user'])
  expect(labels(listSettings({ options: { user: '{' } }))).toEqual(['options'])
})
