import type { Request } from '../../machine/model/executor.js'
import type { Status } from '../../machine/model/run.js'

/**
 * Where the journal of one run is kept: a list of lines of text that only grows. Keep each line as the text it is.
 * `fileStore` is one; a table with the key (run, position) is another. `stepfold/store-contract` tests one.
 */
export interface Store {
  /** All the lines, in order. None if there is no such run. */
  readonly read: () => readonly string[] | Promise<readonly string[]>
  /** Adds lines, and ends once they are durable. It must throw unless there were exactly `from` lines before. */
  readonly append: (lines: readonly string[], from: number, summary?: RunSummary) => void | Promise<void>
  /**
   * Held while the run is driven. It throws if another holds it, and gives the function that lets go. Without it, two
   * hosts may both handle a request, under the same key, before `append` stops one of them.
   */
  readonly lock?: (onLost?: () => void) => Unlock | Promise<Unlock>
  /** Takes the lock even if it is held. The holder's `onLost` is called, and its appends are refused. */
  readonly preempt?: () => Unlock | Promise<Unlock>
  /** Keeps a snapshot of the run after its first `position` lines, in place of any other. It may be lost at any time. */
  readonly writeSnapshot?: (snapshot: string, position: number) => void | Promise<void>
  readonly readSnapshot?: () => StoredSnapshot | undefined | Promise<StoredSnapshot | undefined>
  /** The store keeps an index of runs. `append` is then given a summary, and no lines if only that has changed. */
  readonly indexed?: boolean
  /** What messages call it. */
  readonly name?: string
}

export type Unlock = () => void | Promise<void>

export interface StoredSnapshot {
  readonly snapshot: string
  /** The last line that the snapshot covers, and all later ones. */
  readonly lines: readonly string[]
}

/** What an index needs to know of a run. Times are milliseconds since 1970. */
export interface RunSummary {
  readonly threadId: string
  /** The document's `name`, or its fingerprint if it has none. */
  readonly workflow: string
  readonly status: Status
  /** The code of a failed run's fault. */
  readonly fault?: string
  /** The pending requests that only an answer from outside will settle. */
  readonly questions: readonly (Request & { readonly deadline?: number })[]
  /** The next deadline. */
  readonly wakeAt?: number
  /** Resuming the run would get something done, even before `wakeAt`. */
  readonly hasWork: boolean
}

export const getStoreName = (store: Store): string => store.name ?? 'journal'
