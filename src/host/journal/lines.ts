// The lines of a journal, as spec/journal.md defines them.
import { createHash } from 'node:crypto'
import * as E from 'fp-ts/lib/Either.js'
import { Unreadable } from '../../source/unreadable.js'
import * as C from '../../value/codec.js'
import { isObject, type JsonObject } from '../../value/json.js'
import type { Store } from '../stores/store.js'

const FORMAT = 1

const at = C.number(0)
const dry = C.exactly(true)

const Head = C.shape(
  {
    journal: C.exactly(FORMAT),
    at,
    runId: C.text,
    threadId: C.text,
    dialect: C.text,
    workflow: C.json,
    workflows: C.object,
    input: C.object,
  },
  { functions: C.list(C.text), dry },
)
const Answered = C.shape({ id: C.text, answer: C.object, batch: C.integer(1), at }, { dry })
const Reopened = C.shape({ reopen: C.exactly(true), at }, { dry })
const Turns = C.shape({ queued: C.list(C.text), began: C.list(C.text), at }, {})

export type Head = C.TypeOf<typeof Head>
export type Entry = C.TypeOf<typeof Answered> | C.TypeOf<typeof Reopened> | C.TypeOf<typeof Turns>

/** Covers a line's place too, so that one which was removed, repeated or moved is noticed. */
const sumOf = (text: string, position: number): string =>
  createHash('sha256').update(`${position}:${text}`).digest('hex').slice(0, 8)

/** Undefined if it is not JSON. Blanks, a byte-order mark and a carriage return do no harm. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line.trim())
  } catch {
    return undefined
  }
}

export const nameOf = (store: Store): string => store.name ?? 'journal'

/** Refuses a journal for what one of its lines holds. */
export function damaged(store: Store, line: number, problem: string): never {
  throw new Unreadable('JOURNAL_DAMAGED', `${nameOf(store)}:${line}: Line ${line} ${problem}`)
}

const RESTORE = 'Restore the journal from a copy, or cut it before this line to ask for the later answers again.'

function unsealed(store: Store, text: string, line: number, position: number): JsonObject {
  const value = parseLine(text)
  if (position === 0) {
    const format = isObject(value) ? value['journal'] : undefined
    if (typeof format !== 'number')
      damaged(store, line, 'is not the start of a journal. Give a file that "stepfold run --journal" wrote.')
    if (format > FORMAT) damaged(store, line, `has format ${format}, which needs a later stepfold.`)
  }
  if (!isObject(value)) return damaged(store, line, `is not a JSON object. ${RESTORE}`)
  const { sum, ...rest } = value
  const written = E.tryCatch(() => sumOf(JSON.stringify(rest), position), String)
  if (E.isRight(written) && sum === written.right) return rest
  const advice = position === 0 ? 'Restore the journal from a copy.' : RESTORE
  return damaged(
    store,
    line,
    `does not match its checksum: its text or the order of its keys was changed, or a line is missing or moved. ${advice}`,
  )
}

/** Adds lines after those that a store has. One call must end before the next begins. */
export type Write = (entries: readonly object[]) => Promise<void>

function writerOf(store: Store, lines: number, positions: number): Write {
  return async (entries) => {
    const sealed = entries.map((entry, index) => {
      const text = JSON.stringify(entry)
      return `${text.slice(0, -1)},"sum":"${sumOf(text, positions + index)}"}`
    })
    await store.append(sealed, lines)
    lines += sealed.length
    positions += sealed.length
  }
}

export interface Journal {
  readonly head: Head
  /** Each with its line's number. */
  readonly entries: readonly { readonly entry: Entry; readonly line: number }[]
  readonly write: Write
}

export async function readJournal(store: Store): Promise<Journal> {
  const texts = await store.read()
  const [first, ...rest] = texts.map((text, index) => ({ text, line: index + 1 })).filter(({ text }) => /\S/.test(text))
  if (!first) throw new Unreadable('JOURNAL_MISSING', `${nameOf(store)}: There is no such journal, or it is empty.`)
  const head = unsealed(store, first.text, first.line, 0)
  if (!Head.is(head)) return damaged(store, first.line, 'is not the start of a journal that this stepfold can read.')
  const entries = rest.map(({ text, line }, index) => {
    const entry = unsealed(store, text, line, index + 1)
    if (Answered.is(entry) || Reopened.is(entry) || Turns.is(entry)) return { entry, line }
    return damaged(store, line, 'is of a kind that this stepfold does not know. A later one may.')
  })
  return { head, entries, write: writerOf(store, texts.length, entries.length + 1) }
}

export async function createJournal(store: Store, head: object): Promise<Write> {
  if ((await store.read()).length > 0)
    throw new Unreadable(
      'JOURNAL_EXISTS',
      `${nameOf(store)} exists already, and is never overwritten. Resume it, or give the new run another journal.`,
    )
  const write = writerOf(store, 0, 0)
  await write([{ journal: FORMAT, ...head }])
  return write
}
