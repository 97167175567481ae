import { describe, expect, test } from 'vitest'
import { components, cyclicGroups } from '../../src/graph/strong-components.js'
import { reverse } from '../../src/graph/adjacency.js'
import { findDominators } from '../../src/graph/dominators.js'
import { buildFlow } from '../../src/graph/control-flow.js'
import { joinSchedule } from '../../src/graph/join-schedule.js'
import { createMeeting } from '../../src/graph/meeting.js'

/** Each node is a letter. It has its successors, or for a loop those of `continue` and of `exit`. The first starts. */
const flowFrom = (edges) =>
  buildFlow(
    Object.entries(edges).map(([id, next]) =>
      typeof next === 'string'
        ? { id, next: [...next], labels: new Map(), onError: [] }
        : {
            id,
            next: [],
            labels: new Map(['continue', 'exit'].map((label, index) => [label, [...next[index]]])),
            onError: [],
            repeats: 'continue',
          },
    ),
    Object.keys(edges).slice(0, 1),
  )
const spelt = ({ ids }, numbers) =>
  [...numbers]
    .map((number) => ids[number])
    .sort()
    .join('')

describe('components', () => {
  const successors = [[4], [0, 2], [3], [1], [4], []]

  test('are numbered from 0 so that no edge leads to a lower one', () =>
    expect(components([[2], [0, 3], [], [1]])).toEqual([1, 0, 2, 0]))

  test('are cyclic if an edge stays inside', () => expect(cyclicGroups(successors)).toEqual([[1, 2, 3], [4]]))
})

describe('dominators', () => {
  const dominanceOf = (successors) => findDominators(successors, reverse(successors), 0)

  test('are found where the walk meets a vertex before its dominator is settled', () => {
    // 0 → 1 → 2 → 3 → 4, with the short cuts 0 → 2 and 1 → 3, and a way from 2 round 3.
    expect(dominanceOf([[1, 2], [2, 3], [3, 5], [4], [], [4]]).immediate).toEqual([-1, 0, 0, 0, 0, 2])
  })

  test('ignore what the root does not reach', () => {
    const { immediate, dominates } = dominanceOf([[1], [2], [], [2]])
    expect(immediate).toEqual([-1, 0, 1, -1])
    expect([dominates(2, 2), dominates(3, 3), dominates(0, 3), dominates(3, 2)]).toEqual([true, false, false, false])
  })
})

describe('a flow', () => {
  test('leaves out edges to unknown nodes, and has each edge once', () => {
    const flow = flowFrom({ a: 'bxb', b: '' })
    expect([flow.successors, flow.numberOf('x')]).toEqual([[[1], [], [0]], -1])
  })

  test('has for each loop the cycles through its `continue`, and knows which loops it encloses', () => {
    const flow = flowFrom({ O: ['I', 'z'], I: ['a', 'b'], a: 'I', b: 'O', z: '', U: ['U', ''] })
    expect([...'OIU'].map((id) => spelt(flow, flow.bodyOf(flow.numberOf(id))))).toEqual(['IOab', 'Ia', ''])
    expect([...'OIa'].map((id) => spelt(flow, flow.enclosedBy(flow.numberOf(id))))).toEqual(['I', '', ''])
  })
})

describe('where branches meet', () => {
  test('a node is held by what it dominates, and not by what no run reaches', () => {
    const { holds } = createMeeting(flowFrom({ s: 'a', a: 'b', b: '', u: 'a' }))
    const [a, b, u] = [1, 2, 3]
    expect([holds(b, a), holds(u, a), holds(a, a)]).toEqual([true, false, false])
  })

  test.each([
    ['a node waits for a longer branch', { s: 'aj', a: 'j', j: '' }, 'ja', 'a'],
    ['nodes that cannot reach each other go together, in order', { s: 'ba', a: '', b: '' }, 'ba', 'ab'],
    ['a node waits for a branch that it dominates', { s: 'a', a: 'b', b: 'c', c: '' }, 'ac', 'c'],
    ['branches of one pass do not wait for the next', { s: 'ab', a: 'L', b: 'L', L: ['ab', ''] }, 'ab', 'ab'],
    ['a branch from outside a loop holds all of its body', { s: 'xa', x: 'L', a: 'L', L: ['a', ''] }, 'xa', 'x'],
    ['of nodes that hold each other the first goes', { s: 'ab', a: 'b', b: 'a' }, 'ba', 'a'],
    ['but not one that is also held from outside', { s: 'abcd', a: 'b', b: 'a', c: 'd', d: 'ca' }, 'abcd', 'c'],
  ])('%s', (_, edges, reached, go) =>
    expect(joinSchedule(flowFrom(edges))([...reached])).toEqual({
      go: [...go],
      held: Object.keys(edges).filter((id) => reached.includes(id) && !go.includes(id)),
    }),
  )
})
