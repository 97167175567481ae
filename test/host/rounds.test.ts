// A journalled run with scripted answers, and its replay, must report what `simulate` does.
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { isRight, orThrow, simulate } from '../../src/api/index.js'
import { createRunReport } from '../../src/cli/output/run-report.js'
import { define } from '../../src/host/definition.js'
import { createRun } from '../../src/host/first-run.js'
import { readAtStep } from '../../src/host/journal/read-at-step.js'
import { driveNew, driveStored } from '../../src/host/session.js'
import { doc, human, set } from '../workflows.js'
import { mapOf, memoryStore, tool } from './stores.js'

async function scripted(store, defined, input, answers) {
  const { watcher, deal, sum } = createRunReport(new Map(Object.entries(answers)))
  const extras = { watcher, deal, dry: true }
  const { run } = await (defined
    ? driveNew(defined, { input }, orThrow(createRun(defined.program, { input }, { runId: 'run' })), { store }, extras)
    : driveStored(store, {}, () => new Map(), extras))
  return sum(run)
}

async function replayed(store, last?) {
  const { watcher, sum } = createRunReport()
  return sum((await readAtStep(store, {}, watcher, last)).run)
}

const folder = new URL('../../spec/cases/native/', import.meta.url)
const cases = readdirSync(folder)
  .flatMap((name) => readFileSync(new URL(name, folder), 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line))
  .filter(({ op, answers }) => op === 'run' && answers)

test('the run cases of the suite', async () => {
  let compared = 0
  for (const { id, workflow, workflows, input, answers } of cases) {
    const defined = define(workflow, { workflows })
    const expected = isRight(defined) && simulate(defined.right.program, input, answers)
    if (!expected.run) continue
    const store = memoryStore()
    expect(await scripted(store, defined.right, input, answers), id).toEqual(expected)
    expect(await replayed(store), id).toEqual({ ...expected, unused: {} })
    compared++
  }
  expect(compared).toBeGreaterThan(100)
})

test.each([
  ['the same file', ['a'], ['a']],
  ['a longer one', ['a', 'b', 'c'], ['a', 'b', 'c']],
  ['one with the rest', ['b', 'c'], ['a', 'b', 'c']],
])('a resumed run takes %s', async (_, given, said) => {
  const document = doc([human('ask', { output_key: 'said', next: 'ask' })], {
    state: { said: { type: 'list', reducer: 'append' } },
    limits: { max_steps: 9 },
  })
  const store = memoryStore()
  await scripted(store, orThrow(define(document, {})), {}, { ask: [{ ok: 'a' }] })
  const resumed = await scripted(store, undefined, {}, { ask: given.map((ok) => ({ ok })) })
  expect([resumed.state.said, resumed.visits, resumed.unused]).toEqual([said, { ask: said.length }, {}])
})

test('a replay stops after any step of the main workflow', async () => {
  const document = doc([set('one', { n: 1 }, 'each'), mapOf({}, { next: 'two' }), set('two', { n: 2 }, 'z'), tool('z')])
  const store = memoryStore()
  const answers = { 'each/work': [{ ok: 'x' }, { ok: 'y' }], z: [{ ok: 'z' }] }
  await scripted(store, orThrow(define(document, {})), { items: [1, 2] }, answers)
  const stops = await Promise.all([0, 1, 2, 3, 4, 99].map((last) => replayed(store, last)))
  expect(stops.map(({ run, state, visits }) => [run.status, state.n, Object.keys(visits).join()])).toEqual([
    ['running', undefined, ''],
    ['running', 1, 'one'],
    ['running', 1, 'one,each/work,each'],
    ['running', 2, 'one,each/work,each,two'],
    ['done', 2, 'one,each/work,each,two,z'],
    ['done', 2, 'one,each/work,each,two,z'],
  ])
})
