// The recorded runs again, taken on by hand in ways that must not change them.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { begin, load, reopen, resume, simulate, start, step } from '../../../src/api/index.js'
import { graph, oks, programOf, run } from './graphs.js'

const cases = readFileSync(new URL('../../../spec/cases/neuron/run.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .map((given) => ({ ...given, program: load(given.workflow, { workflows: given.workflows }).right }))
  .filter(({ program }) => program)

const roundTrip = (saved) => JSON.parse(JSON.stringify(saved))
const reordered = (saved) =>
  JSON.parse(JSON.stringify(saved), (_, value) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort().reverse())
      : value,
  )

function stepped(program, first, answers) {
  let now = step(program, first, answers).right.run
  while (now.status === 'running') now = step(program, roundTrip(now)).right.run
  return now
}

function play({ program, answers = {} }, first, goOn) {
  const script = structuredClone(answers)
  let now = first
  while (now.status === 'waiting') {
    const [{ id, node, kind }] = now.pending
    const answer = kind === 'timer' ? { ok: null } : script[node]?.shift()
    if (!answer) break
    now = goOn(program, now, { [id]: answer })
  }
  return now
}

const expectedOf = (one) => (one.whole ??= simulate(one.program, one.input, one.answers).run)

test('a run resumes the same after a round trip through JSON', () => {
  expect(cases.length).toBeGreaterThan(250)
  for (const one of cases) {
    const last = play(
      one,
      start(one.program, one.input).right,
      (program, saved, answers) => resume(program, roundTrip(saved), answers).right,
    )
    expect(JSON.stringify(last.state), one.id).toBe(JSON.stringify(expectedOf(one).state))
    expect(last, one.id).toEqual(expectedOf(one))
  }
})

// An object prints in its own key order, so texts are compared by their letters.
const outline = ({ status, fault, steps, pending, state }) => [
  status,
  fault?.code,
  steps,
  pending.map(({ id }) => id),
  [...JSON.stringify(state)].sort().join(''),
]

test('a run resumes after a store has reordered its keys', () => {
  for (const one of cases) {
    const last = play(
      one,
      start(one.program, one.input).right,
      (program, saved, answers) => resume(program, reordered(saved), answers).right,
    )
    expect(outline(last), one.id).toEqual(outline(expectedOf(one)))
  }
})

test('taking one step at a time comes to the same run', () => {
  for (const one of cases.filter(({ id }) => !id.includes('steps')))
    expect(play(one, stepped(one.program, begin(one.program, one.input).right), stepped), one.id).toEqual(
      expectedOf(one),
    )
})

test('reopening asks again what failed, and meets any other fault again', () => {
  const failed = cases.filter((one) => one.expect.status === 'failed')
  expect(failed.length).toBeGreaterThan(20)
  for (const one of failed) {
    const before = expectedOf(one)
    const after = reopen(one.program, roundTrip(before)).right
    if (['EFFECT_FAILED', 'OUTPUT_INVALID'].includes(before.fault.code))
      expect(
        after.pending.map(({ node }) => node),
        one.id,
      ).toEqual([before.fault.node])
    else if (after.status === 'failed') expect(after.fault, one.id).toEqual(before.fault)
    else expect(one.expect.requests, one.id).toHaveProperty([after.pending[0].node])
  }
})

test('reopening a fork keeps the branches that finished', () => {
  const document = graph(
    { f: ['fork'], a: ['llm', { output_key: 'a' }], b: ['llm', { output_key: 'b' }], j: ['join'] },
    'start>f>j>stop f.a>a>j f.b>b>j',
  )
  const program = programOf(document)
  const reopened = reopen(program, run(document, {}, { a: [{ fail: 'down' }], b: oks('B') }).run).right
  const last = resume(program, reopened, { [reopened.pending[0].id]: { ok: 'A' } }).right
  expect(last.state.parallel_results).toEqual({ a: 'A', b: 'B' })
})
