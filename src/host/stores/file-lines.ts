// Reading and creating a file of lines, so that a crash at any moment leaves it usable.
import { link, open, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { parseLine } from '../journal/lines.js'
import { getErrorCode } from '../refuse.js'
import { unescapeText } from './escape-text.js'

const NEWLINE = 0x0a

/** A journal holds all that was said in the run, so only its owner may read it. */
export const PRIVATE = 0o600

export interface Contents {
  readonly lines: string[]
  /** How many bytes they take. What follows is torn. */
  readonly length: number
  /** The offset of the last line. */
  readonly lastOffset: number
  /** The last line is whole, but for its newline. */
  readonly unended: boolean
}

export function splitLines(bytes: Buffer): Contents {
  const lines: string[] = []
  let [lastOffset, length] = [0, 0]
  for (let end; (end = bytes.indexOf(NEWLINE, length)) >= 0; length = end + 1)
    lines.push(unescapeText(bytes.toString('utf8', (lastOffset = length), end)))
  const tail = bytes.toString('utf8', length)
  // The first line is never torn, so a file with no newline is some other file, and is not to be cut.
  const unended = tail !== '' && (lines.length === 0 || parseLine(tail) !== undefined)
  return unended
    ? { lines: [...lines, unescapeText(tail)], length: bytes.length, lastOffset: length, unended }
    : { lines, length, lastOffset, unended }
}

export function unlessMissing(error: unknown): undefined {
  if (getErrorCode(error) !== 'ENOENT') throw error
}

async function writeAndSync(path: string, flags: string, text?: string): Promise<void> {
  const handle = await open(path, flags, PRIVATE)
  try {
    if (text !== undefined) await handle.writeFile(text)
    await handle.sync()
  } finally {
    await handle.close()
  }
}

export const makeDraftName = (file: string): string => join(dirname(file), `.${crypto.randomUUID()}.tmp`)

/** The file appears with its text whole, or not at all. False if it is there already, or links cannot be made. */
export async function createWhole(file: string, text: string): Promise<boolean> {
  const draft = makeDraftName(file)
  try {
    await writeAndSync(draft, 'wx', text)
    return await link(draft, file).then(
      // Not every system can sync a folder.
      () =>
        writeAndSync(dirname(file), 'r').then(
          () => true,
          () => true,
        ),
      () => false,
    )
  } finally {
    await rm(draft, { force: true }).catch(() => undefined)
  }
}
