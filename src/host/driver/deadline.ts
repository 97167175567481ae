// The answers that the passing of time gives. Times are milliseconds since 1970.
import type { Answer, Request } from '../../machine/model/executor.js'
import { isKind } from '../../nodes/payloads.js'
import type { Fault } from '../../value/fault.js'
import { quote } from '../../value/json.js'
import type { FindHandler } from '../handler.js'

export interface Deadline {
  readonly at: number
  readonly answer: Answer
}

/** The last time that a `Date` can hold. */
const END_OF_TIME = 8.64e15

const after = (since: number, seconds: number): number => Math.min(since + Math.ceil(seconds * 1000), END_OF_TIME)

/** When a request whose clock began at `since` times out, if it does. */
export function findTimeout({ payload: { timeout } }: Request, since: number): Deadline | undefined {
  if (typeof timeout !== 'number') return undefined
  const answer = { fail: `No answer came within the timeout of ${timeout} s.`, code: 'TIMEOUT' }
  return { at: after(since, timeout), answer }
}

/** A timer's end or a timeout, whichever comes first. */
export function findDeadline(request: Request, since: number): Deadline | undefined {
  const timeout = findTimeout(request, since)
  if (!isKind(request, 'timer')) return timeout
  const at = after(since, request.payload.seconds)
  return timeout && timeout.at < at ? timeout : { at, answer: { ok: null } }
}

/** A request's deadline, by a live run's clocks. A timer that has a handler is ended by that handler. */
export function findLiveDeadline(
  { clocks }: { readonly clocks: ReadonlyMap<string, number | null> },
  request: Request,
  findHandler?: FindHandler,
): Deadline | undefined {
  const since = clocks.get(request.id)
  return typeof since === 'number' ? (findHandler?.(request) ? findTimeout : findDeadline)(request, since) : undefined
}

export const lateAnswerFault = ({ node }: Request): Fault => ({
  code: 'TIMEOUT',
  message: `The answer to ${quote(node)} came after its deadline, and was not taken.`,
  node,
})

export const isTimer = ({ kind }: Request): boolean => kind === 'timer'

export const hasDeadline = (request: Request): boolean =>
  isTimer(request) || typeof request.payload['timeout'] === 'number'
