import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { lineUp } from '../../src/bench/compare.js'
import { findPeers } from '../../src/bench/peers.js'
import { stepfold } from './stepfold.js'

const folder = mkdtempSync(join(tmpdir(), 'stepfold-bench-'))
afterAll(() => rmSync(folder, { recursive: true }))

test('with no other engine it times stepfold, says how to get them, and keeps text as text in the chart', () => {
  const chart = join(folder, 'chart.svg')
  const files = { 't.txt': '<script>&\uffff{{a}}' }
  const { status, stdout } = stepfold(['bench', '--file', 't.txt', '--input', '{"a":1}', '--chart', chart], files)
  expect(status).toBe(0)
  expect(stdout).toMatch(/^\| stepfold +\| [\d.,]+ ±\d+% +\| 1\.00×/m)
  expect(stdout).toContain('npm install --save-dev handlebars liquidjs mustache eta nunjucks')
  expect(readFileSync(chart, 'utf8')).toContain('<title>Median times of "&#60;script&#62;&#38; {{a}}"</title>')
}, 60_000)

test("--json prints one value, also when the user's filter prints", () => {
  const files = { 'c.mjs': 'console.log("noise"); export default { filters: { twice: (n) => 2 * n } }' }
  const { stdout } = stepfold(['bench', '{{a | twice}}', '--input', '{"a":1}', '--config', 'c.mjs', '--json'], files)
  const time = { median: expect.any(Number), spread: expect.any(Number) }
  expect(JSON.parse(stdout).engines).toEqual(
    ['stepfold', 'stepfold, codegen'].map((name) => ({ name, template: '{{a | twice}}', warm: time, cold: time })),
  )
}, 60_000)

test.each([
  [[], 2, 'USAGE'],
  [['{{a | uper}}'], 1, 'TEMPLATE_REF_INVALID'],
  [['--file', 'none.txt'], 2, 'FILE_UNREADABLE'],
  [['{{a}}', '--input', '[1]'], 2, 'FILE_INVALID'],
])('bad input gets a code: %j', (args, exit, code) => {
  const { status, stdout } = stepfold(['bench', ...args, '--json'])
  expect([status, JSON.parse(stdout).error]).toEqual([exit, code])
})

test("engines are found in the user's project, and one that is broken or gives another text is skipped", () => {
  const packages = {
    mustache: 'exports.Writer = class { parse() {} render(text, { a }) { return text.replace("{{{a}}}", a) } }',
    eta: 'throw new Error("broken")',
  }
  for (const [name, code] of Object.entries(packages)) {
    mkdirSync(join(folder, 'node_modules', name), { recursive: true })
    writeFileSync(join(folder, 'node_modules', name, 'package.json'), '{"version": "1.2.3"}')
    writeFileSync(join(folder, 'node_modules', name, 'index.js'), code)
  }
  const { peers, missing } = findPeers(join(folder, 'src'))
  const on = (a) => lineUp({ source: 'Hi {{a}}', states: [{ a }] }, peers).right
  expect(missing).toEqual(['handlebars', 'liquidjs', 'nunjucks'])
  expect(on('you').entrants.at(-1)).toMatchObject({ name: 'Mustache', version: '1.2.3', template: 'Hi {{{a}}}' })
  expect(on([1]).skipped).toEqual([
    { name: 'Mustache', reason: 'at character 4 it gives "1" where stepfold gives "[1]"' },
    { name: 'Eta', reason: 'it fails with "broken"' },
  ])
})
