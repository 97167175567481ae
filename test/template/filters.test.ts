import { describe, expect, test } from 'vitest'
import { compileTemplate, orThrow, render } from '../../src/api/index.js'
import { FILTER_HELP } from '../../src/template/filters/help.js'
import { nativeFilters } from '../../src/template/filters/native.js'

const rendered = (source, state, filters?) => render(orThrow(compileTemplate(source, { filters })), state)

test('every filter has a sentence of help, for editors to show', () => {
  expect(Object.keys(FILTER_HELP)).toEqual([...nativeFilters.keys()])
  for (const help of Object.values(FILTER_HELP).flat()) expect(help).toMatch(/^[A-Z].+\.$/)
})

describe("a user's filter", () => {
  test('is given the value and any arguments, and null for what is missing', () => {
    const filters = { all: (...given) => given }
    expect(rendered('{{a | all(1, "x")}} {{b | all}}', { a: 0 }, filters).right).toBe('[0,1,"x"] [null]')
  })

  test('hides the filter of the same name, and no other', () =>
    expect(rendered('{{a | upper}} {{a | lower}}', { a: 'A' }, { upper: () => 'mine' }).right).toBe('mine a'))

  test('gives null by giving nothing', () =>
    expect(rendered('{{a | f | json}}', {}, { f: () => {} }).right).toBe('null'))

  test('is named when it throws', () => {
    const f = () => {
      throw new Error('no luck')
    }
    expect(rendered('{{a | f}}', {}, { f }).left).toEqual({
      code: 'EFFECT_FAILED',
      message: 'The filter "f" threw: no luck',
    })
  })

  test('is named when it gives what is not JSON', () =>
    expect(rendered('{{a | f}}', {}, { f: () => NaN }).left).toEqual({
      code: 'TYPE_MISMATCH',
      message: expect.stringContaining('filter "f" is NaN'),
    }))
})

test('a filter may hand the next a text of 2^27 characters, and no more', () => {
  // `repeat` makes a rope and `f` never reads it, so this takes no memory.
  const filters = { f: () => 'read' }
  const onText = (source, length) => rendered(source, { a: 'x'.repeat(length) }, filters)
  expect(onText('{{a | raw | f}}', 2 ** 27).right).toBe('read')
  expect(onText('{{a | f}}', 2 ** 27 + 1).right).toBe('read')
  expect(onText('{{a | raw | f}}', 2 ** 27 + 1).left).toEqual({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('134217728 characters'),
  })
})

test('`first` and `last` take the ends of a list of any length', () =>
  expect(rendered('{{a | first}}{{a | last}} {{b | first}}{{b | last}}', { a: [1, 2, 3], b: [4] }).right).toBe('13 44'))

describe("a user's filter with the new syntax", () => {
  test('is given the values of expressions, and null for a missing one', () =>
    expect(
      rendered('{{a | all(b, c | length, d)}}', { a: 0, b: [1], c: 'xy' }, { all: (...given) => given }).right,
    ).toBe('[0,[1],2,null]'))

  test('named `each` is given its text as it is, whatever that holds', () =>
    expect(rendered('{{a | each("{{not a reference")}}', {}, { each: (_, text) => text }).right).toBe(
      '{{not a reference',
    ))

  test('can be used inside `each`', () =>
    expect(rendered('{{a | each("{{item | twice}}")}}', { a: [1, 2] }, { twice: (n) => 2 * n }).right).toBe('[2,4]'))
})
