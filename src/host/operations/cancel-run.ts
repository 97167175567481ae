import { describe } from '../../value/json.js'
import type { HostCode } from '../definition.js'
import { describeResult } from '../driver/driver.js'
import { isCancelled, isOver } from '../driver/live-run.js'
import { createWriter, readJournal } from '../journal/journal.js'
import { type Entry, isBlank } from '../journal/lines.js'
import { replayJournal } from '../journal/replay-journal.js'
import { summariseRun } from '../journal/summary.js'
import type { Driven } from '../observer.js'
import { checkOptionNames, checkStore, DOCUMENT_OPTIONS, SHARED_OPTIONS } from '../options.js'
import { getErrorCode, refuse } from '../refuse.js'
import type { Store } from '../stores/store.js'
import { isCausedByCancel, releaseAfter } from '../with-lock.js'

export interface CancelRunOptions extends HostCode {
  /** Goes into the fault's message. */
  readonly reason?: string
}

const MOST_TRIES = 20

/** Appends at the journal's present end, with no replay in between in which a busy driver could write again. */
async function appendAtEnd(store: Store, entry: Entry): Promise<void> {
  const lines = await store.read()
  const positions = lines.filter((line) => !isBlank(line)).length
  await createWriter(store, { lines: lines.length, positions, lastLine: '' }).append([entry])
}

async function writeCancellation(store: Store, options: CancelRunOptions): Promise<Driven> {
  const { reason } = options
  for (let tries = 1; ; tries++) {
    const journal = await readJournal(store)
    const replayed = await replayJournal(journal, { code: options })
    const { live } = replayed
    if (isCancelled(live.run())) return describeResult(live)
    if (isOver(live.run()))
      refuse('RUN_ENDED', `The run cannot be cancelled: its status is already ${live.run().status}.`)
    const entry = { cancel: true, at: Date.now(), reason } as const
    live.cancel(reason)
    try {
      await journal.append([entry], store.indexed ? summariseRun(replayed) : undefined)
      return describeResult(live)
    } catch (error) {
      const wasOvertaken = (await store.read()).length > journal.end().lines
      if (!wasOvertaken || tries === MOST_TRIES) throw error
      // Whether this worked shows in the next round.
      if (!store.indexed) await appendAtEnd(store, entry).catch(() => undefined)
    }
  }
}

/**
 * Ends a run for good: it fails with `CANCELLED`, which nothing catches, and cannot be reopened. If it is being driven,
 * by any process, its handlers are aborted. Cancelling twice does no harm.
 */
export async function cancelRun(store: Store, options: CancelRunOptions = {}): Promise<Driven> {
  checkStore(store)
  checkOptionNames('cancelRun', options, ['reason', ...SHARED_OPTIONS, ...DOCUMENT_OPTIONS])
  if (options.reason !== undefined && typeof options.reason !== 'string')
    refuse('TYPE_MISMATCH', `reason must be text; found ${describe(options.reason)}.`)
  // A cancellation that would be refused must not stop the run's driver.
  if (store.preempt) await replayJournal(await readJournal(store), { code: options })
  // A store that cannot take its lock away is written to all the same: `append` then stops the holder.
  const unlock = store.preempt ? await store.preempt() : await (async () => store.lock?.())().catch(() => undefined)
  return releaseAfter(unlock, () => writeCancellation(store, options)).catch(async (error: unknown) => {
    // Another cancellation took the lock from this one.
    if (getErrorCode(error) !== 'LOCK_LOST' || !(await isCausedByCancel(store, error))) throw error
    return writeCancellation(store, options)
  })
}
