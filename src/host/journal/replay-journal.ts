// From a journal back to its run, by giving the core the same answers in the same batches (JRN-4).
import * as E from 'fp-ts/lib/Either.js'
import { orThrow } from '../../api/result.js'
import { acceptAnswer } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import { restore } from '../../machine/saved/restore.js'
import { isError } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { type Defined, type HostCode, pickDefinition, usesHostCode } from '../definition.js'
import { finishComputing } from '../driver/compute.js'
import { isTimer } from '../driver/deadline.js'
import { isOver, type LiveRunOptions } from '../driver/live-run.js'
import { createRun } from '../first-run.js'
import { refuse } from '../refuse.js'
import { getStoreName } from '../stores/store.js'
import { matchesCheck } from './digest.js'
import type { Journal } from './journal.js'
import type { Entry, Head, Numbered } from './lines.js'
import { loadCached } from './programs.js'
import type { Snapshot } from './snapshot.js'
import { readClocks, type TrackedRun, trackRun } from './tracked-run.js'

type Start = Head | Snapshot | Extract<Entry, { checkpoint: unknown }>

export interface ReplayOptions extends LiveRunOptions {
  readonly code: HostCode
  /** Replays also what came before the last migration or fork, with this code up to the last migration. */
  readonly previous?: HostCode
  readonly signal?: AbortSignal
  /** Told of each line that is not an answer, a turn or a check, before it takes effect. */
  readonly onLine?: (entry: Start | Entry) => void
  /** Whether the `budget` has stopped the run, which ends the replay. */
  readonly isSpent?: () => boolean
}

export interface ReplayedRun extends TrackedRun {
  /** The number of the last batch. */
  readonly batches: number
  /** The run was last driven as a rehearsal. */
  readonly dry: boolean
  /** The journal holds a check of all that the run has decided. */
  readonly isChecked: boolean
}

const SAME_CODE = 'Give the predicates, filters and node types that the run began with (--config).'

/** What follows the last line may never end, so a replay computes only so many slices of it. */
const LAST_SLICES = 100

function openStart(name: string, { entry, line }: Numbered<Start>, code: HostCode, options: ReplayOptions): TrackedRun {
  const definition = 'journal' in entry ? pickDefinition(entry) : entry.checkpoint.definition
  const program = loadCached(definition, code)
  if (E.isLeft(program))
    refuse(
      'WORKFLOW_INVALID',
      `${name}: Its workflow does not load. ${program.left.find(isError)?.message}\n${SAME_CODE}`,
    )
  const defined: Defined = { program: program.right, definition, hasHostCode: usesHostCode(code) }
  const { at } = entry
  if ('journal' in entry) return trackRun(defined, orThrow(createRun(program.right, entry, entry)), { ...options, at })
  const run = restore(program.right, entry.checkpoint.run)
  if (E.isLeft(run)) refuse('JOURNAL_MISMATCH', `${name}:${line}: ${run.left.message} ${SAME_CODE}`)
  const clocks = readClocks(entry.checkpoint)
  return trackRun(defined, run.right, { ...options, at, clocks }, 'digest' in entry ? entry : undefined)
}

/** Replays from a head, a snapshot, a migration or a fork, up to the next of them. */
async function replayStretch(
  name: string,
  start: Numbered<Start>,
  entries: readonly Numbered<Entry>[],
  code: HostCode,
  options: ReplayOptions,
): Promise<ReplayedRun> {
  const tracked = openStart(name, start, code, options)
  const { live, cache } = tracked
  let { at } = start.entry
  let dry = 'dry' in start.entry
  let batches = 'batches' in start.entry ? start.entry.batches : 0
  let isChecked = 'digest' in start.entry
  let answers = new Map<string, Answer>()
  const turns = new Map<string, number | null>()

  const refuseLine = (line: number, problem: string): never =>
    refuse('JOURNAL_MISMATCH', `${name}:${line}: Line ${line} ${problem} ${SAME_CODE}`)

  /** Folds the answers that were read. False if the replay is to stop here. */
  async function catchUp(slices = Infinity): Promise<boolean> {
    if (answers.size > 0) live.fold({ answers, at, dry })
    answers = new Map()
    await finishComputing(live, { slices, shouldStop: () => options.isSpent?.() || options.signal?.aborted })
    if (options.isSpent?.()) return false
    if (live.run().status === 'running' && slices === Infinity)
      refuse('INTERRUPTED', `${name}: Stopped while the journal was being replayed. Nothing was written.`)
    return true
  }

  async function verify({ entry, line }: Numbered<Start | Entry>): Promise<void> {
    if (!('check' in entry) || entry.check === undefined || !(await catchUp())) return
    if (!matchesCheck(entry.check, tracked.digest(), live.run()))
      refuseLine(line, 'records other decisions than the run now makes.')
    isChecked = true
  }

  options.onLine?.(start.entry)
  // A head's run has yet to take its first step, which an aborted signal does not prevent.
  if (live.run().status === 'running') live.proceed()
  await verify(start)
  for (const { entry, line } of entries) {
    if ('queued' in entry) {
      for (const id of entry.queued) turns.set(id, null)
      for (const id of entry.began) turns.set(id, entry.at)
    } else if ('cancel' in entry) {
      if (!(await catchUp(LAST_SLICES))) break
      if (isOver(live.run())) continue
      options.onLine?.(entry)
      live.cancel(entry.reason)
      isChecked = true
    } else if ('reopen' in entry) {
      if (!(await catchUp())) break
      if (live.run().status !== 'failed') refuseLine(line, 'reopens a run that has not failed.')
      options.onLine?.(entry)
      live.reopen(entry.at)
      turns.clear()
      ;[dry, isChecked] = [entry.dry ?? false, false]
    } else if ('answer' in entry) {
      if (entry.batch !== batches && !(await catchUp())) break
      const asker =
        live.askers().get(entry.id) ?? refuseLine(line, `answers ${quote(entry.id)}, for which the run does not wait.`)
      // The end of a timer is the host's own answer, which no limit applies to.
      const hasRung = isTimer(asker.request) && entry.answer['ok'] === null && !('meta' in entry.answer)
      const answer = hasRung ? E.right({ ok: null }) : acceptAnswer(live.program, asker, entry.answer)
      if (E.isLeft(answer)) return refuseLine(line, `does not fit the run. ${answer.left.message}`)
      answers.set(entry.id, answer.right)
      cache.recall(asker.request, entry.at)
      ;[at, dry, batches, isChecked] = [entry.at, entry.dry ?? false, entry.batch, false]
    }
    await verify({ entry, line })
  }
  await catchUp(LAST_SLICES)
  for (const [id, since] of turns) if (live.clocks.has(id)) live.clocks.set(id, since)
  return { ...tracked, batches, dry, isChecked }
}

export async function replayJournal(
  { store, start, entries }: Pick<Journal, 'store' | 'start' | 'entries'>,
  options: ReplayOptions,
): Promise<ReplayedRun> {
  const { code, previous } = options
  const name = getStoreName(store)
  const lastMigration = entries.findLastIndex(({ entry }) => 'migrate' in entry)
  let [from, next]: [Numbered<Start>, number] = [start, 0]
  for (const [index, { entry, line }] of entries.entries()) {
    if (!('checkpoint' in entry)) continue
    if (previous) {
      const stretch = entries.slice(next, index)
      const replayed = await replayStretch(name, from, stretch, index <= lastMigration ? previous : code, options)
      if (options.isSpent?.()) return replayed
    }
    ;[from, next] = [{ entry, line }, index + 1]
  }
  return replayStretch(name, from, entries.slice(next), code, options)
}
