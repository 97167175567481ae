// What the case format does not show: whole payloads, timers and the cache.
import { describe, expect, test } from 'vitest'
import { check, simulate } from '../../src/api/index.js'
import { answered, doc, llm, loaded, played, started } from '../workflows.js'

const input = { who: 'Ada', n: 3, history: [{ role: 'user', content: 'hi' }] }
const pendingOf = (node) => started(loaded([{ id: 'x', ...node }]), input).pending[0]

test.each([
  [
    { type: 'human', prompt: '{{who}}?', schema: true, timeout: '{{n}}', options: { to: '{{who}}' } },
    { prompt: 'Ada?', schema: true, timeout: 3, options: { to: 'Ada' } },
  ],
  [
    { type: 'llm', system: '{{who}}', messages: '{{history}}', model: 'm{{n}}', tools: ['{{who}}'] },
    { prompt: '', system: 'Ada', messages: input.history, model: 'm3', tools: ['{{who}}'] },
  ],
  [
    { type: 'agent', prompt: 'p', messages: '{{unset}}' },
    { prompt: 'p', messages: [] },
  ],
  [
    { type: 'decide', prompt: 'p', choices: ['a'], next: { a: [] } },
    { prompt: 'p', choices: ['a'] },
  ],
  [
    { type: 'retrieve', source: 'kb', query: '{{who}}' },
    { source: 'kb', query: 'Ada', top_k: 5 },
  ],
  [
    { type: 'tool', name: 'get_{{who}}' },
    { name: 'get_Ada', arguments: {} },
  ],
  [
    { type: 'mcp', server: 's', name: 't', arguments: { n: '{{n}}' } },
    { server: 's', name: 't', arguments: { n: 3 } },
  ],
  [
    { type: 'http', url: 'https://example.com' },
    { method: 'GET', url: 'https://example.com', headers: {}, body: null },
  ],
  [
    { type: 'email', to: '{{who}}@example.com', body: '{{n}}' },
    { to: 'Ada@example.com', subject: '', body: '3' },
  ],
])('the payload of %j', (node, payload) => {
  expect(pendingOf(node)).toEqual({ id: 'run/x:1:1', node: 'x', kind: node.type, payload })
})

test('a delay asks for a timer', () => {
  expect(pendingOf({ type: 'delay', seconds: '{{n}}' })).toMatchObject({ kind: 'timer', payload: { seconds: 3 } })
})

describe('retry', () => {
  function waits(retry, answers) {
    const seconds = []
    simulate(
      loaded([llm('a', { retry })]),
      input,
      { a: answers },
      {
        onEvent: (event) =>
          event.type === 'ask' && event.request.kind === 'timer' && seconds.push(event.request.payload.seconds),
      },
    )
    return seconds
  }
  const failures = Array(5).fill({ fail: 'x' })

  test('waits longer each time, unless the answer says how long', () => {
    expect(waits(true, failures)).toEqual([0.5, 1])
    expect(waits({ attempts: 4, delay: '{{n}}', factor: 10 }, failures)).toEqual([3, 30, 300])
    expect(
      waits(true, [
        { fail: 'x', retry: 7 },
        { fail: 'x', retry: 0 },
      ]),
    ).toEqual([7, 0])
    expect(waits(true, [{ fail: 'x', retry: false }])).toEqual([])
  })

  test('calls a predicate again', () => {
    const results = [() => JSON.parse(''), () => 'nonsense', () => 'a']
    const route = { id: 'r', type: 'route', predicate: 'p', choices: ['a'], retry: true, next: { a: [] } }
    expect(played([route], {}, {}, {}, { predicates: { p: () => results.shift()() } }).state).toEqual({
      decision_r: 'a',
    })
  })
})

describe('the cache', () => {
  const program = loaded([llm('a', { cache_ttl: 60 })])
  const looking = started(program)

  test('is asked first, and given the result, which a later run can reuse', () => {
    const putting = answered(program, answered(program, looking, { a: { ok: null } }), { a: { ok: 'text' } })
    const { key, value, ...rest } = putting.pending[0].payload
    expect([looking.pending[0].payload, rest]).toEqual([
      { op: 'get', key },
      { op: 'put', ttl: 60 },
    ])
    expect(answered(program, putting, { a: { fail: 'the cache is down' } }).state).toEqual({ a: 'text' })
    expect(answered(program, looking, { a: { ok: value } })).toMatchObject({ status: 'done', state: { a: 'text' } })
  })

  test.each([{ fail: 'down' }, { ok: 'junk' }, { ok: { result: 1 } }])('has missed when it answers %j', (answer) => {
    expect(answered(program, looking, { a: answer }).pending[0].kind).toBe('llm')
  })

  test('spares a predicate whose `reads` are unchanged', () => {
    const seen = []
    const route = {
      id: 'r',
      type: 'route',
      predicate: 'p',
      choices: ['a'],
      reads: ['who'],
      cache_ttl: 1,
      next: { a: 'l' },
    }
    const loop = {
      id: 'l',
      type: 'loop',
      max_steps: 3,
      state_key: 'never',
      next: { continue: 'r', exit: [], exhausted: [] },
    }
    expect(
      played([route, loop], {}, input, {}, { predicates: { p: (state) => seen.push(state) && 'a' } }).visits.r,
    ).toBe(4)
    expect(seen).toEqual([{ who: 'Ada' }])
  })
})

describe('schemas', () => {
  test.each([
    { type: 'strng' },
    { required: 'a' },
    { properties: { a: { pattern: '(' } } },
    { items: { $ref: '#/$defs/none' } },
    { $ref: 'https://example.com/s' },
  ])('%j is refused at load', (schema) => {
    expect(check(doc([llm('a', { schema })]))).toMatchObject([{ code: 'NODE_INVALID', path: ['nodes', 0, 'schema'] }])
  })

  test('a miss says where it is', () => {
    const schema = { $defs: { n: { type: 'integer' } }, properties: { score: { $ref: '#/$defs/n' } } }
    expect(played([llm('a', { schema })], {}, {}, { a: [{ ok: { score: 'high' } }] }).fault.message).toMatch(
      /at \/score: expected an integer, found the text "high"/,
    )
  })

  test('a schema that refers to itself for ever is a miss, not a crash', () => {
    expect(played([llm('a', { schema: { $ref: '#' } })], {}, {}, { a: [{ ok: 1 }] }).error).toBe('OUTPUT_INVALID')
  })
})
