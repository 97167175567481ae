// The verifier against the interpreter. `RUNS` and `SEED` work as for the other laws.
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { isLeft, load, simulate } from '../../src/api/index.js'
import { createDecider } from '../../src/verify/decide.js'
import { verify } from '../../src/verify/index.js'
import { encodeRuns, listGraphs } from '../../src/verify/runs/frame.js'
import { createSolver } from '../../src/verify/smt/solver.js'
import { openZ3 } from '../../src/verify/smt/z3.js'
import { doc, loaded } from '../workflows.js'
import { findBrokenByForce, finiteWorkflow, parallelWorkflow, value } from './finite-workflows.js'

const { seed, numRuns = 100 } = fc.readConfigureGlobal()
const sample = (arbitrary, share) => fc.sample(arbitrary, { seed, numRuns: Math.ceil(numRuns * share) })
const TIME = { timeout: 600_000 }

it('agrees with brute force on workflows whose values are finite, and decides at least 95%', TIME, async () => {
  const counts = { holds: 0, broken: 0, unknown: 0 }
  for (const workflow of sample(finiteWorkflow, 0.15)) {
    const program = load(workflow.document)
    const broken = isLeft(program) ? undefined : findBrokenByForce(program.right, workflow)
    for (const { id, verdict } of broken ? (await verify(program.right, { timeout: 600 })).invariants : []) {
      counts[verdict]++
      if (verdict !== 'unknown')
        expect(verdict, `${id} of ${JSON.stringify(workflow.document)}`).toBe(broken.has(id) ? 'broken' : 'holds')
    }
  }
  const total = counts.holds + counts.broken + counts.unknown
  if (process.env.PREMISES) process.stdout.write(`${JSON.stringify(counts)}\n`)
  expect(Math.min(counts.holds, counts.broken) / total).toBeGreaterThan(0.2)
  expect(counts.unknown / total).toBeLessThanOrEqual(0.05)
})

/** The verdicts of the solver alone, at these bounds. */
async function decideWithin(program, bounds) {
  const solver = createSolver(openZ3)
  const decide = createDecider(
    program,
    encodeRuns(program, bounds, () => true),
    solver,
  )
  const limit = { signal: new AbortController().signal, hasTime: () => true }
  const verdicts = new Map()
  for (const invariant of [...listGraphs(program.graph).keys()].flatMap(({ invariants }) => invariants))
    verdicts.set(invariant.id, (await decide(invariant, limit)).verdict)
  solver.close()
  return verdicts
}

it('agrees with brute force when the positions of parallel branches are merged', TIME, async () => {
  const counts = { holds: 0, broken: 0, unknown: 0 }
  for (const workflow of sample(parallelWorkflow, 0.1)) {
    const program = load(workflow.document)
    const broken = isLeft(program) ? undefined : findBrokenByForce(program.right, workflow)
    for (const [id, verdict] of broken ? await decideWithin(program.right, { passes: 2, items: 2, nodes: 1 }) : []) {
      counts[verdict]++
      if (verdict !== 'unknown')
        expect(verdict, `${id} of ${JSON.stringify(workflow.document)}`).toBe(broken.has(id) ? 'broken' : 'holds')
    }
  }
  if (process.env.PREMISES) process.stdout.write(`${JSON.stringify(counts)}\n`)
  expect(Math.min(counts.holds, counts.broken)).toBeGreaterThan(counts.unknown)
})

it('does not lose a run whose cycle comes round while a merged branch still runs', async () => {
  const nodes = [
    { id: 'head', type: 'join', next: ['again', 'side'] },
    { id: 'again', type: 'loop', state_key: 'done', max_steps: 1, next: { continue: 'head', exit: [], exhausted: [] } },
    { id: 'side', type: 'join', next: 'late' },
    { id: 'late', type: 'join' },
  ]
  const program = loaded(nodes, { invariants: [{ id: 'once', before: 'late', max_visits: 1 }] })
  expect((await decideWithin(program, { passes: 12, items: 2, nodes: 1 })).get('once')).toBe('broken')
})

const CALLS =
  `length first last upper lower trim json url number round round(1) sum min max reverse flatten sort unique keys values
  parse_json raw default(y) if(y,x) plus(y) minus(y) times(y) divided_by(y) round(y) concat(y) join(y) split(y) truncate(y)
  slice(1) slice(-2,1) slice(y) chunk(1) pluck("k") where("k") where("k",y) where("k","gte",y) sort("k") replace("a",y)
  each("{{item}}{{index}}") each("{{item|plus(y)}}")`.split(/\s+/)
const EDGES = [
  1e21,
  1e-7,
  1e308,
  -1e308,
  5e-324,
  2 ** 53,
  1.005,
  2.5,
  '1e+21',
  '0.1',
  '0.10000000000000001',
  '-0',
  '\ud83d',
  '\ude00',
  '2024-01-01T00:00:00.0001Z',
  [0.1, 0.2],
  [{ k: 2 }, { k: 1 }, {}],
  [3, 1, 3, 2],
  [[1], 2],
  { 1: 'a', a: 2 },
]
const OPERATORS = 'empty equals contains gt gte lt lte is_true is_false is_null'.split(' ')

const anyValue = fc.oneof(value, fc.constantFrom(...EDGES))
const expression = fc
  .tuple(
    fc.constantFrom('x', 'x', 'x', 'y', 'x[y]', 'x.k', 'x.-1'),
    fc.array(fc.constantFrom(...CALLS), { maxLength: 2 }),
  )
  .map(([root, calls]) => [root, ...calls].join(' | '))
const test = fc.record({
  state_key: expression,
  operator: fc.constantFrom(...OPERATORS),
  value: fc.oneof(
    anyValue,
    expression.map((inside) => `{{${inside}}}`),
    fc.constant('{{x}}{{y}}'),
  ),
  strict: fc.boolean(),
})

// A false axiom would rule a real value out, and so make something hold that does not.
it('never rules out what a rule really gives, whatever its filters and operator', TIME, async () => {
  for (const [x, y, tests] of sample(
    fc.tuple(anyValue, anyValue, fc.array(test, { minLength: 12, maxLength: 12 })),
    0.05,
  )) {
    // Each gate is passed as the interpreter passes it, and the solver alone is told what x and y are.
    const nodes = tests.map((rule, at) => {
      const gate = { id: `g${at}`, type: 'condition', ...rule }
      const { visits } = simulate(
        loaded([
          { ...gate, next: { true: 'yes', false: [] } },
          { id: 'yes', type: 'join' },
        ]),
        { x, y },
      )
      return { ...gate, next: { true: [], false: [], [visits.yes === 1]: `g${at + 1}` } }
    })
    const state = { x: { schema: { anyOf: [{ const: x }] } }, y: { schema: { anyOf: [{ const: y }] } } }
    const more = { state, inputs: ['x', 'y'], invariants: [{ id: 'unreached', before: 'g12', max_visits: 0 }] }
    const all = [...nodes, { id: 'g12', type: 'join' }]
    const verdicts = await decideWithin(loaded(all, more), { passes: 1, items: 2 })
    expect(verdicts.get('unreached'), JSON.stringify(doc(all, more))).toMatch(/^(broken|unknown)$/)
  }
})
