import { describe, expect, it } from 'vitest'
import { explore } from '../../src/explore/explore.js'
import { added, appended, human, llm, loaded, set } from '../workflows.js'
import { end, explored, gates, routeTo, rule, when } from './explored.js'

const loop = (id, test, body, exit, more = {}) => ({
  id,
  type: 'loop',
  ...test,
  next: { continue: body, exit },
  ...more,
})
const thirty = Array.from({ length: 30 }, (_, at) => at)
const after = (at) => (at < 29 ? `c${at + 1}` : 'gate0')
/** 30 conditions in a row, whose arms meet again. */
const diamonds = (testOf, armOf = (at) => ({ ...end(`y${at}`), next: after(at) })) =>
  thirty.flatMap((at) => [when(`c${at}`, testOf(at), `y${at}`, after(at)), armOf(at)])

describe('faults', () => {
  it('uses up the retries, and also succeeds after a failure', () => {
    const { routes, faults } = explored([llm('m', { retry: { attempts: 4 } })])
    expect(faults).toEqual(['EFFECT_FAILED'])
    expect(routes.map(({ status, answers }) => [status, answers.m.length])).toEqual([
      ['done', 1],
      ['done', 2],
      ['failed', 4],
    ])
  })

  it('takes on_error, and then lists no fault', () => {
    const found = explored([llm('m', { on_error: 'sorry' }), end('sorry')])
    expect(found).toMatchObject({ faults: [], unreached: [] })
    expect(routeTo(found, 'sorry').path).toEqual([{ node: 'm', caught: true }, { node: 'sorry' }])
  })

  const choices = { choices: ['a', 'b'], next: { a: [], b: [] } }
  const map = { id: 'm', type: 'map', over: 'l', workflow: { nodes: [end('a')] } }
  it.each([
    [['EFFECT_FAILED', 'OUTPUT_INVALID'], [llm('m', { schema: { type: 'object' } })]],
    [['CHOICE_INVALID', 'EFFECT_FAILED'], [{ id: 'd', type: 'decide', ...choices }]],
    [['EFFECT_FAILED', 'TIMEOUT'], [human('h', { timeout: 5 })]],
    [['NO_ROUTE'], [{ id: 's', type: 'switch', cases: [{ id: 'a', operator: 'empty' }], next: { a: [] } }]],
    [['STOPPED'], [{ id: 's', type: 'stop', fail: 'no' }]],
    [['MAX_LOOP_ITERATIONS'], [loop('l', rule('x', 'empty'), 'l', [])]],
    [['MAX_ITEMS', 'TYPE_MISMATCH'], [map], { limits: { max_items: 20 } }],
    [['MAX_STEPS'], [when('c', rule('x', 'equals', 1), 'c')], { limits: { max_steps: 40 } }],
  ])('finds %j', (faults, nodes, more) => expect(explored(nodes, more)).toMatchObject({ faults, unreached: [] }))

  it('lists no fault that cannot happen', () => {
    const cases = [{ id: 'a', operator: 'empty' }, { id: 'b' }]
    const choose = { id: 's', type: 'switch', cases, next: { a: 'l', b: 'l' } }
    const nodes = [
      set('zero', { n: 0 }, 's'),
      choose,
      loop('l', rule('n', 'gte', 3), 'add', []),
      set('add', { n: '{{n | plus(1)}}' }, 'l'),
    ]
    expect(explored(nodes)).toMatchObject({ faults: [], unreached: [], complete: true })
  })
})

