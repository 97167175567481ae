// MCP servers written by hand, for what the SDK's own server would not send.
import { expect, onTestFinished, test } from 'vitest'
import { mcpServers } from '../../../src/host/handlers/mcp.js'
import { call } from './call.js'
import { json, webServer } from './servers.js'

const started = { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }
const replyWith = (id, content) => `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":${content}}}`
const asEvents = (response, text) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text)
const asJson = (response, text) => response.writeHead(200, { 'content-type': 'application/json' }).end(text)

async function callTool(server, options) {
  const mcp = mcpServers({ s: server })
  onTestFinished(mcp.close)
  await mcp.tools('s', new AbortController().signal)
  return call(mcp.handler, { server: 's', name: 'f', arguments: {} }, options)
}

const serve = (respond, outputSchema) =>
  webServer(({ body }, response) => {
    const { id, method } = JSON.parse(body || '{}')
    if (id === undefined) return response.writeHead(body ? 202 : 405).end()
    if (method === 'tools/call') return respond(response, id)
    const tools = [{ name: 'f', inputSchema: { type: 'object' }, outputSchema }]
    return json(response, { jsonrpc: '2.0', id, result: method === 'initialize' ? started : { tools } })
  }).then(({ url }) => ({ url }))

test.each([
  [{ type: 'object', properties: { at: { prefixItems: [{ type: 'number' }], items: false } } }],
  [
    {
      $schema: 'http://json-schema.org/draft-07/schema#',
      type: 'object',
      properties: { at: { items: [{ type: 'number' }] } },
    },
  ],
])('a result is checked by the draft of its outputSchema: %j', async (schema) => {
  const giving = (content) => serve((response, id) => asJson(response, replyWith(id, content)), schema)
  expect(await callTool(await giving('{"at":[1]}'))).toEqual({ ok: { at: [1] } })
  expect(await callTool(await giving('{"at":["a"]}'))).toMatchObject({ code: 'MCP_ERROR' })
})

test.each([
  ['ends', (response) => asEvents(response, ': working\n\n')],
  [
    'is cut',
    (response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': working\n\n', () => response.destroy()),
  ],
])('a stream that %s with no reply fails at once', async (_, respond) => {
  expect(await callTool(await serve(respond))).toMatchObject({ code: 'CONNECTION_FAILED' })
})

const large = '{"id":9007199254740993}'
const program = `
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line)
    const result = method === 'initialize' ? ${JSON.stringify(started)} : { tools: [] }
    if (method === 'tools/call') console.log('${replyWith("' + id + '", large)}')
    else if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
  })`
const withId = { type: 'object', properties: { id: { type: 'integer' } } }

test.each([
  ['JSON', () => serve((response, id) => asJson(response, replyWith(id, large)), withId)],
  ['events', () => serve((response, id) => asEvents(response, `data: ${replyWith(id, large)}\r\n\r\n`), withId)],
  ['stdio', () => ({ command: process.execPath, args: ['-e', program] })],
])('a large integer arrives as its text over %s, but for another dialect', async (_, start) => {
  expect(await callTool(await start())).toEqual({ ok: { id: '9007199254740993' } })
  expect(await callTool(await start(), { dialect: 'superstep' })).toEqual({ ok: { id: 2 ** 53 } })
})
