// A node that makes several requests in one attempt numbers them, so that a host can give each an idempotency key
// which is the same in every attempt.
import * as E from 'fp-ts/lib/Either.js'
import type { Executor } from '../../machine/model/graph.js'
import { mapOutcomes } from './intercept.js'

/** The key in a task's memory. It is absent during an attempt's first request. */
export const REQUEST_INDEX = 'request.index'

export const numberRequests = <X extends Executor>(inner: X): X =>
  mapOutcomes(inner, (outcome, _, { hook, memory }) => {
    if (outcome.kind === 'done' || hook === 'run') return E.right(outcome)
    return E.right({
      ...outcome,
      memory: { ...outcome.memory, [REQUEST_INDEX]: Number(memory[REQUEST_INDEX] ?? 0) + 1 },
    })
  })
