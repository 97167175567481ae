// The lines of a journal, as spec/journal.md defines them.
import * as E from 'fp-ts/lib/Either.js'
import * as C from '../../value/codec.js'
import { isObject, type JsonObject } from '../../value/json.js'
import { refuse } from '../refuse.js'
import { sha256 } from '../sha256.js'
import { getStoreName, type Store } from '../stores/store.js'

export const JOURNAL_FORMAT = 1

const at = C.number(0)
const optional = { dry: C.exactly(true), check: C.text }
const definition = { dialect: C.text, workflow: C.json, workflows: C.object }
const functions = C.list(C.text)

/** All that is needed to go on with a run, without the lines before. */
export const Checkpoint = C.shape(
  {
    definition: C.shape(definition, { functions }),
    run: C.object,
    clocks: C.list(C.shape({ id: C.text, since: C.either(at, C.exactly(null)) }, {})),
  },
  {},
)

const Head = C.shape(
  { journal: C.exactly(JOURNAL_FORMAT), at, runId: C.text, threadId: C.text, ...definition, input: C.object },
  { functions, carried: C.object, ...optional },
)
const Answered = C.shape({ id: C.text, answer: C.object, batch: C.integer(1), at }, optional)
const Reopened = C.shape({ reopen: C.exactly(true), at }, optional)
const Turns = C.shape({ queued: C.list(C.text), began: C.list(C.text), at }, {})
const Checked = C.shape({ check: C.text, at }, {})
const Cancelled = C.shape({ cancel: C.exactly(true), at }, { reason: C.text })
const Migrated = C.shape({ migrate: C.object, checkpoint: Checkpoint, at }, optional)
const Forked = C.shape(
  { fork: C.shape({ runId: C.text, event: C.integer(1) }, {}), checkpoint: Checkpoint, at },
  optional,
)

const ENTRY_KINDS = [Answered, Reopened, Turns, Checked, Cancelled, Migrated, Forked] as const

export type Checkpoint = C.TypeOf<typeof Checkpoint>
export type Head = C.TypeOf<typeof Head>
export type Entry = C.TypeOf<(typeof ENTRY_KINDS)[number]>

export interface Numbered<A> {
  readonly entry: A
  /** Its line's number, from 1. */
  readonly line: number
}

/** Covers a line's place too, so that one which was removed, repeated or moved is noticed. */
const computeSum = (text: string, position: number): string => sha256(`${position}:${text}`).slice(0, 8)

/** `position` is the number of lines before it, blank ones aside. */
export function encodeLine(entry: object, position: number): string {
  const text = JSON.stringify(entry)
  return `${text.slice(0, -1)},"sum":"${computeSum(text, position)}"}`
}

export const isBlank = (line: string): boolean => !/\S/.test(line)

/** Undefined if it is not JSON. Blanks, a byte-order mark and a carriage return do no harm. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line.trim())
  } catch {
    return undefined
  }
}

export const isCancelLine = (line: string): boolean => line.startsWith('{"cancel":true,')

const refuseLine = (store: Store, line: number, problem: string): never =>
  refuse('JOURNAL_DAMAGED', `${getStoreName(store)}:${line}: Line ${line} ${problem}`)

const RESTORE = 'Restore the journal from a copy, or cut it before this line to ask for the later answers again.'

function verifySum(store: Store, value: unknown, line: number, position: number): JsonObject {
  if (!isObject(value)) return refuseLine(store, line, `is not a JSON object. ${RESTORE}`)
  const { sum, ...rest } = value
  const computed = E.tryCatch(() => computeSum(JSON.stringify(rest), position), String)
  if (E.isRight(computed) && sum === computed.right) return rest
  const advice = position === 0 ? 'Restore the journal from a copy.' : RESTORE
  return refuseLine(
    store,
    line,
    `does not match its checksum: its text or the order of its keys was changed, or a line is missing or moved. ${advice}`,
  )
}

export function decodeHead(store: Store, text: string, line: number): Head {
  const value = parseLine(text)
  const format = isObject(value) ? value['journal'] : undefined
  if (typeof format !== 'number')
    return refuseLine(store, line, 'is not the start of a journal. Give a file that "stepfold run --journal" wrote.')
  if (format > JOURNAL_FORMAT) refuseLine(store, line, `has format ${format}, which needs a later stepfold.`)
  const head = verifySum(store, value, line, 0)
  return Head.is(head) ? head : refuseLine(store, line, 'is not the start of a journal that this stepfold can read.')
}

export function decodeEntry(store: Store, text: string, line: number, position: number): Entry {
  const entry = verifySum(store, parseLine(text), line, position)
  if (ENTRY_KINDS.some((kind) => kind.is(entry))) return entry as Entry
  return refuseLine(store, line, 'is of a kind that this stepfold does not know. A later one may.')
}
