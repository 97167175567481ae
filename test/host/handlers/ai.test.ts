import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { aiHandlers } from '../../../src/host/handlers/ai.js'
import { adaptBody } from '../../../src/host/handlers/ai/endpoint.js'
import { toObjectSchema } from '../../../src/host/handlers/ai/output.js'
import { mcpServers } from '../../../src/host/handlers/mcp.js'
import { createValidator } from '../../../src/json-schema/compile.js'
import { call } from './call.js'
import { mcpWebServer } from './mcp-web.js'
import { models } from './ai/models.js'
import { json, modelServer, webServer } from './servers.js'

describe('a text', () => {
  test('comes with its usage, from a call that has the key, the messages and the options', async () => {
    const { ask, bodies, seen } = await models(['Hello'])
    const options = {
      temperature: 0,
      max_tokens: 9,
      stop: 'END',
      seed: null,
      reasoning_effort: 'low',
      approver: 'ann',
      provider_options: { openai: { min_p: 0.1 } },
    }
    expect(
      await ask('llm', { system: 'Be brief.', messages: ['A', { role: 'assistant', content: { b: 1 } }], options }),
    ).toMatchObject({
      ok: 'Hello',
      meta: { model: 'small', finish_reason: 'stop', usage: { input_tokens: 7, output_tokens: 3, total_tokens: 10 } },
    })
    expect(seen[0].headers.authorization).toBe('Bearer open-sesame')
    const messages = [
      ['system', 'Be brief.'],
      ['user', 'A'],
      ['assistant', '{"b":1}'],
      ['user', 'Hi'],
    ].map(([role, content]) => ({ role, content }))
    expect(bodies).toEqual([
      { model: 'small', temperature: 0, max_tokens: 9, stop: ['END'], reasoning_effort: 'low', min_p: 0.1, messages },
    ])
  })

  test.each([
    [{ content: '' }, {}, { ok: '' }],
    [{ content: 'Half', finish: 'length' }, {}, { code: 'TRUNCATED' }],
    [
      { content: 'Half', finish: 'length' },
      { options: { max_tokens: 1 } },
      { ok: 'Half', meta: { finish_reason: 'length' } },
    ],
    [{ content: '', finish: 'length' }, { options: { max_tokens: 1 } }, { code: 'TRUNCATED' }],
    [
      { content: '12', finish: 'length' },
      { options: { max_tokens: 1 }, schema: { type: 'number' } },
      { code: 'TRUNCATED' },
    ],
    [{ refusal: 'I cannot.' }, {}, { code: 'REFUSED', retry: false, fail: expect.stringContaining('I cannot.') }],
    [{ finish: 'content_filter' }, {}, { code: 'REFUSED', retry: false }],
    [{ finish: null }, {}, { code: 'RESPONSE_INVALID' }],
    [{ content: 'Half', finish: 'error' }, {}, { code: 'RESPONSE_INVALID' }],
    [{ content: 'Half', finish: 'insufficient_system_resource' }, {}, { code: 'RESPONSE_INVALID' }],
    [{ content: 'Half', finish: 'network_error' }, {}, { code: 'RESPONSE_INVALID' }],
    [{ content: 'Half', finish: 'model_length' }, {}, { code: 'TRUNCATED' }],
    [{ content: 'Half', finish: 'sensitive' }, {}, { code: 'REFUSED' }],
    [{ content: 'Whole', finish: 'eos_token' }, {}, { ok: 'Whole' }],
    [{ content: 'Whole', finish: null }, {}, { ok: 'Whole' }],
  ])('from the reply %j, asked with %j', async (reply, payload, answer) => {
    expect(await (await models([reply])).ask('llm', payload)).toMatchObject(answer)
  })

  test.each([
    { prompt: '' },
    { options: { temperature: 'hot' } },
    { messages: [{ role: 'asistant', content: 'A' }] },
    { messages: [{ tool_calls: [{ id: 'x', name: 'f' }] }] },
    { messages: [{ role: 'user', content: [{ type: 'text' }] }] },
  ])('is not asked for with %j', async (payload) => {
    const { ask, seen } = await models(['Hello'])
    expect(await ask('llm', payload)).toMatchObject({ code: 'REQUEST_INVALID', retry: false })
    expect(seen).toEqual([])
  })

  test('that was cut short is asked for again by retry', async () => {
    const { run } = await models([
      { content: 'Half', finish: 'error' },
      { content: 'Half', finish: 'model_length' },
      'Whole',
    ])
    expect((await run({ type: 'llm', retry: { delay: 0 } })).state.out).toBe('Whole')
  })

  test("an image's URL is passed on, never fetched", async () => {
    const other = await webServer((_, response) => response.end())
    const { ask, bodies } = await models(['A cat'])
    const content = [{ type: 'image_url', image_url: { url: `${other.url}/cat.png` } }]
    await ask('llm', { prompt: '', messages: [{ role: 'user', content }] })
    expect(bodies[0].messages).toEqual([{ role: 'user', content }])
    expect(other.seen).toEqual([])
  })
})

