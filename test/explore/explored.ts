// Short ways to write workflows for the search, and to check what it found.
import { expect } from 'vitest'
import { simulate } from '../../src/api/index.js'
import { explore } from '../../src/explore/explore.js'
import { loaded } from '../workflows.js'

export const rule = (state_key, operator, value?) => ({ state_key, operator, value })
export const end = (id) => ({ id, type: 'join' })
export const when = (id, test, yes, no = []) => ({
  id,
  type: 'condition',
  ...(Array.isArray(test) ? { rules: test } : test),
  next: { true: yes, false: no },
})

/** Conditions in a row, each of which must hold for `goal` to be reached. */
export const gates = (tests) => [
  ...tests.map((test, at) => when(`gate${at}`, test, at + 1 < tests.length ? `gate${at + 1}` : 'goal')),
  end('goal'),
]

export function expectReplays(program, { routes }) {
  for (const { input, answers, status, error, visits, path } of routes) {
    const taken = []
    const onEvent = ({ type, visits }) => type === 'step' && taken.push(...visits.filter(({ node }) => node !== null))
    const again = simulate(program, JSON.parse(JSON.stringify(input)), JSON.parse(JSON.stringify(answers)), { onEvent })
    expect({ status: again.status, error: again.error, visits: again.visits }).toEqual({ status, error, visits })
    expect(taken.map(({ node, label, caught }) => ({ node, label, caught }))).toEqual(path)
    expect(again.unused).toEqual({})
  }
}

export function explored(nodes, more?, options?, bounds?) {
  const program = loaded(nodes, more, options)
  const exploration = explore(program, bounds)
  expectReplays(program, exploration)
  return exploration
}

export const routeTo = ({ routes }, node) => routes.find(({ visits }) => Object.hasOwn(visits, node))
