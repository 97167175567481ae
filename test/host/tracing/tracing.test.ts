import { AsyncLocalStorage } from 'node:async_hooks'
import { context, ROOT_CONTEXT, SpanStatusCode } from '@opentelemetry/api'
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { expect, onTestFinished, test } from 'vitest'
import { memoryStore, readRun, resumeRun, startRun } from '../../../src/host/index.js'
import { tracing } from '../../../src/host/tracing/index.js'
import { models } from '../handlers/ai/models.js'
import { json } from '../handlers/servers.js'

function record(options) {
  const exporter = new InMemorySpanExporter()
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer('test')
  const spans = () => exporter.getFinishedSpans()
  const pathOf = (span) => {
    const parent = spans().find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId)
    return parent ? `${pathOf(parent)} > ${span.name}` : span.name
  }
  const named = (name) => spans().find((span) => span.name === name)
  const everything = () =>
    JSON.stringify(spans().map(({ name, attributes, status, events }) => [name, attributes, status, events]))
  return { tracer, observers: [tracing({ tracer, ...options })], named, everything, paths: () => spans().map(pathOf) }
}

const flow = {
  stepfold: 1,
  nodes: [
    {
      id: 'ask',
      type: 'llm',
      system: 'private rules',
      prompt: 'private question',
      options: { temperature: 0 },
      next: 'each',
    },
    {
      id: 'each',
      type: 'map',
      over: 'items',
      workflow: { nodes: [{ id: 'use', type: 'tool', name: 'f', arguments: 'private input' }] },
      next: 'ok',
    },
    { id: 'ok', type: 'human', next: 'end' },
    { id: 'end', type: 'stop' },
  ],
}
const input = { items: [1, 2] }
const tools = { f: () => 'private result' }

test('a run, its nodes and its requests have spans, with no text of theirs, and replay makes none', async () => {
  const { handlers } = await models(['private answer'])
  const { observers, paths, named, everything } = record({ name: 'demo' })
  const store = memoryStore()
  const { run } = await startRun(flow, input, { handlers, tools, observers, store, threadId: 't' })
  const item = ['node each > node each/use > execute_tool f', 'node each > node each/use']
  const below = ['node ask > chat small', 'node ask', ...item, ...item, 'node each', 'node ok']
  expect(paths().sort()).toEqual(
    ['invoke_workflow demo', ...below.map((path) => `invoke_workflow demo > ${path}`)].sort(),
  )
  expect(named('chat small').attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': 'small',
    'gen_ai.request.temperature': 0,
    'gen_ai.conversation.id': 't',
    'gen_ai.response.finish_reasons': ['stop'],
    'gen_ai.usage.input_tokens': 7,
    'gen_ai.usage.output_tokens': 3,
  })
  expect(everything()).not.toContain('private')

  const later = record()
  await readRun(store, { observers: later.observers })
  await resumeRun(store, { handlers, observers: later.observers, answers: { [run.pending[0].id]: { ok: true } } })
  expect(later.paths()).toEqual(['invoke_workflow > node ok', 'invoke_workflow > node end', 'invoke_workflow'])
})

test('content is recorded when asked for', async () => {
  const { observers, named } = record({ recordContent: true })
  await startRun(flow, input, { handlers: (await models(['private answer'])).handlers, tools, observers })
  const { attributes } = named('chat small')
  expect(JSON.parse(attributes['gen_ai.input.messages'])).toEqual([
    { role: 'user', parts: [{ type: 'text', content: 'private question' }] },
  ])
  expect(JSON.parse(attributes['gen_ai.output.messages'])).toEqual([
    { role: 'assistant', parts: [{ type: 'text', content: 'private answer' }], finish_reason: 'stop' },
  ])
  expect(named('execute_tool f').attributes['gen_ai.tool.call.result']).toBe('"private result"')
})

test('a failure marks its request, its node and the run, by its code alone', async () => {
  const { handlers } = await models([(_, response) => json(response, { error: { message: 'private question?' } }, 400)])
  const { observers, named, everything } = record()
  await startRun(flow, input, { handlers, observers })
  expect(
    ['chat', 'node ask', 'invoke_workflow']
      .map(named)
      .map(({ status, attributes }) => [status.code, attributes['error.type']]),
  ).toEqual(['HTTP_400', 'EFFECT_FAILED', 'EFFECT_FAILED'].map((code) => [SpanStatusCode.ERROR, code]))
  expect(everything()).not.toContain('private')
})

test("runs that share one observer keep their spans apart, and the AI SDK's own telemetry nests in them", async () => {
  const storage = new AsyncLocalStorage()
  context.setGlobalContextManager({
    active: () => storage.getStore() ?? ROOT_CONTEXT,
    with: (active, work, self, ...args) => storage.run(active, () => work.apply(self, args)),
    disable() {},
  })
  onTestFinished(() => context.disable())
  const { tracer, observers, paths } = record()
  const { handlers } = await models(['Hello'], { experimental_telemetry: { isEnabled: true, tracer } })
  const ask = (id) => startRun({ stepfold: 1, nodes: [{ id, type: 'llm', prompt: 'Hi' }] }, {}, { handlers, observers })
  await Promise.all([ask('a'), ask('b')])
  for (const id of ['a', 'b']) expect(paths()).toContain(`invoke_workflow > node ${id} > chat small > ai.generateText`)
})