describe('a failure', () => {
  const error = (message, code) => ({ error: { message, code } })
  test.each([
    [401, error('Wrong key open-sesame'), {}, 'HTTP_401', false, 'Wrong key [secret]'],
    [400, { detail: 'Too long' }, {}, 'HTTP_400', false, 'Too long'],
    [429, error('Slow down'), { 'retry-after': '2' }, 'HTTP_429', 2, 'Slow down'],
    [429, error('Slow down'), { 'retry-after': '2', 'retry-after-ms': '1500' }, 'HTTP_429', 1.5, 'Slow down'],
    [429, error('Pay', 'insufficient_quota'), {}, 'HTTP_429', false, 'Pay'],
    [503, error('Busy'), {}, 'HTTP_503', undefined, 'Busy'],
    [200, error('Upstream failed'), {}, 'RESPONSE_INVALID', undefined, 'Upstream failed'],
    [200, { choices: [] }, {}, 'RESPONSE_INVALID', undefined, 'choices'],
  ])('of status %i with %j is asked once', async (status, body, headers, code, retry, said) => {
    const { ask, seen } = await models([(_, response) => json(response, body, status, headers)])
    expect(await ask('llm')).toEqual({ code, retry, fail: expect.stringContaining(said) })
    expect(seen).toHaveLength(1)
  })

  test('of the connection may be retried', async () => {
    expect(await (await models([(_, response) => void response.destroy()])).ask('llm')).toEqual({
      code: 'CONNECTION_FAILED',
      fail: expect.any(String),
    })
  })

  test('an abort ends the call', async () => {
    const stop = new AbortController()
    const { ask, seen } = await models([() => stop.abort(new Error('Withdrawn.'))])
    expect(await ask('llm', {}, { signal: stop.signal })).toEqual({ fail: 'Withdrawn.' })
    await seen[0].closed
  })
})

describe('structured output', () => {
  const object = { type: 'object', properties: { value: { type: 'integer' } } }
  test.each([
    [object, '{"value":1}', { value: 1 }],
    [object, '```json\n{"value":1}\n```', { value: 1 }],
    [object, '<think>Perhaps {"value":2}?</think>{"value":1}', { value: 1 }],
    [object, 'Perhaps ```json\n{"value":2}\n```</think>\n{"value":1}', { value: 1 }],
    [object, 'Sure:\n```json\n{"value":1}\n```', { value: 1 }],
    [object, '```\n{"value":1}\n```\nAnything {else}?', { value: 1 }],
    [object, 'It is {"value":1}.', { value: 1 }],
    [object, '{"note":"<think>a</think>"}', { note: '<think>a</think>' }],
    [object, 'Here: ```json\n{"code":"```a```"}\n```', { code: '```a```' }],
    [{ type: 'object' }, '{"id":9007199254740993}', { id: '9007199254740993' }],
    [{ type: 'array' }, '{"value":["a"]}', ['a']],
    [{ type: 'array' }, '["a"]', ['a']],
    [{ type: 'boolean' }, '{"value":false}', false],
    [{ type: ['string', 'null'] }, '{"value":null}', null],
    [true, '{"value":0}', 0],
  ])('for %j reads %j', async (schema, reply, value) => {
    const { run, bodies } = await models([reply])
    expect((await run({ type: 'llm', schema })).state.out).toEqual(value)
    expect(bodies[0].response_format).toMatchObject({
      type: 'json_schema',
      json_schema: { strict: false, schema: { type: 'object' } },
    })
  })

  test.each([
    [object, 'Sure!'],
    [object, ''],
    [object, '<think>{"value":2}</think>I cannot tell.'],
    [object, '<think>```json\n{"value":2}\n```'],
    [object, 'Either ```{"value":1}``` or ```{"value":2}```'],
    [object, '{"value":"one"}'],
    [{ type: 'string' }, 'Sure!'],
    [{ required: ['a'] }, 'Sure!'],
  ])('for %j, the reply %j is OUTPUT_INVALID', async (schema, reply) => {
    expect((await (await models([reply])).run({ type: 'llm', schema })).fault.code).toBe('OUTPUT_INVALID')
  })

  test('references still lead home in a schema that is put inside an object', () => {
    const tree = {
      type: 'array',
      items: { anyOf: [{ $ref: '#' }, { $ref: '#/$defs/leaf' }] },
      $defs: { leaf: { type: 'integer' } },
    }
    const misses = createValidator(toObjectSchema(tree))
    expect(misses({ value: [1, [2, []]] })).toBeUndefined()
    expect(misses({ value: [1, ['2']] })).toBeDefined()
  })

  test('in JSON mode, the schema is told', async () => {
    const { ask, bodies } = await models(['{}'], { endpoint: { jsonMode: true } })
    await ask('llm', { schema: object })
    expect(bodies[0].response_format).toEqual({ type: 'json_object' })
    expect(bodies[0].messages[0].content).toContain(JSON.stringify(object))
  })

  test.each([
    ['{"value":"billing"}', { ok: 'billing' }],
    ['billing\n', { ok: 'billing' }],
    ['7', { ok: '7' }],
    ['<think>Not 7.</think>\nbilling', { ok: 'billing' }],
    ['Billing, I think', { ok: 'Billing, I think' }],
  ])('decide reads %j', async (reply, answer) => {
    const { ask, bodies } = await models([reply])
    expect(await ask('decide', { choices: ['billing', '7'] })).toMatchObject(answer)
    expect(bodies[0].response_format.json_schema.schema.properties.value.enum).toEqual(['billing', '7'])
  })
})

