// No input makes the core throw or hang: each gets a code and a place.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import * as stepfold from '../../src/api/index.js'
import {
  added,
  answersFor,
  appended,
  codeOf,
  doc,
  human,
  llm,
  loaded,
  nested,
  played,
  saved,
  set,
  started,
} from '../workflows.js'

const { check, compileTemplate, load, orThrow, render, resume, start } = stepfold

const cyclic = {}
cyclic.self = cyclic
const doubled = Array.from({ length: 100 }).reduce((inner) => [inner, inner], 'x')
const throwing = {
  get trap() {
    throw new Error('trap')
  },
}
const NOT_JSON = {
  NaN: NaN,
  Infinity: Infinity,
  'a function': () => 1,
  'a bigint': 1n,
  'a symbol': Symbol(),
  'a Date': new Date(0),
  'a Map': new Map(),
  'a hole': new Array(2 ** 30),
  'a getter that throws': throwing,
}
const TOO_MUCH = {
  'a cycle': cyclic,
  '100,000 levels': nested(100_000),
  '257 levels': nested(257),
  'shared structure': doubled,
}

const asking = loaded([human('h')])
const paused = started(asking)

describe.each([
  ...Object.entries(NOT_JSON).map(([name, value]) => [
    name,
    value,
    ['WORKFLOW_INVALID', 'TYPE_MISMATCH', 'ANSWER_INVALID'],
  ]),
  ...Object.entries(TOO_MUCH).map(([name, value]) => [name, value, Array(3).fill('LIMIT_EXCEEDED')]),
])('%s', (_, value, codes) => {
  test('is refused in a document, an input and an answer', () => {
    const results = [
      load(doc([set('s', { x: value })])),
      start(asking, { x: value }),
      resume(asking, paused, answersFor(paused, { h: { ok: value } })),
    ]
    expect(results.map(codeOf)).toEqual(codes)
  })

  test('is refused in a saved run', () => {
    expect(codeOf(resume(asking, { ...saved(paused), state: { x: value } }, {}))).toBe('RUN_INVALID')
  })
})

test('a refusal names the place', () => {
  expect(start(asking, { a: { b: [1, NaN] } }).left.message).toBe('The input, at a.b[1], is NaN, which is not JSON.')
  expect(resume(asking, { ...saved(paused), frame: { ...paused.frame, steps: -1 } }, {}).left.message).toContain(
    'at frame.steps',
  )
})

test('256 levels pass, also through a save', () => {
  const run = started(asking, { x: nested(256) })
  expect(codeOf(resume(asking, saved(run), answersFor(run, { h: { ok: nested(256) } })))).toBe('accepted')
})

test('no function throws, whatever its arguments', () => {
  const junk = fc.oneof(
    fc.anything({ withBigInt: true, withDate: true, withMap: true, withNullPrototype: true }),
    fc.constantFrom(asking, paused, cyclic, throwing, doc([llm('a')])),
  )
  const names = [
    'load',
    'check',
    'start',
    'begin',
    'resume',
    'step',
    'reopen',
    'replay',
    'migrate',
    'simulate',
    'compileTemplate',
    'render',
  ]
  fc.assert(
    fc.property(
      fc.constantFrom(...names),
      fc.constantFrom([], [asking], [asking, paused], [doc([llm('a')])]),
      fc.array(junk, { maxLength: 4 }),
      (name, sound, args) => {
        expect(stepfold[name](...sound, ...args)).toBeTypeOf('object')
      },
    ),
    { numRuns: 3000 },
  )
})

test('a junk setting on any node type is a finding about that node', () => {
  const types =
    'set_state condition switch route loop join stop delay call map human llm agent decide retrieve tool mcp http email'.split(
      ' ',
    )
  const keys =
    'next key value set rules cases choices reads workflow over input result schema retry on_error messages headers url top_k __proto__'.split(
      ' ',
    )
  fc.assert(
    fc.property(
      fc.constantFrom(...types),
      fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 }),
      (type, settings) => {
        for (const { path, message } of check(doc([{ ...settings, id: 'n', type }]))) {
          expect(path.slice(0, 2)).toEqual(['nodes', 0])
          expect(message).not.toContain('could not compile')
        }
      },
    ),
    { numRuns: 2000 },
  )
})

