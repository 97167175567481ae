import { expect, test } from 'vitest'
import { toMermaid } from '../../src/api/mermaid.js'
import { stepfold } from '../cli/stepfold.js'
import { doc, llm, loaded, set } from '../workflows.js'

const clashing = doc([set('a', { x: 1 }), set('b', { x: 2 })], { start: ['a', 'b'] })

test('check goes through all its files, showing the line of each finding', () => {
  const { status, stdout, stderr } = stepfold(['check', 'gone.json', 'bad.json', 'good.json'], {
    'bad.json': clashing,
    'good.json': doc([llm('a')]),
  })
  expect(stdout).toMatch(
    /^bad\.json:\d+:\d+: error WRITE_CONFLICT: .*\n.*"x": 2\n.*\^+\n\nbad\.json: 1 error, 0 warnings\.\ngood\.json: valid/,
  )
  expect([status, stderr]).toEqual([2, expect.stringContaining('gone.json')])
})

test("check --json gives the answer, and a child's finding in the child's file", () => {
  const files = { 'main.json': doc([{ id: 'c', type: 'call', workflow: 'kid' }]), 'kid.json': clashing }
  const { status, stdout } = stepfold(['check', 'main.json', '--with', 'kid=kid.json', '--json'], files)
  expect(JSON.parse(stdout)).toMatchObject({
    valid: false,
    errors: ['WRITE_CONFLICT'],
    warnings: [],
    findings: [{ file: 'kid.json' }],
  })
  expect(status).toBe(1)
})

test('graph draws a workflow in spite of its errors', () => {
  const { status, stdout, stderr } = stepfold(['graph', 'bad.json'], { 'bad.json': clashing })
  expect(stdout).toContain('entry --> n0\n  entry --> n1')
  expect([status, stderr]).toEqual([1, expect.stringContaining('WRITE_CONFLICT')])
})

test('a chart has every kind of edge', () => {
  const pick = { id: 'pick', type: 'decide', choices: ['go', 'quit'], next: { go: 'end', quit: [] }, on_error: 'end' }
  expect(toMermaid(loaded([pick, { id: 'end', type: 'stop' }])).split('\n  ')).toEqual([
    'flowchart TD',
    'entry((" "))',
    'n0{{"pick<br>decide"}}',
    'n1(["end<br>stop"])',
    'entry --> n0',
    'n0 -->|"go"| n1',
    'n0 -->|"quit"| n0_end(((" ")))',
    'n0 -.->|"on error"| n1',
  ])
})

test.each([
  'a"]; x["y',
  '<b>|</b>',
  '**b** _i_ `m`',
  '$$x$$',
  'fa:fa-car',
  'direction TB',
  '%%{init: {}}%%',
  '#35;',
  'a\n\\n',
  '- é日本😀',
])('the id %j stays text in a chart', (id) => {
  const [, label] = /^ {2}n0\(\["(.*)<br>join"\]\)$/m.exec(toMermaid(loaded([{ id, type: 'join' }])))
  expect(label).toMatch(/^(?:[\p{L}\p{N} _-]|#\d+;)+$/u)
  const shown = label.replace(/#(\d+);/g, (_, point) => String.fromCodePoint(point))
  expect(label).not.toContain('direction ')
  expect(shown).not.toMatch(/\$\$|fa:fa-|\\n/)
  expect(shown.replaceAll('\u2060', '')).toBe(id)
})
