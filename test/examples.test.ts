import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { load, orThrow, simulate } from '../src/api/index.js'

const folder = new URL('../spec/examples/', import.meta.url)
const read = (name) => parse(readFileSync(new URL(name, folder), 'utf8'))

const REPLIES = {
  'approved-tool-calls': 'Order A-17 has shipped. I was not allowed to refund it.',
  'chat-with-approval': 'Your refund R-204 is on its way.',
  'draft-and-critique': 'Dark mode is here: turn it on in Settings. #ui #release',
  'orchestrator-workers': expect.stringMatching(
    /^# Heat pumps\n\n## How they work\n.+\n\n## Costs\n.+\n\n## Cold climates\n.+$/,
  ),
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

test("the example of the format's page has no finding", () => {
  const [, source] = /```yaml\n(.*?)```/s.exec(readFileSync(new URL('../docs/format.md', import.meta.url), 'utf8'))
  expect(orThrow(load(parse(source))).warnings).toEqual([])
})
