// The driver's loop: store the answers that have arrived, fold them into the run, hand out what it asks next.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Driven } from '../observer.js'
import { setAlarm } from './timer.js'
import type { LiveRun } from './live-run.js'
import { lateAnswerFault } from './deadline.js'
import { type QueueOptions, deadlineIn, createRequestQueue } from './request-queue.js'
import type { Entry } from '../journal/lines.js'

export type { Driven }

export interface Steering extends QueueOptions {
  readonly signal: AbortSignal | undefined
  /** Accepted answers to begin with. */
  readonly given: ReadonlyMap<string, Answer>
  /** Answers a request that takes no time and touches nothing outside. All these are settled before any other. */
  readonly instant: (request: Request) => Answer | undefined
  readonly dry: boolean
  /** The number of the last batch so far. */
  readonly batches: number
  readonly write: (entries: readonly Entry[]) => Promise<void>
}

/**
 * A fold costs as much as there are pending requests. With more than `FEW` of them, the driver rests `REST` times as
 * long as the last fold took, while answers are stored and gather. So folding, and replaying, take a small share of the time.
 */
const FEW = 256
const REST = 20
/** A failure may end the run, and with it the paying for requests, so it cuts the rest short. */
const REST_AFTER_FAILURE = 2

export function standing(course: LiveRun, handlers: QueueOptions['handlers']): Driven {
  const run = course.run()
  const wakeAt = run.pending.reduce(
    (first, request) => Math.min(first, deadlineIn(course, handlers, request)?.at ?? Infinity),
    Infinity,
  )
  return wakeAt === Infinity ? { run } : { run, wakeAt }
}

/** Drives until the run has ended, nothing is worth waiting for, or the signal is aborted. */
export async function steer(course: LiveRun, steering: Steering): Promise<Driven> {
  const { signal, dry, write, handlers } = steering
  let batch = steering.batches + 1
  let stored = new Map<string, Answer>()
  /** When the last of them was stored. The requests that they lead to count from then, as they will when recalled. */
  let storedAt = 0
  let lastFold = { ended: 0, cost: 0 }
  let rest = REST
  const restUntil = (): number => (lastFold.cost > 0 ? lastFold.ended + rest * lastFold.cost : 0)
  let woken = (): void => undefined
  const jobs = createRequestQueue(course, steering, () => woken())

  async function store(answers: ReadonlyMap<string, Answer>): Promise<void> {
    if (answers.size === 0) return
    const at = (storedAt = Date.now())
    await write([...answers].map(([id, answer]) => ({ id, answer, batch, at, ...(dry && { dry }) })))
    for (const [id, answer] of answers) {
      stored.set(id, answer)
      if ('fail' in answer) rest = REST_AFTER_FAILURE
    }
  }

  function fold(): void {
    if (stored.size === 0) return
    const began = Date.now()
    course.fold({ answers: stored, at: storedAt, dry })
    stored = new Map()
    batch++
    const ended = Date.now()
    lastFold = { ended, cost: course.run().pending.length > FEW ? Math.max(ended - began, 1) : 0 }
    rest = REST
  }

  /** Stores and folds the answers that a function has for the pending requests. False if it has none. */
  async function deliver(answerOf: (request: Request) => Answer | undefined): Promise<boolean> {
    const answers = new Map<string, Answer>()
    for (const request of course.run().pending) {
      const answer = answerOf(request)
      if (answer) answers.set(request.id, answer)
    }
    await store(answers)
    fold()
    return answers.size > 0
  }

  function overdue(request: Request): Answer | undefined {
    const deadline = deadlineIn(course, handlers, request)
    if (!deadline || deadline.at > Date.now()) return undefined
    if (steering.given.has(request.id) && 'fail' in deadline.answer)
      steering.emit({ type: 'refuse', request, fault: lateAnswerFault(request) })
    return deadline.answer
  }

  async function follow(): Promise<void> {
    while (!signal?.aborted && (await deliver(steering.instant))) await nextTurn()
    if (!signal?.aborted) jobs.follow()
  }

  async function sleep(): Promise<void> {
    // The alarm also keeps the process alive for a handler that waits on nothing that Node knows of.
    const disarm = setAlarm(stored.size > 0 ? restUntil() : Infinity, () => woken())
    await new Promise<void>((resolve) => (woken = resolve))
    disarm()
  }

  function interrupt(): void {
    jobs.stop()
    woken()
  }

  signal?.addEventListener('abort', interrupt)
  try {
    await deliver((request) => (steering.resumed ? overdue(request) : undefined) ?? steering.given.get(request.id))
    await follow()
    while (!signal?.aborted) {
      await jobs.dispatch((queued, began, at) => write([{ queued, began, at }]))
      if (jobs.isIdle() && stored.size === 0) break
      if (jobs.mustWait() && !signal?.aborted) await sleep()
      // Answers that arrive together share one write.
      await nextTurn()
      await store(jobs.collect())
      if (stored.size > 0 && (Date.now() >= restUntil() || jobs.isIdle())) {
        fold()
        await follow()
      }
    }
    // After an interruption, what had arrived is kept.
    const pending = course.askers()
    await store(new Map([...jobs.collect()].filter(([id]) => pending.has(id))))
    fold()
    return standing(course, handlers)
  } finally {
    signal?.removeEventListener('abort', interrupt)
    jobs.stop()
  }
}
