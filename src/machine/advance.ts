// Taking a whole run as far as it goes.
import * as E from 'fp-ts/lib/Either.js'
import { freeze } from 'immer'
import { suspend } from '../state/working-copy.js'
import type { RunEvent } from './model/event.js'
import type { Program } from './model/graph.js'
import { requestsIn, type Run } from './model/run.js'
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
  made.add(freeze(run, true))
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
  const first = { state: from.state, ...from.frame }
  const result = takeSteps(program.graph, first, answers, context, { steps, stopped: false })

  const { value, counter } = E.toUnion(result)
  const { state, ...frame } = value
  const run = { format: 1, workflow: program.fingerprint, runId, threadId, steps: counter.steps, frame, state } as const
  if (E.isLeft(result)) return { ...run, status: 'failed', pending: [], fault: toFault(result.left.failure) }
  const status = counter.stopped ? 'running' : result.right.status === 'finished' ? 'done' : 'waiting'
  return { ...run, status, pending: requestsIn(frame) }
}

export const publish = (run: Run): Run => ownRun({ ...run, state: suspend(run.state) })

export const advance = (program: Program, from: RunStart, options: AdvanceOptions): Run =>
  publish(advanceUnpublished(program, from, options))
