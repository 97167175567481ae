// Reopening or migrating gives what an untroubled run would, or refuses.
import { describe, expect, test } from 'vitest'
import { load, migrate, orThrow, reopen, resume } from '../../src/api/index.js'
import * as studio from '../dialects/neuron/graphs.js'
import * as superstep from '../dialects/superstep/workflows.js'
import { answered, answersFor, codeOf, human, llm, loaded, saved, set, started } from '../workflows.js'

const moved = (program, run, renames?) => saved(orThrow(migrate(program, saved(run), renames)))
const waitingFor = ({ pending }) => pending.map(({ node }) => node)
const answerAll = (program, run, answer) =>
  orThrow(resume(program, run, Object.fromEntries(run.pending.map((request, at) => [request.id, answer(request, at)]))))
const map = (nodes, more = {}) => ({ id: 'm', type: 'map', over: 'l', workflow: { nodes }, ...more })

describe('results that were too large', () => {
  const limited = (max_value_size, more) =>
    loaded([map([llm('a')], { result: '{{a}}', ...more })], { limits: { max_value_size } })
  const text = (at) => `${'x'.repeat(20)}${at}`

  test.each([{}, { retry: true }])('are all there once the limit is raised, with %j', (more) => {
    const failed = answerAll(limited(50, more), started(limited(50, more), { l: [0, 1, 2, 3] }), (_, at) => ({
      ok: text(at),
    }))
    expect(failed.fault.code).toBe('LIMIT_EXCEEDED')
    const roomy = limited(500, more)
    expect(orThrow(reopen(roomy, moved(roomy, failed))).state.map_results).toEqual([0, 1, 2, 3].map(text))
  })

  test('are not asked for again, if there was only one', () => {
    const failed = answered(limited(22), started(limited(22), { l: [0] }), { 'm/a': { ok: text(0) } })
    expect(failed.fault).toMatchObject({ code: 'LIMIT_EXCEEDED', node: 'm' })
    expect(orThrow(reopen(limited(500), moved(limited(500), failed))).state.map_results).toEqual([text(0)])
  })

  test('are refused, if the run has dropped some', () => {
    const more = { retry: true }
    const failed = saved(
      answerAll(limited(50, more), started(limited(50, more), { l: [0, 1, 2] }), () => ({ ok: text(0) })),
    )
    failed.frame.tasks[0].brood.ended[0][2].result = null
    expect(migrate(limited(500, more), failed).left).toMatchObject({
      code: 'WORKFLOW_CHANGED',
      message: expect.stringContaining('too large'),
    })
  })
})

describe('a reopened call', () => {
  test('has all its attempts', () => {
    const program = loaded([{ id: 'c', type: 'call', workflow: { nodes: [llm('a')] }, retry: { attempts: 3 } }])
    function failAll(first) {
      let [run, attempts] = [first, 0]
      for (; run.status === 'waiting'; run = answerAll(program, run, () => ({ fail: 'down' })))
        if (run.pending[0].kind === 'llm') attempts++
      return { run, attempts }
    }
    const first = failAll(started(program))
    expect([first.attempts, failAll(orThrow(reopen(program, saved(first.run)))).attempts]).toEqual([3, 3])
  })

  test('gives its child the input afresh', () => {
    const calling = (type) =>
      loaded([
        {
          id: 'c',
          type: 'call',
          retry: true,
          input: { n: '{{n}}' },
          workflow: { state: { n: { type } }, nodes: [{ id: 'j', type: 'join' }] },
        },
      ])
    const failed = started(calling('string'), { n: 1 })
    expect(orThrow(reopen(calling('string'), failed)).fault.code).toBe('TYPE_MISMATCH')
    expect(orThrow(reopen(calling('number'), moved(calling('number'), failed))).state.child_output).toEqual({ n: 1 })
  })
})

test('a write that the commit refused is made again by the mended node', () => {
  const writing = (value) => loaded([set('s', { n: value })], { state: { n: { type: 'number' } } })
  expect(orThrow(reopen(writing(1), moved(writing(1), started(writing('one'))))).state).toEqual({ n: 1 })
})

