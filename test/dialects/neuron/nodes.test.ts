import { expect, test } from 'vitest'
import { simulate } from '../../../src/api/index.js'
import { agent, chain, graph, oks, programOf, run, set } from './graphs.js'

test('requests carry the native payloads', () => {
  const intents = [{ id: 'a' }, { id: 'b' }]
  const document = graph(
    {
      l: ['llm', { prompt: 'P', provider: 'openai', model: 'small', structured: true, output_class: 'Lead' }],
      g: agent({ instructions: 'Be brief' }),
      r: ['rag', { knowledge_base_id: 3, query: ' q ', threshold: '0.5' }],
      t: ['tool', { tool_ref: 'db:1', parameters: [] }],
      m: ['mcp', { mcp_server: 'files', tool_name: 'read', parameters: { path: '$input' } }],
      c: ['intent_classifier', { intents }],
    },
    'start>l>g>r>t>m>c.a>stop',
  )
  document.edges.push(...['t', 'm'].map((source) => ({ source, target: 'g', targetHandle: 'tools' })))
  const kinds = []
  const answers = { l: oks({}), g: oks('x'), r: oks([]), t: oks(1), m: oks(1), c: oks('a') }
  const onEvent = (event) => event.type === 'ask' && kinds.push(event.request.kind)
  expect(simulate(programOf(document), { input: 'hi' }, answers, { onEvent }).payloads).toEqual({
    l: [
      {
        prompt: 'P',
        model: 'small',
        schema: { type: 'object' },
        options: { provider: 'openai', output_class: 'Lead' },
      },
    ],
    g: [
      {
        prompt: 'hi',
        system: 'Be brief',
        model: 'small',
        tools: ['db:1', { server: 'files', name: 'read' }],
        options: { provider: 'openai' },
      },
    ],
    r: [{ source: '3', query: 'q', top_k: 5, options: { threshold: 0.5 } }],
    t: [{ name: 'db:1', arguments: {} }],
    m: [{ server: 'files', name: 'read', arguments: { path: 'hi' } }],
    c: [{ prompt: 'hi', choices: ['a', 'b'], options: { intents } }],
  })
  expect(kinds).toEqual(['llm', 'agent', 'retrieve', 'tool', 'mcp', 'decide'])
})

test.each([
  [0, []],
  ['2.9', [2]],
  [5, [5]],
  [6, []],
])('a delay of %j asks for the timers %j', (seconds, expected) => {
  const timers = []
  const onEvent = (event) => event.type === 'ask' && timers.push(event.request.payload.seconds)
  simulate(programOf(chain({ d: ['delay', { seconds }] })), {}, {}, { onEvent })
  expect(timers).toEqual(expected)
})

test("a node's budgets lie over those of its saved agent", () => {
  const saved = { meta: {}, definition: { instructions: 'Help', memory_config: { budget_state: 5, budget_rag: 5 } } }
  const node = {
    agent_ref: 'helper',
    message: '{{a}}|{{rag_context}}',
    budget_state: 1,
    memory_config: { budget_rag: '6' },
  }
  const template = { meta: { id: 't', agents: ['helper'] }, graph: chain({ g: ['agent', node] }) }
  const long = 'x'.repeat(99)
  const { payloads } = run(template, { a: long, rag_context: long }, {}, { workflows: { 'agent:helper': saved } })
  expect(payloads.g[0]).toMatchObject({ system: 'Help', prompt: 'xxxx\n\n[truncated]|xxxxxxxx\n\n[truncated]' })
})

test("a saved agent's need for approval reaches the handler", () => {
  const template = { meta: { id: 't', agents: ['helper'] }, graph: chain({ g: ['agent', { agent_ref: 'helper' }] }) }
  const workflows = { 'agent:helper': { meta: {}, definition: { require_tool_approval: true } } }
  expect(run(template, {}, {}, { workflows }).payloads.g[0].options.require_tool_approval).toBe(true)
})

test.each([
  agent({ budget_rag: 1.5 }),
  agent({ budget_state: '0' }),
  agent({ memory_config: { budget_state: true } }),
  agent({ agent_id: 'helper' }),
  agent({ structured: 1 }),
  ['llm', { prompt: ['a list'] }],
  ['rag', { knowledge_base_id: '' }],
])('%s %j fails before asking', (...node) => {
  const { fault, requests } = run(chain({ n: node }))
  expect([fault.code, fault.node, requests]).toEqual(['NODE_INVALID', 'n', {}])
})

test('a null setting takes its default, and "" is a key like any other', () => {
  const document = chain({ a: ['llm', { prompt: null, output_key: null }], b: ['llm', { output_key: '' }] })
  expect(run(document, { input: 'hi' }, { a: oks('0'), b: oks('') }).state).toEqual({
    input: 'hi',
    llm_response: '0',
    '': null,
  })
})

test('keys such as __proto__ are ordinary', () => {
  const document = graph(
    {
      f: ['fork'],
      a: set('__proto__', { x: 1 }),
      j: ['join'],
      stop: ['stop', { reply: '{{__proto__}}{{parallel_results}}' }],
    },
    'start>f>j>stop f.__proto__>a>j',
  )
  document.nodes[2].id = document.edges[3].target = document.edges[4].source = '__proto__'
  expect(run(document).state.reply).toBe('{"x":1}{"__proto__":{"x":1}}')
})

test("a template can read the run's ids", () => {
  const document = chain({ stop: ['stop', { reply: '{{__studio_run_id}} {{__current_node_id}} {{__studio_now}}' }] })
  expect(simulate(programOf(document), { __studio_now: 'noon' }, {}, { runId: 'r1' }).state.reply).toBe('r1 stop noon')
})

test("a fault in a person's question is that node's, and clears nothing", () => {
  const { fault, state } = run(chain({ h: ['human', { prompt: '{{var.KEY}}' }] }), { human_response: 'old' })
  expect([fault.code, fault.node, state.human_response]).toEqual(['TEMPLATE_REF_INVALID', 'h', 'old'])
})

test('no id collides with a node that the dialect adds', () => {
  const { visits } = run(chain({ h: ['human'], 'h~0': set('a') }), {}, { h: oks('yes') })
  expect(visits).toEqual({ h: 1, 'h~0': 1, stop: 1 })
})

test('a child without a reply gives its state as text', () => {
  const workflows = { 2: chain({ s: set('a') }) }
  const { state } = run(chain({ c: ['run_workflow', { workflow_id: 2 }] }), { input: 'hi' }, {}, { workflows })
  expect(state.child_output).toBe('{"input":"hi","a":1}')
})

test('the flat dialect leaves paths as written', () => {
  const document = chain({ stop: ['stop', { reply: '{{a}} {{a.b}} {{ a }}' }] })
  expect(run(document, { a: { b: 1 } }, {}, { dialect: 'neuron-flat' }).state.reply).toBe('{"b":1} {{a.b}} {{ a }}')
})
