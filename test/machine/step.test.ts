import * as E from 'fp-ts/lib/Either.js'
import { describe, expect, test } from 'vitest'
import { ask, done, fail, orThrow, reopen, spawn, step } from '../../src/api/index.js'
import { answered, saved, started } from '../workflows.js'
import { asker, catching, failing, idle, idsOf, parent, programOf, writing } from './programs.js'

function eventsOf(program) {
  const events = []
  started(program, {}, { onEvent: (event) => events.push(event) })
  return events
}
const faultOf = (nodes, more?) => started(programOf(nodes, more)).fault

describe('events', () => {
  test('a visit has a label only if one was given, and no name if a dialect added the node', () => {
    const program = programOf({
      a: { run: () => done({ label: 'on' }), labels: { on: ['b'] } },
      b: { run: () => done({ caught: true }), onError: ['c'] },
      c: { ...idle, name: null },
    })
    expect(eventsOf(program).flatMap(({ visits }) => visits)).toStrictEqual([
      { node: 'a', label: 'on', writes: [] },
      { node: 'b', caught: true, writes: [] },
      { node: null, writes: [] },
    ])
  })

  test("a child's step has the item's index at each level, and counts in its own frame", () => {
    const program = programOf({ p: parent({ q: parent({ a: idle }, ['x']) }, ['y', 'z']) })
    expect(eventsOf(program).map(({ items, step, visits }) => [visits[0].node, items, step])).toEqual([
      ['p/q/a', [0, 0], 1],
      ['p/q', [0], 1],
      ['p/q/a', [1, 0], 1],
      ['p/q', [1], 1],
      ['p', [], 1],
    ])
  })

  test('an answer is told with its request', () => {
    const program = programOf({ a: asker() })
    const run = started(program)
    const [request] = run.pending
    expect(orThrow(step(program, run, { [request.id]: { ok: 1 } })).events[0]).toEqual({
      type: 'answer',
      request,
      answer: { ok: 1 },
    })
  })

  test('a recovery is told with its fault, less what the answer said of retrying', () => {
    const node = catching({ run: () => E.left({ code: 'C', message: 'm', retry: false }) })
    expect(eventsOf(programOf({ a: node }))[0]).toEqual({
      type: 'recover',
      node: 'a',
      fault: { code: 'C', message: 'm', node: 'a' },
    })
  })

  test('reopening tells of the request that it renews', () => {
    const program = programOf({ a: asker() })
    const events = []
    const failed = answered(program, started(program), { a: { fail: 'x' } })
    const run = orThrow(reopen(program, failed, { onEvent: (event) => events.push(event) }))
    expect(events).toEqual([{ type: 'ask', request: run.pending[0] }])
  })

  test('a listener cannot change a payload or a write', () => {
    const frozen = []
    const onEvent = ({ request, visits }) => frozen.push(Object.isFrozen(request?.payload ?? visits[0].writes[0]))
    started(programOf({ a: { run: () => writing('x', 1), next: ['b'] }, b: asker() }), {}, { onEvent })
    expect(frozen).toEqual([true, true])
  })
})

describe('a node fails if it', () => {
  test.each([
    [
      'gives a label without an edge',
      { run: () => done({ label: 'x' }), labels: { y: [] } },
      'NO_ROUTE',
      /"a" chose "x".*only for "y"/,
    ],
    ['asks and cannot receive', { run: () => ask('q', {}) }, 'NODE_INVALID', /needs `receive`/],
    ['spawns and has no children', { run: () => spawn([]) }, 'NODE_INVALID', /needs `children`/],
    ['spawns too many', parent({ b: idle }, [1, 2, 3]), 'MAX_ITEMS', /3 items; the limit is 2/],
    ['nests too deep', parent({ b: idle }, [1]), 'MAX_DEPTH', /nested 0 deep/],
  ])('%s', (_, a, code, message) =>
    expect(faultOf({ a }, { limits: { max_items: 2, max_depth: 0 } })).toEqual({
      code,
      node: 'a',
      message: expect.stringMatching(message),
    }),
  )
})

