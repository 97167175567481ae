import { describe, expect, test } from 'vitest'
import { begin, orThrow, reopen, replay, resume, start } from '../../src/api/index.js'
import { findAskers } from '../../src/machine/answers.js'
import { ask } from '../../src/machine/model/executor.js'
import { codeOf, nested, started } from '../workflows.js'
import { asker, failing, idle, idsOf, parent, programOf } from './programs.js'

const ID = 'run/a:1:1'
const answering = (answer, node = asker(), limits?) => {
  const program = programOf({ a: node }, { limits })
  return resume(program, started(program), { [ID]: answer })
}
const saying = (code, message) => ({ code, message: expect.stringMatching(message) })

describe('an answer', () => {
  test.each([
    [null, /^The answer to "a" must be either .*found null/],
    [{}, /must be either/],
    [{ ok: 1, fail: 'x' }, /must be either/],
    [{ fail: 1 }, /malformed at fail\. .*text/],
    [{ fail: 'x', retry: true }, /malformed at retry\. /],
    [{ ok: () => {} }, /at ok, is a function/],
  ])('%j is refused, and told why', (answer, message) =>
    expect(answering(answer).left).toEqual({ ...saying('ANSWER_INVALID', message), node: 'a' }),
  )

  test.each([
    { ok: nested(256), meta: 1 },
    { fail: 'x', code: 'C', retry: false },
    { fail: 'x', retry: 0.5 },
  ])('of a right shape is taken', (answer) => expect(codeOf(answering(answer))).toBe('accepted'))

  test('may be refused by the node that asked', () =>
    expect(answering({ ok: 1 }, { ...asker(), refuse: ({ ok }, { kind }) => `${ok} is no ${kind}.` }).left).toEqual({
      code: 'ANSWER_INVALID',
      message: 'The answer to "a" is refused: 1 is no question.',
      node: 'a',
    }))

  test('is held to the limit of size, unless its node says that it has been', () => {
    const limits = { max_value_size: 3 }
    expect(answering({ ok: 'four' }, asker(), limits).left).toMatchObject(saying('LIMIT_EXCEEDED', /^"answer" would/))
    expect(
      codeOf(
        answering(
          { ok: 'four' },
          { skipsSizeCheck: () => true, run: () => ask('cache', {}), receive: idle.run },
          limits,
        ),
      ),
    ).toBe('accepted')
  })

  test('to an unknown request is told of a known one, or that there is none', () => {
    const unknown = (program) => resume(program, started(program), { x: { ok: 1 } }).left
    expect(unknown(programOf({ a: asker() }))).toEqual(saying('REQUEST_UNKNOWN', /id "x".*such as "run\/a:1:1"/))
    expect(unknown(programOf({ a: idle }))).toEqual(saying('REQUEST_UNKNOWN', /The run is done/))
  })

  test('to a request that a failure withdrew is refused', () => {
    const program = programOf({ a: asker(), b: failing }, { start: ['a', 'b'] })
    expect(codeOf(resume(program, started(program), { [ID]: { ok: 1 } }))).toBe('REQUEST_UNKNOWN')
  })
})

test('who waits can be found for all requests, or for some', () => {
  const program = programOf({ p: parent({ a: asker() }, [0, 1]) })
  const run = started(program)
  const [first, second] = idsOf(run)
  expect([...findAskers(program, run).keys()]).toEqual([first, second])
  expect([...findAskers(program, run, new Set([second])).keys()]).toEqual([second])
})

describe('a call is refused, and told why, when given', () => {
  const program = programOf({ a: asker() })

  test.each([
    ['no program', () => start(undefined), 'WORKFLOW_INVALID', /Expected a program, found nothing/],
    ['what `load` gave, unopened', () => start({ right: program }), 'WORKFLOW_INVALID', /`right`/],
    ['a list as input', () => start(program, [1]), 'TYPE_MISMATCH', /^The input must be an object.*found a list/],
    ['an input that is not JSON', () => start(program, { x: NaN }), 'TYPE_MISMATCH', /^The input, at x, is NaN/],
    ['a number as run id', () => start(program, {}, { runId: 1, threadId: 't' }), 'TYPE_MISMATCH', /runId/],
    ['a number as thread id', () => start(program, {}, { threadId: 1 }), 'TYPE_MISMATCH', /threadId/],
    ['answers in a Map', () => resume(program, started(program), new Map()), 'ANSWER_INVALID', /plain object/],
    ['text as answers to replay', () => replay(program, {}, 'yes'), 'ANSWER_INVALID', /found the text "yes"/],
    ['a transcript that goes wrong', () => replay(program, {}, [{ x: {} }, {}]), 'REQUEST_UNKNOWN', /"x"/],
    ['a damaged run to reopen', () => reopen(program, {}), 'RUN_INVALID', /damaged/],
    ['a waiting run to reopen', () => reopen(program, started(program)), 'RUN_INVALID', /this one is waiting/],
  ])('%s', (_, call, code, message) => expect(call().left).toEqual(saying(code, message)))
})

test('with no answers a waiting run stays as it is, and a running one goes on', () => {
  const program = programOf({ a: asker() })
  const waiting = started(program)
  expect(resume(program, waiting).right).toBe(waiting)
  expect(resume(program, orThrow(begin(program))).right).toEqual(waiting)
})

test('a replay stops at a failure, whatever answers are left', () => {
  const program = programOf({ a: { ...asker(), next: ['b'] }, b: asker() })
  expect(replay(program, {}, { [ID]: { fail: 'x' }, 'run/b:2:1': { ok: 1 } }).right.status).toBe('failed')
})

test('a field of the input may nest 256 levels deep, and no deeper', () =>
  expect([256, 257].map((depth) => codeOf(start(programOf({ a: idle }), { x: nested(depth) })))).toEqual([
    'accepted',
    'LIMIT_EXCEEDED',
  ]))
