import { describe, expect, it } from 'vitest'
import { load, orThrow } from '../../src/api/index.js'
import { explore } from '../../src/explore/explore.js'
import { expectReplays, routeTo, rule } from './explored.js'

/** Nodes are `id: [type, data]`, and edges `source target` or `source target label`. */
function exploredIn(dialect, nodes, edges, more = {}) {
  const document = {
    ...more,
    nodes: Object.entries(nodes).map(([id, [type, data = {}]]) => ({ id, type, data })),
    edges: edges.map((edge) => {
      const [source, target, label] = edge.split(' ')
      return { id: edge, source, target, [dialect === 'neuron' ? 'sourceHandle' : 'label']: label }
    }),
  }
  const program = orThrow(load(document, { dialect }))
  const exploration = explore(program)
  expectReplays(program, exploration)
  return exploration
}

describe('neuron', () => {
  const ends = { start: ['start'], yes: ['stop'], no: ['stop'] }
  const arms = ['check yes true', 'check no false']

  it("finds the nodes that a loop's exit makes dead, and the overflow", () => {
    const test = rule('found', 'contains', '@')
    const nodes = {
      ...ends,
      loop: ['loop', { ...test, max_steps: 3 }],
      ask: ['llm', { output_key: 'found' }],
      check: ['condition', test],
    }
    const found = exploredIn('neuron', nodes, [
      'start loop',
      'loop ask continue',
      'ask loop',
      'loop check exit',
      ...arms,
    ])
    expect(found).toMatchObject({ unreached: ['no'], faults: ['EFFECT_FAILED', 'MAX_LOOP_ITERATIONS'], complete: true })
  })

  it("follows a person's reply and a tool's result out of a fork", () => {
    const rules = [rule('said', 'equals', 'go'), rule('got.result', 'gt', 41), rule('all.left', 'equals', 'go')]
    const nodes = {
      ...ends,
      fork: ['fork'],
      person: ['human', { output_key: 'said' }],
      tool: ['tool', { tool_ref: 't', output_key: 'got' }],
      join: ['join', { output_key: 'all' }],
      check: ['condition', { rules }],
    }
    const edges = ['start fork', 'fork join', 'fork person left', 'fork tool right', 'person join', 'tool join']
    const found = exploredIn('neuron', nodes, [...edges, 'join check', ...arms])
    expect(routeTo(found, 'yes').answers.person).toEqual([{ ok: 'go' }])
  })

  it.each([
    { ...rule('day', 'gt', 'January 15, 2024'), value_type: 'date' },
    rule('items.*.sku', 'not_empty'),
    rule('flag', 'equals', 'FALSE'),
    rule('text', 'contains', '007'),
  ])("goes by Studio's rules in %j", (test) => {
    const found = exploredIn('neuron', { ...ends, check: ['condition', test] }, ['start check', ...arms])
    expect(found.unreached).toEqual([])
  })
})

describe('superstep', () => {
  const state = [{ name: 'items', type: 'list' }, { name: 'item' }, { name: 'out' }]
  const ask = ['llm', { model: 'm', prompt: 'p', output_field: 'out' }]

  it("follows a For each's item into a Condition", () => {
    const nodes = {
      start: ['start'],
      each: ['foreach', { items_field: 'items', item_field: 'item' }],
      kind: ['condition', { field: 'item' }],
      urgent: ask,
      end: ['end'],
    }
    const edges = [
      'start each',
      'each kind each',
      'kind urgent urgent',
      'kind each calm',
      'urgent each',
      'each end done',
    ]
    const found = exploredIn('superstep', nodes, edges, { state })
    expect(found).toMatchObject({ unreached: [], untaken: [], complete: true })
    expect(found.faults).toContain('NO_ROUTE')
  })

  it('finds a Join that a pause makes dead', () => {
    const person = ['human', { prompt: 'p', output_field: 'item' }]
    const nodes = {
      start: ['start'],
      a: ask,
      b: ['llm', { ...ask[1], output_field: 'item' }],
      person,
      join: ['join'],
      end: ['end'],
    }
    const edges = ['start a', 'start b', 'b person', 'a join', 'person join', 'join end']
    expect(exploredIn('superstep', nodes, edges, { state })).toMatchObject({
      unreached: ['join', 'end'],
      complete: true,
    })
  })
})
