import { freeze } from 'immer'
import { type Call, idPart, type Site } from './call.js'
import type { RunEvent } from './event.js'
import type { Answer } from './executor.js'
import { advanceFrame } from './fold.js'
import type { Program } from './graph.js'
import { requestsIn, type Run } from './run.js'

/** What a run is advanced from. */
export type Origin = Pick<Run, 'runId' | 'threadId' | 'state' | 'steps' | 'frame'>

export interface Push {
  /** Only for requests that are pending, and that do not refuse them. */
  readonly answers?: ReadonlyMap<string, Answer>
  /** How many steps may begin. Default: any number. */
  readonly fuel?: number
  readonly onEvent?: (event: RunEvent) => void
}

const NO_ANSWERS: ReadonlyMap<string, Answer> = new Map()

const made = new WeakSet<object>()

/** Whether the machine made this very object. It is frozen, so it needs no checking. */
export const isOwnRun = (run: unknown): run is Run => typeof run === 'object' && run !== null && made.has(run)

export function ownRun(run: Run): Run {
  made.add(freeze(run, true))
  return run
}

/** Takes a run as far as it goes. */
export function advance(
  program: Program,
  origin: Origin,
  { answers = NO_ANSWERS, fuel = Infinity, onEvent }: Push,
): Run {
  const { runId, threadId } = origin
  const call: Call = {
    runId,
    threadId,
    limits: program.limits,
    answers,
    emit: onEvent,
    steps: origin.steps,
    fuel,
    stop: undefined,
  }
  const root: Site = {
    graph: program.graph,
    id: idPart(runId),
    prefix: '',
    items: Object.freeze([]),
    depth: 0,
    guarded: false,
  }
  const {
    frame: { state, ...frame },
    end,
  } = advanceFrame(call, root, { ...origin.frame, state: origin.state })
  const fault = call.stop === 'paused' ? undefined : call.stop
  return ownRun({
    format: 1,
    workflow: program.fingerprint,
    runId,
    threadId,
    status: fault ? 'failed' : call.stop ? 'running' : end === 'done' ? 'done' : 'waiting',
    state,
    pending: fault ? [] : requestsIn(frame),
    ...(fault && { fault }),
    steps: call.steps,
    frame,
  })
}
