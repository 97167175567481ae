// The same analyses on the files of other products, where all that they find is a warning.
import { expect, test } from 'vitest'
import { check, load, orThrow, toMermaid } from '../../src/api/index.js'

const nodesOf = (nodes) => Object.entries(nodes).map(([id, [type, data = {}]]) => ({ id, type, data }))

/** `edges` is like `a>b c:true>d`. */
const edgesOf = (edges, labelKey) =>
  edges.split(' ').map((edge, index) => {
    const [, source, label, target] = /^(\w+)(?::(\w+))?>(\w+)$/.exec(edge)
    return { id: `e${index}`, source, target, ...(label && { [labelKey]: label }) }
  })

const studio = (nodes, edges) => ({
  nodes: nodesOf({ start: ['start'], ...nodes }),
  edges: edgesOf(edges, 'sourceHandle'),
})

const superstep = (nodes, edges) => ({
  state: [{ name: 'x' }, { name: 'y' }, { name: 'z' }, { name: 'n', type: 'number' }],
  nodes: nodesOf({ start: ['start'], end: ['end'], ...nodes }),
  edges: edgesOf(edges, 'label'),
})

const found = (document) => check(document).map(({ severity, code, node }) => `${severity} ${code} ${node}`)
const writes = (key, value = '') => ['set_state', { key, value }]
const model = (output_field, prompt = 'Go.') => ['llm', { prompt, output_field }]

test('Studio: a reply of what only the other arm writes, but not of what the input may hold', () => {
  const nodes = {
    c: ['condition'],
    a: writes('x'),
    yes: ['stop', { reply: '{{x}}' }],
    no: ['stop', { reply: '{{x}} {{name}}' }],
  }
  expect(found(studio(nodes, 'start>c c:true>a a>yes c:false>no'))).toEqual(['warning READ_BEFORE_WRITE no'])
})

test("Studio: a branch of a fork never sees its sibling's writes, and the join sees all", () => {
  const nodes = {
    f: ['fork'],
    a: writes('x'),
    p: writes('z'),
    b: writes('y', '{{x}}'),
    j: ['join'],
    stop: ['stop', { reply: '{{x}}{{y}}' }],
  }
  expect(found(studio(nodes, 'start>f f>j f:one>a f:two>p p>b a>j b>j j>stop'))).toEqual([
    'warning READ_BEFORE_WRITE b',
  ])
})

test('Studio: the nodes that the dialect adds are neither drawn nor named', () => {
  const nodes = { c: ['condition'], a: writes('x'), h: ['human'], stop: ['stop', { reply: '{{x}}' }] }
  const program = orThrow(load(studio(nodes, 'start>c c:true>a c:false>h a>h h>stop')))
  expect(program.warnings).toMatchObject([{ message: expect.stringContaining('"c" (takes "false") → "h" → "stop"') }])
  expect(toMermaid(program).match(/^ {2}n\d+[[({]|-->/gm)).toHaveLength(4 + 5)
})

test('Superstep: writers conflict only in one superstep, and a later one sees an earlier', () => {
  const nodes = { a: model('y'), b: model('z'), c: model('x'), d: model('x') }
  expect(found(superstep(nodes, 'start>a start>b a>c b>d c>end d>end'))).toEqual(['warning WRITE_CONFLICT d'])
  const staggered = { a: model('y'), c: model('x'), d: model('x', '{{state.x}}') }
  expect(found(superstep(staggered, 'start>c start>a a>d c>end d>end'))).toEqual([])
})

test("Superstep: its own error is not told again, and a model's text is no number", () => {
  const clash = superstep({ a: model('x'), b: model('x') }, 'start>a start>b a>end b>end')
  expect(found(clash)).toEqual([expect.stringMatching(/^error WRITE_CONFLICT/)])
  expect(found(superstep({ a: model('n') }, 'start>a a>end'))).toEqual(['warning TYPE_MISMATCH a'])
})
