import { expect, test } from 'vitest'
import { check } from '../../../src/api/index.js'
import { agent, chain, codes, graph, set } from './graphs.js'

const forked = (nodes, edges) => graph({ f: ['fork'], j: ['join'], ...nodes }, `start>f>j>stop ${edges}`)
const reply = (text) => ['stop', { reply: text }]
const testing = (rule, before = {}) =>
  graph(
    { ...before, c: ['condition', rule] },
    `${['start', ...Object.keys(before), 'c.true'].join('>')}>stop c.false>stop`,
  )
const call = (data = {}) => chain({ c: ['run_workflow', { workflow_id: 2, ...data }] })
const found = { state_key: 'lead', operator: 'contains', value: '@' }

test.each([
  [
    'a prompt with JSON in it',
    chain({ a: ['llm', { prompt: '{{input}} as {{"a": 1}} or {"a": {"b": 1}} {{ name: "x" }}' }] }),
  ],
  ['a read of the input', chain({ stop: reply('{{tier}} {{lead.name}}') })],
  [
    'a loop that tests what its body writes',
    graph(
      { l: ['loop', found], a: ['llm', { prompt: '{{lead}}', output_key: 'lead' }] },
      'start>l.continue>a>l.exit>stop',
    ),
  ],
  [
    'reads after a join',
    forked(
      { a: set('a'), h: ['human'], b: set('b'), stop: reply('{{a}}{{b}}{{human_response}}{{parallel_results.x}}') },
      'f.x>a>j f.y>h>b>j',
    ),
  ],
  [
    'exclusive arms of one branch that write one key',
    forked({ c: ['condition'], a: set('k'), b: set('k') }, 'f.x>c.true>a>j c.false>b>j'),
  ],
  ["a test of a tool's error", testing({ state_key: 'tool_result.error' }, { t: ['tool', { tool_ref: 'db:1' }] })],
  ['"yes" as true', testing({ state_key: 'a', operator: 'is_true' }, { s: set('a', 'no'), t: set('a', 'yes') })],
  [
    'a tool that is only offered',
    {
      nodes: graph({ g: agent(), t: ['tool', { tool_ref: 'db:1' }], s: agent({ tool_mode: true }) }, 'start>g').nodes,
      edges: [
        ...chain({ g: agent() }).edges,
        { source: 't', target: 'g', targetHandle: 'tools' },
        { source: 's', sourceHandle: 'toolset', target: 'g', targetHandle: 'tools' },
      ],
    },
  ],
])('%s has no finding', (_, document) => expect(check(document)).toEqual([]))

