import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { check, load, orThrow } from '../../../src/api/index.js'
import { superstep } from '../../../src/dialects/superstep/index.js'
import {
  codes,
  condition,
  each,
  errors,
  flow,
  llm,
  mcp,
  node,
  oks,
  retriever,
  run,
  single,
  subgraph,
} from './workflows.js'

const STATE = 't n:number i:integer l:list o:object sum:number:add'
const asks = (more, settings = {}) =>
  node('decision', {
    text: 'x',
    questions: [{ id: 'q', type: 'noul', instructions: 'x', field: 'n', ...more }],
    ...settings,
  })
const mail = (more) => node('email', { to: 'a@example.com', subject: 's', body: 'b', ...more })
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index))

test.each([
  ['NODE_INVALID', node('tool', { function: 'mine', output_field: 't' }), 'function'],
  ['NODE_INVALID', node('tool', { output_field: 't' }), 'function'],
  ['NODE_INVALID', mcp('t', { tool: '' }), 'tool'],
  ['NODE_INVALID', mcp('t', { arguments: [] }), 'arguments'],
  ['NODE_INVALID', retriever('l', { knowledge_base_id: '' }), 'knowledge_base_id'],
  ['NODE_INVALID', retriever('l', { top_k: 21 }), 'top_k'],
  ['NODE_INVALID', subgraph(''), 'workflow_id'],
  ['NODE_INVALID', llm('t', '', { retry: { max_attempts: 11 } }), 'retry.max_attempts'],
  ['NODE_INVALID', llm('t', '', { cache_ttl: 0 }), 'cache_ttl'],
  ['NODE_INVALID', llm('t', '', { timeout: 0 }), 'timeout'],
  ['NODE_INVALID', asks({}, { text: ' ' }), 'text'],
  ['NODE_INVALID', asks({}, { questions: [] }), 'questions'],
  ['NODE_INVALID', asks({}, { output_field: 't' }), 'output_field'],
  [
    'NODE_INVALID',
    asks({}, { output_field: 'o', questions: many(21, (n) => ({ id: `q${n}`, type: 'noul', instructions: 'x' })) }),
    'questions',
  ],
  ['NODE_INVALID', asks({ instructions: '\u3000' }), 'questions.0.instructions'],
  ['NODE_INVALID', asks({ type: 'score', levels: many(11, String) }), 'questions.0.levels'],
  ['NODE_INVALID', asks({ field: 'i' }), 'questions.0.field'],
  ['NODE_INVALID', asks({ field: 'sum' }), 'questions.0.field'],
  ['FIELD_UNKNOWN', asks({ field: 'ghost' }), 'questions.0.field'],
  ['TEMPLATE_REF_INVALID', asks({ instructions: '{{state.ghost}}' }), 'questions.0.instructions'],
  ['NODE_INVALID', mail({ to: ' ', reply_to: 'a@example.com' }), 'to'],
  ['NODE_INVALID', mail({ to: many(51, (n) => `p${n}@example.com`).join() }), 'to'],
  ['NODE_INVALID', mail({ reply_to: 'nobody' }), 'reply_to'],
  ['NODE_INVALID', mail({ body: ' ' }), 'body'],
  ['NODE_INVALID', mail({ retry: { max_attempts: 2 } }), 'retry'],
  ['NODE_INVALID', mail({ cache_ttl: 5 }), 'cache_ttl'],
  ['TEMPLATE_REF_INVALID', mail({ cc: '{{state.t | default(1)}}' }), 'cc'],
])('%s in node %#', (code, only, key) =>
  expect(errors(single(STATE, only)).map((found) => [found.code, found.node, found.path.join('.')])).toEqual([
    [code, 'a', `nodes.1.data.${key}`],
  ]),
)

test.each([
  [each('l', 't', { index_field: 'n' }), []],
  [each('l', 't', { index_field: 'o' }), ['NODE_INVALID']],
  [each('l', 't', { index_field: 'sum' }), ['NODE_INVALID']],
  [each('l', 'l'), ['NODE_INVALID']],
  [each('l', ''), ['NODE_INVALID']],
  [each('ghost', 't'), ['FIELD_UNKNOWN']],
])('For each %#', (f, expected) =>
  expect(codes(errors(flow(STATE, 'start>f-each>a>f-done>end', { f, a: llm('t') })))).toEqual(expected),
)

