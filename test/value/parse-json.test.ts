import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseJson } from '../../src/value/parse-json.js'

test.each([
  ['9007199254740992', 2 ** 53],
  ['9007199254740993', '9007199254740993'],
  ['-9007199254740993', '-9007199254740993'],
  ['10000000000000000', '10000000000000000'],
  ['9007199254740993.0', 2 ** 53],
  ['9007199254740993e0', 2 ** 53],
  ['0.9007199254740993999', 0.9007199254740994],
  ['1e-9007199254740993', 0],
  ['"a\\" 9007199254740993"', 'a" 9007199254740993'],
  ['["\\\\",9007199254740993]', ['\\', '9007199254740993']],
  ['["\\u00419007199254740993",9007199254740993]', ['A9007199254740993', '9007199254740993']],
])('%s is %j', (text, value) => expect(parseJson(text)).toEqual(value))

test('quotes do not turn what is not JSON into JSON', () =>
  expect(() => parseJson('{9007199254740993: 1}')).toThrow(SyntaxError))

test('any integer keeps its digits, whatever stands around it', () =>
  fc.assert(
    fc.property(fc.string(), fc.bigInt({ min: -(2n ** 56n), max: 2n ** 56n }), (text, integer) => {
      const [around, parsed] = parseJson(`[${JSON.stringify(text + integer)},${integer}]`)
      expect([around, String(parsed)]).toEqual([text + integer, String(integer)])
    }),
  ))
