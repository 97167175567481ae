import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compilePattern } from '../../src/json-schema/pattern.js'

const ATOMS = String.raw`a b . \w \W \s \d [ab] [^a] [\]|(] [] [^] 😀 \u{1F600} \ud83d\uDE00 \u0061 \x62 \p{L} \P{Ll} \. \( \n \cJ`
const { pattern } = fc.letrec((tie) => ({
  pattern: fc
    .array(
      fc.array(tie('term'), { maxLength: 3 }).map((terms) => terms.join('')),
      { minLength: 1, maxLength: 2 },
    )
    .map((choices) => choices.join('|')),
  term: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(fc.constantFrom(...ATOMS.split(' ')), tie('quantifier')).map((parts) => parts.join('')),
    fc.constantFrom('^', '$', '\\b', '\\B', 'a', 'b'),
    fc
      .tuple(fc.constantFrom('(', '(?:'), tie('pattern'), tie('quantifier'))
      .map(([open, inner, count]) => `${open}${inner})${count}`),
    fc.tuple(fc.constantFrom('(?=', '(?!', '(?<=', '(?<!'), tie('pattern')).map(([open, inner]) => `${open}${inner})`),
  ),
  quantifier: fc.constantFrom('', '', '*', '+', '?', '*?', '{2}', '{0}', '{1,}', '{0,2}?', '{2,3}'),
}))
const text = fc.string({ unit: fc.constantFrom('a', 'a', 'b', ' ', '1', '😀', '\n', '.', '('), maxLength: 5 })

test('agrees with RegExp', () => {
  const verdicts = { true: 0, false: 0 }
  fc.assert(
    fc.property(pattern, fc.array(text, { minLength: 6 }), (inner, texts) => {
      // V8 also tries an empty match between the halves of a surrogate pair, which the standard does not.
      for (const source of [`^(?:${inner})$`, `^[^]*?(?:${inner})`]) {
        const compiled = compilePattern(source)
        for (const one of texts) {
          const expected = new RegExp(source, 'u').test(one)
          verdicts[expected]++
          expect(compiled.test(one), `${source} on ${one}`).toBe(expected)
        }
      }
    }),
    { numRuns: 300 },
  )
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(1000)
})

test.each([
  ['b+c', 'abbcd', true],
  ['(?<year>\\d{4})-', 'in 2024-', true],
  ['^(\\w+\\s?)*$', `${'a'.repeat(5000)}!`, false],
  ['^(?=(a+)+b)', 'a'.repeat(5000), false],
  ['(a|a)*(?<!(a*)*)b', `${'a'.repeat(5000)}b`, false],
])('%s is linear', (source, given, expected) => {
  const { test: matches, states } = compilePattern(source)
  expect([states < Infinity, matches(given)]).toEqual([true, expected])
})

test.each(['^(a)\\1$', '^(?<x>a)\\k<x>$', '^(?:a{1,999}){1,999}$', `${'('.repeat(200)}aa${')'.repeat(200)}`])(
  'pattern %# is left to RegExp',
  (source) => {
    const { test: matches, states } = compilePattern(source)
    expect([states < Infinity, matches('aa'), matches('ab')]).toEqual([false, true, false])
  },
)
