// Taking a whole run as far as it goes.
import * as E from 'fp-ts/lib/Either.js'
import { suspend } from '../state/working-copy.js'
import { freezeDeeply } from '../value/json.js'
import type { RunEvent } from './model/event.js'
import type { Program } from './model/graph.js'
import { makeFrame, requestsIn, type Run } from './model/run.js'
import { type AcceptedAnswers, rootContext, toFault } from './step/context.js'
import { takeSteps } from './step/step.js'

/** What a run is advanced from. */
export type RunStart = Pick<Run, 'runId' | 'threadId' | 'state' | 'steps' | 'frame'>

export interface AdvanceOptions {
  /** Only for requests that are pending, and that do not refuse them. */
  readonly answers?: AcceptedAnswers
  /** How many steps may begin. Default: any number. */
  readonly fuel?: number
  readonly onEvent?: (event: RunEvent) => void
}

const made = new WeakSet<object>()

/** Whether the machine made this very object. It is frozen, so it needs no checking. */
export const isOwnRun = (run: unknown): run is Run => typeof run === 'object' && run !== null && made.has(run)

export function ownRun(run: Run): Run {
  freezeDeeply(run)
  made.add(run)
  return run
}

/**
 * As `advance`, for a caller that shows the run to nobody, and so can spare a copy of the state at each pause. The run
 * that it gives holds a working copy: it must be advanced once at most, or else go through `publish`.
 */
export function advanceUnpublished(program: Program, from: RunStart, options: AdvanceOptions): Run {
  const { runId, threadId, steps } = from
  const { answers = new Map(), fuel = Infinity, onEvent } = options
  const context = rootContext({ runId, threadId, limits: program.limits, pauseAt: steps + fuel, emit: onEvent })
  const first = makeFrame(from.state, from.frame)
  const result = takeSteps(program.graph, first, answers, context, { steps, stopped: false })

  const { value, counter } = E.toUnion(result)
  const { state, tasks, reached, notes, visits } = value
  const frame = visits
    ? { steps: value.steps, tasks, reached, notes, visits }
    : { steps: value.steps, tasks, reached, notes }
  const finished = E.isRight(result) && result.right.status === 'finished'
  const status = counter.stopped ? 'running' : finished ? 'done' : 'waiting'
  const run: Run = {
    format: 1,
    workflow: program.fingerprint,
    runId,
    threadId,
    status,
    pending: requestsIn(frame),
    steps: counter.steps,
    frame,
    state,
  }
  return E.isLeft(result) ? { ...run, status: 'failed', pending: [], fault: toFault(result.left.failure) } : run
}

export const publish = (run: Run): Run =>
  ownRun(Object.isExtensible(run.state) ? { ...run, state: suspend(run.state) } : run)

export const advance = (program: Program, from: RunStart, options: AdvanceOptions): Run =>
  publish(advanceUnpublished(program, from, options))
