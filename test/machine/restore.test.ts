import { describe, expect, test } from 'vitest'
import { begin, orThrow, resume } from '../../src/api/index.js'
import { done } from '../../src/machine/model/executor.js'
import { decodeRun } from '../../src/machine/saved/decode-run.js'
import { restore } from '../../src/machine/saved/restore.js'
import { nested, saved, started } from '../workflows.js'
import { asker, catching, failing, idle, parent, programOf } from './programs.js'

const nodes = {
  ask: { ...asker(), asks: ['question'] },
  map: catching(parent({ inner: asker() }, [0, 1, 2, 3], { concurrency: 1 })),
  pick: { run: () => done({ label: 'yes' }), labels: { yes: [] } },
}
const start = Object.keys(nodes)
const program = programOf(nodes, { start })

/** One node waits and one is done. Of the map's children one has ended, one has failed, one waits and one is to come. */
const paused = () =>
  saved(
    [{ ok: 1 }, { fail: 'no' }].reduce(
      (run, answer) => orThrow(resume(program, run, { [run.pending[1].id]: answer })),
      started(program, { x: 'four' }),
    ),
  )
const brood = (run) => run.frame.tasks[1].brood
const refusalOf = (damage, within = program) => {
  const run = paused()
  damage(run)
  return restore(within, run).left
}
const invalid = (said) => ({ code: 'RUN_INVALID', message: expect.stringContaining(said) })

describe('a sound run', () => {
  test('is read back whole, as a copy that is not checked again', () => {
    const run = orThrow(restore(program, paused()))
    expect(run).toEqual(paused())
    expect(restore(program, run).right).toBe(run)
  })

  test.each([
    ['running', programOf({ a: idle }), begin],
    ['done', programOf({ a: idle }), resume],
    ['failed', programOf({ a: asker(), b: failing }, { start: ['a', 'b'] }), resume],
  ])('may be %s', (status, simple, reach) => {
    const run = orThrow(reach === begin ? begin(simple) : resume(simple, orThrow(begin(simple))))
    expect(restore(simple, saved(run)).right).toEqual({ ...run, status })
  })

  test('may have a node that left by its error edges, and so has no label', () =>
    expect(refusalOf((run) => Object.assign(run.frame.tasks[2], { label: undefined, caught: true }))).toBeUndefined())

  test('may hold a write that resets its field', () =>
    expect(refusalOf((run) => (run.frame.tasks[2].writes = [{ key: 'x', value: 1, reset: true }]))).toBeUndefined())

  test('may have a field of the greatest depth, or of the greatest size', () => {
    expect(refusalOf((run) => (run.state.x = nested(256)))).toBeUndefined()
    expect(refusalOf(() => {}, programOf(nodes, { limits: { max_value_size: 4 } }))).toBeUndefined()
  })

  test('may nest frames to the greatest depth, with a value of the greatest depth in the last', () => {
    const levels = Array.from({ length: 256 }).reduce((inner) => ({ p: parent(inner, [0]) }), {
      deep: { run: () => done({ writes: [{ key: 'x', value: nested(256) }] }), next: ['a'] },
      a: asker(),
    })
    const deep = programOf(levels, { limits: { max_depth: 256 } })
    expect(decodeRun(saved(started(deep))).right.status).toBe('waiting')
  })
})

