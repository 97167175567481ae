import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { load, simulate } from '../../../src/api/index.js'
import { graph, run, set } from './graphs.js'

const cases = readFileSync(new URL('../../../spec/cases/neuron/run.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter(({ id }) => !id.includes('steps'))

const slotsOf = (value) =>
  value && typeof value === 'object' ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]) : []

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom('__proto__', 'constructor', '', '*', [], {}, [[]], 0, true),
)

// What the engine says when code goes wrong. `load` and the machine would pass it on as a finding or a fault.
const CRASH = /Cannot read|is not a function|not iterable|Cannot convert|call stack|The graph has no/

test('a damaged document gives findings or a run, never a crash', () =>
  fc.assert(
    fc.property(
      fc.constantFrom(...cases),
      fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 3 }),
      (given, edits) => {
        const { workflow, workflows, input, answers } = structuredClone(given)
        const slots = slotsOf([workflow, workflows])
        for (const [index, value] of edits) slots[index % slots.length][0][slots[index % slots.length][1]] = value
        const program = load(workflow, { dialect: 'neuron', workflows })
        const told = program.left ?? [...program.right.warnings, simulate(program.right, input, answers).fault]
        for (const one of told) expect(one?.message ?? '').not.toMatch(CRASH)
        for (const finding of program.left ?? []) expect(finding.path.length, finding.message).toBeGreaterThan(0)
      },
    ),
  ))

test('a graph of 20,000 nodes loads and runs', () => {
  const nodes = {}
  const edges = ['start>l0', 'l5000>stop']
  for (let n = 0; n < 5000; n++) {
    Object.assign(nodes, {
      [`l${n}`]: ['loop'],
      [`s${n}`]: set('a', n),
      [`t${n}`]: set('b', '{{a}}'),
      [`c${n}`]: ['condition'],
    })
    edges.push(`l${n}.exit>s${n}>t${n}>c${n}.true>l${n + 1} c${n}.false>stop l${n}.continue>l${n}`)
  }
  const { status, state } = run(graph({ ...nodes, l5000: set('c') }, edges.join(' ')), { input: 'go' })
  expect([status, state.b, state.c]).toEqual(['done', '4999', 1])
})
