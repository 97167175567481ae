import { expect, test, vi } from 'vitest'
import * as host from '../../../src/host/index.js'
import { doc, human, set } from '../../workflows.js'
import { memoryStore, never, scratch, tool } from '../stores.js'

const { cancelRun, fileStore, readRun, resumeRun, startRun } = host

const STORES = [
  [
    'a file',
    () => {
      const file = scratch()('run')
      return () => fileStore(file)
    },
  ],
  [
    'one file store',
    () => {
      const store = fileStore(scratch()('run'))
      return () => store
    },
  ],
  [
    'memory',
    () => {
      const store = host.memoryStore()
      return () => store
    },
  ],
  [
    'a store with only read and append',
    () => {
      const store = memoryStore()
      return () => store
    },
  ],
]

test.each(STORES)(
  'in %s, work in flight is aborted, nothing catches, and the run stays cancelled',
  async (_, create) => {
    const open = create()
    const handler = vi.fn(never)
    const document = doc([tool('pay', { retry: true, on_error: 'other' }), tool('other')])
    const driving = startRun(document, {}, { store: open(), handlers: { tool: handler } })
    await vi.waitUntil(() => handler.mock.calls.length, { timeout: 30_000 })
    const cancelled = await cancelRun(open(), { reason: 'a duplicate' })
    expect(cancelled.run).toMatchObject({
      status: 'failed',
      pending: [],
      fault: { code: 'CANCELLED', message: expect.stringContaining('a duplicate') },
    })
    expect([await driving, handler.mock.calls[0][1].signal.aborted]).toEqual([cancelled, true])
    expect([await cancelRun(open()), await resumeRun(open(), { handlers: { tool: handler } })]).toEqual([
      cancelled,
      cancelled,
    ])
    await expect(resumeRun(open(), { handlers: { tool: handler }, reopen: true })).rejects.toMatchObject({
      code: expect.any(String),
    })
    expect([await readRun(open()), handler.mock.calls.length]).toEqual([cancelled, 1])
  },
)

test.each(STORES.slice(2))('in %s, a driver that never rests is cancelled too', async (_, create) => {
  for (const node of [tool('a', { next: 'a' }), set('a', { n: 1 }, 'a')]) {
    const open = create()
    const driving = startRun(
      doc([node], { limits: { max_steps: 1e9 } }),
      {},
      { store: open(), handlers: { tool: () => 1 } },
    )
    await vi.waitUntil(() => open().read().length > 0, { timeout: 30_000 })
    expect(await cancelRun(open())).toEqual(await driving)
    expect((await driving).run.fault.code).toBe('CANCELLED')
  }
})

test('a question is closed, and a run that has ended is left as it is', async () => {
  const [waiting, ended] = [memoryStore(), memoryStore()]
  const { run } = await startRun(doc([human('ask', { timeout: 60 })]), {}, { store: waiting })
  expect((await cancelRun(waiting)).wakeAt).toBeUndefined()
  await expect(resumeRun(waiting, { answers: { [run.pending[0].id]: { ok: 'yes' } } })).rejects.toMatchObject({
    code: 'REQUEST_UNKNOWN',
  })
  await startRun(doc([set('a', { n: 1 })]), {}, { store: ended })
  await expect(cancelRun(ended)).rejects.toMatchObject({ code: 'RUN_ENDED' })
  expect(ended.lines).toHaveLength(1)
})

test('a cancelled run is read back from its snapshot', async () => {
  const [store, code] = [host.memoryStore(), { predicates: { unused: () => '' } }]
  await startRun(doc([human('ask')]), {}, { store, ...code })
  const cancelled = await cancelRun(store, code)
  await resumeRun(store, code)
  expect([store.readSnapshot().lines.length, await readRun(store, code)]).toEqual([1, cancelled])
})
