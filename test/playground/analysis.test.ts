import { expect, test } from 'vitest'
import { analyse } from '../../src/playground/model/analysis.js'
import {
  createDraft,
  mergeChildren,
  chooseFileName,
  namePastedText,
  restoreLineEnds,
} from '../../src/playground/model/draft.js'
import { listUsedFields } from '../../src/playground/model/schema.js'

const file = (document) => ({ name: 'a.json', text: JSON.stringify(document) })
const analysed = (document, children = {}) =>
  analyse({ ...file(document), children: Object.entries(children).map(([id, child]) => ({ id, ...file(child) })) })
const edgesOf = ({ outline }) => outline.edges.map(({ from, label, to }) => `${from} -${label}> ${to}`)

test('a fault of syntax is a finding at its place', () => {
  const { findings, outline } = analyse({ name: 'a.json', text: '{\n"a": 1,\n}', children: [] })
  expect(findings).toMatchObject([
    { code: 'FILE_INVALID', line: 3, range: { start: 10 }, message: 'JSON allows no comma before "}".' },
  ])
  expect(outline).toBeUndefined()
})

test("a workflow with errors is drawn, and a finding leads to a child's node", () => {
  const inner = { state: {}, nodes: [{ id: 'say', type: 'stop', reply: '{{nope}}' }] }
  const analysis = analysed({ stepfold: 1, nodes: [{ id: 'sub', type: 'call', workflow: inner }] })
  const [{ node, range }] = analysis.findings
  expect([node, analysis.text.slice(range.start, range.end), analysis.program]).toEqual([
    'sub/say',
    '{{nope}}',
    undefined,
  ])
  expect(edgesOf(analysis)).toEqual(['sub -calls> sub/say'])
})

test('a workflow that calls itself is unfolded once', () => {
  const self = { stepfold: 1, nodes: [{ id: 'again', type: 'call', workflow: 'self' }] }
  expect([...analysed(self, { self }).outline.nodes.keys()]).toEqual(['again', 'again/again'])
})

const chain = (...nodes) => ({
  nodes: nodes.map(([id, type, data = {}]) => ({ id, type, data })),
  edges: nodes.slice(1).map(([target], index) => ({ id: target, source: nodes[index][0], target })),
})

test("a Superstep subgraph's node belongs to the child's document", () => {
  const state = [{ name: 'a' }]
  const kid = { state, ...chain(['s', 'start'], ['ask', 'llm', { prompt: 'Hi', output_field: 'a' }], ['e', 'end']) }
  const { outline } = analysed(
    { state, ...chain(['s', 'start'], ['sub', 'subgraph', { workflow_id: 'kid' }], ['e', 'end']) },
    { kid },
  )
  expect([outline.nodes.get('sub').workflow, outline.nodes.get('sub/ask').workflow]).toEqual([undefined, 'kid'])
})

test("a dialect's bookkeeping is stepped over", () => {
  const analysis = analysed({ version: 1, ...chain(['s', 'start'], ['ask', 'human', { prompt: 'Hi' }], ['e', 'stop']) })
  expect(analysis.options.dialect).toBe('neuron')
  expect(edgesOf(analysis)).toContain('ask -> e')
  expect([...analysis.outline.nodes.keys()].filter((name) => name !== 's')).toEqual(['ask', 'e'])
})

test('a Studio workflow with errors is drawn from its canvas, and its findings have their node', () => {
  const analysis = analysed({ version: 1, ...chain(['s', 'start'], ['ask', 'agent'], ['e', 'stop']) })
  expect(analysis.findings).toContainEqual(expect.objectContaining({ code: 'NODE_INVALID', node: 'ask' }))
  expect([edgesOf(analysis), analysis.program]).toEqual([['s -> ask', 'ask -> e'], undefined])
})

test('a pasted workflow is named after itself', () => {
  expect(['name: Tea & cake', '{"meta": {"name": "A/b"}}', '{"name": 1}', '{"'].map(namePastedText)).toEqual([
    'tea-cake.yaml',
    'a-b.json',
    'pasted.json',
    'pasted.json',
  ])
})

test('a file is saved with the line ends that it came with, and an ending that fits its text', () => {
  expect(restoreLineEnds(createDraft({ name: 'a.yaml', text: '\uFEFFa: 1\r\nb: 2\r\n', children: [] }))).toBe(
    'a: 1\r\nb: 2\r\n',
  )
  const names = [
    ['a.json', 'stepfold: 1'],
    ['a.json', '"stepfold": 1}'],
    ['a', '{"b": 1}'],
    ['a.yml', '{"b": 1}'],
  ]
  expect(names.map(([name, text]) => chooseFileName({ name, text }))).toEqual(['a.yaml', 'a.json', 'a.json', 'a.yml'])
})

test.each([
  '{stepfold: 1, nodes: [{id: a, type: stop}]}',
  "{ 'stepfold': 1, nodes: [{id: a, type: stop}] }",
  '"stepfold": 1\nnodes: [{id: a, type: stop}]',
])('the pasted YAML %j is read as YAML', (text) =>
  expect(analyse({ name: namePastedText(text), text, children: [] }).findings).toEqual([]),
)

const calling = { stepfold: 1, nodes: [{ id: 'sub', type: 'call', workflow: 'kid' }] }

test.each([
  ['native', calling],
  ['superstep', { state: [], ...chain(['s', 'start'], ['sub', 'subgraph', { workflow_id: 'kid' }], ['e', 'end']) }],
])('a missing child of a %s workflow is to be added under Children', (_, document) => {
  const messages = analysed(document).findings.map(({ message }) => message)
  expect(messages).toContainEqual(expect.stringMatching(/Add its file under Children\.$/))
})

test('two children with one id keep the workflow from running', () => {
  const kid = { id: 'kid', ...file({ stepfold: 1, nodes: [{ id: 'a', type: 'stop' }] }) }
  const { findings, program } = analyse({ ...file(calling), children: [kid, kid] })
  expect([findings[0].message, program]).toEqual([expect.stringContaining('Two children have the id "kid"'), undefined])
  expect(mergeChildren([kid], [{ ...kid, text: 'new' }])).toEqual([{ ...kid, text: 'new' }])
})

test("stepfold's own fields are not counted among the user's", () => {
  const nodes = [
    { id: 'pick', type: 'decide', prompt: '{{decision_time}}', choices: ['a', 'b'], next: { a: 'end', b: 'end' } },
    { id: 'end', type: 'stop', reply: '{{decision_pick}} {{__loop_iterations}}' },
  ]
  const used = listUsedFields(analysed({ stepfold: 1, nodes }).outline.graph)
  expect(used.filter((name) => /^(decision|__)/.test(name))).toEqual(['decision_time'])
})
