import { fileURLToPath } from 'node:url'
import type { Worker, WorkerOptions } from '@temporalio/worker'
import { packageFile } from '../package-files.js'
import { quote } from '../../value/json.js'
import { memoryCache, withShortKey } from '../driver/cache.js'
import { checkOptions, type DriveOptions } from '../options.js'
import { importPeer } from '../optional-import.js'
import { callHandler, createHandlerLookup } from '../driver/call-handler.js'
import { toFinalFailure } from '../driver/accept-answer.js'
import { type Activities, countBytes, DEFAULT_TASK_QUEUE, HEARTBEAT_TIMEOUT, findSizeFault } from './protocol.js'

/** Temporal's own options, and the handlers. `taskQueue` defaults to `stepfold`. */
export type TemporalWorkerOptions = Partial<WorkerOptions> & Pick<DriveOptions, 'handlers' | 'tools'>

/** A cancellation reaches an activity only in the reply to a heartbeat. */
const HEARTBEAT = HEARTBEAT_TIMEOUT / 5

export const PEERS = ['@temporalio/worker', '@temporalio/workflow', '@temporalio/activity'] as const

/** A worker for stepfold's workflow and its requests. Call its `run`. */
export async function createWorker({ handlers = {}, tools, ...options }: TemporalWorkerOptions = {}): Promise<Worker> {
  checkOptions({ handlers }, 'workflowsPath' in options || 'workflowBundle' in options)
  const { Worker } = await importPeer(() => import('@temporalio/worker'), ...PEERS)
  const { Context } = await importPeer(() => import('@temporalio/activity'), ...PEERS)
  const findHandler = createHandlerLookup({ ...handlers, cache: handlers.cache ?? memoryCache() }, tools)

  const stepfoldRequest: Activities['stepfoldRequest'] = async (
    request,
    fingerprint,
    idempotencyKey = request.id,
    dialect = 'native',
  ) => {
    const handler = findHandler(request)
    if (!handler) return null
    const context = Context.current()
    const { cancellationSignal: signal, cancelled } = context
    const beating = setInterval(() => context.heartbeat(), HEARTBEAT)
    try {
      const answer = await Promise.race([
        callHandler(handler, withShortKey(request, fingerprint), {
          signal,
          idempotencyKey,
          streaming: false,
          dialect,
          emit: () => undefined,
        }),
        cancelled,
      ])
      // A handler that was stopped with its worker has not failed: another worker takes the request.
      if (signal.aborted && 'fail' in answer) return await cancelled
      const fault = findSizeFault(countBytes(answer), `The answer to ${quote(request.node)}`)
      return fault ? toFinalFailure(fault) : answer
    } finally {
      clearInterval(beating)
    }
  }

  return Worker.create({
    maxHeartbeatThrottleInterval: HEARTBEAT,
    ...options,
    taskQueue: options.taskQueue ?? DEFAULT_TASK_QUEUE,
    workflowsPath:
      options.workflowsPath ??
      (options.workflowBundle ? undefined : fileURLToPath(packageFile('dist/host/temporal/default-workflow.js'))),
    activities: { ...options.activities, stepfoldRequest },
  })
}
