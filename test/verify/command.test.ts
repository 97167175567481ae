import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { stepfold } from '../cli/stepfold.js'
import { doc } from '../workflows.js'
import { end, rule, tool, when } from './verified.js'

const folder = mkdtempSync(join(tmpdir(), 'stepfold-'))
afterAll(() => rmSync(folder, { recursive: true }))

const shop = doc([
  tool('quote', { schema: { enum: [50, 500] }, next: 'gate' }),
  when('gate', rule('quote', 'lte', 1000), 'pay'),
  end('pay'),
])
const once = { id: 'once', before: 'pay', max_visits: 1 }

describe('stepfold verify', () => {
  it('tells a counterexample as a story, and saves it as a case that passes', () => {
    const cases = join(folder, 'cases.jsonl')
    const files = {
      'w.json': { ...shop, invariants: [once] },
      'rules.yaml': '- { id: small, before: pay, state_key: quote, operator: lte, value: 100 }',
    }
    const { status, stdout } = stepfold(['verify', 'w.json', '--invariants', 'rules.yaml', '--cases', cases], files)
    expect(stdout).toContain(
      'holds   once\nbroken  small\n  input: {}\n  quote gets: {"ok":500}\n  path: quote → gate (true) → pay\n',
    )
    expect(stdout).toContain('quote is 500')
    expect(status).toBe(1)
    expect(stepfold(['test', cases])).toMatchObject({ status: 0, stdout: expect.stringContaining('1 passed') })
  })

  it('tells holds from unknown by its exit status', () => {
    const files = { 'w.json': { ...shop, invariants: [once] } }
    const holding = stepfold(['verify', 'w.json', '--json'], files)
    expect([holding.status, JSON.parse(holding.stdout)]).toEqual([
      0,
      { invariants: [{ id: 'once', verdict: 'holds' }] },
    ])
    expect(stepfold(['verify', 'w.json', '--timeout', '0.000001'], files)).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('time limit'),
    })
  })

  it('does not pass a workflow that has no invariants', () => {
    expect(stepfold(['verify', 'w.json'], { 'w.json': shop })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no invariants'),
    })
  })

  it('shows where a second file is wrong', () => {
    const files = { 'w.json': shop, 'rules.yaml': 'invariants:\n  - { id: once, before: pai, max_visits: 1 }' }
    expect(stepfold(['verify', 'w.json', '--invariants', 'rules.yaml'], files)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/rules\.yaml:2[^]*"pay"/),
    })
  })
})
