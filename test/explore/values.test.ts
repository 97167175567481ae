import { describe, expect, it } from 'vitest'
import { added, appended, human, llm, set } from '../workflows.js'
import { end, explored, gates, routeTo, rule, when } from './explored.js'

const tool = (id, more = {}) => ({ id, type: 'tool', name: id, output_key: id, ...more })
const first = { next: 'gate0' }

function expectAllReached(exploration) {
  expect(exploration.unreached).toEqual([])
  expect(routeTo(exploration, 'goal')).toBeDefined()
}

const TOGETHER = {
  'a narrow range': [rule('n', 'gt', 4170), rule('n', 'lt', 4172), rule('s', 'contains', 'x')],
  'a range without a whole number': [rule('n', 'gt', 0.25), rule('n', 'lt', 0.26)],
  'a range with a hole': [rule('n', 'gt', 1), rule('n', 'lt', 3), rule('n', 'not_equals', 2)],
  'a range and digits': [rule('n', 'gt', 4170), rule('n', 'lt', 4172), rule('n', 'contains', '99')],
  'several needles': [...'abcdefg'].map((letter) => rule('s', 'contains', `<${letter}>`)),
  'a needle and a length': [rule('s', 'contains', 'x@y'), rule('s | length', 'gt', 40), rule('s | length', 'lt', 42)],
  'case and blanks': [rule('s | trim | lower', 'equals', 'yes'), rule('s', 'not_equals', 'yes')],
  dates: [rule('d', 'gt', '2024-02-28'), rule('d', 'lt', '2024-03-01')],
  'an hour': [rule('d', 'gt', '2024-02-28T10:00Z'), rule('d', 'lt', '2024-02-28T11:00Z')],
  'paths of one object': [
    rule('o', 'not_empty'),
    rule('o.a.b', 'equals', 'gold'),
    rule('o.a.c', 'gte', 9),
    rule('o.items.1.sku', 'contains', 'Z'),
    rule('o.items | length', 'gt', 3),
  ],
  'the last item': [rule('m.-1.role', 'equals', 'tool'), rule('m | first', 'not_empty'), rule('m | length', 'gte', 2)],
  'two fields': [rule('a', 'gt', '{{b}}')],
  'a chain of fields': [rule('a', 'gt', '{{b}}'), rule('b', 'gt', '{{c}}'), rule('c', 'gt', 70), rule('a', 'lt', 74)],
  'equal fields': [rule('a', 'equals', '{{b}}'), rule('b', 'contains', 'q'), rule('a', 'contains', 'r')],
  'a field in a field': [rule('b', 'not_empty'), rule('a', 'contains', '{{b}}'), rule('a', 'not_equals', '{{b}}')],
  'two dates': [rule('a', 'gt', '2030-01-01'), rule('a', 'lt', '{{b}}')],
  'a length and a field': [rule('a | length', 'gt', '{{b}}'), rule('b', 'gt', 6)],
  'an offset': [rule('n | plus(10)', 'equals', 17), rule('n', 'gt', 0)],
  'an offset between fields': [rule('b', 'gt', 5), rule('a', 'equals', '{{b | plus(100)}}')],
  pluck: [rule('l | pluck("a.b")', 'contains', 'hit')],
  where: [rule('l | where("state", "open") | length', 'gt', 2)],
  join: [rule('l | join("-")', 'equals', 'a-b')],
  slice: [rule('s | slice(2, 4)', 'equals', 'cd')],
  default: [rule('s | default("none")', 'equals', 'none'), rule('t | default(3)', 'gt', 4)],
  'a whole value': [{ ...rule('o', 'equals', { a: [1, '2'] }), strict: true }],
  'names that objects inherit': [rule('constructor', 'equals', 1), rule('o.__proto__.x', 'equals', 2)],
}

describe.each(Object.entries(TOGETHER))('%s', (_, rules) => {
  it('is solved along a path', () => expectAllReached(explored(gates(rules))))
  it('is solved in one node', () => expectAllReached(explored(gates([rules]))))
})

