import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { jsonSchema, tool } from 'ai'
import { type } from 'arktype'
import * as v from 'valibot'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { z as z3 } from 'zod/v3'
import { mcpServers } from '../../../../src/host/handlers/mcp.js'
import { HandlerError } from '../../../../src/host/index.js'
import { mcpWebServer } from '../mcp-web.js'
import { models, otherModel } from './models.js'

const City = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] }
const results = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content)

test.each([
  ['tool() with zod', (execute) => tool({ inputSchema: z.object({ city: z.string() }), execute })],
  ['tool() with zod 3', (execute) => tool({ inputSchema: z3.object({ city: z3.string() }), execute })],
  ['tool() with jsonSchema()', (execute) => tool({ inputSchema: jsonSchema(City), execute })],
  ['parameters of zod', (run) => ({ parameters: z.object({ city: z.string() }), run })],
  ['parameters of ArkType', (run) => ({ parameters: type({ city: 'string' }), run })],
  ['parameters of Valibot', (run) => ({ parameters: toStandardJsonSchema(v.object({ city: v.string() })), run })],
  ['parameters from toJSONSchema', (run) => ({ parameters: z.toJSONSchema(z.object({ city: z.string() })), run })],
])('%s: the model gets its JSON Schema, and the tool only arguments that fit', async (_, make) => {
  const run = vi.fn(({ city }) => ({ city, at: new Date(0) }))
  const calls = [
    ['weather', { city: 5 }],
    ['weather', { city: 'Oslo' }],
  ]
  const { ask, bodies } = await models([{ calls }, 'Warm.'], { tools: { weather: make(run) } })
  expect((await ask('agent', { tools: ['weather'] })).ok).toBe('Warm.')
  expect(bodies[0].tools[0].function.parameters).toMatchObject(City)
  expect(run.mock.calls.map(([input]) => input)).toEqual([{ city: 'Oslo' }])
  expect(results(bodies[1])).toEqual([
    expect.stringContaining('city'),
    '{"city":"Oslo","at":"1970-01-01T00:00:00.000Z"}',
  ])
})

test("an SDK tool gets its parsed input and the SDK's options, and says what the model sees", async () => {
  const execute = vi.fn(() => ({ rows: [1, 2] }))
  const inputSchema = z.object({ n: z.string().transform(Number), unit: z.string().default('C') })
  const toModelOutput = ({ output }) => ({ type: 'text', value: `${output.rows.length} rows` })
  const tools = { find: tool({ description: 'Finds.', strict: true, inputSchema, execute, toModelOutput }) }
  const { ask, bodies } = await models([{ calls: [['find', { n: '7' }]] }, 'Two.'], {
    tools,
    experimental_context: 'db',
  })
  await ask('agent', { tools: ['find'] })
  expect(bodies[0].tools[0].function).toMatchObject({ description: 'Finds.', strict: true })
  expect(execute.mock.calls).toMatchObject([
    [
      { n: 7, unit: 'C' },
      {
        toolCallId: 'call_1_0',
        messages: [{ role: 'user' }],
        experimental_context: 'db',
        abortSignal: expect.any(AbortSignal),
      },
    ],
  ])
  expect(results(bodies[1])).toEqual(['2 rows'])
})

test.each([
  ['no execute', tool({ inputSchema: z.object({}) })],
  ['needsApproval', tool({ inputSchema: z.object({}), needsApproval: true, execute() {} })],
  ['a schema with no JSON Schema', { parameters: v.object({}), run() {} }],
])('an agent refuses a tool with %s before its model is called', async (_, odd) => {
  const { ask, seen } = await models(['Hello'], { tools: { odd } })
  expect(await ask('agent', { tools: ['odd'] })).toEqual({
    code: 'CONFIG_INVALID',
    retry: false,
    fail: expect.stringContaining('"odd"'),
  })
  expect(seen).toEqual([])
})

test('a schema under an unknown key of a node is refused', async () => {
  const { ask } = await models(['Hello'])
  expect((await ask('llm', { tools: [{ name: 'f', input_schema: City }] })).fail).toContain('"input_schema"')
})

test.each([false, true])('a configuration error is never told to the model (streaming: %s)', async (streaming) => {
  const pay = () => Promise.reject(new HandlerError('Set PAY_URL.', { code: 'NOT_CONFIGURED', retry: false }))
  const { ask, seen } = await models([{ calls: [['pay', {}]] }, 'Sorry.'], { tools: { pay } })
  expect(await ask('agent', { tools: ['pay'] }, { streaming })).toMatchObject({ code: 'NOT_CONFIGURED' })
  expect(seen).toHaveLength(1)
})

test.each([false, true])('a large integer in a call arrives as its text (streaming: %s)', async (streaming) => {
  const { ask } = await models([{ calls: [['remove', '{"id":9007199254740993,"n":1}']] }])
  const { ok } = await ask('llm', { tools: [{ name: 'remove' }] }, { streaming })
  expect(ok.tool_calls[0].arguments).toEqual({ id: '9007199254740993', n: 1 })
})

async function pictureServer() {
  const mcp = mcpServers({ s: { url: (await mcpWebServer()).url } })
  onTestFinished(mcp.close)
  return mcp
}

test("an MCP tool's image reaches an endpoint as an image", async () => {
  const { ask, bodies } = await models([{ calls: [['picture', {}]] }, 'A cat'], { mcp: await pictureServer() })
  await ask('agent', { tools: [{ server: 's' }] })
  expect(bodies[1].messages.slice(2)).toEqual([
    { role: 'tool', tool_call_id: 'call_1_0', content: '[An image, which follows.]' },
    { role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }] },
  ])
})

test("an MCP tool's image reaches another provider inside the result", async () => {
  const model = otherModel(
    [{ type: 'tool-call', toolCallId: 'c', toolName: 'picture', input: '{}' }],
    [{ type: 'text', text: 'A cat' }],
  )
  await (await models([], { model, mcp: await pictureServer() })).ask('agent', { tools: [{ server: 's' }] })
  expect(model.calls[1].prompt[2].content[0].output).toEqual({
    type: 'content',
    value: [{ type: 'image-data', data: 'AAAA', mediaType: 'image/png' }],
  })
})
