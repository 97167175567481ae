import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import * as entry from '../../src/api/native-template.js'

test('it passes the native cases of rendering and resolving', () => {
  const suite = new URL('../../spec/cases/native/', import.meta.url)
  const cases = readdirSync(suite)
    .flatMap((name) => readFileSync(new URL(name, suite), 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line))
    .filter(({ op, tags }) => (op === 'render' || op === 'resolve') && !tags?.includes('work'))
  expect(cases.length).toBeGreaterThan(700)
  for (const { id, op, template, state, budgets, expect: expected } of cases) {
    const compiled = op === 'render' && entry.compileTemplate(template, { budgets })
    const result = !compiled
      ? entry.resolve(template, state)
      : compiled.left
        ? compiled
        : entry.render(compiled.right, state)
    expect(result.left ? { error: result.left.code } : { value: result.right }, id).toEqual(expected)
  }
})

test('an unknown filter is refused with the known ones, also by `resolve`', () =>
  expect(entry.resolve({ a: ['x {{a | uper}}'] }, {}).left).toMatchObject({
    code: 'TEMPLATE_REF_INVALID',
    message: expect.stringContaining('Known: upper, lower'),
    span: { start: 8, end: 12 },
  }))

test.each([
  ['a cycle', ((a) => Object.assign(a, { a }))({})],
  ['a BigInt', { a: 1n }],
  ['NaN', { a: NaN }],
  ['a function', { a() {} }],
])('a state with %s is refused, not thrown', (_, state) =>
  expect(entry.render(entry.compileTemplate('{{a}}').right, state).left.code).toBe('TYPE_MISMATCH'),
)
