import { describe, expect, test } from 'vitest'
import {
  begin,
  load,
  migrate,
  orThrow,
  reopen,
  replay,
  requestChanges,
  resume,
  simulate,
  step,
} from '../../src/api/index.js'
import { added, answered, answersFor, codeOf, doc, human, llm, loaded, saved, set, started } from '../workflows.js'

const nodesOf = (requests) => requests.map(({ node }) => node)
const mapping = (more = {}, child = [llm('a')]) => ({
  id: 'm',
  type: 'map',
  over: 'l',
  workflow: { nodes: child },
  result: '{{a}}',
  ...more,
})
const byItem = (program, run, answers) =>
  orThrow(
    resume(
      program,
      run,
      Object.fromEntries(answers.flatMap((answer, index) => (answer ? [[run.pending[index].id, answer]] : []))),
    ),
  )

describe('step', () => {
  test('takes one step at a time, and tells what it wrote', () => {
    const program = loaded([set('a', { x: 1 }, 'h'), human('h')])
    const first = orThrow(step(program, orThrow(begin(program))))
    expect(first.run).toMatchObject({ status: 'running', state: { x: 1 } })
    expect(first.events).toEqual([
      { type: 'step', items: [], step: 1, visits: [{ node: 'a', writes: [{ key: 'x', value: 1 }] }] },
    ])
    const second = orThrow(step(program, saved(first.run)))
    expect([second.run, second.events]).toEqual([started(program), [{ type: 'ask', request: second.run.pending[0] }]])
    expect(orThrow(step(program, second.run, answersFor(second.run, { h: { ok: 2 } }))).run).toMatchObject({
      status: 'done',
      state: { x: 1, h: 2 },
    })
  })

  test('a listener that throws changes nothing', () => {
    const program = loaded([set('a', { x: 1 })])
    expect(started(program, {}, { onEvent: () => JSON.parse('') })).toEqual(started(program))
  })
})

describe('ids', () => {
  test('differ by run, even where names hold the separators', () => {
    const idOf = (runId, id) => started(loaded([llm(id)]), {}, { runId }).pending[0].id
    expect(
      new Set([idOf('a/b', 'c'), idOf('a', 'b/c'), idOf('a', 'b%2Fc'), idOf('a:1', 'c'), idOf('a', 'c')]).size,
    ).toBe(5)
  })

  test('the run and thread ids can be read', () => {
    const program = loaded([set('s', { ids: '{{__workflow_run_id}} {{__studio_thread_id}}' })])
    expect([started(program, {}, { runId: 'r' }).state.ids, started(program, {}, { threadId: 't' }).state.ids]).toEqual(
      ['r r', 'run t'],
    )
  })
})

test('requestChanges tells what a call issued and what it withdrew', () => {
  const program = loaded([llm('a', { retry: { attempts: 2 } }), llm('b'), llm('c')], { start: ['a', 'b', 'c'] })
  const first = started(program)
  const changes = (byNode) =>
    Object.values(requestChanges(first, answered(program, first, byNode), answersFor(first, byNode))).map(nodesOf)
  expect(requestChanges(undefined, first)).toEqual({ issued: first.pending, withdrawn: [] })
  expect(changes({ a: { fail: 'x' } })).toEqual([['a'], []])
  expect(changes({ b: { fail: 'x' } })).toEqual([[], ['a', 'c']])
})

describe('reopen', () => {
  test('renews the failed request, brings back the withdrawn one, and keeps the answered one', () => {
    const program = loaded([mapping()])
    const first = started(program, { l: [0, 1, 2] })
    const again = orThrow(reopen(program, saved(byItem(program, first, [undefined, { fail: 'x' }, { ok: 'C' }]))))
    expect(again.pending).toHaveLength(2)
    expect(again.pending[0]).toEqual(first.pending[0])
    expect(again.pending[1].id).not.toBe(first.pending[1].id)
    expect(byItem(program, again, [{ ok: 'A' }, { ok: 'B' }]).state.map_results).toEqual(['A', 'B', 'C'])
  })

  test('keeps the answers of a map whose attempts ran out', () => {
    const program = loaded([mapping({ retry: { attempts: 1 }, concurrency: 1 })])
    const { run } = simulate(program, { l: [0, 1, 2] }, { 'm/a': [{ fail: 'x' }, { ok: 'B' }, { fail: 'y' }] })
    const again = orThrow(reopen(program, saved(run)))
    expect(again.pending).toHaveLength(1)
    expect(byItem(program, byItem(program, again, [{ ok: 'A' }]), [{ ok: 'C' }]).state.map_results).toEqual([
      'A',
      'B',
      'C',
    ])
  })

  test('gives a node its attempts anew', () => {
    const program = loaded([llm('a', { retry: { attempts: 2 } })])
    const again = orThrow(reopen(program, simulate(program, {}, { a: [{ fail: 'x' }, { fail: 'x' }] }).run))
    expect(answered(program, again, { a: { fail: 'x' } }).pending[0]).toMatchObject({
      kind: 'timer',
      payload: { seconds: 0.5, attempt: 2 },
    })
  })

  test('refuses a run that has not failed', () => {
    const program = loaded([llm('a')])
    expect(codeOf(reopen(program, started(program)))).toBe('RUN_INVALID')
  })
})

