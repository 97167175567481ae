// Programs made straight from executors, to test the machine without a dialect's nodes in between.
import * as E from 'fp-ts/lib/Either.js'
import { ask, done, spawn } from '../../src/machine/model/executor.js'
import { DEFAULT_LIMITS } from '../../src/machine/model/limits.js'
import { fail } from '../../src/value/fault.js'

/** `nodes` maps each id to its executor, with any wiring. The first starts, and all that are reached run. */
export const graphOf = (nodes, more = {}) => ({
  nodes: new Map(
    Object.entries(nodes).map(([id, { name = id, next = [], labels = {}, onError = [], ...executor }]) => [
      id,
      { id, name, next, labels: new Map(Object.entries(labels)), onError, executor },
    ]),
  ),
  start: Object.keys(nodes).slice(0, 1),
  schema: { fields: new Map(), open: true },
  invariants: [],
  notes: [],
  failFast: true,
  prepare: E.right,
  schedule: (go) => E.right({ go, held: [] }),
  ...more,
})

export const programOf = (nodes, { limits, ...more } = {}) => ({
  fingerprint: 'print',
  limits: { ...DEFAULT_LIMITS, ...limits },
  graph: graphOf(nodes, more),
})

export const writing = (key, value) => done({ writes: [{ key, value }] })

export const idle = { run: () => done() }
export const failing = { run: () => fail('BROKEN', 'It broke.') }

/** Asks once, and writes the answer to `key`. */
export const asker = (key = 'out') => ({
  run: () => ask('question', {}),
  receive: (_, answer) => ('ok' in answer ? writing(key, answer.ok) : fail('BROKEN', answer.fail)),
})

/** Runs `nodes` once for each item, and writes each child's `out` to its own. */
export const parent = (nodes, items, { concurrency, ...nursery } = {}) => ({
  run: () => spawn(items, concurrency),
  children: {
    graph: () => graphOf(nodes),
    enter: (_, item) => E.right({ state: { item } }),
    leave: ({ state }) => E.right(state.out ?? null),
    gather: (_, results) => writing('out', results),
    ...nursery,
  },
})

/** Makes a node write its fault to `caught` and go on, or fail once all beneath it has settled. */
export const catching = (node) => ({ ...node, recover: (_, failure) => writing('caught', failure) })
export const settling = (node) => ({ ...node, recover: (_, failure) => E.left(failure) })

export const idsOf = ({ pending }) => pending.map(({ id }) => id)
