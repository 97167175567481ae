// The pending requests of a driven run: the queue for the handlers, their calls, and the alarms for deadlines.
import * as E from 'fp-ts/lib/Either.js'
import type { Asker } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import { isExternal } from '../../nodes/is-external.js'
import type { CombinedObserver } from '../observer.js'
import { setAlarm } from './timer.js'
import { withShortKey } from './cache.js'
import type { LiveRun } from './live-run.js'
import { findLiveDeadline, findTimeout, isTimer } from './deadline.js'
import type { FindHandler, Handler } from '../handler.js'
import { callHandler } from './call-handler.js'
import { acceptHandlerAnswer } from './accept-answer.js'

export interface QueueOptions {
  readonly findHandler: FindHandler
  readonly concurrency: number
  readonly maxWait: number
  /** The run's requests were made earlier, so their deadlines may have passed. */
  readonly resumed: boolean
  readonly observer: CombinedObserver
  /** Gives a scripted answer, if there is one. */
  readonly deal?: (program: Program, asker: Asker) => Answer | undefined
  /** Asks the person at the terminal, if the request is one for them. They may give no answer. */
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
  /** Adds the run's new requests, and aborts those that it has withdrawn. */
  readonly sync: () => void
  /** Calls as many handlers as `concurrency` allows. `record` is first told whose timeouts pause, and whose begin. */
  readonly dispatch: (record: (queued: string[], began: string[], at: number) => Promise<void>) => Promise<void>
  /** Hands over the answers that have arrived. Their places count as free, so store them before the next `dispatch`. */
  readonly collect: () => Map<string, Answer>
  /** No answer has arrived, and no handler, person or near timer is being waited for. */
  readonly isIdle: () => boolean
  /** Nothing can be done before the next `wake`. */
  readonly mustWait: () => boolean
  readonly stop: () => void
}

/** `wake` is called whenever something has changed. */
export function createRequestQueue(live: LiveRun, options: QueueOptions, wake: () => void): RequestQueue {
  const { program, clocks } = live
  /** The requests whose clocks have run since an earlier process. */
  const inherited = new Set(options.resumed ? [...clocks].flatMap(([id, since]) => (since === null ? [] : [id])) : [])
  const jobs = new Map<string, Job>()
  /** The jobs that keep the driver from returning. */
  const awaited = new Set<Job>()
  /** The jobs that count against `concurrency`. */
  const placed = new Set<Job>()
  const queue: Job[] = []
  /** How far into the queue handlers have been called, and how far timeouts have been paused. */
  let [called, marked] = [0, 0]
  let arrived = new Map<Job, Answer>()
  const getId = (job: Job): string => job.asker.request.id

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

  function arm(job: Job, deadline = findLiveDeadline(live, job.asker.request, options.findHandler)): void {
    if (!deadline) return
    job.disarm = setAlarm(deadline.at, () =>
      settle(job, deadline.answer, new DOMException('The request timed out.', 'TimeoutError')),
    )
    if (isTimer(job.asker.request) && deadline.at - Date.now() <= options.maxWait * 1000) awaited.add(job)
  }

  function accept({ asker }: Job, answer: Answer): Answer | undefined {
    const taken = acceptHandlerAnswer(program, asker, answer)
    if (E.isRight(taken)) return taken.right
    options.observer.onEvent({ type: 'refuse', request: asker.request, fault: taken.left })
    return undefined
  }

  function startWork(job: Job, work: (signal: AbortSignal) => Promise<Answer | undefined> | undefined): void {
    const working = (job.working = new AbortController())
    const result = work(working.signal)
    if (!result) return
    awaited.add(job)
    void result.then((given) => {
      if (working.signal.aborted) return
      job.working = undefined
      const answer = given && accept(job, given)
      if (answer) return settle(job, answer)
      awaited.delete(job)
      placed.delete(job)
      wake()
    })
  }

  function addJob(asker: Asker): void {
    const job = { asker, handler: options.findHandler(asker.request) }
    jobs.set(getId(job), job)
    const dealt = isExternal(asker.request.kind) ? options.deal?.(program, asker) : undefined
    if (dealt) return settle(job, dealt)
    if (job.handler) return void queue.push(job)
    if (clocks.get(getId(job)) === null) clocks.set(getId(job), Date.now())
    arm(job)
    if (options.consult) startWork(job, (signal) => options.consult?.(program, asker, signal))
  }

  function call(job: Job): void {
    const { handler, asker } = job
    if (!handler || jobs.get(getId(job)) !== job) return
    placed.add(job)
    // The time that the store took is not the handler's.
    arm(job, inherited.has(getId(job)) ? undefined : findTimeout(asker.request, Date.now()))
    const { request } = asker
    const { aroundCall, onChunk, wantsChunks } = options.observer
    const streaming = wantsChunks()
    const idempotencyKey = live.idempotencyKey(request)
    const emit = (chunk: unknown): void => onChunk(chunk, request)
    startWork(job, (signal) =>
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
              dialect: program.dialect,
            }).then(resolve)
          }),
      ),
    )
    options.observer.onEvent({ type: 'handle', request: asker.request })
  }

  function drop(job: Job): void {
    release(job)
    jobs.delete(getId(job))
    placed.delete(job)
    arrived.delete(job)
  }

  return {
    sync() {
      const askers = live.askers()
      for (const [id, job] of jobs) if (!askers.has(id)) drop(job)
      if (askers.size === 0) queue.length = called = marked = 0
      for (const [id, asker] of askers) if (!jobs.has(id)) addJob(asker)
    },
    async dispatch(record) {
      const going = queue.slice(called, called + options.concurrency - placed.size)
      called += going.length
      const queued = queue
        .slice(Math.max(called, marked))
        .map(getId)
        .filter((id) => typeof clocks.get(id) === 'number')
      const began = going.map(getId).filter((id) => clocks.get(id) === null)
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
      return new Map([...answers].map(([job, answer]) => [getId(job), answer]))
    },
    isIdle: () => arrived.size === 0 && awaited.size === 0 && queue.length === 0,
    mustWait: () =>
      arrived.size === 0 && awaited.size > 0 && (queue.length === 0 || placed.size >= options.concurrency),
    stop() {
      for (const job of jobs.values()) release(job)
      jobs.clear()
    },
  }
}
