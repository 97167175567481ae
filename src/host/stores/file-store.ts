// A journal in a file of JSON Lines.
import { randomUUID } from 'node:crypto'
import { appendFileSync, closeSync, fdatasync, fstatSync, openSync } from 'node:fs'
import { access, constants, link, open, readFile, realpath, rm, truncate } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { encodingOf } from '../../source/encoding.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { parseLine } from '../journal/lines.js'
import { tryLock } from './file-lock.js'
import type { Store } from './store.js'

const NEWLINE = 0x0a

/** A journal holds all that was said in the run, so only its owner may read it. */
const PRIVATE = 0o600

interface Contents {
  readonly lines: string[]
  /** How many bytes they take. What follows is torn. */
  readonly length: number
  /** The last line is whole, but for its newline. */
  readonly unended: boolean
}

function split(bytes: Buffer): Contents {
  const lines: string[] = []
  let length = 0
  for (let end; (end = bytes.indexOf(NEWLINE, length)) >= 0; length = end + 1)
    lines.push(bytes.toString('utf8', length, end))
  const tail = bytes.toString('utf8', length)
  // The first line is never torn, so a file with no newline is some other file, and is not to be cut.
  const unended = tail !== '' && (lines.length === 0 || parseLine(tail) !== undefined)
  return unended ? { lines: [...lines, tail], length: bytes.length, unended } : { lines, length, unended }
}

const codeOf = (error: unknown): unknown => (error as NodeJS.ErrnoException | undefined)?.code

const REASONS = new Map<unknown, string>([
  ['ENOENT', 'its folder does not exist'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
  ['ENOSPC', 'the disk is full'],
])

async function using<A>(file: string, verb: 'read' | 'write', work: () => Promise<A>): Promise<A> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof Unreadable) throw error
    const code = verb === 'read' ? 'FILE_UNREADABLE' : 'FILE_UNWRITABLE'
    throw new Unreadable(code, `Cannot ${verb} ${file}: ${REASONS.get(codeOf(error)) ?? messageOf(error)}.`)
  }
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error
}

async function synced(path: string, flags: string, text?: string): Promise<void> {
  const handle = await open(path, flags, PRIVATE)
  try {
    if (text !== undefined) await handle.writeFile(text)
    await handle.sync()
  } finally {
    await handle.close()
  }
}

/** The file appears with its first line whole, or not at all. False if it is there already, or links cannot be made. */
async function create(file: string, text: string): Promise<boolean> {
  const draft = join(dirname(file), `.${randomUUID()}.tmp`)
  try {
    await synced(draft, 'wx', text)
    await link(draft, file)
  } catch {
    return false
  } finally {
    await rm(draft, { force: true }).catch(() => undefined)
  }
  // Not every system can sync a folder.
  await synced(dirname(file), 'r').catch(() => undefined)
  return true
}

/** One name for the file, by whatever links it is reached. */
const identityOf = (file: string): Promise<string> =>
  realpath(file).catch(async () => join(await realpath(dirname(file)), basename(file)))

/** A journal in a file. Its lock holds among the processes of one machine. */
export function fileStore(file: string): Store {
  /** How this store's last append left the file. If it is so still, it need not be read again. */
  let left: { readonly lines: number; readonly size: number } | undefined

  async function extend(text: string, from: number): Promise<number> {
    // Only the sync waits for the disk. The other calls take less time than a trip to the thread pool would.
    const descriptor = openSync(file, 'a', PRIVATE)
    try {
      let { size } = fstatSync(descriptor)
      let added = text
      if (left?.lines !== from || left.size !== size) {
        const { lines, length, unended } = split(await readFile(file))
        if (lines.length !== from)
          throw new Unreadable('JOURNAL_CHANGED', `${file} was changed while its run was being driven. Resume it.`)
        if (length < size) await truncate(file, (size = length))
        if (unended) added = `\n${text}`
      }
      appendFileSync(descriptor, added)
      await promisify(fdatasync)(descriptor)
      return size + Buffer.byteLength(added)
    } finally {
      closeSync(descriptor)
    }
  }

  return {
    name: file,
    read: () =>
      using(file, 'read', async () => {
        const bytes = (await readFile(file).catch(unlessMissing)) ?? Buffer.alloc(0)
        if (bytes.length > 1 && encodingOf(bytes) !== 'utf-8')
          throw new Unreadable('JOURNAL_DAMAGED', `${file}:1: This is not UTF-8 text, which a journal must be.`)
        return split(bytes).lines
      }),
    append: (lines, from) =>
      using(file, 'write', async () => {
        const text = lines.map((line) => `${line}\n`).join('')
        const size = from === 0 && (await create(file, text)) ? Buffer.byteLength(text) : await extend(text, from)
        left = { lines: from + lines.length, size }
      }),
    lock: () =>
      using(file, 'write', async () => {
        // Found out now, before a handler does work whose answer could not be kept.
        await access(file, constants.W_OK).catch(unlessMissing)
        const unlock = await tryLock(await identityOf(file))
        if (unlock) return unlock
        throw new Unreadable(
          'JOURNAL_LOCKED',
          `${file} is locked: another process is driving its run. Wait for that one to end, or stop it.`,
        )
      }),
  }
}
