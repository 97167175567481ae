// `stepfold/template` is built on its own and leaves things out, so it is tested as it is built.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'esbuild'
import { afterAll, expect, test } from 'vitest'
import { buildTemplateEntry } from '../../src/api/build-template-entry.js'

const folder = mkdtempSync(join(tmpdir(), 'stepfold-template-'))
afterAll(() => rmSync(folder, { recursive: true }))
await buildTemplateEntry(join(folder, 'entry.mjs'))
const entry = await import(join(folder, 'entry.mjs'))

test('`compileTemplate` and `render` bundle for a browser in 25 kB', async () => {
  const stdin = { contents: "export { compileTemplate, render } from './entry.mjs'", resolveDir: folder }
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false })
  expect(outputFiles[0].contents.length).toBeLessThanOrEqual(25_000)
})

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