test('`render` refuses what it cannot print, and leaves the state as it is', () => {
  const template = orThrow(compileTemplate('{{x}}'))
  for (const x of [NaN, cyclic, 1n, () => 1]) expect(codeOf(render(template, { x }))).toBe('TYPE_MISMATCH')
  expect(codeOf(render(template, { x: nested(100_000) }))).toBe('LIMIT_EXCEEDED')
  const x = Array(100).fill('item')
  const before = orThrow(render(template, { x }))
  x.pop()
  expect(orThrow(render(template, { x }))).not.toBe(before)
})

describe('limits', () => {
  const forever = (values, state?, input = { x: 'ab' }) =>
    played([set('s', values, 's')], { state, limits: { max_steps: 5000 } }, input)

  test.each([
    ['text', { x: '{{x}}{{x}}' }],
    ['a shared list', { x: ['{{x}}', '{{x}}'] }],
    ['a shared object', { x: { a: '{{x}}', b: '{{x}}' } }],
    ['depth', { x: ['{{x}}'] }],
    ['many references', { x: '{{x}}'.repeat(500) }],
    ['a chain of filters', { x: `{{x${' | json'.repeat(60)}}}` }],
  ])('a value that grows as %s is stopped', (_, values) => {
    expect(forever(values).error).toBe('LIMIT_EXCEEDED')
  })

  test('a list that is appended to itself, or a number added to itself, is stopped', () => {
    expect(forever({ x: '{{x}}' }, { x: appended }, { x: ['a long enough item'] }).error).toBe('LIMIT_EXCEEDED')
    expect(forever({ x: '{{x}}' }, { x: added }, { x: 1 }).error).toBe('LIMIT_EXCEEDED')
  })

  test('too many items are refused before any runs', () => {
    expect(
      played([{ id: 'm', type: 'map', over: 'l', workflow: { nodes: [llm('a')] } }], {}, { l: Array(100_001).fill(0) }),
    ).toMatchObject({ error: 'MAX_ITEMS', requests: {} })
  })

  test('recursion ends at max_depth, or within the stack if that is higher, and the run can be saved', () => {
    const self = { nodes: [{ id: 'c', type: 'call', workflow: 'self' }] }
    const program = loaded(self.nodes, { limits: { max_depth: 1e9 } }, { workflows: { self } })
    const run = started(program)
    expect(run.fault.code).toBe('MAX_DEPTH')
    expect(orThrow(stepfold.reopen(program, saved(run))).fault).toEqual(run.fault)
  })

  test('a chain of 20,000 nodes runs, each writing a field of its own', () => {
    const chain = Array.from({ length: 20_000 }, (_, n) =>
      set(`n${n}`, { [`k${n + 1}`]: `{{k${n} | plus(1)}}` }, n < 19_999 ? `n${n + 1}` : undefined),
    )
    expect(played(chain, {}, { k0: 0 }).state.k20000).toBe(20_000)
  })

  test('a chain of 20,000 models runs, a round of answers for each', () => {
    const chain = Array.from({ length: 20_000 }, (_, n) => llm(`n${n}`, { next: n < 19_999 ? `n${n + 1}` : [] }))
    const { state } = played(chain, {}, {}, Object.fromEntries(chain.map(({ id }, ok) => [id, [{ ok }]])))
    expect(Object.values(state)).toEqual(chain.map((_, n) => n))
  })

  test.each([undefined, 16])('a map of 50,000 items runs, with concurrency %s', (concurrency) => {
    const l = Array.from({ length: 50_000 }, (_, n) => n)
    const map = { id: 'm', type: 'map', over: 'l', concurrency, workflow: { nodes: [llm('a')] }, result: '{{a}}' }
    expect(played([map], {}, { l }, { 'm/a': l.map((ok) => ({ ok })) }).state.map_results).toEqual(l)
  })
})

test('a saved run whose counters are about to overflow is refused', () => {
  const { frame } = saved(paused)
  const most = Number.MAX_SAFE_INTEGER
  const damages = [
    { steps: most },
    { frame: { ...frame, steps: most } },
    { frame: { ...frame, tasks: [{ ...frame.tasks[0], count: most }] } },
  ]
  expect(damages.map((damage) => codeOf(resume(asking, { ...saved(paused), ...damage }, {})))).toEqual(
    Array(3).fill('RUN_INVALID'),
  )
})
