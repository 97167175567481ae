import * as E from 'fp-ts/lib/Either.js'
import { describe, expect, test } from 'vitest'
import { fail, orThrow, reopen, resume } from '../../src/api/index.js'
import { addEnded } from '../../src/machine/model/run.js'
import { saved, started } from '../workflows.js'
import { asker, catching, graphOf, idle, idsOf, parent, programOf, settling, writing } from './programs.js'

const echo = { run: ({ state }) => writing('out', state.item) }
const ran = (p, limits?) => started(programOf({ p }, { limits }))
const idAt = (item, count = 1) => `run/p:1:1/${item}/a:1:${count}`
const after = (program, run, ...answers) =>
  answers.reduce((last, [id, answer]) => orThrow(resume(program, saved(last), { [id]: answer })), run)

test('children start as others end, as many at once as may run', () => {
  const program = programOf({ p: parent({ a: asker() }, [0, 1, 2, 3], { concurrency: 2 }) })
  const run = started(program)
  expect(idsOf(run)).toEqual([idAt(0), idAt(1)])
  expect(idsOf(after(program, run, [idAt(1), { ok: 1 }]))).toEqual([idAt(0), idAt(2)])
})

test('a child may begin with notes', () => {
  const nodes = { b: { run: ({ notes }) => writing('out', notes) } }
  const enter = () => E.right({ state: {}, notes: { n: 1 } })
  expect(ran(parent(nodes, [0], { enter })).state.out).toEqual([{ n: 1 }])
})

test('a child cannot change its item', () => {
  const enter = (_, item) => E.right({ state: { out: Object.isFrozen(item) } })
  expect(ran(parent({ a: idle }, [{}], { enter })).state.out).toEqual([true])
})

test('a child that waits for two answers takes either without the other', () => {
  const graph = () => graphOf({ a: asker(), b: asker('other') }, { start: ['a', 'b'] })
  const program = programOf({ p: parent({}, [0], { graph }) })
  expect(idsOf(after(program, started(program), [idAt(0), { ok: 1 }]))).toEqual(['run/p:1:1/0/b:1:1'])
})

test('a child that cannot be entered fails the run at once, if nothing would catch the fault', () => {
  const enter = (_, item) => (item === 1 ? fail('BROKEN', 'm') : E.right({ state: {} }))
  expect(ran(parent({ a: asker() }, [0, 1, 2], { enter }))).toMatchObject({ status: 'failed', steps: 2 })
})

test('once a child has failed the run, its sibling takes its answer but begins no step', () => {
  const program = programOf({ p: parent({ a: { ...asker(), next: ['b'] }, b: asker() }, [0, 1]) })
  const first = started(program)
  const failed = orThrow(resume(program, first, { [idAt(0)]: { fail: 'x' }, [idAt(1)]: { ok: 1 } }))
  const again = orThrow(reopen(program, failed))
  expect([first.steps, failed.steps, again.steps]).toEqual([3, 3, 4])
  expect(idsOf(again)).toEqual([idAt(0, 2), 'run/p:1:1/1/b:2:1'])
})

test('children with an empty namespace keep their names and add no depth', () => {
  const inner = parent({ a: asker() }, [0])
  expect(ran(parent({ inner }, [0], { namespace: '' }), { max_depth: 1 }).pending[0].node).toBe('inner/a')
  expect(ran(parent({ a: idle }, [0], { namespace: '' }), { max_depth: 0 }).status).toBe('done')
})

test('frames nest 256 deep at most, whatever their namespace', () => {
  const levels = (count) => Array.from({ length: count }).reduce((p) => parent({ p }, [0], { namespace: '' }), asker())
  expect([ran(levels(256)).status, ran(levels(257)).fault.code]).toEqual(['waiting', 'MAX_DEPTH'])
})

test('no items are no deeper', () => expect(ran(parent({ a: idle }, []), { max_depth: 0 }).state.out).toEqual([]))

describe.each(['enter', 'leave'])('if `%s` fails', (hook) => {
  const node = parent({ a: idle }, [0, 1], { [hook]: () => fail('BROKEN', 'm') })
  const fault = { code: 'BROKEN', node: 'p' }

  test('the run fails', () => expect(ran(node).fault).toMatchObject(fault))
  test('the parent may catch it', () => expect(ran(catching(node)).state.caught).toMatchObject(fault))
})

