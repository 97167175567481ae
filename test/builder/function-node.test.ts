import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { check, workflow } from '../../src/api/index.js'
import { toolHandler } from '../../src/host/handlers/tool.js'
import { memoryStore, resumeRun, startRun } from '../../src/host/index.js'

const base = workflow({
  n: z.number().default(1),
  word: z.string(),
  note: { type: 'string' },
  'odd key': { type: 'list', reducer: 'append', default: [] },
})
const finish = async (flow, input = {}, options) => (await startRun(flow.build(), input, options)).run

test('a function gets the state as it is, and its writes go through the reducers', async () => {
  const run = vi.fn(async ({ n }) => ({ n: n + 1, 'odd key': n }))
  const flow = base.function('f', { writes: ['n', 'odd key'], run })
  expect((await finish(flow, { note: '' })).state).toEqual({ n: 2, note: '', 'odd key': [1] })
  expect(run.mock.calls[0][0]).toStrictEqual({ n: 1, note: '', 'odd key': [] })
  expect(check(flow.build().document)).toEqual([])
})

test('it gets only its reads, and may leave out a field with a reducer', async () => {
  const run = vi.fn()
  expect((await finish(base.function('f', { reads: ['n'], writes: ['odd key'], run }))).state).toEqual({
    n: 1,
    'odd key': [],
  })
  expect(run.mock.calls[0][0]).toEqual({ n: 1 })
})

test.each([
  [{}, 'OUTPUT_INVALID'],
  [{ n: 2, word: 'undeclared' }, 'OUTPUT_INVALID'],
  [{ n: 'two' }, 'TYPE_MISMATCH'],
])('the result %j is %s', async (result, code) => {
  expect((await finish(base.function('f', { writes: ['n'], run: () => result }))).fault.code).toBe(code)
})

test('it has retry and timeout, under one key, and is not called again by a replay', async () => {
  const keys = []
  const run = (_, { idempotencyKey }) => (keys.push(idempotencyKey) === 1 ? new Promise(() => {}) : { n: 7 })
  const flow = base
    .function('f', { writes: ['n'], timeout: 0.2, retry: { attempts: 50, delay: 0 }, run, next: 'h' })
    .human('h', { output_key: 'note' })
  const store = memoryStore()
  const { pending } = await finish(flow, {}, { store })
  const calls = keys.length
  const { run: done } = await resumeRun(store, { ...flow.build(), answers: { [pending[0].id]: { ok: 'a' } } })
  expect([done.status, done.state.n, keys.length, new Set(keys).size]).toEqual(['done', 7, calls, 1])
  expect(calls).toBeGreaterThan(1)
})

test('check knows what it writes', () => {
  const writing = { writes: ['word'], run: () => ({ word: 'a' }) }
  const codes = (flow) => check(flow.build().document).map(({ code }) => code)
  expect(
    codes(
      base
        .join('j', { next: ['a', 'b'] })
        .function('a', writing)
        .function('b', writing),
    ),
  ).toEqual(['WRITE_CONFLICT'])
  expect(codes(base.function('a', { ...writing, next: 'b' }).stop('b', { reply: '{{word}}' }))).toEqual([])
  expect(codes(base.set_state('b', { set: { note: '{{word}}' }, next: 'a' }).function('a', writing))).toContain(
    'READ_BEFORE_WRITE',
  )
})

test('a run that has lost the function waits or fails, and takes no other tool for it', async () => {
  const { document } = base.function('f', { run() {} }).build()
  expect((await startRun(JSON.parse(JSON.stringify(document)))).run.pending).toMatchObject([
    { node: 'f', kind: 'tool' },
  ])
  const { run } = await startRun(document, {}, { handlers: { tool: toolHandler({ f() {} }) } })
  expect(run.fault.message).toContain('function node')
})

test('children keep their own functions', async () => {
  const saying = (reply) =>
    workflow({})
      .function('f', { writes: ['reply'], run: () => ({ reply }) })
      .build()
  const flow = base
    .call('one', { workflow: saying('a'), result: '{{reply}}', output_key: 'word', next: 'two' })
    .call('two', { workflow: saying('b'), result: '{{reply}}', output_key: 'note' })
  expect((await finish(flow)).state).toMatchObject({ word: 'a', note: 'b' })
})
