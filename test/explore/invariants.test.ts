import { describe, expect, it } from 'vitest'
import { added, llm, set } from '../workflows.js'
import { end, explored, gates, routeTo, rule, when } from './explored.js'

const gated = (threshold) => [when('gate', rule('total', 'lte', threshold), 'pay'), end('pay')]
const invariants = [{ id: 'small', before: 'pay', ...rule('total', 'lte', 100) }]

describe('invariants', () => {
  it('finds a value that breaks one, though every edge has a route without it', () => {
    const { routes, faults } = explored(gated(1000), { invariants })
    expect(faults).toEqual(['INVARIANT_BROKEN'])
    expect(Number(routes.find(({ error }) => error).input.total)).toBeGreaterThan(100)
  })

  it('does not call the search complete while one is unbroken', () => {
    expect(explored(gated(100), { invariants })).toMatchObject({
      unreached: [],
      untaken: [],
      complete: false,
      doubts: [{ reason: 'invariant', node: 'small' }],
    })
  })

  it('finds the values that keep one, to reach what lies past it', () => {
    const more = { invariants: [{ id: 'known', ...rule('code', 'equals', 'open sesame') }] }
    expect(routeTo(explored([end('cave')], more), 'cave').input).toEqual({ code: 'open sesame' })
  })

  it('counts the visits of each frame against max_visits', () => {
    const workflow = (max_visits) => ({
      limits: { max_steps: 20 },
      invariants: [{ id: 'few', before: 'again', max_visits }],
      nodes: [llm('m', { next: 'again' }), when('again', rule('m', 'equals', 'more'), 'm')],
    })
    expect(explored(workflow(2).nodes, workflow(2))).toMatchObject({ complete: true, doubts: [] })
    const once = { invariants: workflow(1).invariants, nodes: [llm('again')] }
    expect(explored([{ id: 'c', type: 'call', workflow: once, retry: true }]).doubts).toEqual([
      { reason: 'invariant', node: 'c/few' },
    ])
  })

  it("breaks a child's by an answer", () => {
    const workflow = {
      invariants: [{ id: 'cheap', at_end: true, ...rule('m.cost', 'lt', 7) }],
      nodes: [llm('m', { schema: true })],
    }
    const { routes } = explored([{ id: 'c', type: 'call', workflow }])
    expect(routes.map(({ error }) => error)).toEqual([undefined, 'INVARIANT_BROKEN', 'EFFECT_FAILED'])
  })
})

describe('fields', () => {
  it('leaves a private one out of the input', () => {
    const found = explored(gates([rule('approved', 'is_true')]), { state: { approved: { private: true } } })
    expect(found).toMatchObject({ unreached: ['goal'], complete: true })
  })

  it('keeps the input within a schema', () => {
    const order = {
      schema: {
        type: 'object',
        required: ['id', 'n'],
        properties: { id: { pattern: '^A\\d$' }, n: { type: 'integer', maximum: 9 } },
      },
    }
    const found = explored(gates([rule('order.n', 'gt', 8), rule('order.n', 'gt', 9)]), {
      state: { order },
      inputs: ['order'],
    })
    expect(found.unreached).toEqual(['goal'])
    expect(routeTo(found, 'gate1').input).toEqual({ order: { id: 'A0', n: 9 } })
  })
})

describe('the template language', () => {
  const state = {
    one: { default: 1, private: true },
    prices: { default: { tea: 2, gold: 900 }, private: true },
    x: {},
    y: {},
  }

  it.each([
    rule('x | minus(7)', 'equals', 4170),
    rule('x | times(-4)', 'gt', 4170),
    rule('x | divided_by(4) | round', 'equals', 4170),
    rule('one | plus(x)', 'equals', 4171),
    rule('x | times(y)', 'gt', 4170),
    rule('prices[x]', 'gt', 100),
    rule('x["odd key"]', 'equals', 4170),
    rule('x | sum', 'equals', 4170),
    rule('x | where("n", "gt", 4170) | length', 'gt', 0),
    rule('x | each("{{item.n}}") | last', 'equals', 4170),
    rule('x | if("yes", "no")', 'equals', 'yes'),
    rule('x | split(",") | length', 'gte', 3),
    rule('x | parse_json', 'equals', { a: [1] }),
    rule('x | keys', 'contains', 'secret'),
  ])('passes $state_key', (test) => expect(explored(gates([test]), { state }).unreached).toEqual([]))

  it('does not take a filter of a fixed value to be fixed, if its argument is not', () => {
    expect(explored(gates([rule('one | times(x) | times(x)', 'equals', 49)]), { state })).toSatisfy(
      ({ unreached, complete }) => unreached.length === 0 || !complete,
    )
  })
})

it('flips independent conditions together in a large workflow', () => {
  const nodes = Array.from({ length: 200 }, (_, at) => [
    when(`c${at}`, rule(`form.f${at}`, 'gt', at), `y${at}`, `c${at + 1}`),
    set(`y${at}`, { n: 1 }, `c${at + 1}`),
  ])
  const found = explored([...nodes.flat(), end('c200')], { state: { form: {}, n: added } })
  expect(found.complete).toBe(true)
  expect(found.runs).toBeLessThan(30)
})
