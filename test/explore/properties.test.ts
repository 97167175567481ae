import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { load, orThrow, simulate } from '../../src/api/index.js'
import { scenarios } from '../../src/conformance/index.js'
import { explore } from '../../src/explore/explore.js'
import { doc, llm, set } from '../workflows.js'
import { end, expectReplays, when } from './explored.js'

/** A search is hundreds of runs, so these take a share of the usual count. */
const share = (part) => ({ numRuns: Math.ceil(fc.readConfigureGlobal().numRuns * part), endOnFailure: true })

/** Whatever a run reaches or takes, a complete exploration must not deny. */
function expectNotDenied(program, { complete, unreached, untaken }, input, answers) {
  if (!complete) return
  const taken = []
  const onEvent = ({ type, visits }) => type === 'step' && taken.push(...visits)
  const { visits, requests } = simulate(program, input, answers, { onEvent })
  expect(unreached.filter((node) => node in visits || node in requests)).toEqual([])
  const isTaken = (exit) => taken.some((one) => ['node', 'label', 'caught'].every((key) => one[key] === exit[key]))
  expect(untaken.filter(isTaken)).toEqual([])
}

describe('on workflows with loops, branches and children', () => {
  it('every witness replays, and a complete search denies nothing that a run reaches', () =>
    fc.assert(
      fc.property(scenarios, ({ workflow, workflows, input, answers }) => {
        const program = orThrow(load(workflow, { workflows }))
        const exploration = explore(program, { budget: 1500, maxSteps: 200 })
        expect(exploration.routes).not.toEqual([])
        expectReplays(program, exploration)
        expectNotDenied(program, exploration, input, answers)
      }),
      share(0.15),
    ))
})

// Few fields and few constants, so that rules often contradict one another and nodes are dead.
const scalar = fc.constantFrom(0, 1, 2, 1.5, '1', '1.0', '', 'a', 'ab', 'b', 'true', true, false, null, '2024-01-02')
const value = fc.oneof(scalar, scalar, fc.array(scalar, { maxLength: 2 }), fc.record({ k: scalar }))
const field = fc.constantFrom('x', 'y')
const unset = { type: 'any', default: null }
const test = fc.record({
  state_key: fc.oneof(field, field, field, fc.constantFrom('x.k', 'x | length', 'y.0')),
  operator: fc.constantFrom(...'empty not_empty equals not_equals contains gt gte lt lte is_true is_null'.split(' ')),
  value: scalar,
  strict: fc.boolean(),
})
const part = fc.record({
  kind: fc.constantFrom('when', 'when', 'when', 'set', 'ask', 'loop'),
  rules: fc.array(test, { minLength: 1, maxLength: 2 }),
  key: field,
  written: fc.oneof(scalar, fc.constantFrom('{{x}}', '{{y}}', '{{x.k}}')),
  skip: fc.integer({ min: 2, max: 4 }),
  flipped: fc.boolean(),
})

function nodesOf(parts) {
  const idAt = (at) => `n${Math.min(at, parts.length)}`
  const nodes = parts.flatMap(({ kind, rules, key, written, skip, flipped }, at) => {
    const [id, next, far] = [idAt(at), idAt(at + 1), idAt(at + skip)]
    const ask = (name, after) => llm(name, { schema: true, output_key: key, next: after })
    if (kind === 'when') return flipped ? when(id, rules, next, far) : when(id, rules, far, next)
    if (kind !== 'loop') return kind === 'set' ? set(id, { [key]: written }, next) : ask(id, next)
    const wiring = { continue: `${id}-body`, exit: next, exhausted: far }
    return [{ id, type: 'loop', ...rules[0], max_steps: 2, next: wiring }, ask(`${id}-body`, id)]
  })
  return [...nodes, end(idAt(parts.length))]
}

describe('on workflows whose rules contradict one another', () => {
  const runs = fc.array(
    fc.tuple(fc.record({ x: value, y: value }, { requiredKeys: [] }), fc.array(value, { minLength: 2 })),
    {
      minLength: 30,
    },
  )

  it('a complete search denies nothing that a random run reaches', () => {
    let denials = 0
    fc.assert(
      fc.property(fc.array(part, { minLength: 2, maxLength: 6 }), runs, (parts, samples) => {
        const nodes = nodesOf(parts)
        const program = orThrow(load(doc(nodes, { state: { x: unset, y: unset } })))
        const exploration = explore(program, { budget: 3000 })
        expectReplays(program, exploration)
        if (!exploration.complete || exploration.untaken.length === 0) return
        denials++
        for (const [input, oks] of samples) {
          const script = nodes.map(({ id }, at) => [id, [0, 1].map((nth) => ({ ok: oks[(at + nth) % oks.length] }))])
          expectNotDenied(program, exploration, { ...input }, Object.fromEntries(script))
        }
      }),
      share(0.2),
    )
    expect(denials).toBeGreaterThan(0)
  })
})