test.each([
  ['TEMPLATE_REF_INVALID stop', chain({ stop: reply('{{name | upper}}') })],
  ['TEMPLATE_REF_INVALID stop', chain({ stop: reply('{{name}') })],
  ['TEMPLATE_REF_INVALID stop', chain({ stop: reply('{{var.KEY}}') })],
  ['TEMPLATE_REF_INVALID t', chain({ t: ['tool', { tool_ref: 'db:1', parameters: { q: '{{input}}' } }] })],
  ['TEMPLATE_REF_INVALID c', testing({ operator: 'equals', value: '{{tier}}' })],
  ['CHOICE_UNWIRED c', graph({ c: ['condition'] }, 'start>c.true>stop')],
  ['EDGE_INVALID s', graph({ s: set('a') }, 'start>s>stop s.error>stop')],
  ['DEAD_END s', graph({ c: ['condition'], s: set('a') }, 'start>c.true>stop c.false>s')],
  ['WRITE_CONFLICT b', forked({ a: set('k'), b: set('k') }, 'f.a>a>j f.b>b>j')],
  ['JOIN_INVALID f', forked({ a: set('k') }, 'f.a>a')],
  ['JOIN_INVALID f', graph({ f: ['fork', { join: 'j' }], j: ['join'] }, 'start>f.a>j>stop')],
  ['WRITE_LOST a', forked({ a: set('k'), h: ['human'] }, 'f.a>a>h>j')],
  [
    'UNGUARDED_CYCLE a',
    graph({ l: ['loop'], a: set('k'), c: ['condition'] }, 'start>l.continue>a>c.true>a c.false>l.exit>stop'),
  ],
  ['NODE_INVALID c', testing({ operator: 'Equals' })],
  ['NODE_INVALID c', testing({ operator: 'contains', value: '007' })],
  ['NODE_INVALID r', chain({ r: ['rag'] })],
  ['NODE_INVALID g', chain({ g: ['agent', { agent_id: '{{agent:helper}}' }] })],
  ['NODE_INVALID a', chain({ a: ['llm', { structured: true }] })],
  ['NODE_INVALID d', chain({ d: ['delay', { seconds: 60 }] })],
  ['FIELD_UNKNOWN stop', chain({ s: set('lead.tier'), stop: reply('{{lead.tier}}') })],
  ['FIELD_UNKNOWN s', chain({ s: ['set_state', { key: 'a', from_key: 'lead.tier' }] })],
  ['READ_BEFORE_WRITE stop', chain({ s: set('greeting'), stop: reply('{{agent_response}}') })],
  [
    'RULE_NEVER_HOLDS c',
    testing({ state_key: 'llm_response.tier', operator: 'equals', value: 'gold' }, { a: ['llm'] }),
  ],
  ['RULE_NEVER_HOLDS c', testing({ operator: 'gt', value: '2024-01-15' })],
  ['RULE_NEVER_HOLDS c', testing({ state_key: 'l', operator: 'contains', value: 'a' }, { s: set('l', ['a']) })],
  [
    'RULE_NEVER_HOLDS c',
    graph(
      {
        i: ['intent_classifier', { intents: [{ id: 'buy' }, { id: 'help' }] }],
        c: ['condition', { state_key: 'intent', operator: 'equals', value: 'Buy' }],
      },
      'start>i.buy>c.true>stop i.help>c.false>stop',
    ),
  ],
  [
    'UNREACHABLE b',
    graph(
      { l: ['loop', found], a: set('lead', '{{input}}'), c: ['condition', found], b: set('b') },
      'start>l.continue>a>l.exit>c.true>stop c.false>b>stop',
    ),
  ],
])('warns of %s (%#)', (finding, document) => expect(codes(document)).toEqual([`warning ${finding}`]))

test('a finding points into the original document', () => {
  const { nodes, edges } = chain({ stop: reply('Hi {{first name}}') })
  const document = { meta: {}, graph: { nodes: [{ type: 'note' }, ...nodes], edges } }
  expect(check(document)).toMatchObject([
    { path: ['graph', 'nodes', 2, 'data', 'reply'], span: { start: 3, end: 17 }, node: 'stop' },
  ])
})

test("a child's faults are the parent's warnings", () => {
  const inChild = (child, data) => check(call(data), { workflows: { 2: child } })
  const warning = { severity: 'warning', workflow: '2' }
  expect(inChild(chain({ n: ['nonsense'] }))).toContainEqual(
    expect.objectContaining({ ...warning, path: ['nodes', 1, 'type'] }),
  )
  expect(inChild(chain({ h: ['human'] }))).toMatchObject([{ ...warning, code: 'NODE_INVALID', node: 'h' }])
  expect(inChild(chain({ stop: reply('{{tier}}') }))).toMatchObject([{ ...warning, code: 'READ_BEFORE_WRITE' }])
  expect(inChild(chain({ stop: reply('{{tier}}') }), { state_map: [{ key: ' tier', value: 1 }] })).toEqual([])
})

test('a workflow may not call itself', () =>
  expect(codes(call(), { workflows: { 2: call() } })).toEqual(['error NODE_INVALID c']))

test('a ref counts only in a template that lists it', () => {
  const bare = chain({ g: ['agent', { agent_ref: 'helper' }] })
  expect(codes({ meta: { id: 't', agents: ['helper'] }, graph: bare })).toEqual([])
  for (const document of [bare, { meta: { name: 'An export' }, graph: bare }])
    expect(codes(document)).toEqual(['error NODE_INVALID g'])
})

test("an agent's file is told to be one", () =>
  expect(check({ meta: {}, definition: {} })).toMatchObject([
    { code: 'WORKFLOW_INVALID', message: expect.stringContaining("agent's file") },
  ]))

test('a cycle may be guarded by a loop far before it', () => {
  const nodes = { l: ['loop'], m: ['loop', { max_steps: 0 }], c: ['condition'] }
  const errors = (edges) => codes(graph(nodes, edges)).filter((one) => one.startsWith('error'))
  expect(errors('start>l.continue>m.exit>c.true>c.false>stop')).toEqual([])
  expect(errors('start>l.exit>m.continue>c.true>c.false>stop')).toEqual(['error UNGUARDED_CYCLE c'])
})
