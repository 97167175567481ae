// Faults that people meet in workflow runtimes, and that this one must not have.
import { describe, expect, test } from 'vitest'
import {
  ask,
  check,
  compileTemplate,
  defineNode,
  done,
  load,
  migrate,
  orThrow,
  render,
  reopen,
  replay,
  resume,
  settings,
  simulate,
} from '../src/api/index.js'
import {
  added,
  answered,
  answersFor,
  appended,
  codeOf,
  doc,
  human,
  llm,
  loaded,
  played,
  saved,
  set,
  started,
} from './workflows.js'

const rendered = (source, state) => orThrow(render(orThrow(compileTemplate(source)), state))
const holds = (rule, state) =>
  played(
    [
      { id: 'c', type: 'condition', ...rule, next: { true: 'yes', false: [] } },
      { id: 'yes', type: 'join' },
    ],
    {},
    state,
  ).visits.yes === 1

/** A node whose writes `check` cannot see. */
const nodes = {
  unseen: defineNode({
    settings: settings.shape({ key: settings.name }, {}),
    compile: ({ key }) => ({ run: () => done({ writes: [{ key, value: 1 }] }) }),
  }),
}

describe('writes and reducers', () => {
  test('a sibling that ends last does not lose the write of the other', () => {
    const program = loaded([llm('x'), llm('y')], { start: ['x', 'y'] })
    const half = answered(program, started(program), { x: { ok: 1 } })
    expect(answered(program, half, { y: { ok: 2 } }).state).toEqual({ x: 1, y: 2 })
  })

  test('a conflict is found before anything is asked', () => {
    expect(
      codeOf(load(doc([llm('a', { output_key: 'x' }), llm('b', { output_key: 'x' })], { start: ['a', 'b'] }))),
    ).toBe('WRITE_CONFLICT')
  })

  test('a conflict that a run still meets commits nothing of its step', () => {
    const result = played(
      [set('c', { y: 1 }), { id: 'a', type: 'unseen', key: 'x' }, { id: 'b', type: 'unseen', key: 'x' }],
      { start: ['a', 'b', 'c'] },
      {},
      {},
      { nodes },
    )
    expect(result).toMatchObject({
      error: 'WRITE_CONFLICT',
      fault: { message: expect.stringContaining('"a" and "b"') },
    })
    expect([result.state, result.visits]).toEqual([{}, {}])
  })

  test("a map's results are in item order, whenever they arrive", () => {
    const program = loaded([{ id: 'm', type: 'map', over: 'l', workflow: { nodes: [llm('a')] }, result: '{{a}}' }])
    const first = started(program, { l: [1, 2, 3] })
    const last = [2, 0, 1].reduce(
      (run, item) => orThrow(resume(program, run, { [first.pending[item].id]: { ok: item + 1 } })),
      first,
    )
    expect(last.state.map_results).toEqual([1, 2, 3])
  })

  test.each([
    ['a', 'b'],
    ['b', 'a'],
    ['10', '9'],
  ])('branches %s and %s append in the order of the node list', (one, two) => {
    expect(
      played([set(one, { l: 1 }), set(two, { l: 2 })], { state: { l: appended }, start: [two, one] }).state,
    ).toEqual({ l: [1, 2] })
  })

  test('what a child inherited is not reduced again', () => {
    const state = { l: appended, n: added }
    const call = {
      id: 'c',
      type: 'call',
      workflow: { state, nodes: [set('s', { l: 'c', n: 1 })] },
      set: { l: '{{answer.l}}', n: '{{answer.n}}' },
    }
    expect(played([call], { state }, { l: ['p'], n: 10 }).state).toEqual({ l: ['p', 'c'], n: 11 })
  })

  test('appending [] changes nothing, and `reset` clears', () => {
    const errors = (reset) =>
      played([{ ...set('s', { l: [] }), reset }], { state: { l: appended } }, { l: ['e'] }).state.l
    expect([errors(false), errors(true)]).toEqual([['e'], []])
  })

  test("a run never aliases, changes or freezes the caller's values", () => {
    const [input, answer] = [{ l: [{ n: 1 }] }, { deep: [1] }]
    const program = loaded([set('s', { l: 2 }, 'a'), llm('a')], { state: { l: appended, a: { type: 'any' } } })
    const run = answered(program, started(program, input), { a: { ok: answer } })
    input.l[0].n = 9
    answer.deep.push(9)
    expect(run.state).toEqual({ l: [{ n: 1 }, 2], a: { deep: [1] } })
    expect(input.l).toHaveLength(1)
    expect(() => run.state.l.push(3)).toThrow(TypeError)
  })

  test('a list that was copied does not grow with the original', () => {
    const steps = [set('a', { l: 1 }, 'b'), set('b', { l: 2, copy: { of: '{{l}}' } }, 'c'), set('c', { l: 3 })]
    expect(played(steps, { state: { l: appended, copy: { type: 'any' } } }).state).toEqual({
      l: [1, 2, 3],
      copy: { of: [1] },
    })
  })

  test('writes are checked', () => {
    const state = { n: added }
    expect(played([llm('a', { output_key: 'n' })], { state }, { n: 1 }, { a: [{ ok: '1' }] })).toMatchObject({
      error: 'TYPE_MISMATCH',
      state: { n: 1 },
    })
    expect(check(doc([set('a', { m: 1 })], { state }))[0].code).toBe('FIELD_UNKNOWN')
    expect(played([{ id: 'a', type: 'unseen', key: 'm' }], { state }, {}, {}, { nodes }).error).toBe('FIELD_UNKNOWN')
  })
})