describe('a fault that may be caught', () => {
  test('waits for every child, and is that of the lowest item', () => {
    const program = programOf({ p: catching(parent({ a: asker() }, [0, 1, 2])) })
    const run = after(program, started(program), [idAt(2), { fail: 'two' }], [idAt(1), { fail: 'one' }])
    expect(idsOf(run)).toEqual([idAt(0)])
    expect(after(program, run, [idAt(0), { ok: 0 }]).state.caught).toEqual({
      code: 'BROKEN',
      message: 'one',
      node: 'p/a',
    })
  })

  test('waits also for a child that could be entered, if another could not', () => {
    const enter = (_, item) => (item === 0 ? fail('BROKEN', 'm') : E.right({ state: {} }))
    expect(idsOf(ran(catching(parent({ a: asker() }, [0, 1], { enter }))))).toEqual([idAt(1)])
  })
})

describe('results', () => {
  const measured = (node) => ran({ ...node, children: { ...node.children, gather: idle.run } }, { max_value_size: 10 })

  test('may be as large together as the limit, and no larger', () => {
    expect(measured(parent({ echo }, ['a', 'ab'])).status).toBe('done')
    expect(measured(parent({ echo }, ['ab', 'ab'])).fault).toEqual({
      code: 'LIMIT_EXCEEDED',
      node: 'p',
      message: expect.stringContaining('results would print as over 10 characters'),
    })
  })

  test('of the greatest size are kept', () => {
    const gather = (_, results) => writing('out', results.join(''))
    expect(ran(parent({ echo }, ['a', 'bc'], { gather }), { max_value_size: 10 }).state.out).toBe('abc')
  })

  test('of a lone child are not measured as a list', () =>
    expect(measured(parent({ echo }, ['0123456789'])).status).toBe('done'))

  test('that are too large fail the run at once, unless the fault may be caught', () => {
    const overflowing = (node) => {
      const program = programOf({ p: node }, { limits: { max_value_size: 10 } })
      return after(program, started(program), [idAt(0), { ok: 'first' }], [idAt(1), { ok: 'second' }])
    }
    const node = parent({ a: asker() }, [0, 1, 2])
    expect(overflowing(node).status).toBe('failed')
    const waiting = overflowing(settling(node))
    expect(waiting.status).toBe('waiting')
    expect(JSON.stringify(waiting)).toContain('second')
  })
})

test('children that have ended are kept in chunks, of which only the last is copied', () => {
  const ended = Array.from({ length: 256 }, (_, item) => ({ item, result: null }))
  const before = addEnded([], ended.slice(0, 130))
  const grown = addEnded(before, ended.slice(130))
  expect(grown).toEqual([ended.slice(0, 128), ended.slice(128)])
  expect(grown[0]).toBe(before[0])
  expect(addEnded(grown, [])).toBe(grown)
})

describe('reopening', () => {
  test('renews the failed children in item order, within the concurrency, and keeps the results', () => {
    const program = programOf({ p: settling(parent({ a: asker() }, [0, 1, 2, 3], { concurrency: 2 })) })
    const failed = after(
      program,
      started(program),
      [idAt(1), { ok: 'B' }],
      [idAt(2), { fail: 'x' }],
      [idAt(3), { fail: 'x' }],
      [idAt(0), { fail: 'x' }],
    )
    const again = orThrow(reopen(program, saved(failed)))
    expect(idsOf(again)).toEqual([idAt(0, 2), idAt(2, 2)])
    expect(
      after(program, again, [idAt(0, 2), { ok: 'A' }], [idAt(2, 2), { ok: 'C' }], [idAt(3, 2), { ok: 'D' }]).state.out,
    ).toEqual(['A', 'B', 'C', 'D'])
  })

  test.each(['enter', 'leave'])('tries `%s` again, and fails again if it does', (hook) => {
    const program = programOf({ p: parent({ a: idle }, [0], { [hook]: () => fail('BROKEN', 'm') }) })
    expect(orThrow(reopen(program, saved(started(program)))).fault).toEqual({ code: 'BROKEN', message: 'm', node: 'p' })
  })
})