describe('a map that is half done', () => {
  const writingTo = (output_key, more?) => loaded([map([llm('a', { output_key })], more)])
  const halfDone = (program) =>
    answered(program, started(program, { l: [0, 1] }), {
      [waitingFor(started(program, { l: [0] }))[0]]: { ok: 'first' },
    })

  test("gives one shape when a child's field is renamed", () => {
    const run = moved(writingTo('new'), halfDone(writingTo('old')), { fields: { 'm/old': 'new' } })
    expect(answered(writingTo('new'), run, { 'm/a': { ok: 'second' } }).state.map_results).toEqual([
      { item: 0, index: 0, new: 'first' },
      { item: 1, index: 1, new: 'second' },
    ])
  })

  test.each([(inner) => inner, (inner) => ({ a: inner }), (inner) => [{ a: inner }]])(
    'is refused when its result gets other members, at any depth (%#)',
    (nest) => {
      const giving = (key) => writingTo('x', { result: nest({ [key]: '{{x}}' }) })
      expect(codeOf(migrate(giving('old'), halfDone(giving('old'))))).toBe('accepted')
      expect(codeOf(migrate(giving('new'), halfDone(giving('old'))))).toBe('WORKFLOW_CHANGED')
    },
  )

  test('is refused when a field of a deeper child is renamed', () => {
    const nesting = (output_key) =>
      loaded([map([{ id: 'c', type: 'call', workflow: { nodes: [llm('a', { output_key })] } }])])
    expect(codeOf(migrate(nesting('new'), halfDone(nesting('old')), { fields: { 'm/c/old': 'new' } }))).toBe(
      'WORKFLOW_CHANGED',
    )
  })
})

test('a pending request shows the schema that it now accepts', () => {
  const asking = (schema) => loaded([human('h', { schema })])
  const paused = started(asking({ type: 'boolean' }))
  const run = moved(asking({ type: 'object' }), paused)
  expect(run.pending).toEqual([{ ...paused.pending[0], payload: { prompt: 'h', schema: { type: 'object' } } }])
  expect(
    [true, {}].map((ok) => codeOf(resume(asking({ type: 'object' }), run, answersFor(run, { h: { ok } })))),
  ).toEqual(['ANSWER_INVALID', 'accepted'])
  expect(moved(asking(undefined), paused).pending[0].payload).toEqual({ prompt: 'h' })
})

describe('a node that is added behind the pause', () => {
  const pay = { id: 'pay', type: 'tool', name: 'pay', arguments: { amount: '{{amount}}' } }
  const paused = started(loaded([human('h', { next: 'pay' }), { ...pay, arguments: {} }]))
  const priced = loaded([set('price', { amount: 5 }, 'h'), human('h', { next: 'pay' }), pay])

  test('gives a warning that names the field which it would have written', () =>
    expect(moved(priced, paused).warnings).toEqual([
      { code: 'READ_UNSET', field: 'amount', node: 'pay', message: expect.stringContaining('"amount"') },
    ]))

  test('gives one under another reducer too, unless the writer is still ahead or on another path', () => {
    const state = { h: {}, tool_result: {}, amount: { reducer: 'add' } }
    const asking = [human('h', { next: 'pay' }), pay]
    const run = started(loaded(asking, { state }))
    const behind = loaded([set('price', { amount: 5 }, 'h'), ...asking], { state })
    const after = loaded([asking[0], { ...pay, next: 'price' }, set('price', { amount: 5 })], { state })
    const aside = loaded(
      [
        { id: 'if', type: 'condition', next: { true: 'price', false: 'h' } },
        set('price', { amount: 5 }, 'h'),
        ...asking,
      ],
      { state: { ...state, input: {} } },
    )
    expect([behind, after, aside].map((program) => moved(program, run).warnings?.[0].field)).toEqual([
      'amount',
      undefined,
      undefined,
    ])
  })

  test.each([5, '{{n}}'])("is like a new member %j of a paused child's input", (amount) => {
    const calling = (input) =>
      loaded([{ id: 'c', type: 'call', input, workflow: { nodes: [human('h', { next: 'pay' }), pay] } }])
    const run = started(calling({}), { n: 5 })
    expect(moved(calling({ amount }), run).warnings).toMatchObject([{ field: 'c/amount', node: 'c/pay' }])
    expect(moved(calling({ amount }), run, { fill: { 'c/amount': 5 } }).warnings).toBeUndefined()
  })

  test('gives none once the field is filled', () => {
    const run = moved(priced, paused, { fill: { amount: 7 } })
    expect(run.warnings).toBeUndefined()
    expect(answered(priced, run, { h: { ok: true } }).pending[0].payload.arguments).toEqual({ amount: 7 })
  })

  test('gives none if it is added ahead, even on another branch', () => {
    const ahead = loaded([human('h', { next: ['price', 'pay'] }), set('price', { amount: 5 }, 'pay'), pay])
    expect(moved(ahead, paused).warnings).toBeUndefined()
  })
})

