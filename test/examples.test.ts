import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { load, orThrow, simulate } from '../src/api/index.js'
import { answerCase } from '../src/conformance/index.js'

const folder = new URL('../spec/examples/', import.meta.url)
const read = (name) => parse(readFileSync(new URL(name, folder), 'utf8'))

const REPLIES = {
  'approved-tool-calls': 'Order A-17 has shipped. I was not allowed to refund it.',
  'chat-with-approval': 'Your refund R-204 is on its way.',
  'draft-and-critique': 'Dark mode is here: turn it on in Settings. #ui #release',
  'orchestrator-workers': expect.stringMatching(
    /^# Heat pumps\n\n## How they work\n.+\n\n## Costs\n.+\n\n## Cold climates\n.+$/,
  ),
  invoice: 'Invoiced 71.72, of which 11.45 is tax.',
  'map-reduce': 'A year of growth.',
  'odata-paging': 'Ada, Edsger, Grace',
  'plan-and-execute': 'In London. (2 steps)',
  paging: '3 tickets. Open: 1, 3',
  'retrieval-with-grading': 'You have 30 days.',
}

const names = readdirSync(folder).flatMap((file) => /^(.*)\.yaml$/.exec(file)?.[1] ?? [])

test.each(names)('%s has no finding, and runs to its reply on all its answers', (name) => {
  const program = orThrow(load(read(`${name}.yaml`)))
  const { status, state, unused } = simulate(program, read(`${name}.input.json`), read(`${name}.answers.json`))
  expect([program.warnings, status, state.reply, unused]).toEqual([
    [],
    'done',
    REPLIES[name] ?? 'a reply listed above',
    {},
  ])
})

test.each([
  ['invoice', 'send', 0, '3 x Notebook at 19.99\n3 x Pen at 0.1\nNet 60.27, tax 11.45.\n'],
  ['odata-paging', 'page', 1, 'https://graph.example.com/v1.0/users?$top=2&$skiptoken=X%2F2'],
  [
    'plan-and-execute',
    'make_plan',
    2,
    'Done so far:\n1. Find the author: Mary Shelley\n2. Find where Mary Shelley was born: Somers',
  ],
  ['map-reduce', 'collapse/some', 1, 'into one:\n- Record\n- More to come\n'],
])('in %s, %s sends what it should in request %i', (name, node, index, text) => {
  const [workflow, input, answers] = ['yaml', 'input.json', 'answers.json'].map((ending) => read(`${name}.${ending}`))
  const request = answerCase({ op: 'run', workflow, input, answers }).requests[node][index]
  expect(request.body ?? request.url ?? request).toContain(text)
})

test('the invoice refuses a price that is a text', () => {
  const input = { customer: {}, lines: [{ title: 'Pen', price: '0.10', qty: 1 }] }
  expect(answerCase({ op: 'run', workflow: read('invoice.yaml'), input }).error).toBe('TYPE_MISMATCH')
})

test("the example of the format's page has no finding", () => {
  const [, source] = /```yaml\n(.*?)```/s.exec(readFileSync(new URL('../docs/format.md', import.meta.url), 'utf8'))
  expect(orThrow(load(parse(source))).warnings).toEqual([])
})
