// To the search, the test of an invariant is a condition node, and breaking it is one more edge to take.
import { readsIn } from '../../analysis/terms.js'
import { done } from '../../machine/model/executor.js'
import type { CoreNode, Invariant } from '../../machine/model/graph.js'

export const BROKEN = 'broken'

/** Its id is one that no node is likely to have. */
export const toConditionNode = ({ id, tests }: Invariant): CoreNode => ({
  id: `\0${id}`,
  name: `\0${id}`,
  next: [],
  labels: new Map([
    ['true', []],
    [BROKEN, []],
  ]),
  onError: [],
  executor: { run: () => done() },
  facts: {
    type: 'invariant',
    at: [],
    reads: tests.flatMap(({ subject, value }) => [subject, value].flatMap(readsIn)),
    writes: [],
    tests: tests.map((test) => ({ ...test, label: 'true' })),
  },
})

export const isInvariantName = (name: string): boolean => name.includes('\0')

/** An invariant's id, after its callers as in a node's full name. */
export const showInvariantName = (name: string): string => name.replace('\0', '')
