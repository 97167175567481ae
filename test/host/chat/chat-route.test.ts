import { describe, expect, test, vi } from 'vitest'
import { chatRoute, durableAgent, toChatResponse } from '../../../src/host/handlers/ai.js'
import { memoryStore, startRun, streamRun } from '../../../src/host/index.js'
import { models } from '../handlers/ai/models.js'
import { json, modelServer, sendEvent, startStream } from '../handlers/servers.js'
import { answerApproval, createChat, shown } from './client.js'

async function setUp(replies, settings) {
  const { baseURL, bodies } = await modelServer(...replies)
  const stores = new Map()
  const store = (runId) => stores.get(runId) ?? stores.set(runId, memoryStore()).get(runId)
  const route = chatRoute(durableAgent({ model: 'small', endpoint: { baseURL }, ...settings }), { store })
  return {
    bodies,
    route,
    stores,
    chat: createChat({ fetch: (_, init) => route(new Request('http://chat.test/', init)) }),
  }
}

async function chatWith(nodes, handlers, options) {
  const chat = createChat({
    fetch: async () => toChatResponse(streamRun({ stepfold: 1, nodes }, {}, { handlers }), options),
  })
  await chat.sendMessage({ text: 'Hi' })
  return chat
}

test('the client gets reasoning, calls, results and text, and posts them back as history', async () => {
  const replies = [
    {
      reasoning_content: 'Hm.',
      calls: [
        ['add', { a: 1 }],
        ['wipe', {}],
      ],
    },
    'It is 2.',
    'Bye.',
  ]
  const { chat, bodies } = await setUp(replies, { tools: { add: ({ a }) => a + 1 } })
  await chat.sendMessage({ text: '1 + 1?' })
  expect(shown(chat)).toEqual([
    'step-start',
    'reasoning done',
    'tool-add output-available',
    'tool-wipe output-error',
    'step-start',
    'It is 2.',
  ])
  await chat.sendMessage({ text: 'Thanks' })
  expect([chat.status, shown(chat)]).toEqual(['ready', ['step-start', 'Bye.']])
  expect(bodies[2].messages.slice(0, -2)).toEqual(bodies[1].messages)
})

test.each([
  ['as the client has it', () => {}],
  ['though the client has no note of the refusal', (part) => delete part.approval],
])('a denied call does not run, and the chat goes on from it %s', async (_, change) => {
  const pay = vi.fn()
  const { chat } = await setUp([{ calls: [['pay', {}]] }, 'Then not.', 'Bye.'], { tools: { pay }, approve: ['pay'] })
  await chat.sendMessage({ text: 'Pay' })
  await answerApproval(chat, false)
  await chat.sendMessage()
  expect(shown(chat)).toEqual(['step-start', 'tool-pay output-denied', 'step-start', 'Then not.'])
  expect(chat.lastMessage.parts[1].approval.approved).toBe(false)
  change(chat.lastMessage.parts[1])
  await chat.sendMessage({ text: 'Thanks' })
  expect([chat.status, shown(chat)]).toEqual(['ready', ['step-start', 'Bye.']])
  expect(pay).not.toHaveBeenCalled()
})

test.each(['c', ''])('calls that share the id %j each run with their own arguments', async (id) => {
  const pay = vi.fn()
  const { baseURL, bodies } = await modelServer({ calls: [1, 2, 3].map((n) => ['pay', { n }, { id }]) }, 'Paid.')
  const { run } = await startRun(durableAgent({ model: 'small', endpoint: { baseURL }, tools: { pay } }), {
    messages: ['Pay'],
  })
  expect([run.status, pay.mock.calls.map(([{ n }]) => n)]).toEqual(['done', [1, 2, 3]])
  expect(new Set(bodies[1].messages.flatMap(({ tool_call_id }) => tool_call_id || [])).size).toBe(3)
})