describe('loops', () => {
  it('gives each pass its own answer', () => {
    const nodes = [
      loop('l', rule('m', 'equals', 'done'), 'keep', 'gate0'),
      set('keep', { before: '{{m}}' }, 'm'),
      llm('m', { next: 'l' }),
      ...gates([rule('before', 'equals', 'nearly'), rule('__loop_iterations.l', 'equals', 5)]),
    ]
    const { m } = routeTo(explored(nodes), 'goal').answers
    expect(m.slice(2)).toEqual([{ ok: 'nearly' }, { ok: 'done' }])
  })

  it('overflows a long loop, and prefers answers to setting its field in the input', () => {
    const found = explored([
      loop('l', rule('m', 'contains', '@'), 'm', 'out', { max_steps: 300 }),
      llm('m', { next: 'l' }),
      end('out'),
    ])
    expect(found.routes.find(({ error }) => error === 'MAX_LOOP_ITERATIONS').answers.m).toHaveLength(300)
    expect(routeTo(found, 'out')).toMatchObject({ input: {}, answers: { m: [{ ok: '@' }] } })
  })

  it('shows that a test after a loop repeats its exit', () => {
    const test = rule('m', 'contains', '@')
    const found = explored([
      loop('l', test, 'm', 'again'),
      llm('m', { next: 'l' }),
      when('again', test, [], 'dead'),
      end('dead'),
    ])
    expect(found).toMatchObject({ unreached: ['dead'], untaken: [{ node: 'again', label: 'false' }], complete: true })
  })

  it.each([
    ['that asks', llm('body', { next: 'l' })],
    ['that computes', set('body', { log: 'x' }, 'l')],
    ['that doubles a value', set('body', { s: '{{s}}{{s}}x' }, 'l')],
  ])('cuts short an endless loop %s, and says so', (_, body) => {
    const nodes = [
      set('first', { go: 1 }, 'l'),
      loop('l', rule('go', 'empty'), 'body', 'out', { max_steps: 1e9 }),
      body,
      end('out'),
    ]
    const state = { go: { type: 'any' }, body: { type: 'any' }, s: { type: 'string', default: '' }, log: appended }
    const found = explored(nodes, { state }, {}, { budget: 3000, maxSteps: 200 })
    expect(found).toMatchObject({ unreached: ['out'], complete: false })
    expect(found.doubts).toContainEqual({ reason: 'limit' })
    expect(found.faults.filter((code) => code !== 'EFFECT_FAILED')).toEqual([])
  })
})

describe('30 conditions in a row', () => {
  const own = (at) => rule(`o.f${at}`, 'gt', at)
  function expectFewRuns(found, most, unreached = []) {
    expect(found).toMatchObject({ unreached, complete: true })
    expect(found.runs).toBeLessThan(most)
  }

  it('that must all hold', () => expectFewRuns(explored(gates(thirty.map(own))), 200))
  it('in one node', () => expectFewRuns(explored(gates([thirty.map(own)])), 200))
  it('on one text', () => expectFewRuns(explored(gates(thirty.map((at) => rule('s', 'contains', `<${at}>`)))), 200))
  it('on one number', () => expectFewRuns(explored(gates(thirty.map((at) => rule('n', 'gt', at)))), 200))

  it('before a dead node', () => {
    const found = explored([...diamonds(own), ...gates([rule('z', 'gt', 5), rule('z', 'lt', 5)])])
    expectFewRuns(found, 300, ['goal'])
  })

  it('that each add to a count', () => {
    const nodes = [
      set('zero', { n: 0 }, 'c0'),
      ...diamonds(own, (at) => set(`y${at}`, { n: 1 }, after(at))),
      ...gates([rule('n', 'equals', 17)]),
    ]
    expectFewRuns(explored(nodes, { state: { n: added, o: { type: 'object' } } }), 1000)
  })

  it('that each set a flag', () => {
    const clear = set('clear', Object.fromEntries(thirty.map((at) => [`flag${at}`, false])), 'c0')
    const pattern = thirty.map((at) => rule(`flag${at}`, at % 3 === 0 ? 'is_false' : 'is_true'))
    const nodes = [
      clear,
      ...diamonds(own, (at) => set(`y${at}`, { [`flag${at}`]: true }, after(at))),
      ...gates([pattern]),
    ]
    expectFewRuns(explored(nodes), 300)
  })
})