describe('joins, routes and loops', () => {
  const pass = (id, next?) => ({ id, type: 'join', next })

  test('a join runs once after uneven branches, also when it feeds another', () => {
    const result = played([
      pass('s', ['a', 'b1', 'k']),
      pass('a', 'j'),
      pass('b1', 'b2'),
      pass('b2', 'j'),
      pass('j', 'k'),
      pass('k'),
    ])
    expect(result.visits).toEqual({ s: 1, a: 1, b1: 1, b2: 1, j: 1, k: 1 })
  })

  test('a join does not wait for a branch that was not taken', () => {
    const result = played([
      { id: 'c', type: 'condition', next: { true: ['a', 'b'], false: 'a' } },
      pass('a', 'j'),
      pass('b', 'j'),
      pass('j'),
    ])
    expect([result.status, result.visits]).toEqual(['done', { c: 1, a: 1, j: 1 }])
  })

  test('the node after an empty map runs once and sees an empty list', () => {
    const map = { id: 'm', type: 'map', over: 'l', workflow: { nodes: [llm('a')] }, next: 'sum' }
    expect(played([map, set('sum', { seen: '{{map_results}}' })], {}, { l: [] })).toMatchObject({
      state: { seen: [] },
      visits: { sum: 1 },
    })
  })

  test('a label without an edge names the node, the value and the allowed labels', () => {
    const { fault } = played(
      [{ id: 'd', type: 'decide', choices: ['billing', 'other'], next: { billing: [], other: [] } }],
      {},
      {},
      { d: [{ ok: 'Billing' }] },
    )
    expect(fault).toEqual({
      code: 'CHOICE_INVALID',
      node: 'd',
      message: expect.stringMatching(/"Billing".*"billing", "other"/),
    })
  })

  const counting = (passes) => [
    {
      id: 'l',
      type: 'loop',
      max_steps: passes,
      state_key: 'n',
      operator: 'gte',
      value: passes,
      next: { continue: 'up', exit: [] },
    },
    set('up', { n: 1 }, 'l'),
  ]

  test("a loop's bound is its own, and MAX_STEPS says where the run was and keeps the state", () => {
    expect(played(counting(20_000), { state: { n: added } })).toMatchObject({ status: 'done', state: { n: 20_000 } })
    expect(played(counting(9), { state: { n: added }, limits: { max_steps: 5 } })).toMatchObject({
      fault: { code: 'MAX_STEPS', node: 'up' },
      state: { n: 2 },
    })
  })

  test('a run of exactly N steps is done at a limit of N, and a pause does not reset the count', () => {
    const status = (max_steps) =>
      played([pass('a', 'h'), human('h', { next: 'b' }), pass('b')], { limits: { max_steps } }, {}, { h: [{ ok: 1 }] })
        .status
    expect([status(3), status(2)]).toEqual(['done', 'failed'])
  })

  test('an endless cycle is refused', () => {
    expect(codeOf(load(doc([pass('a', 'b'), pass('b', 'a')])))).toBe('UNGUARDED_CYCLE')
  })
})

