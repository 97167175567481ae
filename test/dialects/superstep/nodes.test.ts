import { describe, expect, test } from 'vitest'
import { load, orThrow, start } from '../../../src/api/index.js'
import { condition, each, flow, human, llm, mcp, node, oks, retriever, run, single } from './workflows.js'

const mail = (more) => node('email', { to: '{{state.to}}', subject: 's', body: 'b', ...more })
const question = { id: 'q', type: 'score', instructions: 'Rate {{state.t}}', levels: ['low', 'high'], field: 'n' }

test.each([
  [
    llm('t', '{{state.t}}', { model: 'm', timeout: 5, credential_id: 'c' }),
    'llm',
    { prompt: 'x', model: 'm', timeout: 5, options: { credential_id: 'c' } },
  ],
  [human('t'), 'human', { prompt: '?' }],
  [mcp('t'), 'mcp', { server: 's', name: 't', arguments: {} }],
  [retriever('t'), 'retrieve', { source: 'kb', query: '', top_k: 4 }],
  [node('tool', { function: 'mine', output_field: 't' }), 'tool', { name: 'mine', arguments: { t: 'x' } }],
  [
    node('tool', { mode: 'http', url: 'https://example.com/{{state.t}}', output_field: 't' }),
    'http',
    {
      method: 'GET',
      url: 'https://example.com/x',
      headers: { 'Content-Type': 'application/json' },
      body: '',
      options: { accept_status: 'any', response: 'json_or_text' },
    },
  ],
  [
    mail({ to: 'a@example.com', format: 'html' }),
    'email',
    {
      to: ['a@example.com'],
      cc: [],
      bcc: [],
      reply_to: [],
      subject: 's',
      body: 'b',
      options: { format: 'html', dry_run: true },
    },
  ],
  [
    node('decision', { text: '{{state.t}}', questions: [question] }),
    'decision',
    { prompt: 'x', questions: [{ id: 'q', type: 'score', instructions: 'Rate x', levels: ['low', 'high'] }] },
  ],
])('the request of node %#', (only, kind, payload) => {
  const program = orThrow(load(single('t n:number', only), { functions: ['mine'] }))
  expect(orThrow(start(program, { t: 'x' })).pending).toEqual([{ id: expect.any(String), node: 'a', kind, payload }])
})

test("a model's reply is trimmed, and a person's is not", () => {
  const document = flow('x y z', 'start>a>h1>h2>end', { a: llm('x'), h1: human('y'), h2: human('z') })
  const { state } = run(document, {}, { a: oks(' a\n'), h1: oks(' b\n'), h2: oks(false) })
  expect(state).toEqual({ x: 'a', y: ' b\n', z: 'rejected' })
})

test('a float sum prints as one through filters, and is a plain number in a payload', () => {
  const printed = '{{state.n | json}} {{state.n | default("-") | truncate(9)}} {{state.n | length}} {{state.n | first}}'
  const document = single('n:number:add out', mcp('out', { arguments: { printed, kept: ['{{state.n}}'] } }))
  expect(run(document, { n: 3 }).requests.a).toEqual([{ printed: '3.0 3.0 0 ', kept: [3] }])
  expect(run(document, { n: 1e16 }).requests.a[0].printed).toBe('1e+16 1e+16 0 ')
})

test('retry repeats a Decision that failed, but not one that left a question out', () => {
  const only = node('decision', { text: 'x', questions: [question], retry: { max_attempts: 3 } })
  const answers = { a: [{ fail: 'down' }, ...oks({}, { q: 1 })] }
  expect(run(single('t n:number', only), {}, answers)).toMatchObject({
    error: 'OUTPUT_INVALID',
    requests: { a: ['x', 'x'] },
  })
})

test('a Condition sees only its input_fields', () => {
  const document = flow('x y', 'start>c-yes>end1 c-default>end2', { c: condition('x', { input_fields: ['y'] }) })
  expect(run(document, { x: 'yes' }).visits).toEqual({ start: 1, c: 1, end2: 1 })
})

test('a type that is not known takes any input', () =>
  expect(run(flow('x:date', 'start>end'), { x: [1] }).status).toBe('done'))

test('with no fields nothing is written', () =>
  expect(run(single('', llm('out')), { t: 1 }, { a: oks('x') }).state).toEqual({ t: 1 }))

test('__proto__ is an ordinary name of a field, a node and a label', () => {
  const nodes = Object.fromEntries([
    ['__proto__', llm('__proto__')],
    ['c', condition('__proto__')],
    ['b', llm('out', '{{state.__proto__}}')],
  ])
  const document = flow('__proto__ out', 'start>__proto__>c-__proto__>b>end', nodes)
  const answers = Object.fromEntries([['__proto__', oks('__proto__')]])
  expect(run(document, {}, answers).requests.b).toEqual(['__proto__'])
})

describe('email', () => {
  const send = (to, more = {}) => run(single('to:list t', mail(more)), { to, t: ` a\u3000\n${'😀'.repeat(1000)}` })
  const people = (count) => Array.from({ length: count }, (_, index) => `p${index}@example.com`)

  test('counts each recipient once, up to 50', () => {
    expect(send(people(50), { cc: 'p0@example.com', reply_to: 'other@example.com' }).status).toBe('waiting')
    expect(send(people(50), { bcc: 'other@example.com' })).toMatchObject({ status: 'failed', requests: {} })
  })
  test.each(['a@b', '@b.c', 'a@.c', 'a@b.', 'a@b@c.d', 'a b@c.d', 'a"@b.c', 7])('refuses %s', (address) =>
    expect(send([address]).error).toBe('TYPE_MISMATCH'),
  )
  test('splits each item, and cuts the subject by code points', () =>
    expect(send([null, 'A <a@b.c>;\r\n<d@e.f>,'], { subject: '{{state.t}}' }).requests.a[0]).toMatchObject({
      to: ['a@b.c', 'd@e.f'],
      subject: `a ${'😀'.repeat(996)}`,
    }))
})

describe('the cache', () => {
  const asked = (more) => {
    const nodes = { f: each('l', 'it'), a: llm('out', '', { cache_ttl: 60, ...more }) }
    const input = { l: ['p', 'p', 'q'], out: 'x' }
    return run(flow('l:list it out', 'start>f-each>a>f-done>end', nodes), input, { a: oks('x', 'x', 'x') }).requests.a
  }
  test('is keyed by all that the node sees, not by its request', () => {
    expect(asked({ input_fields: ['it'] })).toHaveLength(2)
    expect(asked({})).toHaveLength(3)
  })
  test('lasts until a pause', () => {
    const nodes = { a: llm('out', '', { cache_ttl: 60, input_fields: ['t'] }), h: human('v'), c: condition('v') }
    const document = flow('t v out', 'start>a>h>c-no>a c-yes>end', nodes)
    expect(run(document, {}, { a: oks('1', '2'), h: oks('no', 'yes') }).state.out).toBe('2')
  })
  test('is not shared between runs', () => {
    const program = orThrow(load(single('out', llm('out', '', { cache_ttl: 60 }))))
    const [one, two] = ['one', 'two'].map((runId) => orThrow(start(program, {}, { runId })).pending[0].payload.key)
    expect(one).not.toBe(two)
  })
})
