import { tool } from 'ai'
import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { check, load, orThrow, workflow } from '../../../src/api/index.js'
import { durableAgent } from '../../../src/host/handlers/ai.js'
import { HandlerError, memoryStore, resumeRun, startRun } from '../../../src/host/index.js'
import { verify } from '../../../src/verify/index.js'
import { modelServer } from '../handlers/servers.js'

const inputSchema = z.object({ n: z.number() })
const results = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content)

async function setUp(replies, settings) {
  const { baseURL, bodies } = await modelServer(...replies)
  const agent = durableAgent({ model: 'small', endpoint: { baseURL }, ...settings })
  const store = memoryStore()
  const start = async (options) => (await startRun(agent, { messages: ['Hi'] }, { store, ...options })).run
  const resume = async (options) => (await resumeRun(store, { ...agent, ...options })).run
  return { agent, bodies, start, resume }
}

test('each turn and each call is a request, and errors and bad arguments go back to the model', async () => {
  const execute = vi.fn(({ n }) => (n > 0 ? n * 2 : Promise.reject(new Error('Too small.'))))
  const calls = [
    ['double', { n: 2 }],
    ['double', { n: 0 }],
    ['double', { n: 'two' }],
    ['double', '{"n":'],
    ['wipe', {}],
  ]
  const { start, bodies } = await setUp([{ calls }, 'Four.'], {
    system: 'Say {{this}}.',
    tools: { double: tool({ inputSchema, execute }) },
  })
  const asked = []
  const run = await start({ onEvent: ({ type, request }) => type === 'ask' && asked.push(request.kind) })
  expect([run.status, run.state.reply, asked]).toEqual(['done', 'Four.', ['llm', 'tool', 'tool', 'llm']])
  expect(bodies[0].messages[0]).toEqual({ role: 'system', content: 'Say {{this}}.' })
  expect(results(bodies[1])).toEqual([
    '4',
    'Too small.',
    ...['expected number', 'JSON', 'wipe'].map((said) => expect.stringContaining(said)),
  ])
  expect(execute.mock.calls[0][1]).toMatchObject({
    toolCallId: 'call_1_0',
    messages: [{ role: 'user', content: 'Hi' }],
  })
})

test.each([
  ['needsApproval', { needsApproval: true }, {}, 2],
  ['a function', { needsApproval: async ({ n }) => n > 100 }, {}, 1],
  ['approve', {}, { approve: ['pay'] }, 2],
])('a call that %s guards waits for a person, and runs only if approved', async (_, guard, settings, questions) => {
  for (const approved of [true, false]) {
    const execute = vi.fn(() => 'paid')
    const tools = { pay: tool({ inputSchema, execute, ...guard }) }
    const calls = [
      ['pay', { n: 500 }],
      ['pay', { n: 5 }],
    ]
    const { start, resume, bodies } = await setUp([{ calls }, 'Done.'], { tools, ...settings })
    const { pending } = await start()
    expect(pending).toHaveLength(questions)
    expect(pending[0].payload).toMatchObject({
      prompt: 'Call pay with {"n":500}?',
      options: { name: 'pay', arguments: { n: 500 } },
    })
    expect(execute).toHaveBeenCalledTimes(2 - questions)
    const answers = Object.fromEntries(pending.map(({ id }) => [id, { ok: { approved, reason: 'Too much.' } }]))
    expect((await resume({ answers })).status).toBe('done')
    expect(execute).toHaveBeenCalledTimes(approved ? 2 : 2 - questions)
    expect(results(bodies[1])[0]).toBe(approved ? 'paid' : 'The user denied this call. Too much.')
  }
})

test('after a crash, no finished call is repeated, and the unfinished one has its old key', async () => {
  const crash = new AbortController()
  const quick = vi.fn(() => 'quick')
  const slow = vi.fn(() => (crash.signal.aborted ? 'slow' : new Promise(() => {})))
  const { start, resume, bodies } = await setUp(
    [
      {
        calls: [
          ['quick', {}],
          ['slow', {}],
        ],
      },
      'Done.',
    ],
    { tools: { quick, slow } },
  )
  await start({
    signal: crash.signal,
    onEvent: ({ type, request }) => type === 'answer' && request.kind === 'tool' && crash.abort(),
  })
  expect((await resume()).state.reply).toBe('Done.')
  expect([quick.mock.calls.length, bodies.length]).toEqual([1, 2])
  const [first, second] = slow.mock.calls.map(([, { idempotencyKey }]) => idempotencyKey)
  expect(second).toBe(first)
})

test('its rounds are bounded', async () => {
  const again = vi.fn()
  const { start } = await setUp([{ calls: [['again', {}]] }], { tools: { again }, maxRounds: 2 })
  expect((await start()).fault.message).toContain('after 2 rounds')
  expect(again).toHaveBeenCalledTimes(2)
})

test('a configuration error fails the run, and is not told to the model', async () => {
  const pay = () => Promise.reject(new HandlerError('Set PAY_URL.', { code: 'NOT_CONFIGURED' }))
  const { start, bodies } = await setUp([{ calls: [['pay', {}]] }, 'Sorry.'], { tools: { pay } })
  expect((await start()).fault.message).toContain('Set PAY_URL.')
  expect(bodies).toHaveLength(1)
})

test('without tools it answers at once, also as the child of another workflow', async () => {
  const { agent } = await setUp(['Hello'])
  const flow = workflow({}).call('ask', {
    workflow: agent,
    input: { messages: ['Hi'] },
    result: '{{reply}}',
    output_key: 'reply',
  })
  expect((await startRun(flow.build(), {}, { handlers: agent.handlers })).run.state.reply).toBe('Hello')
})

test.each([
  [{ tools: { pay() {} }, approve: ['pya'] }, 'Did you mean "pay"?'],
  [{ tools: { pay: tool({ inputSchema }) } }, '"pay" has no "execute"'],
  [{ tools: { pay: {} } }, 'tools.pay'],
  [{ sytem: 'Hi' }, 'Did you mean "system"?'],
])('bad settings are refused by name (%#)', (settings, said) => {
  expect(() => durableAgent(settings)).toThrow(said)
})

test('check finds nothing in its workflow', () => {
  const agent = durableAgent({ tools: { pay() {}, look() {} }, approve: ['pay'] })
  expect(check(agent.document, agent)).toEqual([])
})

test('verify shows that a guarded tool never runs unapproved, and finds the edge that would let it', async () => {
  const { document } = durableAgent({ tools: { pay() {}, look() {} }, approve: ['pay'] })
  async function verdicts(workflow) {
    const { invariants } = await verify(orThrow(load(workflow)), { timeout: 100 })
    return Object.fromEntries(invariants.map(({ id, verdict, reason }) => [id, reason ?? verdict]))
  }
  expect(await verdicts(document)).toEqual({ 'pay-is-approved': 'holds', 'marked-calls-are-approved': 'holds' })

  const careless = structuredClone(document)
  const { nodes } = careless.nodes.find(({ id }) => id === 'act').workflow
  nodes.find(({ id }) => id === 'approve').on_error = 'call'
  expect(await verdicts(careless)).toEqual({ 'pay-is-approved': 'broken', 'marked-calls-are-approved': 'broken' })
})