describe('tools', () => {
  const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] }
  const weather = () => ({ description: 'The weather.', parameters, run: vi.fn(({ city }) => ({ city, degrees: 20 })) })
  const oslo = ['weather', { city: 'Oslo' }]

  test('an llm gives the calls back, and takes their results', async () => {
    const tools = { weather: weather() }
    const { ask, bodies } = await models([{ calls: [oslo] }, 'Warm.'], { tools })
    const { ok } = await ask('llm', { tools: ['weather', { type: 'function', function: { name: 'other' } }] })
    expect(ok).toEqual({ text: '', tool_calls: [{ id: 'call_1_0', name: 'weather', arguments: { city: 'Oslo' } }] })
    expect(bodies[0].tools.map((tool) => tool.function)).toMatchObject([
      { name: 'weather', description: 'The weather.', parameters },
      { name: 'other' },
    ])
    const messages = ['Hi', ok, { role: 'tool', tool_call_id: 'call_1_0', content: { degrees: 20 } }]
    expect((await ask('llm', { prompt: '', messages, tools: ['weather'] })).ok).toEqual({
      text: 'Warm.',
      tool_calls: [],
    })
    expect(bodies[1].messages.slice(1)).toMatchObject([
      {
        role: 'assistant',
        tool_calls: [{ id: 'call_1_0', function: { name: 'weather', arguments: '{"city":"Oslo"}' } }],
      },
      { role: 'tool', tool_call_id: 'call_1_0', content: '{"degrees":20}' },
    ])
    await ask('llm', { prompt: '', messages: bodies[1].messages })
    expect(bodies[2].messages).toEqual(bodies[1].messages)
    expect(tools.weather.run).not.toHaveBeenCalled()
  })

  test.each([
    ['wipe', {}],
    ['constructor', {}],
    ['weather', { city: 1 }],
    ['weather', '{"city":'],
  ])('an llm gives back no call of %s with %j', async (...bad) => {
    const { ask } = await models([{ calls: [bad] }], { tools: { weather: weather(), wipe() {} } })
    expect(await ask('llm', { tools: ['weather'] })).toEqual({
      code: 'OUTPUT_INVALID',
      fail: expect.stringContaining(bad[0]),
    })
  })

  test('an agent runs functions and MCP tools, and is told of their errors', async () => {
    const mcp = mcpServers({ s: { url: (await mcpWebServer()).url } })
    onTestFinished(mcp.close)
    const tools = { weather: weather(), wipe: vi.fn(), add: () => 'own' }
    const every = ({ tools }) => ({
      calls: tools
        .filter(({ function: { name } }) => /add|files|broken/.test(name))
        .map((tool) => [tool.function.name, { a: 1, b: 2 }]),
    })
    const { ask, bodies } = await models(
      [{ calls: [oslo, oslo, ['weather', {}], ['wipe', {}]] }, every, '{"value":3}'],
      { tools, mcp },
    )
    const { ok, meta } = await ask('agent', {
      tools: ['weather', 'add', { server: 's' }],
      schema: { type: 'integer' },
      options: { tool_choice: 'required' },
    })
    expect([ok, meta.rounds, meta.usage.total_tokens]).toEqual([3, 2, 30])
    expect(bodies.map((body) => body.tool_choice)).toEqual(['required', 'auto', 'auto'])
    expect(bodies[0].tools.filter((tool) => !/^[\w-]{1,64}$/.test(tool.function.name))).toEqual([])
    expect(bodies[2].messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual([
      '{"city":"Oslo","degrees":20}',
      '{"city":"Oslo","degrees":20}',
      expect.stringContaining('the member "city"'),
      expect.stringContaining('wipe'),
      'own',
      '{"sum":3}',
      expect.stringContaining('The disk is full.'),
      expect.stringMatching(/^run\/node:1\/\w+\.1$/),
    ])
    expect(meta.tool_calls.filter(({ failed }) => failed)).toEqual([
      { server: 's', name: 'broken', arguments: { a: 1, b: 2 }, failed: true },
    ])
    expect(new Set(tools.weather.run.mock.calls.map(([, { id }]) => id)).size).toBe(2)
    expect(tools.wipe).not.toHaveBeenCalled()
  })

  test("an agent's rounds are bounded, and no tool runs past them", async () => {
    const tools = { weather: weather() }
    const { ask } = await models([{ calls: [oslo] }], { tools })
    expect(await ask('agent', { tools: ['weather'], options: { max_rounds: 2 } })).toMatchObject({
      code: 'TOO_MANY_ROUNDS',
      retry: false,
    })
    expect(tools.weather.run).toHaveBeenCalledTimes(2)
  })

  test('a missing tool is found before the model is asked', async () => {
    const { ask, seen } = await models(['Hello'], { tools: { weather: weather() } })
    expect((await ask('agent', { tools: [{ name: 'wether' }] })).fail).toContain('Did you mean "weather"?')
    expect(seen).toEqual([])
  })
})

