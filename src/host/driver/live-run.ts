// A mutable handle on a run, with each request's start time. It reads no clock, so Temporal's sandbox runs it too.
import { advance, type RunStart } from '../../machine/advance.js'
import { type Asker, findAskers } from '../../machine/answers.js'
import type { RunEvent } from '../../machine/model/event.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import type { Run } from '../../machine/model/run.js'
import { cancel } from '../../machine/operations.js'
import { prepareReopening } from '../../machine/saved/reopen.js'
import { hasDeadline } from './deadline.js'
import { findRequestIndexes, makeIdempotencyKey } from './idempotency-key.js'

/** Answers that were accepted, and go to the core in one call. */
export interface Batch {
  readonly answers: ReadonlyMap<string, Answer>
  readonly at: number
  /** Given in a rehearsal, in which timers pass at once. */
  readonly dry?: boolean
}

export interface Watcher {
  readonly onEvent?: (event: RunEvent) => void
  /** Told before a batch is folded. */
  readonly onBatch?: (batch: Batch, askers: ReadonlyMap<string, Asker>, program: Program) => void
}

type Clock = readonly [id: string, since: number | null]

export interface LiveRunOptions extends Watcher {
  /** When the requests that have no clock yet, and those that `proceed` leads to, were issued. */
  readonly at?: number
  readonly clocks?: readonly Clock[]
  /** Told of the run after each change. */
  readonly onChange?: (run: Run) => void
  /** How many steps one call may begin. */
  readonly slice?: number
  /** May allow a call fewer steps than its `fuel`. */
  readonly budget?: (program: Program, run: RunStart, answers: Batch['answers'], fuel: number) => number
}

/** Each change computes one slice of steps at most. If that leaves the run `running`, call `proceed`. */
export interface LiveRun {
  readonly program: Program
  readonly run: () => Run
  /** Who waits for each pending request, in the order of `pending`. */
  readonly askers: () => ReadonlyMap<string, Asker>
  readonly idempotencyKey: (request: Request) => string
  /** When the clock of each request with a deadline began. Null while the request waits for its turn at a handler. */
  readonly clocks: Map<string, number | null>
  /** The clocks of the pending requests. */
  readonly listClocks: () => Clock[]
  readonly fold: (batch: Batch) => void
  readonly proceed: () => void
  /** Only for a run that has failed. */
  readonly reopen: (at: number) => void
  readonly cancel: (reason?: string) => void
}

export const isOver = ({ status }: Run): boolean => status === 'done' || status === 'failed'

export const isCancelled = ({ fault }: Run): boolean => fault?.code === 'CANCELLED' && fault.node === undefined

const NO_ANSWERS: Batch['answers'] = new Map()

export function createLiveRun(program: Program, first: Run, options: LiveRunOptions = {}): LiveRun {
  const { onEvent, onBatch, budget, slice = 1000 } = options
  let { at = 0 } = options
  let run = first
  let known: ReadonlyMap<string, Asker> | undefined
  let indexes: ReturnType<typeof findRequestIndexes> | undefined
  const askers = (): ReadonlyMap<string, Asker> => (known ??= findAskers(program, run))
  const clocks = new Map(options.clocks)

  function startClocks(): void {
    if (run.pending.length === 0) clocks.clear()
    for (const request of run.pending) if (hasDeadline(request) && !clocks.has(request.id)) clocks.set(request.id, at)
  }

  function setRun(next: Run): void {
    run = next
    known = indexes = undefined
    startClocks()
    options.onChange?.(run)
  }

  function advanceFrom(origin: RunStart, answers = NO_ANSWERS): void {
    // Each call walks the pending requests, so a wide map gets longer slices.
    const fuel = Math.max(slice, run.pending.length)
    setRun(advance(program, origin, { answers, onEvent, fuel: budget?.(program, origin, answers, fuel) ?? fuel }))
  }

  startClocks()
  return {
    program,
    run: () => run,
    askers,
    idempotencyKey: (request) =>
      makeIdempotencyKey(request, (indexes ??= findRequestIndexes(run.frame)).get(request.id)),
    clocks,
    listClocks: () => [...clocks].filter(([id]) => askers().has(id)),
    fold(batch) {
      onBatch?.(batch, askers(), program)
      for (const id of batch.answers.keys()) clocks.delete(id)
      at = batch.at
      advanceFrom(run, batch.answers)
    },
    proceed: () => advanceFrom(run),
    reopen(now) {
      at = now
      advanceFrom(prepareReopening(program, run))
    },
    cancel: (reason) => setRun(cancel(run, reason ? `The run was cancelled: ${reason}` : undefined)),
  }
}