describe('in Superstep, a person who has arrived at a Join', () => {
  const joining = (first) =>
    orThrow(
      load(
        superstep.flow('x y z', `start>${first}>join start>b>join>approve>end`, {
          [first]: superstep.human('x'),
          b: superstep.human('y'),
          approve: superstep.human('z'),
        }),
      ),
    )

  test('can be renamed', () => {
    const run = moved(joining('new'), started(joining('a')), { nodes: { a: 'new' } })
    expect(waitingFor(run)).toEqual(['b', 'new'])
    expect(waitingFor(answerAll(joining('new'), run, () => ({ ok: 'yes' })))).toEqual(['approve'])
  })
})

test("in Studio, a person in a fork's branch can be renamed, and a field that another branch wrote", () => {
  const forking = (person, key) =>
    studio.programOf(
      studio.graph(
        { f: ['fork'], j: ['join'], s: studio.set(key, 'v'), [person]: ['human'] },
        `start>f>j>stop f.a>s>j f.b>${person}>j`,
      ),
    )
  const [before, after] = [forking('old', 'x'), forking('new', 'y')]
  const run = moved(after, started(before), { nodes: { old: 'new' }, fields: { x: 'y' } })
  const finish = (from) => answered(after, from, { new: { ok: 'yes' } }).state
  expect(finish(run)).toEqual(finish(started(after)))
})

test('an on_error that has been taken cannot be removed', () => {
  const version = (more) => loaded([llm('a', more), human('h'), { id: 'sorry', type: 'join' }], { start: ['a', 'h'] })
  const before = version({ on_error: 'sorry' })
  expect(codeOf(migrate(version({}), answered(before, started(before), { a: { fail: 'down' } })))).toBe(
    'WORKFLOW_CHANGED',
  )
})

test('a map with children under way cannot become a call, nor a call a map', () => {
  const [mapping, calling] = [
    loaded([map([llm('a')])]),
    loaded([{ id: 'm', type: 'call', workflow: { nodes: [llm('a')] } }]),
  ]
  const results = [migrate(calling, started(mapping, { l: [1, 2] })), migrate(mapping, started(calling, { l: [1, 2] }))]
  expect(results.map(codeOf)).toEqual(['WORKFLOW_CHANGED', 'WORKFLOW_CHANGED'])
})

test('nodes that swap their ids use no request id twice', () => {
  const program = loaded([llm('a', { retry: true }), llm('b', { retry: true })], { start: ['a', 'b'] })
  const first = started(program)
  const swapped = moved(program, answered(program, first, { a: { fail: 'down' } }), { nodes: { a: 'b', b: 'a' } })
  const ids = [...first.pending, ...answered(program, swapped, { a: { fail: 'down' } }).pending].map(({ id }) => id)
  expect(new Set(ids).size).toBe(4)
})

test("a child's first state may be over the size limit in a saved run too", () => {
  const workflow = { state: { text: { default: 'x'.repeat(80) }, h: {} }, nodes: [human('h')] }
  const program = loaded([{ id: 'c', type: 'call', workflow, result: '{{h}}' }], { limits: { max_value_size: 50 } })
  expect(answered(program, saved(started(program)), { 'c/h': { ok: 1 } }).status).toBe('done')
})
