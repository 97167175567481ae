// Gives each test a fresh page on a shared server and browser, and fails it if the page breaks a promise.
import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { scratch, startBrowser, startServer, visit } from './launch.js'

export function usePlayground() {
  let browser, server, files
  const visits = []
  beforeAll(async () => {
    files = scratch()
    server = await startServer()
    browser = await startBrowser()
  })
  afterAll(async () => {
    server?.stop()
    files.remove()
    await browser?.close()
  })
  afterEach(async () => {
    const ended = visits.splice(0)
    for (const { close } of ended) await close()
    expect(ended.flatMap(({ faults }) => faults)).toEqual([])
  })
  return {
    write: (name, content) => files.write(name, content),
    async open({ url = server.url, ...options } = {}) {
      visits.push(await visit(browser, url, options))
      return visits.at(-1)
    },
  }
}

/** Polls a locator's text. */
export const textOf = (locator) => expect.poll(() => locator.innerText())
export const valueOf = (locator) => expect.poll(() => locator.inputValue())
export const markOf = (node) => expect.poll(() => node.getAttribute('data-mark'))
export const textsOf = (locator) => expect.poll(() => locator.allInnerTexts())

export const GREETING = `# Kept as it is.
stepfold: 1
state:
  input: { type: string } # the message
  lead: { type: object, default: { name: Ada } }
  said: { type: string }
nodes:
  - id: greet
    type: llm
    prompt: 'Greet {{state.lead.name | upper}}.' # why
    output_key: said
    next: end
  - { id: end, type: stop, reply: '{{state.said}}' }
`

const chain = (...nodes) => ({
  nodes: nodes.map(([id, type, data = {}]) => ({ id, type, data })),
  edges: nodes.slice(1).map(([target], index) => ({ id: target, source: nodes[index][0], target })),
})

export const NEURON = {
  version: 1,
  ...chain(['begin', 'start'], ['ask', 'human', { prompt: 'Is {{input}} right?' }], ['end', 'stop']),
}

export const SUPERSTEP = {
  state: [{ name: 'input' }, { name: 'said' }],
  ...chain(
    ['begin', 'start'],
    ['ask', 'llm', { prompt: 'Is {{state.input}} right?', output_field: 'said' }],
    ['end', 'end'],
  ),
}

/** The gate's threshold is mistyped as 1000. */
export const REFUND = `stepfold: 1
name: Refunds
description: A refund of over 100 needs a person's approval.
state:
  order: { type: object }
  approved: { type: boolean, private: true, default: false }
invariants:
  - id: big-refunds-are-approved
    before: refund
    logic: any
    rules:
      - { state_key: order.total, operator: lte, value: 100 }
      - { state_key: approved, operator: is_true }
  - { id: refund-once, before: refund, max_visits: 1 }
nodes:
  - id: look_up
    type: tool
    name: find_order
    schema: { type: object, properties: { total: { type: number } }, required: [total] }
    output_key: order
    next: large
  - { id: large, type: condition, state_key: order.total, operator: gt, value: 1000, next: { true: approve, false: refund } }
  - { id: approve, type: human, prompt: 'Refund {{order.total}}?', schema: { type: boolean }, output_key: approved, next: allowed }
  - { id: allowed, type: condition, state_key: approved, operator: is_true, next: { true: refund, false: decline } }
  - { id: refund, type: tool, name: refund, arguments: { amount: '{{order.total}}' }, output_key: reply }
  - { id: decline, type: stop, reply: Declined. }
`
