// A run's history, which is found by replaying its journal once.
import type { RunEvent } from '../../machine/model/event.js'
import type { Run } from '../../machine/model/run.js'
import type { Fault } from '../../value/fault.js'
import type { JsonObject } from '../../value/json.js'
import type { HostCode } from '../definition.js'
import { isOver } from '../driver/live-run.js'
import { type Journal, readWholeJournal } from '../journal/journal.js'
import { replayJournal } from '../journal/replay-journal.js'
import { checkOptionNames, checkStore, DOCUMENT_OPTIONS, SHARED_OPTIONS } from '../options.js'
import type { Store } from '../stores/store.js'

type LifecycleEvent =
  | { readonly type: 'start'; readonly runId: string; readonly input: JsonObject }
  | { readonly type: 'reopen' }
  | { readonly type: 'cancel'; readonly reason?: string }
  | { readonly type: 'migrate'; readonly changes: JsonObject }
  /** The earlier events are those of the run `from`. */
  | { readonly type: 'fork'; readonly from: string }
  | { readonly type: 'end'; readonly status: Run['status']; readonly fault?: Fault }

/** `number` counts from 1, and `at` is in milliseconds since 1970. More types may be added. */
export type HistoryEvent = { readonly number: number; readonly at: number } & (RunEvent | LifecycleEvent)

export interface HistoryOptions extends HostCode {
  /** The predicates, filters and node types from before the last migration, if they differ. */
  readonly previous?: HostCode
}

export async function listEvents(journal: Journal, options: HistoryOptions): Promise<HistoryEvent[]> {
  const events: HistoryEvent[] = []
  let at = 0
  const add = (event: RunEvent | LifecycleEvent): void => void events.push({ number: events.length + 1, at, ...event })
  await replayJournal(journal, {
    code: options,
    previous: options.previous ?? options,
    onEvent: add,
    onBatch: (batch) => void (at = batch.at),
    onChange: (run) => isOver(run) && add({ type: 'end', status: run.status, ...(run.fault && { fault: run.fault }) }),
    onLine(entry) {
      at = entry.at
      if ('journal' in entry) add({ type: 'start', runId: entry.runId, input: entry.input })
      else if ('reopen' in entry) add({ type: 'reopen' })
      else if ('cancel' in entry) add({ type: 'cancel', ...(entry.reason !== undefined && { reason: entry.reason }) })
      else if ('migrate' in entry) add({ type: 'migrate', changes: entry.migrate })
      else if ('fork' in entry) add({ type: 'fork', from: entry.fork.runId })
    },
  })
  return events
}

/** All that has happened in a stored run, in order. Nothing is asked, written or locked. */
export async function readHistory(store: Store, options: HistoryOptions = {}): Promise<HistoryEvent[]> {
  checkStore(store)
  checkOptionNames('readHistory', options, ['previous', ...SHARED_OPTIONS, ...DOCUMENT_OPTIONS])
  return listEvents(await readWholeJournal(store), options)
}
