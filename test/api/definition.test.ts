import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import * as core from '../../src/api/core.js'
import * as root from '../../src/api/index.js'
import { added, appended, codeOf, doc, human, loaded, played, started } from '../workflows.js'

const { commit, defineNode, done, evaluateRule, reduce, requestChanges, settings } = core

test('the root exports all that the core does', () =>
  expect(Object.keys(core).filter((name) => !(name in root))).toEqual([]))

test('the core loads native documents only, to the same program', () => {
  const document = doc([human('h')])
  expect(core.load(document).right.fingerprint).toBe(root.load(document).right.fingerprint)
  expect(core.check({ nodes: [], edges: [] })).toMatchObject([
    { code: 'WORKFLOW_INVALID', message: expect.stringContaining('stepfold') },
  ])
})

test("the core's `load` gives the root's errors, and its `check` the root's findings, in every native case", () => {
  const suite = new URL('../../spec/cases/native/', import.meta.url)
  const cases = readdirSync(suite)
    .flatMap((name) => readFileSync(new URL(name, suite), 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line))
    .filter(({ op, workflow }) => op === 'check' && workflow?.stepfold !== undefined)
  const errorsIn = (findings = []) => findings.filter(({ severity }) => severity === 'error')
  const codes = new Set()
  for (const { id, workflow, workflows } of cases) {
    const findings = root.check(workflow, { workflows })
    expect(core.check(workflow, { workflows }), id).toEqual(findings)
    expect(errorsIn(core.load(workflow, { workflows }).left), id).toEqual(errorsIn(findings))
    for (const { code } of errorsIn(findings)) codes.add(code)
  }
  expect([...codes]).toEqual(expect.arrayContaining(['WRITE_CONFLICT', 'READ_BEFORE_WRITE', 'UNGUARDED_CYCLE']))
})

describe('reduce', () => {
  test.each([
    [appended, [1], [2, 3], [1, 2, 3]],
    [added, undefined, 2, 2],
    [added, undefined, null, null],
    [{ reducer: 'merge' }, { a: 1 }, { b: 2 }, { a: 1, b: 2 }],
    [{}, 1, 'x', 'x'],
  ])('%j takes %j and %j to %j', (field, current, write, value) =>
    expect(reduce(field, current, write).right).toEqual(value),
  )

  test.each([
    [added, 1, '1', 'TYPE_MISMATCH'],
    [added, 'x', 1, 'TYPE_MISMATCH'],
    [added, 1, NaN, 'TYPE_MISMATCH'],
    [{ type: 'string', reducer: 'add' }, 'a', 'b', 'REDUCER_INVALID'],
    [{ reducer: 'sum' }, 1, 1, 'REDUCER_INVALID'],
    [{ schema: { maximum: 3 }, reducer: 'add' }, 2, 2, 'TYPE_MISMATCH'],
    [null, 1, 1, 'WORKFLOW_INVALID'],
  ])('%j refuses %j and %j', (field, current, write, code) => expect(codeOf(reduce(field, current, write))).toBe(code))
})

describe('commit', () => {
  test("neither changes nor freezes the caller's objects", () => {
    const [state, value] = [{ log: [1] }, [{}]]
    expect(commit({ log: appended }, state, [{ key: 'log', value }]).right).toEqual({ log: [1, {}] })
    expect(state).toEqual({ log: [1] })
    expect([state, state.log, value, value[0]].map(Object.isFrozen)).not.toContain(true)
  })

  test.each([
    [
      undefined,
      [
        { key: 'x', value: 1, node: 'a' },
        { key: 'x', value: 1, node: 'b' },
      ],
      'WRITE_CONFLICT',
    ],
    [{ x: {} }, [{ key: 'y', value: 1 }], 'FIELD_UNKNOWN'],
    [undefined, [{ key: '__steps', value: 1 }], 'FIELD_UNKNOWN'],
    [undefined, { x: 1 }, 'TYPE_MISMATCH'],
  ])('with the fields %j refuses %j', (fields, writes, code) => expect(codeOf(commit(fields, {}, writes))).toBe(code))
})

test('evaluateRule tests a rule as a condition does', () => {
  const rule = { state_key: 'order.total', operator: 'gt', value: '{{limit}}' }
  expect([150, 50].map((total) => evaluateRule(rule, { order: { total }, limit: 100 }).right)).toEqual([true, false])
  expect(codeOf(evaluateRule({ operator: 'more' }, {}))).toBe('NODE_INVALID')
})

describe("a user's node", () => {
  const running = (run, more = {}, wiring = {}) =>
    started(
      loaded(
        [{ id: 'a', type: 'mine', ...wiring }],
        {},
        { nodes: { mine: defineNode({ settings: settings.shape({}, {}), compile: () => ({ run }), ...more }) } },
      ),
    )

  test('that has labels must give one', () =>
    expect(running(() => done(), { labels: () => ['yes'] }, { next: { yes: [] } }).fault.code).toBe('NO_ROUTE'))

  test('that throws a RangeError has failed like any other', () =>
    expect(running(() => new Date('nope').toISOString()).fault).toMatchObject({
      code: 'EFFECT_FAILED',
      message: 'Invalid time value',
    }))
})

test("a run's fault keeps the handler's own code", () =>
  expect(played([human('h')], {}, {}, { h: [{ fail: 'no', code: 'DECLINED' }] }).fault).toEqual({
    code: 'EFFECT_FAILED',
    message: 'no',
    node: 'h',
    answerCode: 'DECLINED',
  }))

test('requestChanges takes what is no run as having no requests', () => {
  const run = started(loaded([human('h')]))
  expect(requestChanges(run, undefined)).toEqual({ issued: [], withdrawn: run.pending })
})
