// The driver's loop: fold the answers that have arrived, store them with a check of what they led to, and only then
// hand out what the run asks next.
import type { Answer, Request } from '../../machine/model/executor.js'
import type { FindHandler } from '../handler.js'
import type { Entry } from '../journal/lines.js'
import type { Driven } from '../observer.js'
import { onAbort } from './abort.js'
import { finishComputing } from './compute.js'
import { findLiveDeadline, lateAnswerFault } from './deadline.js'
import type { LiveRun } from './live-run.js'
import { createRequestQueue, type QueueOptions } from './request-queue.js'
import { setAlarm, yieldToEventLoop } from './timer.js'

/** Each function ends once its lines are durable. */
export interface Recorder {
  /** Lines that the run has taken in. `force` asks for a check even if there are none. */
  readonly recordFold: (entries: readonly Entry[], force?: boolean) => Promise<void>
  /** Answers that will be folded later. */
  readonly recordUnfolded: (entries: readonly Entry[]) => Promise<void>
  readonly recordTurn: (entry: Entry) => Promise<void>
}

export interface LoopOptions extends QueueOptions {
  readonly signal: AbortSignal
  /** Accepted answers to begin with. */
  readonly given: ReadonlyMap<string, Answer>
  /** Answers a request that takes no time and touches nothing outside. All these are settled before any other. */
  readonly instant: (request: Request) => Answer | undefined
  readonly dry: boolean
  /** The number of the last batch so far. */
  readonly batches: number
  readonly recorder: Recorder | undefined
  /** Passes the core's events on to the observers. Called once their cause is durable. */
  readonly flushEvents: () => void
}

/**
 * A fold costs as much as there are pending requests. With more than `FEW` of them, the driver rests `REST` times as
 * long as the last fold took, while answers are stored and gather. So folding, and replaying, take a small share of the time.
 */
const FEW = 256
const REST = 20
/** A failure may end the run, and with it the paying for requests, so it cuts the rest short. */
const REST_AFTER_FAILURE = 2

export function describeResult(live: LiveRun, findHandler?: FindHandler): Driven {
  const run = live.run()
  const wakeAt = run.pending.reduce(
    (first, request) => Math.min(first, findLiveDeadline(live, request, findHandler)?.at ?? Infinity),
    Infinity,
  )
  return wakeAt === Infinity ? { run } : { run, wakeAt }
}

/** Drives until the run has ended, nothing is worth waiting for, or the signal is aborted. */
export async function runLoop(live: LiveRun, options: LoopOptions): Promise<Driven> {
  const { signal, dry, recorder, findHandler, flushEvents } = options
  let batch = options.batches + 1
  let unfolded = new Map<string, Answer>()
  /** When the last answer came. The requests that it leads to count from then, as they will in a replay. */
  let answeredAt = 0
  let lastFold = { ended: 0, cost: 0 }
  let rest = REST
  const restUntil = (): number => (lastFold.cost > 0 ? lastFold.ended + rest * lastFold.cost : 0)
  let wake = (): void => undefined
  const queue = createRequestQueue(live, options, () => wake())

  /** Adds answers to the batch, and gives their lines. */
  function addToBatch(answers: ReadonlyMap<string, Answer>): Entry[] {
    if (answers.size > 0) answeredAt = Date.now()
    return Array.from(answers, ([id, answer]) => {
      unfolded.set(id, answer)
      if ('fail' in answer) rest = REST_AFTER_FAILURE
      return { id, answer, batch, at: answeredAt, ...(dry && { dry }) }
    })
  }

  async function compute(): Promise<void> {
    if (live.run().status !== 'running') return
    await finishComputing(live, { shouldStop: () => signal.aborted, afterSlice: flushEvents })
    await recorder?.recordFold([], true)
  }

  /** Folds the batch, and stores those of its lines that are not stored yet. */
  async function commit(entries: readonly Entry[]): Promise<void> {
    if (unfolded.size === 0) return
    const began = Date.now()
    live.fold({ answers: unfolded, at: answeredAt, dry })
    const ended = Date.now()
    lastFold = { ended, cost: live.run().pending.length > FEW ? Math.max(ended - began, 1) : 0 }
    ;[unfolded, rest] = [new Map<string, Answer>(), REST]
    batch++
    await recorder?.recordFold(entries)
    flushEvents()
    await compute()
  }

  /** Commits the answers that a function has for the pending requests. False if it has none. */
  async function answerPending(findAnswer: (request: Request) => Answer | undefined): Promise<boolean> {
    const answers = new Map<string, Answer>()
    for (const request of live.run().pending) {
      const answer = findAnswer(request)
      if (answer) answers.set(request.id, answer)
    }
    await commit(addToBatch(answers))
    return answers.size > 0
  }

  function answerIfOverdue(request: Request): Answer | undefined {
    const deadline = options.resumed ? findLiveDeadline(live, request, findHandler) : undefined
    if (!deadline || deadline.at > Date.now()) return undefined
    if (options.given.has(request.id) && 'fail' in deadline.answer)
      options.observer.onEvent({ type: 'refuse', request, fault: lateAnswerFault(request) })
    return deadline.answer
  }

  async function queueRequests(): Promise<void> {
    while (!signal.aborted && (await answerPending(options.instant))) await yieldToEventLoop()
    if (!signal.aborted) queue.sync()
  }

  async function waitForChange(): Promise<void> {
    // The alarm also keeps the process alive for a handler that waits on nothing that Node knows of.
    const disarm = setAlarm(unfolded.size > 0 ? restUntil() : Infinity, () => wake())
    await new Promise<void>((resolve) => (wake = resolve))
    disarm()
  }

  const stopListening = onAbort(signal, () => (queue.stop(), wake()))
  try {
    await compute()
    if (live.run().status === 'waiting')
      await answerPending((request) => answerIfOverdue(request) ?? options.given.get(request.id))
    await queueRequests()
    while (!signal.aborted) {
      await queue.dispatch(async (queued, began, at) => recorder?.recordTurn({ queued, began, at }))
      if (queue.isIdle() && unfolded.size === 0) break
      if (queue.mustWait() && !signal.aborted) await waitForChange()
      // Answers that arrive together share one write.
      await yieldToEventLoop()
      const entries = addToBatch(queue.collect())
      if (unfolded.size > 0 && (Date.now() >= restUntil() || queue.isIdle())) {
        await commit(entries)
        await queueRequests()
      } else if (entries.length > 0) await recorder?.recordUnfolded(entries)
    }
    // After an interruption, what had arrived is kept.
    if (live.run().status === 'waiting')
      await commit(addToBatch(new Map([...queue.collect()].filter(([id]) => live.askers().has(id)))))
    return describeResult(live, findHandler)
  } finally {
    stopListening()
    queue.stop()
  }
}
