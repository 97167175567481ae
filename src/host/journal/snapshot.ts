// A snapshot spares a host the lines before it. The journal remains the truth: a snapshot that is damaged, or was not
// taken of this very journal, is ignored.
import * as C from '../../value/codec.js'
import { sha256 } from '../sha256.js'
import type { StoredSnapshot } from '../stores/store.js'
import { Checkpoint, parseLine } from './lines.js'

const count = C.integer(0)

const Snapshot = C.shape(
  {
    checkpoint: Checkpoint,
    /** How many lines it covers, and how many of those are not blank. */
    lines: count,
    positions: count,
    lastLineHash: C.text,
    at: C.number(0),
    batches: count,
    digest: count,
    cache: C.list(C.shape({ key: C.text, text: C.text, until: C.number(0) }, {})),
  },
  {},
)

export type Snapshot = C.TypeOf<typeof Snapshot>

const HASH_LENGTH = 64

export function encodeSnapshot(snapshot: Snapshot): string {
  const text = JSON.stringify(snapshot)
  return sha256(text) + text
}

export function decodeSnapshot({ snapshot: stored, lines: [lastLine] }: StoredSnapshot): Snapshot | undefined {
  const text = stored.slice(HASH_LENGTH)
  const snapshot = stored.startsWith(sha256(text)) ? parseLine(text) : undefined
  return Snapshot.is(snapshot) && snapshot.lastLineHash === sha256(lastLine ?? '') ? snapshot : undefined
}
