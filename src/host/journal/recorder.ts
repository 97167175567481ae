// Writes what happens to a driven run: its lines, the checks of its decisions, the index, and snapshots.
import type { Recorder } from '../driver/driver.js'
import { isCancelled } from '../driver/live-run.js'
import type { FindHandler } from '../handler.js'
import { sha256 } from '../sha256.js'
import { formatCheck } from './digest.js'
import type { Journal, JournalWriter } from './journal.js'
import { type Entry, type Head, isBlank } from './lines.js'
import type { ReplayedRun } from './replay-journal.js'
import { encodeSnapshot } from './snapshot.js'
import { summariseRun } from './summary.js'
import { makeCheckpoint } from './tracked-run.js'

/** How many lines a snapshot must spare, when a call ends and while it is still driving. */
const LINES_AT_PAUSE = 16
const LINES_WHILE_DRIVING = 256

export interface JournalRecorder extends Recorder {
  readonly recordFold: (entries: readonly (Head | Entry)[], force?: boolean) => Promise<void>
  /** Call it once driving has ended without an error. `isExhausted` says that resuming again would do nothing. */
  readonly finish: (isExhausted: boolean) => Promise<void>
}

export function createRecorder(
  journal: JournalWriter & Partial<Pick<Journal, 'start'>>,
  run: ReplayedRun,
  findHandler: FindHandler,
): JournalRecorder {
  const { store } = journal
  const { live, hasHostCode } = run
  let { batches, dry, isChecked } = run
  let indexed: string | undefined
  const covered = journal.start && 'digest' in journal.start.entry ? journal.start.line : 0
  let lastSnapshot = { lines: covered, size: 0 }
  let writtenSince = 0

  async function append(
    entries: readonly (Head | Entry)[],
    { isFolded = true, isExhausted = false } = {},
  ): Promise<void> {
    const found = store.indexed ? summariseRun(run, findHandler, isExhausted) : undefined
    const summary = found && !isFolded ? { ...found, hasWork: true } : found
    const text = JSON.stringify(summary)
    if (entries.length === 0 && text === indexed) return
    writtenSince += await journal.append(entries, summary)
    indexed = text
    for (const entry of entries) if ('answer' in entry) [batches, dry] = [entry.batch, entry.dry ?? false]
  }

  async function takeSnapshot(leastLines: number): Promise<void> {
    const { lines, positions, lastLine } = journal.end()
    if (!store.writeSnapshot || dry || lines - lastSnapshot.lines < leastLines) return
    if (isBlank(lastLine) || live.run().status === 'running') return
    try {
      const snapshot = encodeSnapshot({
        checkpoint: makeCheckpoint(run),
        lines,
        positions,
        lastLineHash: sha256(lastLine),
        at: Date.now(),
        batches,
        digest: run.digest(),
        cache: run.cache.list(),
      })
      ;[lastSnapshot, writtenSince] = [{ lines, size: snapshot.length }, 0]
      await store.writeSnapshot(snapshot, lines)
    } catch {
      // The journal has everything, so a snapshot that cannot be kept only costs time.
      lastSnapshot = { ...lastSnapshot, lines }
    }
  }

  return {
    recordUnfolded(entries) {
      isChecked = false
      return append(entries, { isFolded: false })
    },
    recordTurn: (entry) => append([entry], { isFolded: false }),
    async recordFold(entries, force = false) {
      const last = entries.at(-1)
      if (last || force) isChecked = false
      if (live.run().status === 'running') return last && append(entries)
      // Without predicates, filters or node types, the next line's check will do.
      if (!last && (isChecked || isCancelled(live.run()) || !(hasHostCode || force))) return
      const check = formatCheck(run.digest(), live.run(), hasHostCode)
      await append([...entries.slice(0, -1), { ...(last ?? { at: Date.now() }), check }])
      isChecked = true
      // No more is spent on snapshots than on lines, so the cost of a step does not grow with the state.
      if (writtenSince >= lastSnapshot.size) await takeSnapshot(LINES_WHILE_DRIVING)
    },
    async finish(isExhausted) {
      await append([], { isExhausted })
      // With a snapshot at each pause, a run goes on as it had decided even after its predicates have changed.
      await takeSnapshot(hasHostCode ? 1 : LINES_AT_PAUSE)
    },
  }
}
