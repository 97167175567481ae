// The laws are worth only as much as the ground that their generators reach.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { compileTemplate, isRight, load, orThrow, simulate } from '../../src/api/index.js'
import { answerCase } from '../../src/conformance/evaluate-case.js'
import { plan } from '../../src/conformance/generators/plans.js'
import { rule } from '../../src/conformance/generators/rules.js'
import { runInputs, sessionInputs } from '../../src/conformance/generators/runs.js'
import { scraps, template } from '../../src/conformance/generators/templates.js'
import { state, value } from '../../src/conformance/generators/values.js'
import { loads, scenario, generateScenarios } from '../../src/conformance/generators/workflows.js'

const sample = (arbitrary, numRuns = 300) => fc.sample(arbitrary, { numRuns })
const share = (items, holds) => items.filter(holds).length / items.length

function watch({ workflow, workflows, input, answers }) {
  const program = orThrow(load(workflow, { workflows }))
  const events = []
  const result = simulate(program, input, answers, { onEvent: (event) => events.push(event) })
  const steps = events.filter(({ type }) => type === 'step')
  const { flow } = program.graph
  const ran = (node) => result.visits[flow.ids[node]] ?? 0
  const forks = flow.ids
    .map((_, node) => node)
    .filter((node) => ran(node) && workflow.nodes[node].next?.map?.(String).length > 1)
  return { ...result, workflow, events, steps, flow, ran, forks }
}

describe('generated workflows', () => {
  const all = sample(generateScenarios(plan), 400)
  const runs = all.filter(loads).map(watch)
  const answered = (run, holds) => run.events.some((event) => event.type === 'answer' && holds(event))

  test('mostly load', () => expect(runs.length / all.length).toBeGreaterThan(0.85))

  test.each([
    ['an end', 0.35, (run) => run.status === 'done'],
    ['a failure', 0.1, (run) => run.status === 'failed'],
    ['a wait', 0.02, (run) => run.status === 'waiting'],
    ['the step limit', 0.02, (run) => run.error === 'MAX_STEPS'],
    ['a cycle', 0.2, (run) => run.flow.ids.some((_, node) => run.ran(node) > 1)],
    [
      'nested loops',
      0.03,
      ({ flow, ran }) =>
        [...flow.loops.keys()].some((loop) => ran(loop) > 1 && flow.enclosedBy(loop).some((inner) => ran(inner) > 2)),
    ],
    ['parallel nodes', 0.25, (run) => run.steps.some(({ visits }) => visits.length > 1)],
    [
      'a fork within a fork',
      0.04,
      (run) =>
        run.steps.some(
          ({ visits }) =>
            visits.length > 1 && run.forks.some((fork) => visits.some(({ node }) => node === run.flow.ids[fork])),
        ),
    ],
    ['a broken invariant', 0.02, (run) => run.error === 'INVARIANT_BROKEN'],
    ['a kept invariant', 0.02, (run) => run.status === 'done' && run.workflow.invariants],
    ['a field with a schema', 0.05, (run) => Object.values(run.workflow.state ?? {}).some(({ schema }) => schema)],
    [
      'a result that breaks its schema',
      0.002,
      (run) => run.events.some(({ fault }) => fault?.code === 'OUTPUT_INVALID'),
    ],
    [
      'a loop that continues at two nodes',
      0.02,
      (run) => run.workflow.nodes.some(({ id, next }) => Array.isArray(next?.continue) && run.visits[id] > 1),
    ],
    [
      'a loop that an error leads to',
      0.005,
      ({ workflow: { nodes }, visits }) =>
        nodes.some(({ id, on_error }) => visits[on_error] && nodes.some(({ next }) => next?.continue === id)),
    ],
    ['a child', 0.15, (run) => run.steps.some(({ items }) => items.length > 0)],
    ['a grandchild', 0.02, (run) => run.steps.some(({ items }) => items.length > 1)],
    [
      'a map with concurrency',
      0.02,
      (run) =>
        run.workflow.nodes.some(
          ({ id, concurrency }) =>
            concurrency &&
            run.steps.some(({ items, visits }) => items[0] >= concurrency && visits[0].node.startsWith(`${id}/`)),
        ),
    ],
    ['a retry', 0.04, (run) => answered(run, ({ request }) => 'attempt' in request.payload)],
    [
      'a cache hit',
      0.02,
      (run) => answered(run, ({ request, answer }) => request.kind === 'cache' && answer.ok !== null),
    ],
    ['on_error', 0.04, (run) => run.steps.some(({ visits }) => visits.some(({ caught }) => caught))],
    [
      'a reset',
      0.01,
      (run) => run.steps.some(({ visits }) => visits.some(({ writes }) => writes.some(({ reset }) => reset))),
    ],
  ])('reach %s', (_, least, reaches) => expect(share(runs, reaches)).toBeGreaterThan(least))

  test('shrink to a few nodes', () => {
    const hasMap = ({ workflow }) => workflow.nodes.some(({ type }) => type === 'map')
    const { counterexample } = fc.check(fc.property(scenario, (given) => !hasMap(given)))
    expect(counterexample[0].workflow.nodes.length).toBeLessThan(8)
  })
})

test('generated sessions reopen a failed run, and generated runs have inputs that are refused', () => {
  const answers = sample(sessionInputs, 100).map((inputs) => answerCase({ op: 'session', ...inputs }))
  expect(share(answers, ({ refusals }) => refusals?.length < 2)).toBeGreaterThan(0.15)
  const inputs = sample(runInputs).map(({ input }) => input)
  expect(share(inputs, (input) => 'stray' in input || 'bag' in input)).toBeGreaterThan(0.005)
})

test('generated values hold astral text and inherited names', () => {
  const texts = sample(value).map((one) => JSON.stringify(one))
  expect(share(texts, (text) => /\p{Extended_Pictographic}|𝒳/u.test(text))).toBeGreaterThan(0.04)
  expect(share(texts, (text) => /"(__proto__|constructor)":/.test(text))).toBeGreaterThan(0.01)
})

test('generated templates are valid, and scraps are often not', () => {
  const compiles = (text) => isRight(compileTemplate(text))
  expect(share(sample(template), compiles)).toBe(1)
  expect(share(sample(scraps), (text) => !compiles(text))).toBeGreaterThan(0.02)
})

test('generated rules are valid, and go both ways', () => {
  const answers = sample(fc.record({ rule, state })).map((inputs) => answerCase({ op: 'condition', ...inputs }))
  expect(answers.filter(({ error }) => error)).toEqual([])
  for (const result of [true, false]) expect(share(answers, ({ value }) => value === result)).toBeGreaterThan(0.15)
})
