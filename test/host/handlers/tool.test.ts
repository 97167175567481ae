import { expect, test, vi } from 'vitest'
import { HandlerError } from '../../../src/host/handler.js'
import { toolHandler } from '../../../src/host/handlers/tool.js'
import { call } from './call.js'

const use = (tools, name, options) =>
  call(toolHandler(tools), { name, arguments: { n: 2 }, options: { by: 'ann' } }, options)

test('a function gets the arguments, the id and the options, and may set meta', async () => {
  const run = ({ n }, { id, options, setMeta }) => (setMeta(options), [n, id])
  for (const tool of [run, { run }])
    expect(await use({ tool }, 'tool')).toEqual({ ok: [2, 'run/node:1'], meta: { by: 'ann' } })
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
