import { expect, test } from 'vitest'
import { analyse } from '../../src/playground/model/analysis.js'
import { createDraft, chooseFileName, namePastedText, restoreLineEnds } from '../../src/playground/model/draft.js'
import { layOut } from '../../src/playground/model/layout.js'
import { around } from '../../src/playground/model/outline.js'
import { listDrafts, writeDraft } from '../../src/playground/model/draft-storage.js'
import { prepareDrawing } from '../../src/playground/model/layout-input.js'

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

test('part of a big graph is laid out, from top to bottom', () => {
  const nodes = Array.from({ length: 50 }, (_, index) => ({
    id: `n${index}`,
    type: 'join',
    next: index < 49 ? `n${index + 1}` : [],
  }))
  const { outline } = analysed({ stepfold: 1, nodes })
  const { names, sketch } = prepareDrawing(outline, around(outline, 'n20', 3))
  expect(names).toEqual(['n19', 'n20', 'n21'])
  const [, first, second, third] = layOut(sketch).nodes
  expect(first.y < second.y && second.y < third.y).toBe(true)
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

test('a draft as the first release stored it opens, whatever lies beside it', () => {
  const stored = '{"name":"a.json","text":"{","children":[],"original":"{}","crlf":false,"message":"","input":"{}"}'
  const items = new Map([
    ['other', '1'],
    ['stepfold:draft:bad', '{'],
    ['stepfold:draft:good', stored],
  ])
  const shelf = { length: items.size, key: (index) => [...items.keys()][index], getItem: (key) => items.get(key) }
  expect(Object.fromEntries(listDrafts(shelf))).toEqual({ good: JSON.parse(stored) })
  const full = () => {
    throw new Error('QuotaExceededError')
  }
  expect(writeDraft({ setItem: full }, 'good', JSON.parse(stored))).toBe(false)
})
