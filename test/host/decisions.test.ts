// After a deploy, a run goes on as it had decided, or is refused before any handler is called.
import { readFileSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { defineNode, done, settings } from '../../src/api/index.js'
import * as host from '../../src/host/index.js'
import { doc, human, set } from '../workflows.js'
import { mapOf, memoryStore, never, tool, upTo } from './stores.js'

const { readRun, resumeRun, startRun } = host
afterEach(() => void vi.useRealTimers())

const route = (next) => ({ id: 'r', type: 'route', predicate: 'p', choices: Object.keys(next), next })
const choosing = (label) => ({ predicates: { p: () => label } })
const filtering = (value) => ({ filters: { f: () => value } })
const writing = (value) => ({
  nodes: {
    own: defineNode({
      settings: settings.shape({}, {}),
      compile: (_, context) => (context.writes('n', []), { run: () => done({ writes: [{ key: 'n', value }] }) }),
    }),
  },
})
const approval = [route({ x: 'ask', y: 'pay' }), human('ask', { next: 'pay' }), tool('pay')]
const asking = (more) => mapOf({}, { workflow: { nodes: [human('work')] }, ...more })

const DEPLOYS = [
  ['a predicate before a pause', doc(approval), choosing('x'), choosing('y')],
  ['a predicate that ended the run', doc([route({ x: [], y: 'pay' }), tool('pay')]), choosing('x'), choosing('y')],
  ['a predicate after an answer', doc([tool('first', { next: 'r' }), ...approval]), choosing('x'), choosing('y')],
  [
    'a predicate whose step is not committed',
    doc([route({ x: [], y: 'pay' }), human('ask'), tool('pay')], { start: ['r', 'ask'] }),
    choosing('x'),
    choosing('y'),
  ],
  [
    'a predicate after a long computation',
    doc(
      [
        {
          id: 'again',
          type: 'loop',
          max_steps: 1500,
          state_key: 'items',
          operator: 'empty',
          next: { continue: 'again', exit: [], exhausted: 'r' },
        },
        ...approval,
      ],
      { limits: { max_steps: 9999 } },
    ),
    choosing('x'),
    choosing('y'),
  ],
  ['a filter in a question', doc([human('ask', { prompt: '{{items | f}}' })]), filtering(1), filtering(2)],
  ['a filter in a write', doc([set('a', { n: '{{items | f}}' }, 'ask'), human('ask')]), filtering(1), filtering(2)],
  ["a filter in a child's input", doc([asking({ input: { n: '{{item | f}}' } })]), filtering(1), filtering(2)],
  [
    'a new filter in place of a built-in one',
    doc([human('ask', { prompt: '{{items | upper}}' })]),
    {},
    { filters: { upper: () => 'x' } },
  ],
  ['a node type', doc([{ id: 'a', type: 'own', next: 'ask' }, human('ask')]), writing(1), writing(2)],
]

test.each(DEPLOYS)('%s cannot decide anew', async (_, document, before, after) => {
  const [plain, snapshotting] = [memoryStore(), host.memoryStore()]
  const start = (store) =>
    startRun(document, { items: [1] }, { ...before, store, runId: 'r', handlers: { tool: () => 1 } })
  const { run } = await start(plain)
  const lines = [...plain.lines]
  const handlers = { tool: vi.fn() }
  await expect(resumeRun(plain, { ...after, handlers })).rejects.toMatchObject({ code: 'JOURNAL_MISMATCH' })
  expect([(await resumeRun(plain, { ...before, handlers })).run, plain.lines]).toEqual([run, lines])
  await start(snapshotting)
  if (Object.keys(before).length > 0) expect((await resumeRun(snapshotting, { ...after, handlers })).run).toEqual(run)
  expect(handlers.tool).not.toHaveBeenCalled()
})

test('a deploy that decides the same goes on, and decides what is still to come', async () => {
  const store = memoryStore()
  const document = doc([human('ask', { next: 'r' }), route({ x: [], y: 'pay' }), tool('pay')])
  const { run } = await startRun(document, {}, { ...choosing('x'), store })
  const options = {
    ...choosing('y'),
    answers: { [run.pending[0].id]: { ok: 'yes' } },
    handlers: { tool: () => 'paid' },
  }
  expect((await resumeRun(store, options)).run.state.pay).toBe('paid')
})

test('whenever a handler is called, the journal already holds the decision that led to it', async () => {
  const child = { nodes: [tool('first', { next: 'r' }), route({ x: 'work', y: 'other' }), tool('work'), tool('other')] }
  const store = memoryStore()
  const seen = new Map()
  const handler = ({ id, node }) => void (node === 'each/work' && seen.set(store.lines.length, id))
  await startRun(
    doc([mapOf({}, { workflow: child })]),
    { items: upTo(300) },
    { ...choosing('x'), store, handlers: { tool: handler } },
  )
  const sample = [...seen.keys()].filter((_, index) => index < 2 || index === seen.size - 1)
  for (const length of sample)
    await expect(readRun(memoryStore(store.lines.slice(0, length)), choosing('y'))).rejects.toMatchObject({
      code: 'JOURNAL_MISMATCH',
    })
  expect(sample.length).toBeGreaterThan(0)
})

const fixture = (name) => readFileSync(new URL(`../fixtures/journals/${name}`, import.meta.url), 'utf8')
const EXPECTED = JSON.parse(fixture('expected.json'))
const linesOf = (name) => fixture(`${name}.jsonl`).trimEnd().split('\n')
const oldCode = {
  predicates: { large: ({ total }) => (total > 100 ? 'ask' : 'pay') },
  filters: { shout: (text) => text.toUpperCase() },
}

test.each(Object.keys(EXPECTED))(
  'the journal "%s" of the first release opens, and ends as it did there',
  async (name) => {
    const { status, state, pending, wakeAt, end } = EXPECTED[name]
    const store = memoryStore(linesOf(name))
    vi.setSystemTime(JSON.parse(store.lines.at(-1)).at + 1000)
    const read = await readRun(store, oldCode)
    expect([read.run.status, read.run.state, read.run.pending, read.wakeAt]).toEqual([status, state, pending, wakeAt])
    const handlers = { tool: ({ node, payload }) => ({ node, ...payload.arguments }), human: () => 'yes' }
    const { run } = await resumeRun(store, { ...oldCode, handlers, reopen: true })
    expect({ status: run.status, state: run.state }).toEqual(end)
    expect((await readRun(store, oldCode)).run).toEqual(run)
  },
)

test('an old journal has its decisions fixed by the first resume', async () => {
  const store = memoryStore(linesOf('predicate'))
  await resumeRun(store, oldCode)
  const changed = { ...oldCode, predicates: { large: () => 'pay' }, handlers: { tool: never } }
  await expect(resumeRun(store, changed)).rejects.toMatchObject({ code: 'JOURNAL_MISMATCH' })
})
