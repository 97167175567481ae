import { expect, test, vi } from 'vitest'
import { json, sendEvent, startStream } from '../servers.js'
import { models } from './models.js'

async function streamed(replies, kind, payload, settings) {
  const chunks = []
  const { ask, bodies } = await models(replies, settings)
  const answer = await ask(kind, payload, { streaming: true, emit: (chunk) => chunks.push(chunk) })
  return { answer, chunks, bodies }
}

test('reasoning, tool calls, their results and text are emitted in order, and the answer is whole', async () => {
  const replies = [{ reasoning_content: 'Hm.', calls: [['add', { a: 1 }]] }, 'It is 2.']
  const { answer, chunks } = await streamed(replies, 'agent', { tools: ['add'] }, { tools: { add: ({ a }) => a + 1 } })
  const call = { toolCallId: 'call_1_0', toolName: 'add' }
  expect(chunks).toEqual([
    { type: 'reasoning-delta', text: 'Hm.' },
    { type: 'tool-call', ...call, input: { a: 1 } },
    { type: 'tool-result', ...call, output: 2 },
    ...['It', ' is', ' 2.'].map((text) => ({ type: 'text-delta', text })),
  ])
  expect(answer).toMatchObject({ ok: 'It is 2.', meta: { usage: { total_tokens: 20 }, rounds: 1 } })
})

test('a token is emitted before the reply has ended', async () => {
  const emit = vi.fn()
  const stop = new AbortController()
  const { ask } = await models([(_, response) => startStream(response, 'Half')])
  const answer = ask('llm', {}, { streaming: true, emit, signal: stop.signal })
  await vi.waitFor(() => expect(emit).toHaveBeenCalledWith({ type: 'text-delta', text: 'Half' }), 20_000)
  stop.abort(new Error('Withdrawn.'))
  expect(await answer).toEqual({ fail: 'Withdrawn.' })
})

test.each([
  ['ends', (response) => response.end()],
  ['says that it is done', (response) => response.end('data: [DONE]\n\n')],
  ['loses its connection', (response) => response.write('\n', () => response.destroy())],
  ['reports an error', (response) => (sendEvent(response, { error: { message: 'Overloaded' } }), response.end())],
])('a stream that %s in mid-answer is a failure to retry', async (_, breakOff) => {
  const { answer } = await streamed([(_, response) => void breakOff(startStream(response, 'Half'))], 'llm')
  expect(answer).toEqual({
    code: expect.stringMatching(/RESPONSE_INVALID|CONNECTION_FAILED/),
    fail: expect.not.stringContaining('[object'),
  })
})

test('a status fails a stream as it fails a call', async () => {
  const busy = (_, response) => json(response, { error: { message: 'Slow down' } }, 429, { 'retry-after': '2' })
  expect((await streamed([busy], 'llm')).answer).toMatchObject({ code: 'HTTP_429', retry: 2 })
})

test('a server that cannot stream may answer whole', async () => {
  const message = { content: 'Hello', tool_calls: [{ id: 'c', function: { name: 'f', arguments: '{}' } }] }
  const whole = (_, response) => json(response, { choices: [{ message, finish_reason: 'tool_calls' }] })
  const { answer } = await streamed([whole], 'llm', { tools: [{ name: 'f' }] })
  expect(answer.ok).toEqual({ text: 'Hello', tool_calls: [{ id: 'c', name: 'f', arguments: {} }] })
})

test('a key is masked though it is spread over tokens', async () => {
  function echo(_, response) {
    sendEvent(startStream(response, 'It is op', 'en-ses', 'ame, so', ' open'), { choices: [{ finish_reason: 'stop' }] })
    response.end()
  }
  const { chunks } = await streamed([echo], 'llm')
  expect(chunks.map(({ text }) => text).join('')).toBe('It is [secret], so open')
})
