// The requests of a Temporal workflow that are out with the workers, as activities.
import { CancellationScope, isCancellation, proxyActivities } from '@temporalio/workflow'
import { isRight } from 'fp-ts/lib/Either.js'
import type { Asker } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import { quote } from '../../value/json.js'
import type { LiveRun } from '../driver/live-run.js'
import { acceptHandlerAnswer, toFinalFailure } from '../driver/accept-answer.js'
import { type Activities, countBytes, HEARTBEAT_TIMEOUT, findSizeFault, PAYLOAD_LIMIT } from './protocol.js'

const MOST_DELIVERIES = 10

// A handler's failure is the activity's result, so retrying is the core's alone. Temporal delivers an activity again
// only when its worker was lost, which is what `resume` does with a request that was in flight.
const { stepfoldRequest } = proxyActivities<Activities>({
  startToCloseTimeout: '365 days',
  heartbeatTimeout: HEARTBEAT_TIMEOUT,
  cancellationType: 'TRY_CANCEL',
  retry: { maximumAttempts: MOST_DELIVERIES },
})

export interface ActivityPool {
  /** Cancels the activities of requests that no longer wait. */
  readonly withdraw: () => void
  /** Schedules activities for as many requests as there is room for. */
  readonly send: () => void
  readonly count: () => number
  readonly wasSent: (id: string) => boolean
  /** The requests that no handler answers. */
  readonly open: Set<string>
}

/** `end` is called as each activity ends, with its accepted answer if it has one. */
export function createActivityPool(
  course: LiveRun,
  concurrency: number,
  open: Set<string>,
  end: (id: string, answer: Answer | undefined) => void,
): ActivityPool {
  const { program, clocks } = course
  const out = new Map<string, { readonly scope: CancellationScope; readonly bytes: number }>()

  function finish(asker: Asker, given: Answer | null): void {
    const { id } = asker.request
    const taken = given && acceptHandlerAnswer(program, asker, given)
    const answer = taken && isRight(taken) ? taken.right : undefined
    if (!answer) open.add(id)
    out.delete(id)
    end(id, answer)
  }

  function schedule(asker: Asker, bytes: number): void {
    const { request } = asker
    const scope = new CancellationScope()
    out.set(request.id, { scope, bytes })
    if (clocks.has(request.id)) clocks.set(request.id, Date.now())
    scope
      .run(() => stepfoldRequest(request, program.fingerprint, course.idempotencyKey(request)))
      .then(
        (answer) => finish(asker, answer),
        (error: unknown) => {
          const fail = `No worker saw the request of ${quote(request.node)} through, in ${MOST_DELIVERIES} deliveries.`
          if (!isCancellation(error)) finish(asker, { fail, code: 'WORKER_LOST' })
        },
      )
  }

  return {
    open,
    count: () => out.size,
    wasSent: (id) => out.has(id) || open.has(id),
    withdraw() {
      const askers = course.askers()
      for (const id of open) if (!askers.has(id)) open.delete(id)
      for (const [id, { scope }] of out) if (!askers.has(id) && out.delete(id)) scope.cancel()
    },
    send() {
      // All that one workflow task schedules goes in one message, whose size is limited too.
      let load = [...out.values()].reduce((sum, { bytes }) => sum + bytes, 0)
      for (const [id, asker] of course.askers()) {
        if (asker.request.kind === 'timer' || out.has(id) || open.has(id)) continue
        if (out.size >= concurrency || load >= PAYLOAD_LIMIT / 2) return
        const bytes = countBytes(asker.request)
        const fault = findSizeFault(bytes, `The request of ${quote(asker.request.node)}`)
        if (fault) finish(asker, toFinalFailure(fault))
        else schedule(asker, bytes)
        load += fault ? 0 : bytes
      }
    },
  }
}