test('with no fields declared, only input_fields is checked', () => {
  expect(errors(single('', llm('out', '{{state.ghost}}')))).toEqual([])
  expect(codes(errors(single('', llm('out', '', { input_fields: ['t'] }))))).toEqual(['FIELD_UNKNOWN'])
})

test.each([node('agent', {}), node('dataset', {}), node('tool', { mode: 'code' })])('%j is not supported', (only) =>
  expect(errors(single('t', only))).toMatchObject([{ node: 'a', message: expect.stringContaining('not supported') }]),
)

describe('recognising', () => {
  const { nodes, edges } = flow('', 'start>end')
  test.each([
    { nodes, edges },
    { format: 'langgraph-studio/template', workflow: { nodes, edges } },
  ])('%j', (document) => expect(orThrow(load(document)).dialect).toBe('superstep'))
  test('leaves a Studio graph alone', () => {
    const studio = flow('', 'start>a>stop', { a: node('llm', { prompt: 'x', output_key: 'out' }) })
    expect(superstep.recognises({ version: 1, nodes: studio.nodes, edges: studio.edges })).toBe(false)
  })
})

describe('subgraphs', () => {
  test("a finding points into the child's own document", () => {
    const kid = { format: 'superstep/template', workflow: single('t', llm('t', 'Hi {{state.ghost}}')) }
    expect(errors(single('t', subgraph('kid')), { workflows: { kid } })).toMatchObject([
      { node: 'a/a', workflow: 'kid', path: ['workflow', 'nodes', 1, 'data', 'prompt'], span: { start: 3, end: 18 } },
    ])
  })
  test('nested ones share one state, and each takes over the edges of its caller', () => {
    const workflows = { kid: single('', subgraph('last')), last: single('t', llm('t')) }
    const { state, visits } = run(single('', subgraph('kid')), {}, { 'a/a/a': oks('x') }, { workflows })
    expect(state).toEqual({ t: 'x' })
    expect(Object.keys(visits)).toEqual(['start', 'a', 'a/a', 'a/a/a', 'a/a/__exit', 'a/__exit', 'end'])
  })
  test('children that multiply are refused', () => {
    const ids = many(40, (index) => `s${index}`)
    const level = (next) =>
      flow('', `start>${ids.join('>')}>end`, Object.fromEntries(ids.map((id) => [id, subgraph(next)])))
    const workflows = { k1: level('k2'), k2: level('k3'), k3: level('k4'), k4: level('k5'), k5: flow('', 'start>end') }
    expect(codes(check(level('k1'), { workflows }))).toEqual(['LIMIT_EXCEEDED'])
  })
})

test('a long chain is read without recursion', () => {
  const ids = many(8000, (index) => `join${index}`)
  const document = flow('', `start>${ids.join('>')}>end`)
  const doubled = { ...document, edges: document.edges.flatMap((edge) => [edge, { ...edge, id: `${edge.id}b` }]) }
  expect(codes(superstep.read(doubled, {}).findings)).toEqual(['MAX_STEPS'])
}, 30_000)

test('junk anywhere in a document gives findings of its own, never an exception', () => {
  const nodes = {
    f: each('l', 't'),
    d: asks({ type: 'choice', field: 't', options: [{ label: 'a' }, { label: 'b' }] }),
    c: condition('t'),
    m: mail({}),
    s: subgraph('kid'),
    r: mcp('o', { retry: { max_attempts: 2 }, input_fields: ['t'] }),
  }
  const whole = JSON.parse(JSON.stringify(flow(STATE, 'start>f-each>d>c-a>m>f-done>s>r>end c-b>f', nodes)))
  const places = (value) => [
    [],
    ...(value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => places(value[key]).map((rest) => [key, ...rest]))
      : []),
  ]
  const spoil = (value, [key, ...rest], junk) =>
    key === undefined ? junk : Object.assign(structuredClone(value), { [key]: spoil(value[key], rest, junk) })
  const surroundings = { workflow: () => undefined, workflowIds: [] }
  fc.assert(
    fc.property(fc.constantFrom(...places(whole)), fc.jsonValue({ maxDepth: 2 }), (place, junk) => {
      const { findings } = superstep.read(spoil(whole, place, junk), surroundings)
      expect(findings.length).toBeGreaterThan(0)
      for (const { path } of findings) expect(path).toBeInstanceOf(Array)
    }),
  )
})