test('a denial reads as one in later turns, also after an earlier call with the same id', async () => {
  const calling = (name) => ({ calls: [[name, {}, { id: 'c' }]] })
  const tools = { look: () => 'Seen.', pay: vi.fn() }
  const { chat, bodies } = await setUp([calling('look'), calling('pay'), 'Then not.', 'Bye.'], {
    tools,
    approve: ['pay'],
  })
  await chat.sendMessage({ text: 'Pay' })
  await answerApproval(chat, false, 'Paid by cheque')
  await chat.sendMessage()
  await chat.sendMessage({ text: 'Thanks' })
  const results = bodies[3].messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
  expect(results).toEqual(['Seen.', 'The user denied this call. Paid by cheque'])
})

describe('a client that stops while an approved call runs', () => {
  async function stopped(...later) {
    let finish
    const pay = vi.fn(() => new Promise((resolve) => (finish = resolve)))
    const setting = await setUp([{ calls: [['pay', { n: 1 }, { id: 'c' }]] }, ...later], {
      tools: { pay },
      approve: ['pay'],
    })
    const { chat, stores, bodies } = setting
    await chat.sendMessage({ text: 'Pay' })
    await answerApproval(chat, true)
    const answering = chat.sendMessage()
    await vi.waitFor(() => expect(pay).toHaveBeenCalled(), 60_000)
    await Promise.all([chat.stop(), answering])
    finish('Paid.')
    await vi.waitFor(() => expect(bodies.length).toBe(2), 60_000)
    await vi.waitFor(async () => (await [...stores.values()][0].lock())(), 60_000)
    return { ...setting, pay }
  }

  test('is shown the next call as it is, though the server reuses the id', async () => {
    const { chat } = await stopped({ calls: [['pay', { n: 999 }, { id: 'c' }]] })
    await chat.sendMessage()
    const asked = chat.lastMessage.parts.filter(({ state }) => state === 'approval-requested')
    expect(asked.map(({ input }) => input)).toEqual([{ n: 999 }])
  })

  test('gets the finished answer when it regenerates, and only then another', async () => {
    const { chat, pay } = await stopped('Done.', 'Another.')
    await chat.regenerate()
    expect([shown(chat).at(-1), pay.mock.calls.length]).toEqual(['Done.', 1])
    await chat.regenerate()
    expect(shown(chat).at(-1)).toBe('Another.')
  })

  test('has the model told that the call may have been made', async () => {
    const { chat, bodies } = await stopped('Done.', 'Perhaps.')
    await chat.sendMessage({ text: 'Did it go through?' })
    expect(bodies[2].messages.find(({ role }) => role === 'tool').content).toContain('may have been carried out')
  })
})

test('an approved call runs once, with the arguments that the model gave, whatever the client posts', async () => {
  const pay = vi.fn()
  const { chat } = await setUp([{ calls: [['pay', { n: 5 }]] }, 'Paid.'], { tools: { pay }, approve: ['pay'] })
  await chat.sendMessage({ text: 'Pay' })
  await answerApproval(chat, true)
  chat.lastMessage.parts[1].input.n = 500
  const approved = structuredClone(chat.messages)
  await chat.sendMessage()
  chat.messages = approved
  await chat.sendMessage()
  expect(chat.lastMessage.parts.slice(-3)).toMatchObject([
    { input: { n: 5 }, state: 'output-available' },
    {},
    { text: 'Paid.' },
  ])
  expect(pay.mock.calls.map(([given]) => given)).toEqual([{ n: 5 }])
})

test('the text of a failed attempt is marked, and left out of the history', async () => {
  const { chat, bodies } = await setUp([(_, response) => startStream(response, 'Half').end(), 'Whole.', 'Bye.'])
  await chat.sendMessage({ text: 'Hi' })
  const texts = chat.lastMessage.parts.filter(({ type }) => type === 'text')
  expect(texts.map(({ text, providerMetadata }) => [text, providerMetadata?.stepfold.discarded])).toEqual([
    ['Half', true],
    ['Whole.', undefined],
  ])
  await chat.sendMessage({ text: 'Thanks' })
  expect(bodies[2].messages.map(({ content }) => content)).toEqual(['Hi', 'Whole.', 'Thanks'])
})

