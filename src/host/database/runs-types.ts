// The interface of many runs in one database. Times are milliseconds since 1970, and durations are seconds.
import type { LoadOptions } from '../../api/load.js'
import type { Request } from '../../machine/model/executor.js'
import type { Status } from '../../machine/model/run.js'
import type { Answers } from '../../machine/operations.js'
import type { HostCode } from '../definition.js'
import type { Driven } from '../observer.js'
import type { CancelRunOptions } from '../operations/cancel-run.js'
import type { ForkRunOptions } from '../operations/fork-run.js'
import type { HistoryEvent, HistoryOptions } from '../operations/history.js'
import type { Migrated, MigrateRunOptions } from '../operations/migrate-run.js'
import type { DriveOptions } from '../options.js'
import type { ResumeRunOptions, StartRunOptions } from '../runs.js'
import type { Store } from '../stores/store.js'

/** The defaults of every call. Here `maxWait` is 5, so that a longer timer is left to `keepResuming`. */
export interface RunsOptions extends DriveOptions, LoadOptions {
  /** How long the runs of a process that has gone silent stay locked. Default: 15. */
  readonly lease?: number
  /** How long `answer` and `migrate` wait for a run that is being driven. Default: 30. */
  readonly lockWait?: number
}

export interface RunsStartOptions extends Omit<StartRunOptions, 'store'> {
  /**
   * Begins with the state in which the thread's last successful run ended: all its fields, or those named. The input
   * is then written to it through the reducers.
   */
  readonly carry?: boolean | readonly string[]
}

export interface RunInfo {
  readonly runId: string
  readonly threadId: string
  /** The document's `name`, or its fingerprint if it has none. */
  readonly workflow: string
  readonly status: Status
  /** The code of a failed run's fault. */
  readonly fault?: string
  readonly createdAt: number
  readonly updatedAt: number
  readonly wakeAt?: number
}

/** A request that waits for an answer from outside. */
export interface Question extends Request, Pick<RunInfo, 'runId' | 'threadId' | 'workflow'> {
  readonly deadline?: number
}

export interface RunFilter {
  readonly status?: Status
  readonly workflow?: string
  readonly threadId?: string
}

export interface PageOptions extends RunFilter {
  /** Default: 100. */
  readonly limit?: number
  /** The `next` of the page before. */
  readonly after?: string
}

export interface Page<Item> {
  readonly items: readonly Item[]
  /** Absent on the last page. */
  readonly next?: string
}

export interface KeepResumingOptions extends RunFilter {
  readonly signal?: AbortSignal
  /** How long to wait when nothing is due. Default: 1. */
  readonly interval?: number
  /** How many runs to drive at once. Default: 16. */
  readonly limit?: number
  /** Default: prints to the standard error. A run that could not be resumed is tried again a minute later. */
  readonly onError?: (error: unknown, runId: string | undefined) => void
}

export interface Runs {
  /** As `startRun`. A `runId` that is taken is refused, so give one to start a run exactly once. */
  readonly start: (workflow: unknown, input?: object, options?: RunsStartOptions) => Promise<Driven>
  /** Gives answers by request id, and drives the run on. */
  readonly answer: (runId: string, answers: Answers, options?: ResumeRunOptions) => Promise<Driven>
  readonly resume: (runId: string, options?: ResumeRunOptions) => Promise<Driven>
  readonly cancel: (runId: string, options?: CancelRunOptions) => Promise<Driven>
  readonly read: (runId: string, options?: HostCode) => Promise<Driven>
  readonly history: (runId: string, options?: HistoryOptions) => Promise<HistoryEvent[]>
  readonly fork: (runId: string, options?: ForkRunOptions) => Promise<Driven>
  readonly migrate: (runId: string, workflow: unknown, options?: MigrateRunOptions) => Promise<Migrated>
  /** The newest first. */
  readonly list: (options?: PageOptions) => Promise<Page<RunInfo>>
  /** The open questions, those of the oldest run first. */
  readonly inbox: (options?: PageOptions) => Promise<Page<Question>>
  /** The runs that nobody drives, though a deadline has passed or work was left undone. The oldest first. */
  readonly due: (options?: PageOptions) => Promise<Page<RunInfo>>
  /** Resumes due runs until the signal is aborted or `close` is called. It outlasts errors and restarts of the database. */
  readonly keepResuming: (options?: KeepResumingOptions) => Promise<void>
  /** One run's store, for the calls of `stepfold/host`. */
  readonly store: (runId: string) => Store
  /** Stops the calls under way, leaving their runs waiting, and disconnects. */
  readonly close: () => Promise<void>
}
