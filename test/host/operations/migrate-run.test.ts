import { afterEach, expect, test, vi } from 'vitest'
import * as host from '../../../src/host/index.js'
import { doc, human, set } from '../../workflows.js'
import { memoryStore, tool } from '../stores.js'

const { migrateRun, readHistory, readRun, resumeRun, startRun } = host
afterEach(() => void vi.useRealTimers())

const handlers = { tool: ({ payload }) => payload.arguments }
const yes = ({ run }) => ({ [run.pending[0].id]: { ok: 'yes' } })
const flow = (ask, field) => [
  set('a', { [field]: 5 }, ask),
  human(ask, { timeout: 60, output_key: 'ok', next: 'pay' }),
  tool('pay', { arguments: { sum: `{{${field}}}` } }),
]

test('a migration is journalled, keeps the deadline, and lets the question be answered once', async () => {
  vi.setSystemTime(0)
  const store = memoryStore()
  const started = await startRun(doc(flow('ask', 'n')), {}, { store })
  vi.setSystemTime(50_000)
  const rename = { nodes: { ask: 'approve' }, fields: { n: 'sum' } }
  const { warnings, ...migrated } = await migrateRun(store, doc(flow('approve', 'sum')), { rename })
  expect([warnings, migrated.wakeAt, await readRun(store)]).toEqual([[], 60_000, migrated])
  expect((await resumeRun(store, { handlers, answers: yes(started) })).run.state).toEqual({
    sum: 5,
    ok: 'yes',
    pay: { sum: 5 },
  })
  await expect(resumeRun(store, { answers: yes(started) })).rejects.toMatchObject({ code: 'REQUEST_UNKNOWN' })
  expect(await readHistory(store)).toContainEqual({ number: 4, at: 50_000, type: 'migrate', changes: rename })
})

test('a field that would be read unset is named, and can be filled', async () => {
  const store = memoryStore()
  const started = await startRun(doc(flow('ask', 'n')), {}, { store })
  const [first, ask, pay] = flow('ask', 'amount')
  const changed = doc([set('a', { n: 5 }, 'b'), { ...first, id: 'b' }, ask, pay])
  expect((await migrateRun(store, changed, { dryRun: true })).warnings).toMatchObject([{ field: 'amount' }])
  expect(store.lines).toHaveLength(1)
  expect((await migrateRun(store, changed, { fill: { amount: 7 } })).warnings).toEqual([])
  expect((await resumeRun(store, { handlers, answers: yes(started) })).run.state.pay).toEqual({ sum: 7 })
})

test('a migration that is refused writes nothing', async () => {
  const store = memoryStore()
  await startRun(doc(flow('ask', 'n')), {}, { store })
  await expect(migrateRun(store, doc(flow('other', 'n')))).rejects.toMatchObject({ code: 'WORKFLOW_CHANGED' })
  await expect(migrateRun(store, doc(flow('ask', 'n')), { nodes: { ask: 'b' }, renames: {} })).rejects.toThrow(
    '"renames"',
  )
  await expect(migrateRun(store, doc(flow('ask', 'n')), { rename: { node: {} } })).rejects.toThrow('"node"')
  expect(store.lines).toHaveLength(1)
})

test('the old code is needed no more after a migration, nor for it if there is a snapshot', async () => {
  const previous = { filters: { old: () => 'x' } }
  for (const [store, options] of [
    [memoryStore(), { previous }],
    [host.memoryStore(), {}],
  ]) {
    const started = await startRun(
      doc([human('ask', { prompt: '{{input | old}}' })]),
      { input: '' },
      { ...previous, store },
    )
    await migrateRun(store, doc([human('ask', { next: 'pay' }), tool('pay')]), options)
    expect((await resumeRun(store, { handlers, answers: yes(started) })).run.status).toBe('done')
    expect((await readHistory(store, { previous })).at(-1)).toMatchObject({ type: 'end', status: 'done' })
  }
})

test('a failed run is mended by a migration and a reopening', async () => {
  const store = memoryStore()
  const limited = (max_steps) => doc([tool('a', { next: 'b' }), tool('b')], { limits: { max_steps } })
  expect((await startRun(limited(1), {}, { store, handlers })).run.fault.code).toBe('MAX_STEPS')
  await migrateRun(store, limited(2))
  const reopened = await resumeRun(store, { handlers, reopen: true })
  expect([reopened.run.status, await readRun(store)]).toEqual(['done', reopened])
})
