// Sends a Temporal workflow's requests to the workers, as activities.
import {
  type ActivityOptions,
  CancellationScope,
  isCancellation,
  proxyActivities,
  workflowInfo,
} from '@temporalio/workflow'
import { isRight } from 'fp-ts/lib/Either.js'
import type { Asker } from '../../machine/answers.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import { fingerprint } from '../../value/fingerprint.js'
import { quote } from '../../value/json.js'
import { isTimer } from '../driver/deadline.js'
import type { LiveRun } from '../driver/live-run.js'
import { acceptHandlerAnswer, toFinalFailure } from '../driver/accept-answer.js'
import {
  type Activities,
  type Carried,
  countBytes,
  HEARTBEAT_TIMEOUT,
  findSizeFault,
  PAYLOAD_LIMIT,
} from './protocol.js'

const MOST_DELIVERIES = 10

// A handler's failure is the activity's result, so retrying is the core's alone. Temporal delivers an activity again
// only when its worker was lost, which is what `resume` does with a request that was in flight.
const ACTIVITY_OPTIONS: ActivityOptions = {
  startToCloseTimeout: '365 days',
  heartbeatTimeout: HEARTBEAT_TIMEOUT,
  cancellationType: 'TRY_CANCEL',
  retry: { maximumAttempts: MOST_DELIVERIES },
}

/** Temporal terminates a workflow whose history passes 50 MiB. This leaves room for updates and the continue-as-new. */
const HISTORY_BUDGET = 44_000_000
/** An answer is expected to be at most so many times its node's largest so far. */
const GROWTH = 4
const LEAST_RESERVE = 20_000

export interface PoolOptions extends Pick<Carried, 'answerSizes'> {
  readonly concurrency: number
  readonly open: readonly string[] | undefined
  /** False for an execution that an earlier release began, which must issue the commands that it did. */
  readonly isPatched: boolean
  readonly hasHostCode: boolean
  /** Called as each activity ends, with its accepted answer if it has one. */
  readonly onEnd: (id: string, answer: Answer | undefined) => void
}

export interface ActivityPool {
  /** Cancels the activities of requests that no longer wait. */
  readonly withdraw: () => void
  /** Schedules activities for as many requests as there is room for. */
  readonly send: () => void
  readonly count: () => number
  readonly wasSent: (id: string) => boolean
  /** The requests that no handler answers. */
  readonly open: Set<string>
  readonly answerSizes: ReadonlyMap<string, number>
}

export function createActivityPool(live: LiveRun, options: PoolOptions): ActivityPool {
  const { program, clocks } = live
  const { concurrency, isPatched } = options
  const open = new Set(options.open)
  const answerSizes = new Map(options.answerSizes)
  const out = new Map<
    string,
    { readonly scope: CancellationScope; readonly request: Request; readonly bytes: number }
  >()

  /** The bytes of history to keep free for an answer. Until a node has answered once, that is the most it could take. */
  const countReserve = ({ node }: Request): number =>
    Math.min(PAYLOAD_LIMIT, Math.max(LEAST_RESERVE, GROWTH * (answerSizes.get(node) ?? Infinity)))

  /** Temporal compares activity ids when it replays, and so stops a run whose predicates now ask for something else. */
  const makeActivityId = ({ id, payload }: Request): string | undefined =>
    isPatched && options.hasHostCode ? fingerprint([id, payload]) : undefined

  function finish(asker: Asker, given: Answer | null): void {
    const { id, node } = asker.request
    answerSizes.set(node, Math.max(answerSizes.get(node) ?? 0, countBytes(given)))
    const taken = given && acceptHandlerAnswer(program, asker, given)
    const answer = taken && isRight(taken) ? taken.right : undefined
    if (!answer) open.add(id)
    out.delete(id)
    options.onEnd(id, answer)
  }

  function schedule(asker: Asker, bytes: number): void {
    const { request } = asker
    const scope = new CancellationScope()
    out.set(request.id, { scope, request, bytes })
    const { stepfoldRequest } = proxyActivities<Activities>({
      ...ACTIVITY_OPTIONS,
      activityId: makeActivityId(request),
    })
    if (clocks.has(request.id)) clocks.set(request.id, Date.now())
    scope
      .run(() => stepfoldRequest(request, program.fingerprint, live.idempotencyKey(request), program.dialect))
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
    answerSizes,
    count: () => out.size,
    wasSent: (id) => out.has(id) || open.has(id),
    withdraw() {
      const askers = live.askers()
      for (const id of open) if (!askers.has(id)) open.delete(id)
      for (const [id, { scope }] of out) if (!askers.has(id) && out.delete(id)) scope.cancel()
    },
    send() {
      // All that one workflow task schedules goes in one message, whose size is limited too.
      let load = [...out.values()].reduce((sum, { bytes }) => sum + bytes, 0)
      let reserved = [...out.values()].reduce(
        (sum, { request }) => sum + countReserve(request),
        workflowInfo().historySize,
      )
      for (const [id, asker] of live.askers()) {
        if (isTimer(asker.request) || out.has(id) || open.has(id)) continue
        if (out.size >= concurrency || load >= PAYLOAD_LIMIT / 2) return
        const bytes = countBytes(asker.request)
        reserved += bytes + countReserve(asker.request)
        if (isPatched && out.size > 0 && reserved > HISTORY_BUDGET) return
        const fault = findSizeFault(bytes, `The request of ${quote(asker.request.node)}`)
        if (fault) finish(asker, toFinalFailure(fault))
        else schedule(asker, bytes)
        load += fault ? 0 : bytes
      }
    },
  }
}
