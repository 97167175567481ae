// The requests that the driver has taken up: the queue for the handlers, their calls, and the alarms.
import * as E from 'fp-ts/lib/Either.js'
import type { Asker } from '../../machine/answers.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import { isExternal } from '../../nodes/is-external.js'
import type { CombinedObserver, HostEvent } from '../observer.js'
import { setAlarm } from './timer.js'
import { withShortKey } from './cache.js'
import type { LiveRun } from './live-run.js'
import { type Deadline, findDeadline, findTimeout } from './deadline.js'
import type { Handler, Handlers } from '../handler.js'
import { handlerFor, callHandler } from './call-handler.js'
import { acceptHandlerAnswer } from './accept-answer.js'

export type { HostEvent }

export interface QueueOptions {
  readonly handlers: Handlers
  readonly concurrency: number
  readonly maxWait: number
  /** The run's requests were made earlier, so their deadlines may have passed. */
  readonly resumed: boolean
  readonly emit: (event: HostEvent) => void
  readonly observer: CombinedObserver
  /** An answer that was prepared beforehand. */
  readonly deal?: (program: Program, asker: Asker) => Answer | undefined
  /** Asks someone for an accepted answer, if the request is one for them. They may give none. */
  readonly consult?: (program: Program, asker: Asker, signal: AbortSignal) => Promise<Answer | undefined> | undefined
}

interface Job {
  readonly asker: Asker
  readonly handler: Handler | undefined
  /** Aborts the handler or the question that is under way. */
  working?: AbortController
  disarm?: () => void
}

export interface RequestQueue {
  /** Takes up the run's new requests, and lets go of those that it no longer has. */
  readonly follow: () => void
  /** Gives queued requests the free places. `record` is first told whose timeouts stand still, and whose begin. */
  readonly dispatch: (record: (queued: string[], began: string[], at: number) => Promise<void>) => Promise<void>
  /** Hands over the answers that have arrived. Their places count as free, so store them before the next `dispatch`. */
  readonly collect: () => Map<string, Answer>
  /** No answer has arrived, and none is worth staying for. */
  readonly isIdle: () => boolean
  /** Nothing can be done before the next `wake`. */
  readonly mustWait: () => boolean
  readonly stop: () => void
}

/** A timer that has a handler is the handler's to end. */
export function deadlineIn({ clocks }: LiveRun, handlers: Handlers, request: Request): Deadline | undefined {
  const since = clocks.get(request.id)
  return typeof since === 'number'
    ? (handlerFor(handlers, request) ? findTimeout : findDeadline)(request, since)
    : undefined
}

