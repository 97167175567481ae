import { expect, test } from 'vitest'
import { load, orThrow } from '../../src/api/index.js'
import { describeInvariant, findBreach, listInvariants } from '../../src/playground/model/invariants.js'
import { buildOutline } from '../../src/playground/model/outline.js'
import { goTo, playToEnd, startTimeline } from '../../src/playground/model/timeline.js'

const play = (workflow, input = {}) =>
  playToEnd(orThrow(startTimeline(orThrow(load({ stepfold: 1, ...workflow })), input)))
const summarise = (timeline) => {
  const { values, fields, isUncommitted } = findBreach(timeline)
  return [Object.fromEntries(values), [...fields], isUncommitted]
}

const small = { id: 'small', state_key: 'n', operator: 'lt', value: 10 }
const doubling = {
  state: { n: { type: 'number', default: 1 } },
  invariants: [small],
  nodes: [{ id: 'a', type: 'set_state', key: 'n', value: '{{n | times(20)}}' }],
}

test('a breach before a node has the values that the broken invariant read, and only those', () => {
  const rules = [
    { state_key: 'order.price | times(order.qty)', operator: 'lte', value: '{{limit}}' },
    { state_key: 'approved', operator: 'is_true' },
  ]
  const invariants = [
    { id: 'gate', before: 'pay', logic: 'any', rules },
    { id: 'kept', before: 'pay', state_key: 'other' },
  ]
  const timeline = play(
    { invariants, nodes: [{ id: 'pay', type: 'stop' }] },
    { order: { price: 6, qty: 2 }, limit: 10, other: 1 },
  )
  expect(summarise(timeline)).toEqual([
    { 'order.price | times(order.qty)': 12, 'order.qty': 2, limit: 10, approved: undefined },
    ['order', 'limit', 'approved'],
    false,
  ])
  expect(findBreach(goTo(timeline, 0))).toBeUndefined()
})

test('a refused commit shows the value that it would have left', () =>
  expect(summarise(play(doubling))).toEqual([{ n: 20 }, ['n'], true]))

test("a child's breach shows the child's values, and marks no field of its caller", () => {
  const timeline = play(
    { nodes: [{ id: 'each', type: 'map', over: 'n', input: { n: '{{item}}' }, workflow: doubling }] },
    { n: [0, 3] },
  )
  expect(summarise(timeline)).toEqual([{ n: 60 }, [], true])
  expect(listInvariants(buildOutline(timeline.program.graph))).toMatchObject([
    { prefix: 'each/', invariant: { id: 'small' } },
  ])
})

test('an invariant is described in a line', () => {
  const invariants = [small, { id: 'b', at_end: true, state_key: 'reply' }, { id: 'c', before: 'a', max_visits: 2 }]
  expect(play({ ...doubling, invariants }).program.graph.invariants.map(describeInvariant)).toEqual([
    'Always: n lt 10',
    'At the end: reply not_empty',
    'a runs at most 2 times',
  ])
})