describe('replay', () => {
  const program = loaded([llm('a')])
  const first = started(program, {}, { runId: 'r' })

  test('follows a transcript through a reopening', () => {
    const failing = answersFor(first, { a: { fail: 'x' } })
    const again = orThrow(reopen(program, orThrow(resume(program, first, failing))))
    expect(
      orThrow(replay(program, {}, [failing, 'reopen', answersFor(again, { a: { ok: 1 } })], { runId: 'r' })).state,
    ).toEqual({ a: 1 })
  })

  test('refuses answers that the run never asks for', () => {
    expect(codeOf(replay(program, {}, answersFor(first, { a: { ok: 1 } }), { runId: 'other' }))).toBe('REQUEST_UNKNOWN')
  })
})

describe('migrate', () => {
  test('an edited prompt needs no mapping, and the pending request stays as it was asked', () => {
    const [before, after] = ['old', 'new'].map((prompt) =>
      loaded([human('h', { prompt, next: 'm' }), llm('m', { prompt })]),
    )
    const paused = started(before)
    const moved = orThrow(migrate(after, saved(paused)))
    expect(moved.pending).toEqual(paused.pending)
    expect(answered(after, moved, { h: { ok: 1 } }).pending[0].payload.prompt).toBe('new')
  })

  test("renames fields and a loop's count, and lays new defaults", () => {
    const looping = (id, state) =>
      loaded(
        [
          { id, type: 'loop', max_steps: 2, state_key: 'h', operator: 'is_true', next: { continue: 'h', exit: [] } },
          human('h', { next: id }),
        ],
        { state: { h: { default: false }, ...state } },
      )
    const paused = started(looping('l', { a: added, gone: added }), { a: 1, gone: 2 })
    const after = looping('k', { b: added, fresh: { default: 3 } })
    expect(migrate(after, paused, { nodes: { l: 'k' }, fields: { a: 'b' } }).left.message).toContain('"gone"')
    const moved = orThrow(migrate(after, paused, { nodes: { l: 'k' }, fields: { a: 'b', gone: null } }))
    expect(moved.state).toEqual({ h: false, b: 1, fresh: 3, __loop_iterations: { k: 1 } })
    expect(answered(after, answered(after, moved, { h: { ok: 0 } }), { h: { ok: 0 } }).fault.code).toBe(
      'MAX_LOOP_ITERATIONS',
    )
  })

  test("renames a caller and its child's node", () => {
    const paused = started(loaded([mapping()]), { l: [0] })
    const after = loaded([mapping({ id: 'each' }, [llm('b', { output_key: 'a' })])])
    expect(
      answered(after, orThrow(migrate(after, paused, { nodes: { m: 'each', 'm/a': 'b' } })), { 'each/b': { ok: 1 } })
        .state.map_results,
    ).toEqual([1])
  })

  test('refuses a waiting node whose kind changed, and a field whose value no longer fits', () => {
    const paused = started(loaded([human('h')]), { x: 'text' })
    expect(codeOf(migrate(loaded([llm('h')]), paused))).toBe('WORKFLOW_CHANGED')
    expect(codeOf(migrate(loaded([human('h')], { state: { h: {}, x: added } }), paused))).toBe('WORKFLOW_CHANGED')
  })
})

describe('the fingerprint', () => {
  const printOf = (document, workflows?) => orThrow(load(document, { workflows })).fingerprint
  const calling = doc([{ id: 'c', type: 'call', workflow: 'child' }])

  test('is the one that saved runs hold, whatever the order of keys', () => {
    expect(printOf(doc([{ id: 'a', type: 'join' }]))).toBe('325233c5c2eaf6cbbb4e12c403ba9a34')
    expect(printOf({ nodes: [{ type: 'join', id: 'a' }], stepfold: 1 })).toBe('325233c5c2eaf6cbbb4e12c403ba9a34')
  })

  test('covers the children that are called, and no others', () => {
    const child = doc([llm('a')])
    expect(printOf(calling, { child, other: 1 })).toBe(printOf(calling, { child }))
    expect(printOf(calling, { child: doc([llm('b')]) })).not.toBe(printOf(calling, { child }))
  })
})

test('results that are too large together give the same caught fault in any order of answers', () => {
  const program = loaded([mapping({ on_error: [] })], { limits: { max_value_size: 200 } })
  const first = started(program, { l: [0, 1, 2] })
  const answers = [150, 100, 20].map((length) => ({ ok: 'x'.repeat(length) }))
  const inOrder = (order) =>
    order.reduce((run, item) => orThrow(resume(program, run, { [first.pending[item].id]: answers[item] })), first)
  expect(inOrder([0, 1, 2]).state.error_m.code).toBe('LIMIT_EXCEEDED')
  expect(inOrder([2, 1, 0])).toEqual(inOrder([0, 1, 2]))
})
