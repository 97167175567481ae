import { orThrow } from '../../api/result.js'
import type { Request } from '../../machine/model/executor.js'
import type { FrameControl, Run, Task } from '../../machine/model/run.js'
import { restore } from '../../machine/saved/restore.js'
import { describe } from '../../value/json.js'
import { describeResult } from '../driver/driver.js'
import { createLiveRun } from '../driver/live-run.js'
import { openEmptyJournal, readWholeJournal } from '../journal/journal.js'
import type { Entry, Head, Numbered } from '../journal/lines.js'
import { replayJournal } from '../journal/replay-journal.js'
import { summariseRun } from '../journal/summary.js'
import { makeCheckpoint } from '../journal/tracked-run.js'
import type { Driven } from '../observer.js'
import { checkOptionNames, checkStore, DOCUMENT_OPTIONS, SHARED_OPTIONS } from '../options.js'
import { refuse } from '../refuse.js'
import type { Naming } from '../first-run.js'
import type { Store } from '../stores/store.js'
import { withLock } from '../with-lock.js'
import { type HistoryEvent, type HistoryOptions, listEvents } from './history.js'

export interface ForkRunOptions extends HistoryOptions, Naming {
  /** The number of the last event of the history that the fork keeps. Default: the last. */
  readonly event?: number
}

const LINE_EVENTS = ['reopen', 'cancel', 'migrate', 'fork'] as const

/** The lines that caused these events. Within a batch, events come in the run's order and not the journal's. */
function selectLines(entries: readonly Numbered<Entry>[], events: readonly HistoryEvent[]): Numbered<Entry>[] {
  const answered = new Set(events.flatMap((event) => (event.type === 'answer' ? [event.request.id] : [])))
  let operations = events.filter(({ type }) => LINE_EVENTS.some((kind) => kind === type)).length
  const kept: Numbered<Entry>[] = []
  let isWhole = true
  for (const { entry, line } of entries) {
    const isOperation = LINE_EVENTS.some((kind) => kind in entry)
    if (isOperation && operations-- === 0) break
    if ('answer' in entry && !answered.has(entry.id)) isWhole = false
    else if (isWhole) kept.push({ entry, line })
    // A batch that lost an answer no longer leads to what was checked.
    else if ('answer' in entry) kept.push({ entry: { ...entry, check: undefined }, line })
  }
  return kept
}

/** A request's id begins with its run's id (RUN-5), and so does its idempotency key. */
function renameRun(run: Run, runId: string, threadId: string): unknown {
  const prefix = runId.replace(/[%/:]/g, encodeURIComponent)
  const renameRequest = (request: Request): Request => ({
    ...request,
    id: prefix + request.id.slice(request.id.indexOf('/')),
  })
  const renameChild = <A extends object>(child: A & { readonly frame?: FrameControl }): A =>
    child.frame ? { ...child, frame: renameFrame(child.frame) } : child
  function renameTask(task: Task): Task {
    if (task.phase === 'asked') return { ...task, request: renameRequest(task.request) }
    if (!('brood' in task) || !task.brood) return task
    const { live, ended } = task.brood
    return {
      ...task,
      brood: { ...task.brood, live: live.map(renameChild), ended: ended.map((chunk) => chunk.map(renameChild)) },
    }
  }
  const renameFrame = (frame: FrameControl): FrameControl => ({ ...frame, tasks: frame.tasks.map(renameTask) })
  return { ...run, runId, threadId, pending: run.pending.map(renameRequest), frame: renameFrame(run.frame) }
}

/**
 * Copies a run up to an event of its history into an empty store, under a new run id, with the steps that follow from
 * there without another answer. Its deadlines begin again. The fork is not driven: resume it.
 */
export async function forkRun(source: Store, target: Store, options: ForkRunOptions = {}): Promise<Driven> {
  checkStore(source)
  checkStore(target)
  checkOptionNames('forkRun', options, [
    'event',
    'runId',
    'threadId',
    'previous',
    ...SHARED_OPTIONS,
    ...DOCUMENT_OPTIONS,
  ])
  const journal = await readWholeJournal(source)
  const events = await listEvents(journal, options)
  const { event = events.length, runId = crypto.randomUUID() } = options
  if (!Number.isInteger(event) || event < 1 || event > events.length)
    refuse(
      'TYPE_MISMATCH',
      `event must be a number of the history, from 1 to ${events.length}; found ${describe(event)}.`,
    )
  const entries = selectLines(journal.entries, events.slice(0, event))
  const isBeforeMigration = events.slice(event).some(({ type }) => type === 'migrate')
  const code = (isBeforeMigration && options.previous) || options
  const { program, definition, live, dry } = await replayJournal({ ...journal, entries }, { code })
  const original = live.run()
  const { threadId = original.threadId === original.runId ? runId : original.threadId } = options
  if (typeof runId !== 'string' || typeof threadId !== 'string')
    refuse('TYPE_MISMATCH', 'runId and threadId must be text.')
  const isUsed = ({ entry }: Numbered<object>): boolean =>
    'checkpoint' in entry && (entry.checkpoint as { run: Run }).run.runId === runId
  if ((journal.start.entry as Head).runId === runId || journal.entries.some(isUsed))
    refuse('TYPE_MISMATCH', 'A fork needs a run id of its own, or it would send the same idempotency keys.')
  const at = Date.now()
  const forked = {
    definition,
    live: createLiveRun(program, orThrow(restore(program, renameRun(original, runId, threadId))), { at }),
  }
  const last = { fork: { runId: original.runId, event }, checkpoint: makeCheckpoint(forked), at, ...(dry && { dry }) }
  await withLock(target, undefined, async (store) => {
    const lines = [journal.start.entry as Head, ...entries.map(({ entry }) => entry), last]
    await (await openEmptyJournal(store)).append(lines, store.indexed ? summariseRun(forked) : undefined)
  })
  return describeResult(forked.live)
}
