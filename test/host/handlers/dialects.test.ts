// The other products' files, on the built-in handlers.
import { fileURLToPath } from 'node:url'
import { expect, test, vi } from 'vitest'
import { load, orThrow, start } from '../../../src/api/index.js'
import { liveHandlers } from '../../../src/host/handlers/live.js'
import { drive } from '../../../src/host/index.js'
import { json, mailServer, modelServer, webServer } from './servers.js'

async function run(document, input, { baseURL }, config = {}) {
  const { handlers } = liveHandlers(config, { OPENAI_BASE_URL: baseURL, OPENAI_MODEL: 'small' })
  const program = orThrow(load(document))
  return (await drive(program, orThrow(start(program, input)), { handlers })).run
}

function chain(last, steps) {
  const nodes = [['start', {}], ...steps, [last, {}]].map(([type, data], at) => ({
    id: `n${at}`,
    type,
    position: { x: 0, y: 0 },
    data,
  }))
  return { nodes, edges: nodes.slice(1).map(({ id }, at) => ({ id: `e${at}`, source: `n${at}`, target: id })) }
}

const superstep = (fields, ...steps) => ({
  name: 'Test',
  state: Object.entries(fields).map(([name, type]) => ({ name, type })),
  ...chain('end', steps),
})
const studio = (...steps) => ({ version: 1, ...chain('stop', steps) })
const MODEL = { provider: 'openai', model: 'gpt-4o-mini' }

test.each([
  [
    '{"risk":"high","grade":1.5,"spam":0}',
    { status: 'done', state: { risk: 'high', all: { grade: { score: 1.5 }, spam: { noul: 0 } } } },
  ],
  ['{"risk":"high","grade":3,"spam":0}', { status: 'failed', fault: { message: expect.stringContaining('/grade') } }],
])("Superstep's Decision is put to the default model, which says %s", async (reply, outcome) => {
  const server = await modelServer(reply)
  const questions = [
    {
      id: 'risk',
      type: 'choice',
      instructions: 'How risky?',
      field: 'risk',
      options: [{ label: 'low' }, { label: 'high', description: 'Over 500' }],
    },
    { id: 'grade', type: 'score', instructions: 'How good?', levels: ['poor', 'fair', 'good'] },
    { id: 'spam', type: 'noul', instructions: 'Is it spam?' },
  ]
  const document = superstep({ order: 'object', risk: 'string', all: 'object' }, [
    'decision',
    { model: 'jev-latest', text: '{{state.order}}', questions, output_field: 'all' },
  ])
  expect(await run(document, { order: { sum: 900 } }, server)).toMatchObject(outcome)
  expect(server.bodies).toMatchObject([
    { model: 'small', messages: [{ content: expect.stringContaining('Over 500') }, { content: '{"sum":900}' }] },
  ])
})

test('Superstep stores a response of any status, and sends only the email that has a credential', async () => {
  const [web, mail] = [await webServer((_, response) => json(response, { found: false }, 404)), await mailServer()]
  const email = { to: 'ann@example.com', subject: 'Hello', body: 'Hi' }
  const document = superstep(
    { got: 'object', dry: 'object', wet: 'object' },
    ['tool', { mode: 'http', url: web.url, output_field: 'got' }],
    ['email', { ...email, output_field: 'dry' }],
    ['email', { ...email, credential_id: 'mail', output_field: 'wet' }],
  )
  const config = { http: { allow: [web.host] }, email: { transport: mail.url, from: 'shop@example.com' } }
  expect((await run(document, {}, {}, config)).state).toMatchObject({
    got: { found: false },
    dry: { sent: false },
    wet: { sent: true },
  })
  expect(mail.mails).toHaveLength(1)
})

test.each([
  ['{"tier":"gold"}', { state: { lead: { tier: 'gold' } } }],
  ['{"level":"gold"}', { fault: { code: 'OUTPUT_INVALID' } }],
])("Studio's output class is a schema of the config, held against %s", async (reply, outcome) => {
  const server = await modelServer(reply)
  const schema = { type: 'object', required: ['tier'] }
  const document = studio(['llm', { ...MODEL, structured: true, output_class: 'App\\Lead', output_key: 'lead' }])
  expect(await run(document, { input: 'Hi' }, server, { ai: { schemas: { 'App\\Lead': schema } } })).toMatchObject(
    outcome,
  )
  expect(server.bodies[0].response_format.json_schema.schema).toEqual(schema)
})

test("Studio's classifier tells the model what its intents mean", async () => {
  const server = await modelServer('{"value":"b"}')
  const document = studio([
    'intent_classifier',
    {
      ...MODEL,
      intents: [
        { id: 'a', name: 'Sales' },
        { id: 'b', name: 'Billing' },
      ],
    },
  ])
  document.edges = [document.edges[0], ...['a', 'b'].map((id) => ({ ...document.edges[1], id, sourceHandle: id }))]
  expect((await run(document, { input: 'My invoice' }, server)).state.intent_name).toBe('Billing')
  expect(server.bodies[0].messages[0].content).toContain('Billing')
})

test("Studio's knowledge base is a source, whose best hit passes a threshold", async () => {
  const sources = { 7: fileURLToPath(new URL('../../../docs', import.meta.url)) }
  const { state } = await run(
    studio(['rag', { knowledge_base_id: 7, threshold: 0.99 }]),
    { input: 'SMTP_HOST' },
    {},
    { retrieve: { sources } },
  )
  expect(state.rag_context).toMatchObject({ top_score: 1, context: expect.stringContaining('SMTP_HOST') })
})

test.each([
  [false, 'done', 1],
  [true, 'failed', 0],
])("Studio's agent with require_tool_approval %s ends %s", async (require_tool_approval, status, calls) => {
  const refund = vi.fn()
  const document = studio(['agent', { ...MODEL, require_tool_approval }])
  document.nodes.push({ id: 't', type: 'tool', data: { tool_ref: 'shop:refund' } })
  document.edges.push({ id: 'b', source: 't', target: 'n1', targetHandle: 'tools' })
  const server = await modelServer(({ tools }) => ({ calls: [[tools[0].function.name, {}]] }), 'Done.')
  expect((await run(document, { input: 'Hi' }, server, { tools: { 'shop:refund': refund } })).status).toBe(status)
  expect(refund).toHaveBeenCalledTimes(calls)
})