test('regenerating mends a failed run without repeating its tools, and gives a finished one a new answer', async () => {
  const look = vi.fn()
  const log = vi.spyOn(console, 'error').mockReturnValue()
  const refuse = (_, response) => json(response, { error: { message: 'No credit for acme' } }, 402)
  const { chat } = await setUp([{ calls: [['look', {}]] }, refuse, 'Found.', 'Another.'], { tools: { look } })
  await chat.sendMessage({ text: 'Look' })
  expect([chat.status, chat.error.message]).toEqual(['error', 'The run failed: EFFECT_FAILED.'])
  expect(log.mock.calls[0][0].message).toContain('No credit')
  await chat.regenerate()
  expect(shown(chat)).toEqual(['step-start', 'tool-look output-available', 'step-start', 'Found.'])
  await chat.regenerate()
  expect(shown(chat)).toEqual(['step-start', 'Another.'])
  expect(look).toHaveBeenCalledTimes(1)
})

test('a client that left in mid-answer and asks again gets that answer whole', async () => {
  let open
  const { chat, bodies, stores } = await setUp([(_, response) => (open = startStream(response, 'Half'))])
  const answering = chat.sendMessage({ text: 'Hi' })
  await vi.waitFor(() => expect(shown(chat)).toEqual(['step-start', 'Half']), 60_000)
  await Promise.all([chat.stop(), answering])
  const lock = vi.spyOn([...stores.values()][0], 'lock')
  const again = chat.regenerate()
  await vi.waitFor(() => expect(lock).toHaveBeenCalled(), 60_000)
  sendEvent(open, { choices: [{ delta: { content: ' and half' }, finish_reason: 'stop' }] })
  open.end()
  await again
  expect([shown(chat), bodies.length]).toEqual([['step-start', 'Half and half'], 1])
})

test.each([
  ['{', 'Expected an object'],
  ['{"id":"c"}', '"messages" is missing'],
  ['{"id":"c","messages":[{"role":"user","content":"Hi"}]}', 'UIMessage'],
  ['{"id":"c","messages":[{"role":"system","parts":[]},{"role":"user","parts":[]}]}', 'of the user or the assistant'],
])('the post %s is refused', async (body, said) => {
  const response = await (await setUp([])).route(new Request('http://chat.test/', { method: 'POST', body }))
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(said)])
})

test("toChatResponse shows an agent node's rounds, but no structured output", async () => {
  const { handlers } = await models(['{"a":1}', { calls: [['add', {}]] }, 'It is 2.'], { tools: { add: () => 2 } })
  const nodes = [
    { id: 'plan', type: 'llm', prompt: 'Plan', schema: { type: 'object' }, next: 'work' },
    { id: 'work', type: 'agent', prompt: 'Work', tools: ['add'] },
  ]
  expect(shown(await chatWith(nodes, handlers))).toEqual([
    'step-start',
    'tool-add output-available',
    'step-start',
    'It is 2.',
  ])
})

test("toChatResponse shows the chosen nodes, a handler's data, the reply and a question", async () => {
  const llm = ({ node }, { emit }) => (emit({ type: 'data-progress', data: node }), `From ${node}`)
  const asking = [
    { id: 'a', type: 'llm', next: 'b' },
    { id: 'b', type: 'llm', next: 'c' },
  ]
  const waiting = await chatWith([...asking, { id: 'c', type: 'human', prompt: 'Good?' }], { llm }, { show: ['b'] })
  expect(shown(waiting)).toEqual(['data-progress', 'data-progress', 'step-start', 'From b', 'data-question'])
  expect(shown(await chatWith([{ id: 'a', type: 'stop', reply: 'Closed.' }]))).toEqual(['step-start', 'Closed.'])
})
