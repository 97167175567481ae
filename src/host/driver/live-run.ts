// A run in a host's hands: the pure core, and the times at which its requests were made. It reads no clock.
import { advance, type RunStart } from '../../machine/advance.js'
import { type Asker, findAskers } from '../../machine/answers.js'
import type { RunEvent } from '../../machine/model/event.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import { revive } from '../../machine/saved/reopen.js'
import type { Run } from '../../machine/model/run.js'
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

export interface LiveRun {
  readonly program: Program
  readonly run: () => Run
  /** Who waits for each pending request, in the order of `pending`. */
  readonly askers: () => ReadonlyMap<string, Asker>
  readonly idempotencyKey: (request: Request) => string
  /** When the clock of each request with a deadline began. Null while the request waits for its turn at a handler. */
  readonly clocks: Map<string, number | null>
  /** With no answers, it takes on a run that has only begun. */
  readonly fold: (batch: Batch) => void
  /** Only for a run that has failed. */
  readonly reopen: (at: number) => void
}

/** How many steps a call may begin. */
export type Ration = (origin: RunStart, answers: Batch['answers']) => number

export function createLiveRun(program: Program, first: Run, { onEvent, onBatch }: Watcher = {}, ration?: Ration): LiveRun {
  let run = first
  let known: ReadonlyMap<string, Asker> | undefined
  const askers = (): ReadonlyMap<string, Asker> => (known ??= findAskers(program, run))
  let indexes: ReturnType<typeof findRequestIndexes> | undefined
  const clocks = new Map<string, number | null>()

  function goOn(origin: RunStart, { answers, at }: Batch): void {
    run = advance(program, origin, { answers, onEvent, fuel: ration?.(origin, answers) })
    known = indexes = undefined
    if (run.pending.length === 0) clocks.clear()
    for (const request of run.pending) if (hasDeadline(request) && !clocks.has(request.id)) clocks.set(request.id, at)
  }

  return {
    program,
    run: () => run,
    askers,
    idempotencyKey: (request) =>
      makeIdempotencyKey(request, (indexes ??= findRequestIndexes(run.frame)).get(request.id)),
    clocks,
    fold(batch) {
      if (batch.answers.size > 0) onBatch?.(batch, askers(), program)
      for (const id of batch.answers.keys()) clocks.delete(id)
      goOn(run, batch)
    },
    reopen: (at) => goOn({ ...run, frame: revive(run.frame) }, opening(at)),
  }
}

/** The batch that takes on a run from `begin`. */
export const opening = (at: number): Batch => ({ answers: new Map(), at })
