import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { verifyDocument } from './verified.js'

const read = (path) => parse(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'))

/** The verdicts on the example, once `change` has edited it. */
async function verifyVariant(change) {
  const document = read('docs/examples/refund.yaml')
  change(Object.fromEntries(document.nodes.map((node) => [node.id, node])), document)
  const [approval, once, replies] = await verifyDocument(document)
  return { approval, once, replies }
}

const AMOUNT = { type: 'number', minimum: 0 }

function sellByQuantity({ price, large }, { state }, gate, qty = { type: 'integer', minimum: 1, maximum: 1000 }) {
  state.order.schema = {
    type: 'object',
    required: ['price', 'qty'],
    properties: { price: { ...AMOUNT, maximum: 1e6 }, qty },
  }
  price.from_key = 'order.price | times(order.qty)'
  large.state_key = gate
}

describe('the refund example', () => {
  it('holds', async () => {
    expect(Object.values(await verifyVariant(() => {})).map(({ verdict }) => verdict)).toEqual([
      'holds',
      'holds',
      'holds',
    ])
  })

  it('is broken by a wrong threshold', async () => {
    const { approval, once } = await verifyVariant(({ large }) => (large.value = 1000))
    expect(approval).toMatchObject({
      verdict: 'broken',
      input: { order: { total: expect.toSatisfy((n) => n > 100 && n <= 1000) } },
    })
    expect(approval.answers).toEqual({ triage: [{ ok: 'refund' }] })
    expect(once.verdict).toBe('holds')
  })

  it('is broken by a deadline whose on_error leads to the refund', async () => {
    const { approval } = await verifyVariant(({ ask }) => (ask.on_error = 'refund'))
    expect(approval).toMatchObject({ verdict: 'broken', answers: { ask: [{ code: 'TIMEOUT' }] } })
  })

  it('is broken by an amount from the model while the gate reads the order', async () => {
    const { approval } = await verifyVariant((_, { nodes }) => {
      nodes[1] = {
        id: 'price',
        type: 'llm',
        prompt: '{{message}}',
        schema: AMOUNT,
        output_key: 'amount',
        next: 'large',
      }
    })
    expect(approval.input.order.total).toBeLessThanOrEqual(100)
    expect(approval.answers.price[0].ok).toBeGreaterThan(100)
  })

  it('is broken by a total that may be text', async () => {
    const { approval } = await verifyVariant((_, { state }) => {
      state.order.schema.properties.total = { type: ['number', 'string'] }
      state.amount.type = 'any'
    })
    expect(approval.input.order.total).toBeTypeOf('string')
  })

  it('is broken by a retry loop under max_visits: 1', async () => {
    const { approval, once } = await verifyVariant(({ refund }, { nodes }) => {
      refund.on_error = 'again'
      nodes.push({
        id: 'again',
        type: 'loop',
        state_key: 'receipt',
        max_steps: 3,
        next: { continue: 'refund', exit: 'confirm' },
      })
    })
    expect(once).toMatchObject({ verdict: 'broken', answers: { refund: [{ fail: expect.any(String) }] } })
    expect(approval.verdict).toBe('holds')
  })

  it('is broken if the caller may say that it is approved', async () => {
    const variant = await verifyVariant(({ ask }, { state, invariants }) => {
      ask.on_error = 'allowed'
      state.approved.private = false
      invariants[0] = {
        id: 'no-refund-after-a-deadline',
        before: 'refund',
        state_key: 'error_ask',
        operator: 'is_null',
      }
      state.error_ask = { private: true }
    })
    expect(variant.approval).toMatchObject({ verdict: 'broken', input: { approved: true } })
  })

  it.each([
    ['amount', undefined, 'holds'],
    ['order.qty | times(order.price)', undefined, 'holds'],
    ['order.price', undefined, 'broken'],
    ['order.price | times(4)', { type: 'integer', minimum: 1, maximum: 4 }, 'holds'],
    ['order.price | times(4)', { type: 'integer', minimum: 1, maximum: 5 }, 'broken'],
  ])('decides an amount that is price | times(qty), with the gate on %s', async (gate, qty, verdict) => {
    const { approval } = await verifyVariant((nodes, document) => sellByQuantity(nodes, document, gate, qty))
    expect(approval.reason ?? approval.verdict).toBe(verdict)
  })
})

describe('an agent whose tool calls are approved', () => {
  async function verifyAgent(operator) {
    const document = read('spec/examples/approved-tool-calls.yaml')
    const child = document.nodes.find(({ id }) => id === 'act').workflow
    child.invariants = [{ id: 'approved', before: 'call', state_key: 'human_response', operator: 'is_true' }]
    child.nodes[1].operator = operator
    return verifyDocument(document)
  }

  it('never runs a tool unapproved, on any turn and for any number of calls', async () => {
    expect(await verifyAgent('is_true')).toEqual([{ id: 'approved', caller: 'act', verdict: 'holds' }])
  })

  it('does if a refusal counts as an answer', async () => {
    expect(await verifyAgent('is_not_null')).toMatchObject([
      { verdict: 'broken', answers: { 'act/approve': [{ ok: false }] } },
    ])
  })
})