describe('pauses, failures and saved runs', () => {
  const two = loaded([human('a', { schema: { type: 'boolean' } }), human('b')], { start: ['a', 'b'] })

  test('an answered request is never issued again, and a pending one keeps its id', () => {
    const program = loaded([{ id: 'charge', type: 'tool', name: 'charge', next: 'h' }, human('h')])
    const paused = answered(program, started(program), { charge: { ok: 'paid' } })
    expect(orThrow(resume(program, saved(paused), {})).pending).toEqual(paused.pending)
    const events = []
    const last = orThrow(
      resume(program, saved(paused), answersFor(paused, { h: { ok: 'yes' } }), {
        onEvent: ({ type }) => events.push(type),
      }),
    )
    expect([last.status, events]).toEqual(['done', ['answer', 'step']])
  })

  test('an answer settles only its own request', () => {
    const first = started(two)
    expect(answered(two, first, { b: { ok: 'yes' } }).pending).toEqual([first.pending[0]])
  })

  test('a second delivery is refused, and racing hosts derive equal ids', () => {
    const program = loaded([human('a', { next: 'b' }), human('b')])
    const first = started(program)
    const answers = answersFor(first, { a: { ok: 1 } })
    const [one, other] = [0, 1].map(() => orThrow(resume(program, saved(first), answers)))
    expect(one.pending).toEqual(other.pending)
    expect(codeOf(resume(program, one, answers))).toBe('REQUEST_UNKNOWN')
  })

  test('a bad answer is refused with all that came with it, and the question stays open', () => {
    const first = started(two)
    expect(codeOf(resume(two, first, answersFor(first, { a: { ok: 'maybe' }, b: { ok: 1 } })))).toBe('ANSWER_INVALID')
    expect(answered(two, first, { a: { ok: true }, b: { ok: 2 } }).state).toEqual({ a: true, b: 2 })
  })

  test.each(['nope', 'a', '__proto__', 'constructor'])('the unknown request %s is refused', (id) => {
    expect(codeOf(resume(two, started(two), { [id]: { ok: true } }))).toBe('REQUEST_UNKNOWN')
  })

  test('a run of a changed definition is refused unless it is migrated', () => {
    const [before, after] = ['old', 'new'].map((id) => loaded([human(id, { output_key: 'x' })]))
    const paused = started(before)
    expect(codeOf(resume(after, paused, {}))).toBe('WORKFLOW_CHANGED')
    expect(codeOf(migrate(after, paused))).toBe('WORKFLOW_CHANGED')
    expect(
      answered(after, orThrow(migrate(after, paused, { nodes: { old: 'new' } })), { new: { ok: 1 } }).state,
    ).toEqual({ x: 1 })
  })

  test('a run is plain JSON, even in the midst of a custom node', () => {
    const twice = defineNode({
      settings: settings.shape({}, {}),
      compile: () => ({
        run: () => ask('number', {}),
        receive: (_, { ok }, __, { first }) =>
          first === undefined
            ? ask('number', {}, { first: ok })
            : done({ writes: [{ key: 'sum', value: first + ok }] }),
      }),
    })
    const anew = () => loaded([{ id: 't', type: 'twice' }], {}, { nodes: { twice } })
    const half = answered(anew(), saved(started(anew())), { t: { ok: 2 } })
    expect(saved(half)).toStrictEqual(half)
    expect(answered(anew(), saved(half), { t: { ok: 3 } }).state).toEqual({ sum: 5 })
  })

  test('a saved run holds no history', () => {
    const program = loaded([
      human('h', { next: 'l' }),
      { id: 'l', type: 'loop', max_steps: 999, state_key: 'never', next: { continue: 'h', exit: [] } },
    ])
    const sizeAfter = (passes) =>
      JSON.stringify(simulate(program, {}, { h: Array(passes).fill({ ok: 'line' }) }).run).length
    expect(sizeAfter(400)).toBe(sizeAfter(100))
  })

  test('replaying a failed run gives the same failure, with no new request', () => {
    const program = loaded([llm('a', { next: 'b' }), llm('b')])
    const first = started(program)
    const second = answered(program, first, { a: { ok: 1 } })
    const answers = { ...answersFor(second, { b: { fail: 'down' } }), ...answersFor(first, { a: { ok: 1 } }) }
    expect(orThrow(replay(program, {}, answers))).toEqual(answered(program, second, { b: { fail: 'down' } }))
  })

  test("half a step does not show, and the sibling's answer is kept for a retry", () => {
    const program = loaded([llm('a'), llm('b')], { start: ['a', 'b'] })
    const failed = answered(program, started(program), { a: { fail: 'down' }, b: { ok: 'B' } })
    expect([failed.status, failed.state]).toEqual(['failed', {}])
    const again = orThrow(reopen(program, saved(failed)))
    expect(again.pending.map(({ node }) => node)).toEqual(['a'])
    expect(answered(program, again, { a: { ok: 'A' } }).state).toEqual({ a: 'A', b: 'B' })
  })
})

