import { describe, expect, it } from 'vitest'
import { defineNode, done, settings } from '../../src/api/index.js'
import { added, appended, doc, set } from '../workflows.js'
import { end, rule, tool, verdictOf, verified, verifyDocument, when } from './verified.js'

const counter = { ...added, default: 0, private: true }
const upTo = (maximum) => ({ type: 'number', minimum: 0, maximum })
const loop = (id, test, max_steps, body, after = []) => ({
  id,
  type: 'loop',
  ...test,
  max_steps,
  next: { continue: body, exit: after, exhausted: after },
})
const NEVER = rule('__current_node_id', 'is_null')
const UNREACHED = { before: 'goal', max_visits: 0 }

describe('loops', () => {
  const spending = (passes) => [
    loop('l', NEVER, passes, 'pay'),
    tool('pay', { schema: upTo(10), output_key: 'spent', next: 'l' }),
  ]

  it.each([
    [10, 'holds'],
    [11, 'broken'],
  ])('follows %i passes to their end', async (passes, verdict) => {
    expect(await verdictOf(rule('spent', 'lte', 100), spending(passes), { state: { spent: counter } })).toBe(verdict)
  })

  it.each([
    [200, 'holds'],
    [199, 'broken'],
  ])('counts a long loop against max_visits: %i', async (max_visits, verdict) => {
    expect(await verdictOf({ before: 'b', max_visits }, [loop('l', NEVER, 200, 'b'), set('b', { n: 1 }, 'l')])).toBe(
      verdict,
    )
  })

  it('shows by induction what stays true in a cycle of any length', async () => {
    const nodes = [
      tool('quote', { schema: upTo(1000), next: 'fits' }),
      when('fits', rule('spent | plus(quote)', 'lte', 100), 'pay', 'report'),
      set('pay', { spent: '{{quote}}' }, 'quote'),
      end('report'),
    ]
    const more = { state: { spent: counter, quote: {} }, limits: { max_steps: 1_000_000 } }
    expect(await verdictOf({ before: 'report', ...rule('spent', 'lte', 100) }, nodes, more)).toBe('holds')
    expect(await verdictOf({ before: 'report', ...rule('spent', 'lt', 100) }, nodes, more)).toBe('broken')
  })

  it.each([
    [5, 'holds'],
    [6, 'broken'],
  ])('stops at limits.max_steps: %i', async (max_steps, verdict) => {
    const more = { state: { n: counter }, limits: { max_steps } }
    expect(await verdictOf(rule('n', 'lte', 5), [set('a', { n: 1 }, 'a')], more)).toBe(verdict)
  })

  it('starts an inner loop afresh on each pass of the outer', async () => {
    const nodes = [loop('outer', NEVER, 3, 'inner'), loop('inner', NEVER, 2, 'b', 'outer'), set('b', { n: 1 }, 'inner')]
    expect(await verdictOf({ before: 'b', max_visits: 6 }, nodes)).toBe('holds')
    expect(await verdictOf({ before: 'b', max_visits: 5 }, nodes)).toBe('broken')
  })

  it('follows a list that grows', async () => {
    const nodes = [
      loop('l', NEVER, 3, 'say'),
      tool('say', { schema: { type: 'string' }, output_key: 'log', next: 'l' }),
    ]
    const more = { state: { log: { ...appended, private: true } } }
    expect(await verdictOf(rule('log | length', 'lte', 3), nodes, more)).toBe('holds')
    delete nodes[1].schema
    expect(await verdictOf(rule('log | length', 'lte', 3), nodes, more)).toBe('broken')
  })
})

