import * as E from 'fp-ts/lib/Either.js'
import type { Executor } from '../../machine/model/graph.js'
import type { Evaluate } from '../define.js'
import { alsoAsking } from './intercept.js'

export interface RetryPolicy {
  /** In all, the first included. */
  readonly attempts: number
  /** Seconds before the second attempt. Each later wait is `factor` times the one before. */
  readonly delay: Evaluate<number>
  readonly factor: number
}

const COVERED = new Set(['EFFECT_FAILED', 'TIMEOUT', 'OUTPUT_INVALID', 'CHOICE_INVALID'])
const ATTEMPT = 'retry.attempt'

/** Runs the node again, after a timer, when it fails in a way that another try may mend. */
export const retrying = <X extends Executor>(inner: X, { attempts, delay, factor }: RetryPolicy): X => {
  const outer: Partial<Executor> = {
    asks: alsoAsking(inner, 'timer'),
    clearsOnReopen: [ATTEMPT],
    receive: (snapshot, answer, request, memory) =>
      !inner.receive || (request.kind === 'timer' && 'attempt' in request.payload)
        ? inner.run(snapshot)
        : inner.receive(snapshot, answer, request, memory),
    recover(snapshot, fault, memory) {
      const mended = inner.recover?.(snapshot, fault, memory) ?? E.left(fault)
      if (E.isRight(mended)) return mended
      const failure = mended.left
      const remembered = memory[ATTEMPT]
      const attempt = typeof remembered === 'number' && remembered > 1 ? remembered : 1
      if (attempt >= attempts || failure.retry === false || !COVERED.has(failure.code)) return mended
      const first = delay(snapshot)
      if (E.isLeft(first)) return first
      const seconds = failure.retry ?? Math.min(first.right * factor ** (attempt - 1) || 0, Number.MAX_SAFE_INTEGER)
      const request = { kind: 'timer', payload: { seconds, attempt: attempt + 1 } }
      return E.right({ kind: 'ask', request, memory: { [ATTEMPT]: attempt + 1 }, forgets: true })
    },
  }
  return { ...inner, ...outer }
}