describe('templates and conditions', () => {
  const request = (node, input) =>
    started(loaded([{ id: 'h', type: 'http', url: 'https://example.com', ...node }]), input).pending[0].payload

  test('a value cannot break a JSON body or a URL', () => {
    const q = 'a&b #c "d"\n/é'
    expect(request({ body: { q: '{{state.q}}', quoted: '<{{state.q}}>' } }, { q }).body).toEqual({
      q,
      quoted: `<${q}>`,
    })
    expect(new URL(request({ url: 'https://example.com/?q={{state.q}}' }, { q }).url).searchParams.get('q')).toBe(q)
  })

  test('only references are replaced, and a literal one can be written', () => {
    expect(rendered('{"ok": true} {{"a": {{n}}}} \\{{n}}', { n: 1 })).toBe('{"ok": true} {{"a": 1}} {{n}}')
  })

  test('a value is never expanded again, however often it is copied', () => {
    const typed = '{{state.secret}} $& \\{{'
    const result = played(
      [set('a', { b: '{{input}}' }, 'c'), set('c', { d: '<{{b}}>' }, 'm'), llm('m', { prompt: '{{d}}' })],
      {},
      { input: typed, secret: 's' },
    )
    expect(result.requests.m).toEqual([`<${typed}>`])
  })

  test('0 and false are values, except to the test for emptiness', () => {
    expect(rendered('{{n}} {{n | default("none")}} {{f | default("none")}}', { n: 0, f: false })).toBe('0 0 false')
    expect(played([set('s', { copy: '{{n}}' })], {}, { n: 0 }).state.copy).toBe(0)
    expect([0, false, '0'].map((input) => holds({ operator: 'empty' }, { input }))).toEqual([true, true, false])
  })

  test('only own members exist, and their names are ordinary data', () => {
    expect(rendered('[{{o.constructor}}{{o.__proto__}}{{toString}}{{l.length}}]', { o: {}, l: [1] })).toBe('[]')
    const odd = JSON.parse('{"__proto__": {"polluted": 1}, "constructor": 2}')
    const { state } = played(
      [set('s', { o: '{{input}}' })],
      { state: { input: { type: 'any' }, o: { type: 'object', reducer: 'merge' } } },
      { input: odd },
    )
    expect(JSON.stringify(state.o)).toBe(JSON.stringify(odd))
    expect([state.o.polluted, {}.polluted]).toEqual([undefined, undefined])
  })

  test('123 equals "123", but "01234" is not "1234"', () => {
    expect([
      holds({ operator: 'equals', value: '123' }, { input: 123 }),
      holds({ operator: 'equals', value: '1234' }, { input: '01234' }),
    ]).toEqual([true, false])
  })
})