describe('parallel branches', () => {
  it('finds two that each keep the budget, but not together', async () => {
    const branch = (id) => [when(`fits_${id}`, rule('spent', 'lte', 40), id), set(id, { spent: 60 })]
    const more = { state: { spent: counter }, start: ['fits_a', 'fits_b'] }
    expect(await verdictOf(rule('spent', 'lte', 100), [...branch('a'), ...branch('b')], more)).toBe('broken')
  })

  it('lets a node wait for the longer branch', async () => {
    const nodes = [
      { ...end('a'), next: 'goal' },
      { ...end('b'), next: 'c' },
      set('c', { ok: true }, 'goal'),
      end('goal'),
    ]
    expect(await verdictOf({ before: 'goal', ...rule('ok', 'is_true') }, nodes, { start: ['a', 'b'] })).toBe('holds')
  })

  const ids = Array.from({ length: 16 }, (_, at) => `check${at}`)
  const checks = [
    { id: 'fork', type: 'join', next: ids },
    ...ids.flatMap((id) => [
      when(id, rule(`form.${id}`, 'is_true'), `${id}_failed`, 'meet'),
      set(`${id}_failed`, { failures: 1 }, 'meet'),
    ]),
  ]
  const scored = { state: { form: {}, failures: counter } }

  it.each([
    [{ before: 'meet', ...rule('failures', 'lte', 16) }, 'holds'],
    [{ before: 'meet', ...rule('failures', 'not_equals', 11) }, 'broken'],
    [{ before: 'meet', max_visits: 1 }, 'holds'],
    [{ before: 'check7_failed', ...rule('form.check7', 'is_true') }, 'holds'],
    [{ before: 'check7_failed', ...rule('form.check8', 'is_true') }, 'broken'],
    [{ before: 'goal', ...rule('form.check7', 'not_equals', true) }, 'holds'],
  ])('follows many that each choose their way: %j', async (invariant, verdict) => {
    const nodes = [...checks, when('meet', rule('failures', 'equals', 0), 'goal'), end('goal')]
    expect(await verdictOf(invariant, nodes, scored)).toBe(verdict)
  })
})

describe('many conditions in a row', () => {
  const ids = Array.from({ length: 40 }, (_, at) => `c${at}`)
  const inRow = (write) => [
    ...ids.flatMap((id, at) => [
      when(id, rule(`form.${id}`, 'is_true'), `${id}_yes`, ids[at + 1] ?? 'goal'),
      set(`${id}_yes`, { found: write(id) }, ids[at + 1] ?? 'goal'),
    ]),
    end('goal'),
  ]
  const either = (...rules) => ({ before: 'goal', logic: 'any', rules })

  it.each([
    [either(rule('found | length', 'lte', 40)), 'holds'],
    [either(rule('found | length', 'lte', 30)), 'broken'],
    [either(rule('found', 'contains', 'c3'), rule('form.c3', 'not_equals', true)), 'holds'],
    [either(rule('found', 'contains', 'c3'), rule('form.c35', 'not_equals', true)), 'broken'],
  ])('follows a list that each may add to: %j', async (invariant, verdict) => {
    const state = { form: {}, found: { ...appended, default: [], private: true } }
    expect(
      await verdictOf(
        invariant,
        inRow((id) => id),
        { state },
      ),
    ).toBe(verdict)
  })

  it.each([
    ['form.c3', 'holds'],
    ['form.c4', 'broken'],
  ])('follows an object that each may add to: %s', async (key, verdict) => {
    const state = { form: {}, found: { type: 'object', reducer: 'merge', default: {}, private: true } }
    const invariant = either(rule('found.c3', 'is_null'), rule(key, 'is_true'))
    expect(
      await verdictOf(
        invariant,
        inRow((id) => ({ [id]: 1 })),
        { state },
      ),
    ).toBe(verdict)
  })
})

describe('children', () => {
  const paying = (limit) => ({
    invariants: [{ id: 'small', before: 'pay', ...rule('item', 'lte', 100) }],
    nodes: [when('gate', rule('item', 'lte', limit), 'pay'), tool('pay')],
  })
  const mapping = async (workflow, more?) =>
    (await verifyDocument(doc([{ id: 'each', type: 'map', over: 'list', workflow }], more)))[0]

  it("decides a child's rule for a list of any length", async () => {
    expect(await mapping(paying(100))).toEqual({ id: 'small', caller: 'each', verdict: 'holds' })
    expect(await mapping(paying(1000))).toMatchObject({ verdict: 'broken', input: { list: [expect.any(Number)] } })
  })

  it("knows what the list's schema says of every item", async () => {
    const state = { list: { schema: { type: 'array', items: upTo(100) } }, map_results: {} }
    expect((await mapping(paying(1000), { state })).verdict).toBe('holds')
  })

  it('finds a breach at a late item', async () => {
    const { input } = await mapping({ invariants: [{ id: 'few', ...rule('index', 'lt', 20) }], nodes: [tool('pay')] })
    expect(input.list).toHaveLength(21)
  })

  it("follows a child's result and its faults to the caller", async () => {
    const workflow = { nodes: [tool('ask', { schema: upTo(5) })] }
    const nodes = [{ id: 'c', type: 'call', workflow, on_error: 'goal' }, end('goal')]
    expect(
      await verdictOf({ at_end: true, ...rule('child_output.ask | default(0)', 'lte', 5) }, [
        { ...nodes[0], on_error: undefined },
      ]),
    ).toBe('holds')
    const { answers } = await verified({ before: 'goal', ...rule('error_c.code', 'not_equals', 'DECLINED') }, nodes)
    expect(answers).toEqual({ 'c/ask': [{ fail: expect.any(String), code: 'DECLINED' }] })
  })

  it('does not overlook that a child can fail on a value that is too large', async () => {
    const workflow = { nodes: [set('a', { twice: '{{s}}{{s}}' })] }
    const nodes = [{ id: 'c', type: 'call', workflow, input: { s: '{{s}}' }, on_error: 'goal' }, end('goal')]
    expect(await verdictOf(UNREACHED, nodes)).toMatch(/too large/)
  })

  it.each([
    [100, 'holds'],
    [101, 'broken'],
  ])('decides a workflow that calls itself: %i', async (limit, verdict) => {
    const deeper = { id: 'again', type: 'call', workflow: 'self', input: { item: '{{item | plus(1)}}' } }
    const { invariants, nodes } = paying(limit)
    const self = doc([nodes[0], { ...nodes[1], next: 'again' }, deeper], { invariants })
    expect((await verifyDocument(self, { workflows: { self } }))[0].verdict).toBe(verdict)
  })
})

