// Reading a store's lines, from the first or from a snapshot, and adding to them.
import { refuse } from '../refuse.js'
import { getStoreName, type RunSummary, type Store } from '../stores/store.js'
import { decodeEntry, decodeHead, encodeLine, type Entry, type Head, isBlank, type Numbered } from './lines.js'
import { decodeSnapshot, type Snapshot } from './snapshot.js'

/** Where a journal ends. */
interface End {
  readonly lines: number
  /** How many lines are not blank. */
  readonly positions: number
  readonly lastLine: string
}

export interface JournalWriter {
  readonly store: Store
  readonly end: () => End
  /** Gives how many characters it added. One call must end before the next begins. */
  readonly append: (entries: readonly (Head | Entry)[], summary?: RunSummary) => Promise<number>
}

export interface Journal extends JournalWriter {
  readonly start: Numbered<Head | Snapshot>
  /** The lines after the start. */
  readonly entries: readonly Numbered<Entry>[]
}

export function createWriter(store: Store, first: End): JournalWriter {
  let end = first
  return {
    store,
    end: () => end,
    async append(entries, summary) {
      const added = entries.map((entry, index) => encodeLine(entry, end.positions + index))
      await (summary ? store.append(added, end.lines, summary) : store.append(added, end.lines))
      const lastLine = added.at(-1) ?? end.lastLine
      end = { lines: end.lines + added.length, positions: end.positions + added.length, lastLine }
      return added.reduce((sum, { length }) => sum + length, 0)
    },
  }
}

/** `texts` are the start's own line, and all later ones. `position` is that of the line after the start. */
function decodeRest(store: Store, start: Journal['start'], texts: readonly string[], position: number): Journal {
  const entries: Numbered<Entry>[] = []
  texts.forEach((text, index) => {
    const line = start.line + index
    if (index > 0 && !isBlank(text))
      entries.push({ entry: decodeEntry(store, text, line, position + entries.length), line })
  })
  const end = {
    lines: start.line + texts.length - 1,
    positions: position + entries.length,
    lastLine: texts.at(-1) ?? '',
  }
  return { start, entries, ...createWriter(store, end) }
}

export async function readWholeJournal(store: Store): Promise<Journal> {
  const texts = await store.read()
  const first = texts.findIndex((text) => !isBlank(text))
  if (first < 0) refuse('JOURNAL_MISSING', `${getStoreName(store)}: There is no such journal, or it is empty.`)
  const head = decodeHead(store, texts[first] ?? '', first + 1)
  return decodeRest(store, { entry: head, line: first + 1 }, texts.slice(first), 1)
}

/** From the store's snapshot, if it has a sound one. */
export async function readJournal(store: Store): Promise<Journal> {
  const stored = await store.readSnapshot?.()
  const snapshot = stored && decodeSnapshot(stored)
  return snapshot
    ? decodeRest(store, { entry: snapshot, line: snapshot.lines }, stored.lines, snapshot.positions)
    : readWholeJournal(store)
}

export async function openEmptyJournal(store: Store): Promise<JournalWriter> {
  if ((await store.read()).length === 0) return createWriter(store, { lines: 0, positions: 0, lastLine: '' })
  const advice = 'Resume it, or give the new run another journal.'
  return refuse('JOURNAL_EXISTS', `${getStoreName(store)} exists already, and is never overwritten. ${advice}`)
}
