import { convertToModelMessages } from 'ai'
import { expect, test } from 'vitest'
import { models, otherModel } from './models.js'

const text = (said) => ({ type: 'text', text: said })
const weatherCall = { id: 'c', type: 'function', function: { name: 'weather', arguments: '{"city":"Oslo"}' } }

const posted = [
  { id: '1', role: 'user', parts: [text('Weather?')] },
  {
    id: '2',
    role: 'assistant',
    parts: [
      { type: 'step-start' },
      { type: 'tool-weather', toolCallId: 'c', state: 'output-available', input: { city: 'Oslo' }, output: { c: 20 } },
      { type: 'step-start' },
      text('Warm.'),
    ],
  },
]

test.each([
  ['UIMessages', async () => posted],
  ['ModelMessages', async () => JSON.parse(JSON.stringify(await convertToModelMessages(posted)))],
])('%s are sent whole', async (_, make) => {
  const { ask, bodies } = await models(['Bye'])
  await ask('llm', { messages: await make() })
  expect(bodies[0].messages).toEqual([
    { role: 'user', content: 'Weather?' },
    { role: 'assistant', content: null, tool_calls: [weatherCall] },
    { role: 'tool', tool_call_id: 'c', content: '{"c":20}' },
    { role: 'assistant', content: 'Warm.' },
    { role: 'user', content: 'Hi' },
  ])
})

test.each([
  [{ role: 'user', contnet: 'hello' }, '"contnet"'],
  [{ role: 'assistant', contnet: 'hello' }, '"contnet"'],
  [{ role: 'tool', tool_call_id: 'c', result: 1 }, '"result"'],
  [{ role: 'user', content: null }, 'messages.1.content'],
  [{ role: 'user', parts: 'hello' }, 'messages.1.parts'],
  [{ role: 'user', parts: [{ type: 'txet', text: 'hello' }] }, '"txet"'],
  [{ role: 'user', parts: [{ type: 'text', txet: 'hello' }] }, 'messages.1'],
  [{ role: 'user', content: [{ type: 'input_text', text: 'hello' }] }, '"input_text"'],
  [{ role: 'user', content: [text('a'), { type: 'video' }] }, '"video"'],
  [{ role: 'tool', content: [{ type: 'tool-result', result: 1 }] }, 'messages.1'],
  [{ type: 'human', data: { content: 'hello' } }, 'role'],
  [7, 'messages'],
])('%j is refused by name, and no model is called', async (message, named) => {
  const { ask, seen } = await models(['Hello'])
  const answer = await ask('llm', { messages: ['A', message] })
  expect(answer).toMatchObject({ code: 'REQUEST_INVALID', retry: false })
  expect(answer.fail.replace(/\[(\d)\]/, '.$1')).toContain(named)
  expect(seen).toEqual([])
})

test('a result whose call was cut off is left out, with a warning', async () => {
  const { ask, bodies } = await models(['Bye'])
  const messages = [
    { role: 'tool', tool_call_id: 'c', content: 20 },
    { role: 'assistant', content: 'Warm.' },
  ]
  expect((await ask('llm', { messages })).meta.warnings).toEqual([expect.stringContaining('left out')])
  expect(bodies[0].messages.map(({ role }) => role)).toEqual(['assistant', 'user'])
})

test('a node with only a system text sends no empty message', async () => {
  const { ask, bodies } = await models(['A joke'])
  await ask('llm', { prompt: '', system: 'Tell a joke.' })
  expect(bodies[0].messages).toEqual([{ role: 'user', content: 'Tell a joke.' }])
})

const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA', detail: 'low' } }
const detailed = {
  prompt: '',
  messages: [
    { role: 'user', name: 'ann', content: 'Look' },
    { role: 'assistant', name: 'bot', content: 'Where?' },
    { role: 'user', name: 'bo', content: [image] },
  ],
  tools: [{ name: 'f', strict: true }],
  options: { reasoning_effort: 'low' },
}

test("names, an image's detail and a tool's strict reach an endpoint", async () => {
  const { ask, bodies } = await models(['A cat'])
  expect((await ask('llm', detailed)).meta.warnings).toBeUndefined()
  expect(bodies[0].messages).toEqual(detailed.messages)
  expect(bodies[0].tools[0].function.strict).toBe(true)
})

test('what another provider is not given is named in a warning', async () => {
  const { ask } = await models([], { model: otherModel([text('A cat')]) })
  expect((await ask('llm', detailed)).meta.warnings).toEqual(
    ['name', 'image_url.detail', 'reasoning_effort'].map((feature) => expect.stringContaining(feature)),
  )
})

async function twoTurns(ask, options) {
  const { ok } = await ask('llm', { tools: [{ name: 'weather' }] }, options)
  const result = { role: 'tool', tool_call_id: ok.tool_calls[0].id, content: 20 }
  return ask('llm', { prompt: '', messages: ['Hi', ok, result], tools: [{ name: 'weather' }] }, options)
}

const signature = { extra_content: { google: { thought_signature: 'signed' } } }

test.each([false, true])(
  'reasoning and a thought signature go back with the calls (streaming: %s)',
  async (streaming) => {
    const first = { reasoning_content: 'I must look.', content: 'One moment.', calls: [['weather', {}, signature]] }
    const { ask, bodies } = await models([first, 'Warm.'])
    await twoTurns(ask, { streaming })
    const expected = { reasoning_content: 'I must look.', content: 'One moment.', tool_calls: [signature] }
    expect(bodies[1].messages[1]).toMatchObject(expected)
    await ask('llm', { prompt: '', messages: bodies[1].messages })
    expect(bodies[2].messages).toEqual(bodies[1].messages)
  },
)

test('an agent sends a thought signature back too', async () => {
  const { ask, bodies } = await models([{ calls: [['weather', {}, signature]] }, 'Warm.'], {
    tools: { weather: () => 20 },
  })
  await ask('agent', { tools: ['weather'] })
  expect(bodies[1].messages[1].tool_calls).toMatchObject([signature])
})

test.each([
  { anthropic: { signature: 'signed' } },
  { openai: { itemId: 'rs_1', reasoningEncryptedContent: 'sealed' } },
])('reasoning goes back with %j', async (metadata) => {
  const reasoning = { type: 'reasoning', text: '' }
  const toolCall = { type: 'tool-call', toolCallId: 'c', toolName: 'weather' }
  const model = otherModel(
    [
      { ...reasoning, providerMetadata: metadata },
      { ...toolCall, input: '{}' },
    ],
    [text('Warm.')],
  )
  await twoTurns((await models([], { model })).ask)
  expect(model.calls[1].prompt[1].content).toMatchObject([{ ...reasoning, providerOptions: metadata }, toolCall])
})