describe("the host's code", () => {
  const route = {
    id: 'pick',
    type: 'route',
    predicate: 'pick',
    reads: ['x'],
    choices: ['yes', 'no'],
    next: { yes: 'goal', no: [] },
  }
  const SMALL = rule('x', 'lte', 100)

  it('is no obstacle to a rule that does not depend on it', async () => {
    const nodes = [
      { ...route, next: { yes: 'gate', no: [] } },
      when('gate', [SMALL, rule('y | odd')], 'goal'),
      end('goal'),
    ]
    const options = { predicates: { pick: () => 'yes' }, filters: { odd: (value) => value } }
    expect(await verdictOf({ before: 'goal', ...SMALL }, nodes, {}, options)).toBe('holds')
  })

  it('is named where it stands in the way', async () => {
    expect(await verdictOf(UNREACHED, [route, end('goal')], {}, { predicates: { pick: () => 'no' } })).toMatch(
      /predicate "pick"/,
    )
  })

  it('is run, to find what lies behind it', async () => {
    const predicates = { pick: ({ x }) => (x === 1000 ? 'yes' : 'no') }
    expect(await verified(UNREACHED, [route, end('goal')], {}, { predicates })).toMatchObject({ input: { x: 1000 } })
  })

  it('may hide a built-in filter', async () => {
    const options = { filters: { length: () => -1 } }
    expect(await verdictOf(rule('x | length', 'gte', 0), [end('a')], {}, options)).toBe('broken')
  })

  it('may write a field that it does not declare', async () => {
    const writes = [{ key: 'x', value: 101 }]
    const sneaky = defineNode({ settings: settings.shape({}, {}), compile: () => ({ run: () => done({ writes }) }) })
    const [custom, invariant] = [
      { id: 'own', type: 'sneaky' },
      { before: 'goal', ...SMALL },
    ]
    const options = { nodes: { sneaky } }
    expect(
      await verdictOf(invariant, [when('gate', SMALL, 'own'), { ...custom, next: 'goal' }, end('goal')], {}, options),
    ).toBe('broken')
    expect(
      await verdictOf(invariant, [{ ...custom, next: 'gate' }, when('gate', SMALL, 'goal'), end('goal')], {}, options),
    ).toBe('holds')
  })
})

describe('effects', () => {
  it('spends the attempts of a retry to reach on_error', async () => {
    expect(await verdictOf(UNREACHED, [tool('a', { retry: { attempts: 50 }, on_error: 'goal' }), end('goal')])).toBe(
      'broken',
    )
  })

  it("holds a cached answer to the node's schema", async () => {
    expect(
      await verdictOf({ at_end: true, ...rule('a', 'lte', 5) }, [tool('a', { schema: upTo(5), cache_ttl: 60 })]),
    ).toBe('holds')
  })

  it("does not take a model's answer to be a text", async () => {
    const nodes = [{ id: 'a', type: 'llm', output_key: 'a' }]
    expect(await verdictOf({ at_end: true, ...rule('a.total', 'is_null') }, nodes)).toBe('broken')
  })

  it('reads meta', async () => {
    const nodes = [tool('a', { output_key: undefined, set: { tokens: '{{meta.usage.total}}' } })]
    const { answers } = await verified(rule('tokens', 'lte', 5000), nodes, { state: { tokens: counter } })
    expect(answers.a[0].meta.usage.total).toBeGreaterThan(5000)
  })

  it('allows for a timer that fails', async () => {
    expect(await verdictOf(UNREACHED, [{ id: 'a', type: 'delay', seconds: 1, on_error: 'goal' }, end('goal')])).toMatch(
      /timer/,
    )
  })
})
