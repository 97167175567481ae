import { expect, test } from 'vitest'
import { memoryStore, streamResume, streamRun } from '../../../src/host/index.js'
import { models } from '../handlers/ai/models.js'
import { startStream } from '../handlers/servers.js'

const document = (...nodes) => ({ stepfold: 1, nodes })

async function readAll(stream) {
  const events = []
  for await (const event of stream) events.push(event)
  return events
}

/** The text of each request, for a reader that obeys `discard`. */
function keptTexts(events) {
  const texts = new Map()
  for (const { type, request, chunk } of events) {
    if (type === 'chunk') texts.set(request.id, (texts.get(request.id) ?? '') + chunk.text)
    if (type === 'discard') texts.delete(request.id)
  }
  return [...texts.values()]
}

/** A model handler that says these texts in turn. */
const saying =
  (...texts) =>
  (_, { emit }) => {
    const text = texts.shift()
    emit({ type: 'text-delta', text })
    return text
  }

test('chunks come marked with their node and request, between the steps, and only whole answers are journalled', async () => {
  const { handlers } = await models(['Good morning'])
  const store = memoryStore()
  const flow = document({ id: 'a', type: 'llm', prompt: 'Hi', next: 'b' }, { id: 'b', type: 'human' })
  const events = await readAll(streamRun(flow, {}, { handlers, store, runId: 'r' }))
  expect(events.map(({ type }) => type)).toEqual(['ask', 'handle', 'chunk', 'chunk', 'answer', 'step', 'ask', 'end'])
  expect(events[3]).toMatchObject({
    node: 'a',
    request: { id: 'r/a:1:1' },
    chunk: { type: 'text-delta', text: ' morning' },
  })
  expect((await store.read()).join().match(/morning/g)).toHaveLength(1)

  const later = await readAll(streamResume(store, { answers: { 'r/b:2:1': { ok: 1 } } }))
  expect(later.map(({ type }) => type)).toEqual(['answer', 'step', 'end'])
  expect(later[2].run.status).toBe('done')
})

test('a stream that breaks off is retried, and the reader is told to discard it', async () => {
  const { handlers } = await models([(_, response) => startStream(response, 'Half').end(), 'The whole'])
  const stream = streamRun(document({ id: 'a', type: 'llm', prompt: 'Hi', retry: { delay: 0 } }), {}, { handlers })
  const events = await readAll(stream)
  expect(events.filter(({ type }) => type === 'chunk')).toHaveLength(3)
  expect(keptTexts(events)).toEqual(['The whole'])
  expect((await stream.result).run.state.llm_response).toBe('The whole')
})

test('an answer that the schema refuses is discarded, and not those of its siblings', async () => {
  const say = { id: 'say', type: 'llm', schema: { enum: ['a', 'b'] }, retry: { delay: 0 } }
  const flow = document({ id: 'each', type: 'map', over: 'items', workflow: { nodes: [say] } })
  const events = await readAll(streamRun(flow, { items: [1, 2] }, { handlers: { llm: saying('a', 'wrong', 'b') } }))
  expect(keptTexts(events)).toEqual(['a', 'b'])
})

test("a caller's retry discards what its child had said", async () => {
  const nodes = [
    { id: 'say', type: 'llm', next: 'check' },
    { id: 'check', type: 'llm', schema: { const: 'fine' } },
  ]
  const flow = document({ id: 'all', type: 'call', workflow: { nodes }, retry: { delay: 0 } })
  const events = await readAll(streamRun(flow, {}, { handlers: { llm: saying('first', 'poor', 'second', 'fine') } }))
  expect(keptTexts(events)).toEqual(['second', 'fine'])
})

test('what was emitted before the run was stopped is discarded', async () => {
  const stop = new AbortController()
  const llm = (_, { emit }) => new Promise(() => (emit({ text: 'Half' }), stop.abort()))
  const events = await readAll(
    streamRun(document({ id: 'a', type: 'llm' }), {}, { handlers: { llm }, signal: stop.signal }),
  )
  expect(events.map(({ type }) => type).slice(-2)).toEqual(['discard', 'end'])
})

const COUNT = 100_000
const flooding = (_, { emit }) => {
  for (let n = 0; n < COUNT; n++) emit({ type: 'text-delta', text: 'x'.repeat(1000) })
  return 'done'
}

test('a slow reader does not stall the run, and is told how much it missed of what was not kept', async () => {
  const stream = streamRun(document({ id: 'a', type: 'llm' }), {}, { handlers: { llm: flooding } })
  expect((await stream.result).run.status).toBe('done')
  const events = await readAll(stream)
  const [{ dropped }, end] = events.slice(-2)
  expect(events.length).toBeLessThan(COUNT / 10)
  expect(events.length - 2 + dropped).toBe(COUNT + ['ask', 'handle', 'answer', 'step'].length)
  expect(end.run.status).toBe('done')
})

test('the run goes on when its reader leaves', async () => {
  const flow = document({ id: 'a', type: 'llm', next: 'b' }, { id: 'b', type: 'llm' })
  const stream = streamRun(flow, {}, { handlers: { llm: saying('one', 'two') } })
  for await (const { type } of stream) if (type === 'chunk') break
  expect((await stream.result).run.state.llm_response).toBe('two')
})

test('a refusal is thrown to the reader', async () => {
  await expect(readAll(streamRun(document({ id: 'a', type: 'stop' }), {}, { handler: {} }))).rejects.toThrow(
    '"handler"',
  )
})