describe('completeness', () => {
  it("names a child's dead nodes by their caller", () => {
    const workflows = { child: { nodes: gates([rule('x', 'equals', 'a')]) } }
    const call = (id, x, next?) => ({ id, type: 'call', workflow: 'child', input: { x }, next })
    const found = explored([call('one', 'a', 'two'), call('two', 'b'), end('island')], {}, { workflows })
    expect(found).toMatchObject({ unreached: ['two/goal', 'island'], complete: true })
  })

  it("takes a model's text to be text", () => {
    const nodes = [
      llm('m', { next: 'a' }),
      when('a', rule('m', 'contains', 'OK'), [], 'b'),
      when('b', rule('m', 'contains', 'NOT OK'), 'dead'),
      end('dead'),
    ]
    expect(explored(nodes).unreached).toEqual(['dead'])
  })

  const routed = (pick) => {
    const route = {
      id: 'r',
      type: 'route',
      predicate: 'pick',
      choices: ['a', 'b'],
      reads: ['x'],
      next: { a: [], b: 'goal' },
    }
    return explored([route, end('goal')], {}, { predicates: { pick } })
  }

  it.each([({ x }) => x ?? 'a', ({ x }) => (x > 500 ? 'b' : 'a'), ({ x }) => (x?.includes?.('@') ? 'b' : 'a')])(
    'tries values on what a predicate reads',
    (pick) => expect(routed(pick)).toMatchObject({ unreached: [], complete: true }),
  )

  it('doubts a predicate that it could not turn', () => {
    const found = routed(({ x }) => (x === 'open sesame' ? 'b' : 'a'))
    expect(found).toMatchObject({ unreached: ['goal'], complete: false, doubts: [{ reason: 'values', node: 'r' }] })
  })

  it('doubts a filter that it cannot undo', () => {
    const filters = { reversed: (text) => [...String(text)].reverse().join('') }
    const found = explored(gates([rule('s | reversed', 'equals', 'abc')]), {}, { filters })
    expect(found).toMatchObject({ unreached: ['goal'], complete: false })
  })

  it('says when it hit its bound', () => {
    const found = explored(gates(thirty.map((at) => rule(`f${at}`, 'is_true'))), {}, {}, { budget: 50 })
    expect(found).toMatchObject({ complete: false, doubts: [{ reason: 'budget' }] })
    expect(found.unreached).toContain('goal')
  })

  it('ends on a workflow that calls itself twice', () => {
    const call = (id, next?) => ({ id, type: 'call', workflow: 'self', next })
    const workflows = {
      self: {
        nodes: [llm('m', { next: 'c' }), when('c', rule('m', 'equals', 'more'), 'a'), call('a', 'b'), call('b')],
      },
    }
    const found = explored([call('top')], {}, { workflows })
    expect(found.unreached).toEqual([])
    expect(routeTo(found, 'top/b/m')).toBeDefined()
  })
})

describe('options', () => {
  const nodes = gates([rule('a', 'equals', 1), rule('b', 'equals', 2)])

  it('keeps the given fields in every route', () => {
    const found = explored(nodes, {}, {}, { input: { a: 1 } })
    expect(found.routes.map(({ input }) => input)).toEqual([{ a: 1 }, { a: 1, b: 2 }])
    expect(found).toMatchObject({ untaken: [{ node: 'gate0', label: 'false' }], complete: true })
  })

  it.each([
    ['TYPE_MISMATCH', { budget: 0 }],
    ['TYPE_MISMATCH', { maxSteps: '9' }],
    ['TYPE_MISMATCH', { input: [] }],
    ['FIELD_UNKNOWN', { input: { __steps: 1 } }],
  ])('refuses with %s: %j', (code, options) =>
    expect(explore(loaded(nodes), options)).toMatchObject({ routes: [], complete: false, fault: { code } }),
  )

  it('does not throw on what is no program', () => expect(explore(null).fault.code).toBe('WORKFLOW_INVALID'))

  it('gives the same plain JSON each time', () => {
    const program = loaded([llm('m', { next: 'gate0' }), ...nodes])
    expect(JSON.parse(JSON.stringify(explore(program)))).toStrictEqual(explore(program))
  })
})
