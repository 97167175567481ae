import { afterEach, expect, test, vi } from 'vitest'
import { cancelRun, forkRun, migrateRun, readHistory, readRun, resumeRun, startRun } from '../../../src/host/index.js'
import { doc, human } from '../../workflows.js'
import { mapOf, memoryStore, tool, upTo } from '../stores.js'

afterEach(() => void vi.useRealTimers())

const approval = doc([human('ask', { timeout: 60, next: 'pay' }), tool('pay')])
const handlers = { tool: (_, { idempotencyKey }) => idempotencyKey }
const giving = ({ run }, ok) => ({ handlers, answers: { [run.pending[0].id]: { ok } } })

test('the history is numbered and timed, and a fork tries another answer under keys of its own', async () => {
  vi.setSystemTime(1000)
  const [store, copy] = [memoryStore(), memoryStore()]
  const started = await startRun(approval, {}, { store, runId: 'a/1' })
  vi.setSystemTime(2000)
  await resumeRun(store, giving(started, 'yes'))
  const history = await readHistory(store)
  expect(history.map(({ number, at, type }) => `${number} ${at} ${type}`)).toEqual([
    '1 1000 start',
    '2 1000 ask',
    '3 2000 answer',
    '4 2000 step',
    '5 2000 ask',
    '6 2000 answer',
    '7 2000 step',
    '8 2000 end',
  ])

  vi.setSystemTime(1e9)
  const forked = await forkRun(store, copy, { event: 2, runId: 'b' })
  expect([forked.wakeAt, forked.run.threadId, await readRun(copy)]).toEqual([1e9 + 60_000, 'b', forked])
  expect((await resumeRun(copy, giving(forked, 'no'))).run.state).toEqual({ ask: 'no', pay: 'b/pay:2:1' })
  expect((await readRun(store)).run.state).toEqual({ ask: 'yes', pay: 'a%2F1/pay:2:1' })
  expect((await readHistory(copy)).slice(0, 3)).toEqual([
    ...history.slice(0, 2),
    { number: 3, at: 1e9, type: 'fork', from: 'a/1' },
  ])
})

test('a fork at any event keeps exactly the answers up to it, and can be driven to its end', async () => {
  const store = memoryStore()
  const document = doc([mapOf({}, { next: 'ask' }), human('ask')])
  const failing = ({ payload }) => (payload.arguments.n === 2 ? Promise.reject(new Error('no')) : 'old')
  await startRun(document, { items: upTo(4) }, { store, handlers: { tool: failing } })
  await migrateRun(store, { ...document, name: 'second' })
  await resumeRun(store, { reopen: true, handlers: { tool: () => 'old' } })
  await cancelRun(store)
  const history = await readHistory(store)
  const listAnswers = (events) =>
    events.filter(({ type }) => type === 'answer').map(({ request, answer }) => [request.id, answer])
  for (const { number } of history.slice(0, -2)) {
    const copy = memoryStore()
    await forkRun(store, copy, { event: number })
    const kept = listAnswers(history.slice(0, number))
    expect(listAnswers(await readHistory(copy))).toEqual(kept)
    const { run } = await resumeRun(copy, { reopen: true, handlers: { tool: ({ id }) => id, human: () => 'yes' } })
    const redone = run.state.map_results.filter((result) => result.startsWith(run.runId))
    expect([run.status, 4 - redone.length]).toEqual(['done', kept.filter(([, answer]) => 'ok' in answer).length])
  }
  expect(history.map(({ type }) => type)).toEqual(expect.arrayContaining(['migrate', 'reopen', 'cancel']))
})

test('a fork needs an event of the history, a new id and an empty store', async () => {
  const store = memoryStore()
  await startRun(approval, {}, { store, runId: 'a' })
  for (const options of [{ event: 0 }, { event: 3 }, { runId: 'a' }, { step: 1 }])
    await expect(forkRun(store, memoryStore(), options)).rejects.toMatchObject({ code: 'TYPE_MISMATCH' })
  await expect(forkRun(store, store)).rejects.toMatchObject({ code: 'JOURNAL_EXISTS' })
})