/** `wake` is called whenever something has changed. */
export function createRequestQueue(course: LiveRun, crew: QueueOptions, wake: () => void): RequestQueue {
  const { program, clocks } = course
  /** The requests whose clocks have run since an earlier process. */
  const inherited = new Set(crew.resumed ? [...clocks].flatMap(([id, since]) => (since === null ? [] : [id])) : [])
  const jobs = new Map<string, Job>()
  const awaited = new Set<Job>()
  const placed = new Set<Job>()
  const queue: Job[] = []
  let [called, marked] = [0, 0]
  let arrived = new Map<Job, Answer>()
  const idOf = (job: Job): string => job.asker.request.id

  function release(job: Job, reason?: Error): void {
    job.disarm?.()
    job.working?.abort(reason)
    job.working = undefined
    awaited.delete(job)
  }

  function settle(job: Job, answer: Answer, reason?: Error): void {
    release(job, reason)
    arrived.set(job, answer)
    wake()
  }

  function arm(job: Job, deadline = deadlineIn(course, crew.handlers, job.asker.request)): void {
    if (!deadline) return
    job.disarm = setAlarm(deadline.at, () =>
      settle(job, deadline.answer, new DOMException('The request timed out.', 'TimeoutError')),
    )
    if (job.asker.request.kind === 'timer' && deadline.at - Date.now() <= crew.maxWait * 1000) awaited.add(job)
  }

  function accepted({ asker }: Job, answer: Answer): Answer | undefined {
    const taken = acceptHandlerAnswer(program, asker, answer)
    if (E.isRight(taken)) return taken.right
    crew.emit({ type: 'refuse', request: asker.request, fault: taken.left })
    return undefined
  }

  function attend(job: Job, work: (signal: AbortSignal) => Promise<Answer | undefined> | undefined): void {
    const working = (job.working = new AbortController())
    const result = work(working.signal)
    if (!result) return
    awaited.add(job)
    void result.then((given) => {
      if (working.signal.aborted) return
      job.working = undefined
      const answer = given && accepted(job, given)
      if (answer) return settle(job, answer)
      awaited.delete(job)
      placed.delete(job)
      wake()
    })
  }

  function takeUp(asker: Asker): void {
    const job = { asker, handler: handlerFor(crew.handlers, asker.request) }
    jobs.set(idOf(job), job)
    const dealt = isExternal(asker.request.kind) ? crew.deal?.(program, asker) : undefined
    if (dealt) return settle(job, dealt)
    if (job.handler) return void queue.push(job)
    if (clocks.get(idOf(job)) === null) clocks.set(idOf(job), Date.now())
    arm(job)
    if (crew.consult) attend(job, (signal) => crew.consult?.(program, asker, signal))
  }

  function call(job: Job): void {
    const { handler, asker } = job
    if (!handler || jobs.get(idOf(job)) !== job) return
    placed.add(job)
    // The time that the store took is not the handler's.
    arm(job, inherited.has(idOf(job)) ? undefined : findTimeout(asker.request, Date.now()))
    const { request } = asker
    const { aroundCall, onChunk, wantsChunks: streaming } = crew.observer
    const idempotencyKey = course.idempotencyKey(request)
    const emit = (chunk: unknown): void => onChunk(chunk, request)
    attend(job, (signal) =>
      aroundCall(
        request,
        () =>
          new Promise((resolve) => {
            signal.addEventListener('abort', () => resolve(undefined))
            void callHandler(handler, withShortKey(request, program.fingerprint), {
              signal,
              idempotencyKey,
              emit,
              streaming,
            }).then(resolve)
          }),
      ),
    )
    crew.emit({ type: 'handle', request: asker.request })
  }

  function drop(job: Job): void {
    release(job)
    jobs.delete(idOf(job))
    placed.delete(job)
    arrived.delete(job)
  }

  return {
    follow() {
      const askers = course.askers()
      for (const [id, job] of jobs) if (!askers.has(id)) drop(job)
      if (askers.size === 0) queue.length = called = marked = 0
      for (const [id, asker] of askers) if (!jobs.has(id)) takeUp(asker)
    },
    async dispatch(record) {
      const going = queue.slice(called, called + crew.concurrency - placed.size)
      called += going.length
      const queued = queue
        .slice(Math.max(called, marked))
        .map(idOf)
        .filter((id) => typeof clocks.get(id) === 'number')
      const began = going.map(idOf).filter((id) => clocks.get(id) === null)
      if (called === queue.length) queue.length = called = 0
      marked = queue.length
      const at = Date.now()
      for (const id of queued) clocks.set(id, null)
      for (const id of began) clocks.set(id, at)
      if (queued.length + began.length > 0) await record(queued, began, at)
      going.forEach(call)
    },
    collect() {
      const answers = arrived
      arrived = new Map()
      for (const job of answers.keys()) placed.delete(job)
      return new Map([...answers].map(([job, answer]) => [idOf(job), answer]))
    },
    isIdle: () => arrived.size === 0 && awaited.size === 0 && queue.length === 0,
    mustWait: () => arrived.size === 0 && awaited.size > 0 && (queue.length === 0 || placed.size >= crew.concurrency),
    stop() {
      for (const job of jobs.values()) release(job)
      jobs.clear()
    },
  }
}
