// The limits on work and on template text. Ropes and shared lists let these values be large at little cost.
import { expect, test } from 'vitest'
import { check } from '../../src/api/index.js'
import { compileTemplate, render, resolve } from '../../src/api/native-template.js'

const state = { text: 'a'.repeat(30_000_000), many: Array(100).fill(0) }
state.big = [state.text]

test.each([
  ['split', '{{text | split("") | length}}'],
  ['concat', '{{big | concat(big) | concat(big) | concat(big) | concat(big) | length}}'],
  ['a value that each shares', '{{many | each("{{big}}") | length}}'],
  ['a text that each makes', '{{many | each("{{text}}!") | length}}'],
  ['a value that where compares', '{{many | where("a", "contains", big) | length}}'],
  ['a computed path', '{{many | pluck(text) | length}}'],
])('%s is counted before it is made', (_, source) => expect(resolve(source, state).left.code).toBe('LIMIT_EXCEEDED'))

test('the references of one value share the limit, and each rendering has it anew', () => {
  const source = '{{big | each("{{item}}") | length}}'
  expect(resolve(Array(4).fill(source), state).left.code).toBe('LIMIT_EXCEEDED')
  for (const codegen of [false, true]) {
    const template = compileTemplate(source, { codegen }).right
    expect(Array.from({ length: 4 }, () => render(template, state).right)).toEqual(['1', '1', '1', '1'])
  }
})

test('a text longer than the engine allows is a fault', () =>
  expect(resolve('{{text}}'.repeat(100), state).left.code).toBe('LIMIT_EXCEEDED'))

const copies = (value, levels) => (levels === 0 ? value : Array(10).fill(copies(value, levels - 1)))
const setting = (value) => ({ stepfold: 1, nodes: [{ id: 's', type: 'set_state', key: 'b', value }] })

test.each([
  ['references', setting(copies('{{a}}'.repeat(200), 4))],
  ['constants beside a reference', setting(copies([...Array(300).fill(0), '{{a}}'], 4))],
  [
    'path settings',
    {
      stepfold: 1,
      nodes: [{ id: 's', type: 'condition', rules: Array(1000).fill({ state_key: `a${'|raw'.repeat(999)}` }) }],
    },
  ],
])('a document with too many %s is refused', (_, document) =>
  expect(check(document)).toMatchObject([{ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('alias') }]),
)

test("a template's plain text does not count towards that limit", () =>
  expect(check(setting(`{{input}}${'word '.repeat(500_000)}{{input}}`))).toEqual([]))
