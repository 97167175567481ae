import { freeze } from 'immer'
import { openStore, publish, type Store } from '../state/store.js'
import { type Call, idPart, type Site } from './call.js'
import type { RunEvent } from './model/event.js'
import type { Answer } from './model/executor.js'
import { advanceFrame } from './fold.js'
import type { Program } from './model/graph.js'
import { requestsIn, type Run } from './model/run.js'

/** What a run is advanced from. */
export type RunStart = Pick<Run, 'runId' | 'threadId' | 'state' | 'steps' | 'frame'>

export interface AdvanceOptions {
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

/** A run less its state, which is in a store. */
export type Standing = Omit<Run, 'state'>

/** Takes a run as far as it goes, leaving its state in the store. Many calls can so share one working copy. */
export function advanceIn(
  store: Store,
  program: Program,
  origin: Omit<RunStart, 'state'>,
  { answers = NO_ANSWERS, fuel = Infinity, onEvent }: AdvanceOptions,
): Standing {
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
  const { position: frame, end } = advanceFrame(call, root, store, origin.frame)
  const fault = call.stop === 'paused' ? undefined : call.stop
  return {
    format: 1,
    workflow: program.fingerprint,
    runId,
    threadId,
    status: fault ? 'failed' : call.stop ? 'running' : end === 'done' ? 'done' : 'waiting',
    pending: fault ? [] : requestsIn(frame),
    ...(fault && { fault }),
    steps: call.steps,
    frame,
  }
}

export const publishRun = (store: Store, standing: Standing): Run => ownRun({ ...standing, state: publish(store) })

/** Takes a run as far as it goes. */
export function advance(program: Program, origin: RunStart, push: AdvanceOptions): Run {
  const store = openStore(origin.state)
  return publishRun(store, advanceIn(store, program, origin, push))
}