describe('a value is followed', () => {
  const range = (path) => gates([rule(path, 'gt', 4170), rule(path, 'lt', 4172)])

  it('through copies and nested paths', () => {
    const copy = { id: 'copy', type: 'set_state', key: 'a', from_key: 'order.lines.0', next: 'wrap' }
    const found = explored([copy, set('wrap', { b: { c: ['{{a.total}}'] } }, 'gate0'), ...range('b.c.0')])
    expect(routeTo(found, 'goal').input).toEqual({ order: { lines: [{ total: 4171 }] } })
  })

  it('through a template with two references', () => {
    const name = set('name', { full: 'Dr {{a}} {{b | upper}}!' }, 'gate0')
    expectAllReached(explored([name, ...gates([rule('full', 'equals', 'Dr Ada KING!')])]))
  })

  it("through an effect's set, to its answer and its meta", () => {
    const get = { id: 'get', type: 'http', url: 'x', set: { n: '{{answer.a.n}}', code: '{{meta.status}}' }, ...first }
    const found = explored([get, ...gates([rule('n', 'equals', 5), rule('code', 'equals', 404)])])
    expect(routeTo(found, 'goal').answers).toEqual({ get: [{ ok: { a: { n: 5 } }, meta: { status: 404 } }] })
  })

  it("into a child's input and out of its result", () => {
    const workflow = { nodes: [when('big', rule('x', 'gt', 10), 'ask'), tool('ask')] }
    const call = { id: 'c', type: 'call', workflow, input: { x: '{{n}}' }, result: '{{ask.score}}', ...first }
    const found = explored([call, ...range('child_output')])
    expectAllReached(found)
    expect(routeTo(found, 'goal').answers).toEqual({ 'c/ask': [{ ok: { score: 4171 } }] })
  })

  it("into a map's items and out of its results", () => {
    const workflow = {
      nodes: [
        when('vip', rule('item.tier', 'equals', 'vip'), 'third'),
        when('third', rule('index', 'equals', 2), 'ask'),
        llm('ask'),
      ],
    }
    const map = { id: 'm', type: 'map', over: 'people', workflow, result: '{{ask}}', ...first }
    const tests = [rule('map_results', 'contains', 'yes'), rule('map_results | length', 'gt', 5)]
    expectAllReached(explored([map, ...gates(tests)]))
  })

  it('through reducers', () => {
    const state = { total: { ...added, default: 7 }, log: appended, bag: { type: 'object', reducer: 'merge' } }
    const nodes = [
      tool('a', { output_key: 'total', next: 'b' }),
      llm('b', { output_key: 'log', next: 'c' }),
      tool('c', { output_key: 'bag', ...first }),
      ...gates([rule('total', 'equals', 100), rule('log', 'contains', 'stop'), rule('bag.k', 'is_true')]),
    ]
    expectAllReached(explored(nodes, { state }))
  })

  it('to the hits of a retrieval', () => {
    const tests = [rule('rag_context.results.0.score', 'lt', 0.3), rule('rag_context.context', 'contains', 'refund')]
    const found = explored([
      { id: 'r', type: 'retrieve', query: 'q', ...first },
      ...gates([rule('rag_context.results', 'not_empty'), ...tests]),
    ])
    expectAllReached(found)
    expect(found.untaken).toEqual([])
  })

  it("to a model's tool calls", () => {
    const tests = [rule('m.tool_calls', 'not_empty'), rule('m.tool_calls.0.name', 'equals', 'refund')]
    const found = explored([llm('m', { tools: [{ name: 'refund' }], ...first }), ...gates(tests)])
    expect(found).toMatchObject({ unreached: [], untaken: [] })
  })

  it("to a failure's code", () => {
    const found = explored([tool('t', { on_error: 'gate0' }), ...gates([rule('error_t.code', 'equals', 'RATE')])])
    expect(routeTo(found, 'goal').answers.t).toMatchObject([{ code: 'RATE' }])
  })

  it('into a default, whose other members stay', () => {
    const state = { o: { type: 'object', default: { a: 1, b: 2 } } }
    const found = explored(gates([rule('o.a', 'equals', 1), rule('o.b', 'equals', 3)]), { state })
    expect(routeTo(found, 'goal').input).toEqual({ o: { a: 1, b: 3 } })
  })
})

