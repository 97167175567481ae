// What a store's index is told of a run.
import type { Request } from '../../machine/model/executor.js'
import { isExternal } from '../../nodes/is-external.js'
import { isObject } from '../../value/json.js'
import { findLiveDeadline, isTimer } from '../driver/deadline.js'
import { describeResult } from '../driver/driver.js'
import type { FindHandler } from '../handler.js'
import type { RunSummary } from '../stores/store.js'
import type { TrackedRun } from './tracked-run.js'

/**
 * A request that this process has no handler for is a question. Unless it is a person's, it also counts as work, for
 * a process that may have one. `isExhausted` says that such a process has looked, and could do no more.
 */
export function summariseRun(
  { live, definition: { workflow } }: Pick<TrackedRun, 'live' | 'definition'>,
  findHandler: FindHandler = () => undefined,
  isExhausted = false,
): RunSummary {
  const { threadId, status, fault, pending } = live.run()
  const isQuestion = (request: Request): boolean => isExternal(request.kind) && (isExhausted || !findHandler(request))
  const isWork = (request: Request): boolean =>
    !!findHandler(request) || !(request.kind === 'human' || isTimer(request))
  const name = isObject(workflow) ? workflow['name'] : undefined
  return {
    threadId,
    workflow: typeof name === 'string' ? name : live.program.fingerprint,
    status,
    fault: fault?.code,
    questions: pending
      .filter(isQuestion)
      .map((request) => ({ ...request, deadline: findLiveDeadline(live, request)?.at })),
    wakeAt: describeResult(live, findHandler).wakeAt,
    hasWork: !isExhausted && (status === 'running' || pending.some(isWork)),
  }
}