test('MAX_STEPS names five of the nodes that were next, and blames the first', () => {
  const next = [...'bcdefg']
  const nodes = { a: { ...idle, next }, ...Object.fromEntries(next.map((id) => [id, idle])) }
  expect(faultOf(nodes, { limits: { max_steps: 1 } })).toEqual({
    code: 'MAX_STEPS',
    node: 'b',
    message: expect.stringMatching(/run "b", "c", "d", "e", "f"\.$/),
  })
})

test('a bug of the interpreter is thrown, and no handler takes it for a fault', () => {
  expect(() => started(programOf({ a: { ...idle, next: ['b'] } }))).toThrow('no node "b"')
  expect(() => started(programOf({ a: { run: () => null.x, recover: () => done() } }))).toThrow(TypeError)
})

test('a schedule that refuses fails the run, and blames no node', () =>
  expect(faultOf({ a: idle }, { schedule: () => fail('STUCK', 'm') })).toStrictEqual({ code: 'STUCK', message: 'm' }))

describe('when one node of a step fails', () => {
  const nodes = { a: failing, b: asker() }

  test('the run fails at once, and those after it do not begin', () => {
    const program = programOf(nodes, { start: ['a', 'b'] })
    expect([started(program).status, eventsOf(program)]).toEqual(['failed', []])
  })

  test.each(['ab', 'ba'])('a graph that does not fail fast waits for the others first, in the order %s', (order) => {
    const program = programOf(nodes, { start: [...order], failFast: false })
    expect(answered(program, saved(started(program)), { b: { ok: 1 } }).fault.node).toBe('a')
  })
})

test("notes are merged at each commit and from the schedule's plan, and null removes one", () => {
  const program = programOf(
    {
      a: { run: () => done({ notes: { kept: 1, gone: 2 } }), next: ['b'] },
      b: { run: () => done({ notes: { gone: null } }), next: ['c'] },
      c: { run: ({ notes }) => writing('seen', notes) },
    },
    { schedule: (go) => E.right({ go, held: [], notes: { planned: go } }) },
  )
  expect(started(program).state.seen).toEqual({ kept: 1, planned: ['c'] })
})

test("a snapshot counts the steps before it, and a request's id the step and the ask", () => {
  const program = programOf({
    a: { ...idle, next: ['b'] },
    b: { run: ({ step }) => ask('q', { step }), receive: () => ask('q', {}) },
  })
  const first = started(program)
  expect(first.pending).toEqual([{ id: 'run/b:2:1', node: 'b', kind: 'q', payload: { step: 1 } }])
  expect(idsOf(answered(program, first, { b: { ok: 1 } }))).toEqual(['run/b:2:2'])
})

test('a node may ask in the name of another', () => {
  const proxy = { ...asker(), run: () => E.right({ kind: 'ask', request: { kind: 'q', payload: {}, node: 'other' } }) }
  expect(started(programOf({ p: parent({ proxy }, [0]) })).pending[0].node).toBe('p/other')
})

test('what a node remembers adds up over a visit, and is forgotten when a failed run is reopened', () => {
  const a = {
    run: () => ask('q', {}, { first: 1 }),
    receive: (_, { ok }, __, memory) => (ok ? ask('q', memory, { [ok]: 1 }) : fail('BROKEN', 'm')),
  }
  const program = programOf({ a })
  const after = (run, ...oks) => oks.reduce((last, ok) => answered(program, last, { a: { ok } }), run)
  const run = after(started(program), 'second', 'third')
  expect(run.pending[0].payload).toEqual({ first: 1, second: 1 })
  expect(after(orThrow(reopen(program, after(run, null))), 'anew').pending[0].payload).toEqual({ first: 1 })
})

test('a fault calls a node by its name, or by its id if it has none', () =>
  expect(['shown', null].map((name) => faultOf({ a: { ...failing, name } }).node)).toEqual(['shown', 'a']))

test('a run in which one node is done and another waits is plain JSON, with no member undefined', () => {
  const run = started(programOf({ a: idle, b: asker() }, { start: ['a', 'b'] }))
  expect(run).toStrictEqual(saved(run))
})