describe('a damaged run is refused at its place:', () => {
  test.each([
    ['a missing member', (run) => delete run.runId, 'runId'],
    ['an unknown status', (run) => (run.status = 'paused'), 'at status. Unknown status "paused"'],
    ['a count below 0', (run) => (run.steps = -1), 'at steps. '],
    ['an unknown phase', (run) => (run.frame.tasks[0].phase = 'x'), 'at frame.tasks[0].phase. Unknown phase "x"'],
    ['a request without a payload', (run) => (run.frame.tasks[0].request.payload = 1), 'tasks[0].request.payload. '],
    ['a task before any step', (run) => (run.frame.steps = 0), 'at frame. It has nodes under way'],
    ['a node twice', (run) => run.frame.tasks.push(run.frame.tasks[2]), 'at frame. A node is under way twice'],
    ['a state too deep', (run) => (run.state.x = nested(257)), 'at frame. Its state nests too deep'],
    ['a lost request', (run) => run.pending.pop(), 'at pending. It does not match'],
    ['a run that is done and waits', (run) => (run.status = 'done'), 'at status. The run is not done'],
    ['a fault without a failure', (run) => (run.fault = { code: 'X', message: '' }), 'The run is not waiting'],
    ['a failure without a fault', (run) => Object.assign(run, { status: 'failed', pending: [] }), 'is not failed'],
    ['waiting for nothing', (run) => (run.pending = run.frame.tasks = []), 'The run is not waiting'],
    ['a live child', (run) => (brood(run).live[0].frame.steps = 0), 'at frame.tasks[1].brood.live[0].frame. '],
    ['a failed child', (run) => (brood(run).ended[0][1].frame.steps = 0), 'tasks[1].brood.ended[0][1].frame. '],
    ['a member that is not JSON', (run) => (run.state.x = NaN), 'The run, at state.x, is NaN'],
    ['a member that holds the run', (run) => (run.state.x = run), 'holds itself'],
    ['a later format', (run) => (run.format = 2), 'format 2, which needs a later stepfold'],
    ['a format that is no number', (run) => (run.format = '2'), 'damaged at format. '],
  ])('%s', (_, damage, said) => expect(refusalOf(damage)).toEqual(invalid(said)))

  test('two requests with one id', () =>
    expect(refusalOf((run) => (run.pending[0].id = run.frame.tasks[0].request.id = run.pending[1].id))).toEqual(
      invalid('at pending. '),
    ))

  test.each([
    ['a lost child', (brood) => brood.ended[0].pop()],
    ['a child too many', (brood) => brood.ended[0].push({ item: 0, result: 1 })],
    ['one child in place of another', (brood) => (brood.ended[0][0].item = 1)],
    ['a child that was not started', (brood) => (brood.ended[0][0].item = 3)],
    ['fewer items than children', (brood) => (brood.items = [0, 1])],
  ])('%s', (_, damage) =>
    expect(refusalOf((run) => damage(brood(run)))).toEqual(
      invalid('at frame.tasks[1].brood. Its children do not match its items'),
    ),
  )

  test.each([null, 'run', []])('%j, which is no run', (value) =>
    expect(decodeRun(value).left).toEqual(invalid('damaged. ')),
  )
})

describe('a run does not fit a workflow', () => {
  const schemaOf = (type, more) => ({ fields: new Map([['x', { type }]]), ...more })
  const other = (changed, more?) => programOf({ ...nodes, ...changed }, more)

  test.each([
    ['there is no node "ask"', programOf({ map: nodes.map })],
    ['"ask" waits for a request of the kind "question"', other({ ask: idle })],
    ['"ask" waits for a request of the kind "question"', other({ ask: { ...asker(), asks: ['timer'] } })],
    ['"pick" has no edge for "yes"', other({ pick: { labels: { no: [] } } })],
    ['"map" has children under way, but spawns none', other({ map: idle })],
    ['beneath "map", there is no node "inner"', other({ map: parent({ a: idle }, []) })],
    ['the state has no field "x"', other({}, { schema: { fields: new Map() } })],
    ['the field "x" has the type number, but holds the text "four"', other({}, { schema: schemaOf('number') })],
    ['the field "x" is over limits.max_value_size', other({}, { limits: { max_value_size: 3 } })],
  ])('where %s', (said, changed) => expect(refusalOf(() => {}, changed)).toEqual(invalid(`its workflow: ${said}`)))

  test('where a branch has reached an unknown node', () =>
    expect(refusalOf((run) => (run.frame.reached = ['ask', 'gone']))).toEqual(invalid('there is no node "gone"')))

  test('where a node that needs a label has none', () =>
    expect(refusalOf((run) => delete run.frame.tasks[2].label)).toEqual(invalid('"pick" finished without a label')))

  test('with another fingerprint', () =>
    expect(refusalOf((run) => (run.workflow = 'other'))).toEqual({
      code: 'WORKFLOW_CHANGED',
      message: expect.stringContaining('migrate'),
    }))
})