describe('types and schemas', () => {
  it('gives required inputs a value of their type', () => {
    const state = { n: { type: 'integer' }, l: { type: 'list' }, s: { type: 'string' }, b: { type: 'boolean' } }
    const { routes } = explored([end('a')], { state, inputs: ['n', 'l', 's', 'b'] })
    expect(routes.map(({ status }) => status)).toEqual(['done'])
  })

  it('finds no whole number between two neighbours', () => {
    const nodes = gates([rule('n', 'gt', 1), rule('n', 'lt', 2)])
    expect(explored(nodes, { state: { n: { type: 'integer' } } })).toMatchObject({
      unreached: ['goal'],
      complete: true,
    })
    expect(routeTo(explored(nodes, { state: { n: { type: 'number' } } }), 'goal').input).toEqual({ n: 1.5 })
  })

  const schema = {
    type: 'object',
    required: ['tier', 'score', 'id', 'mail', 'tags', 'owner'],
    additionalProperties: false,
    properties: {
      tier: { enum: ['gold', 'silver', 'lead'] },
      score: { type: 'integer', minimum: 10, maximum: 20 },
      id: { type: 'string', pattern: '^(?:ORD|INV)-\\d{4}[a-f]+$' },
      mail: { type: 'string', format: 'email' },
      tags: { type: 'array', minItems: 2, uniqueItems: true, items: { type: 'string', minLength: 12 } },
      owner: { $ref: '#/$defs/owner' },
      step: { type: 'number', multipleOf: 25 },
      extra: { type: 'object', required: ['why', 'n'], properties: { n: { exclusiveMinimum: 3 } } },
    },
    $defs: { owner: { anyOf: [{ type: 'object', required: ['name'] }, { type: 'null' }] } },
  }
  const behind = (tests, ask = llm) => explored([ask('m', { schema, ...first }), ...gates(tests)])

  it.each([llm, human])('keeps an answer within its schema', (ask) => {
    const tests = [
      rule('m.tier', 'not_equals', 'gold'),
      rule('m.tier', 'not_equals', 'silver'),
      rule('m.score', 'gt', 19),
    ]
    const more = [rule('m.extra.n', 'lt', 5), rule('m.step', 'gt', 60), rule('m.owner', 'is_null')]
    const found = behind([...tests, ...more], ask)
    expect(routeTo(found, 'goal').answers.m[0].ok).toMatchObject({ tier: 'lead', score: 20, step: 75, owner: null })
  })

  it.each([rule('m.tier', 'equals', 'Gold'), rule('m.score', 'gt', 20), rule('m.ghost', 'not_empty')])(
    'knows that the schema rules out %j',
    (test) => expect(behind([test])).toMatchObject({ unreached: ['goal'], complete: true }),
  )

  it('does not claim to know all that a pattern allows', () => {
    const found = behind([rule('m.id', 'contains', 'INV-9')])
    expect(found.unreached.length === 0 || !found.complete).toBe(true)
  })
})

describe('a filter whose arguments lead nowhere', () => {
  it.each(['slice', 'slice("a")', 'slice(1.5)', 'plus', 'plus("a")'])("is the user's own %s", (call) => {
    const filters = { slice: (value) => value, plus: (value) => value }
    for (const wanted of [7, ['x']]) {
      const found = explored(gates([rule(`a | ${call}`, 'equals', wanted)]), {}, { filters })
      expect([found.fault, found.unreached]).toEqual([undefined, []])
    }
  })

  it('would need a number beyond the largest', () => {
    const found = explored(gates([rule('a | plus(1e308)', 'equals', -1e308)]))
    expect([found.fault, found.unreached]).toEqual([undefined, ['goal']])
  })
})

it('finds a time after the start of the last day that a date can name', () =>
  expect(explored(gates([rule('a', 'gt', '9999-12-31')])).unreached).toEqual([]))
