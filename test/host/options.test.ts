import { getEventListeners } from 'node:events'
import { expect, test, vi } from 'vitest'
import { load, orThrow, start } from '../../src/api/index.js'
import { drive, readRun, resumeRun, startRun } from '../../src/host/index.js'
import { doc, human, set } from '../workflows.js'
import { memoryStore, never, tool, upTo } from './stores.js'

const calling = doc([{ id: 'sub', type: 'call', workflow: 'child' }])
const workflows = { child: doc([human('ask')]) }

test('an option that would be ignored is refused by name', async () => {
  const store = memoryStore()
  const options = { store, workflows, runId: 'r' }
  await startRun(calling, {}, options)
  for (const [call, name] of [
    [() => startRun(doc([tool('a')]), {}, { handlers: { tools: never } }), '"tools"'],
    [() => startRun(doc([tool('a')]), {}, { handler: {} }), '"handler"'],
    [() => resumeRun(store, { document: calling }), '"document"'],
    [() => resumeRun(store, { workflows: { child: doc([human('other')]) } }), '"workflows"'],
    [() => resumeRun(store, { runId: 'other' }), '"runId"'],
    [() => readRun(store, { answers: {} }), '"answers"'],
  ])
    await expect(call()).rejects.toMatchObject({ code: 'TYPE_MISMATCH', message: expect.stringContaining(name) })
  expect((await resumeRun(store, options)).run.status).toBe('waiting')
})

test('one object of options serves load, start and drive', async () => {
  const options = { workflows, runId: 'r', handlers: { human: () => 'yes' } }
  const program = orThrow(load(calling, options))
  const run = orThrow(start(program, {}, options))
  expect((await drive(program, run, options)).run.status).toBe('done')
  await expect(drive(program, run, { ...options, runId: 'other' })).rejects.toThrow('"runId"')
  await expect(drive(program, run, { ...options, store: memoryStore() })).rejects.toThrow('"store"')
})

test('a loaded program is journalled with its documents', async () => {
  const store = memoryStore()
  const started = await startRun(orThrow(load(calling, { workflows })), {}, { store })
  expect([started.run.status, await readRun(store)]).toEqual(['waiting', started])
})

test('runs share one listener on a signal, which stops them all', async () => {
  const [stop, handler] = [new AbortController(), vi.fn(never)]
  const runs = upTo(20).map(() => startRun(doc([tool('a')]), {}, { signal: stop.signal, handlers: { tool: handler } }))
  await vi.waitUntil(() => handler.mock.calls.length === 20)
  expect(getEventListeners(stop.signal, 'abort')).toHaveLength(1)
  stop.abort()
  expect((await Promise.all(runs)).map(({ run }) => run.status)).toEqual(Array(20).fill('waiting'))
})

test('a signal stops a computation, and its journal can still be read', async () => {
  const store = memoryStore()
  const endless = doc([set('a', { n: 1 }, 'a')], { limits: { max_steps: 1e9 } })
  expect((await startRun(endless, {}, { store, signal: AbortSignal.timeout(20) })).run.status).toBe('running')
  expect((await resumeRun(store, { signal: AbortSignal.timeout(20) })).run.status).toBe('running')
})

test('observers see chunks and calls as they happen, nothing replayed, and cannot break the run', async () => {
  const [store, seen] = [memoryStore(), []]
  const { run } = await startRun(
    doc([set('first', { n: 1 }, 'ask'), human('ask', { next: 'a' }), tool('a')]),
    {},
    { store },
  )
  const fail = () => JSON.parse('')
  let emitLater
  const driven = await resumeRun(store, {
    answers: { [run.pending[0].id]: { ok: 'yes' } },
    handlers: { tool: (_, { emit, streaming }) => (emit('token'), (emitLater = emit), streaming) },
    onChunk: (chunk, { node }) => seen.push(`${chunk} of ${node}`),
    aroundCall: (_, call) => call().then(({ ok }) => seen.push(`gave ${ok}`)),
    onEvent: ({ type }) => seen.push(type),
    observers: [{ onStart: fail, onEvent: fail, onChunk: fail, aroundCall: fail, onEnd: fail }],
  })
  emitLater('late')
  expect(seen).toEqual(['answer', 'step', 'ask', 'token of a', 'handle', 'gave true', 'answer', 'step'])
  expect([driven.run.status, store.lines.join().includes('token')]).toEqual(['done', false])
})