test('models come from code by name, by alias or from a provider, and an unknown name goes nowhere', async () => {
  const { baseURL, bodies } = await modelServer('Hello')
  const provider = createOpenAICompatible({ name: 'own', baseURL })
  const settings = { model: provider('default'), models: { big: provider('large'), quick: 'small' } }
  for (const model of [undefined, 'big', 'quick', 'other'])
    await call(aiHandlers({ ...settings, provider }).llm, { prompt: 'Hi', model })
  expect(bodies.map(({ model }) => model)).toEqual(['default', 'large', 'small', 'other'])
  expect(await call(aiHandlers(settings).llm, { prompt: 'Hi', model: 'other' })).toMatchObject({
    code: 'NOT_CONFIGURED',
  })
})

test.each([
  'https://api.openai.com/v1',
  'https://a.openai.azure.com/openai/v1',
  'https://a.services.ai.azure.com/openai/v1',
])('a body for %s has max_completion_tokens', (baseURL) =>
  expect(adaptBody({ baseURL }, { max_tokens: 5 })).toEqual({ max_completion_tokens: 5 }),
)

test("the SDK's call options count in the settings and in a node, and the node's win", async () => {
  const settings = {
    temperature: 1,
    maxOutputTokens: 50,
    stopSequences: ['A'],
    headers: { 'x-team': 'a' },
    providerOptions: { openai: { user: 'ann', min_p: 0.5 } },
  }
  const { ask, bodies, seen } = await models(['Hello'], settings)
  await ask('llm', { options: { maxOutputTokens: 5, topP: 0.3, providerOptions: { openai: { min_p: 0.1 } } } })
  expect(bodies[0]).toMatchObject({ temperature: 1, max_tokens: 5, top_p: 0.3, stop: ['A'], user: 'ann', min_p: 0.1 })
  expect(seen[0].headers['x-team']).toBe('a')
  expect(() => aiHandlers({ maxTokens: 5 })).toThrow('Unknown key "maxTokens"')
})
