import { tool } from 'ai'
import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { HandlerError } from '../../../src/host/handler.js'
import { toolHandler } from '../../../src/host/handlers/tool.js'
import { call } from './call.js'

const use = (tools, name, options) =>
  call(toolHandler(tools), { name, arguments: { n: 2 }, options: { by: 'ann' } }, options)

test('a function gets the arguments, the id and the options, and may set meta', async () => {
  const run = ({ n }, { id, options, setMeta }) => (setMeta(options), [n, id])
  for (const form of [run, { run }])
    expect(await use({ form }, 'form')).toEqual({ ok: [2, 'run/node:1'], meta: { by: 'ann' } })
  expect(await use({ quiet() {} }, 'quiet')).toEqual({ ok: null })
})

test.each(['constructor', 'toString', '__proto__', 'inherited'])('%s is no tool', async (name) => {
  expect(await use(Object.create({ inherited: () => 1 }), name)).toMatchObject({ code: 'NOT_CONFIGURED', retry: false })
})

test('an error keeps its code and retry, and loses what looks like a key', async () => {
  const pay = () =>
    Promise.reject(
      new HandlerError('Bad Bearer abc123def456ghi, or sk-proj-****************wxyz', { code: 'DECLINED', retry: 3 }),
    )
  expect(await use({ pay }, 'pay')).toEqual({ fail: 'Bad Bearer [secret], or [secret]', code: 'DECLINED', retry: 3 })
})

test('nothing is called after an abort', async () => {
  const pay = vi.fn()
  expect(await use({ pay }, 'pay', { signal: AbortSignal.abort(new Error('Withdrawn.')) })).toEqual({
    fail: 'Withdrawn.',
  })
  expect(pay).not.toHaveBeenCalled()
})

test('a tool of the AI SDK gets its parsed input, and none that does not fit', async () => {
  const execute = vi.fn(({ n, unit }, { toolCallId, idempotencyKey }) => [n, unit, toolCallId, idempotencyKey])
  const withSchema = (n) => ({ f: tool({ inputSchema: z.object({ n, unit: z.string().default('C') }), execute }) })
  expect(await use(withSchema(z.number()), 'f')).toEqual({ ok: [2, 'C', 'run/node:1', 'run/node:1'] })
  expect(await use(withSchema(z.number().refine(async (n) => n > 2, 'Too few')), 'f')).toEqual({
    code: 'REQUEST_INVALID',
    retry: false,
    fail: expect.stringContaining('at /n: Too few'),
  })
  expect(execute).toHaveBeenCalledTimes(1)
})

test("a generator's last value is the result, and each is emitted", async () => {
  const emit = vi.fn()
  async function* execute() {
    yield* ['looking', 'found']
  }
  expect(await use({ f: tool({ inputSchema: z.object({}), execute }) }, 'f', { emit })).toEqual({ ok: 'found' })
  expect(emit.mock.calls.map(([{ output }]) => output)).toEqual(['looking', 'found'])
})

test('a tool that needs approval runs only with it', async () => {
  const run = vi.fn(() => 'paid')
  const handler = toolHandler({ pay: { needsApproval: ({ n }) => n > 1, run } })
  expect(await call(handler, { name: 'pay', arguments: { n: 2 } })).toMatchObject({ code: 'NOT_APPROVED' })
  expect(run).not.toHaveBeenCalled()
  expect(await call(handler, { name: 'pay', arguments: { n: 1 } })).toEqual({ ok: 'paid' })
  expect(await call(handler, { name: 'pay', arguments: { n: 2 }, options: { approved: true } })).toEqual({ ok: 'paid' })
})

test('a result is stored in its JSON form', async () => {
  const f = () => ({ at: new Date(0), gone: undefined, tags: new Set(['a']), by: new Map([['a', 1n]]), id: 2n ** 60n })
  expect((await use({ f }, 'f')).ok).toEqual({
    at: '1970-01-01T00:00:00.000Z',
    tags: ['a'],
    by: { a: 1 },
    id: '1152921504606846976',
  })
})

test.each([
  [{ handler() {} }, '"run"'],
  [{ schema: z.object({}), run() {} }, '"schema"'],
  [{ parameters: { city: z.string() }, run() {} }, 'schema'],
  [{ parameters: new (class Joi {})(), run() {} }, 'schema'],
  [{ inputSchema: z.object({}), execute: 'soon' }, 'function'],
  [{ needsApproval: 'yes', run() {} }, '"needsApproval"'],
])('a tool of an unknown shape is refused by name (%#)', (odd, said) => {
  expect(() => toolHandler({ odd })).toThrow(new RegExp(`^tools.odd: .*${said}`))
})

test.each([
  [
    { message: 'slow down', code: 'RATE' },
    { fail: 'slow down', code: 'RATE' },
  ],
  [{ error: { message: 'slow' } }, { fail: '{"error":{"message":"slow"}}' }],
  [new AggregateError([new Error('one'), new Error('two')]), { fail: 'one; two' }],
])('what is thrown keeps its words (%#)', async (thrown, answer) => {
  expect(await use({ f: () => Promise.reject(thrown) }, 'f')).toEqual(answer)
})
