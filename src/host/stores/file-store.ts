// A journal in a file of JSON Lines, with its lock in FILE.lock and its snapshot in FILE.snapshot.
import {
  appendFileSync,
  closeSync,
  createReadStream,
  fdatasync,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
} from 'node:fs'
import { access, constants, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import pLimit from 'p-limit'
import { detectEncoding } from '../../source/encoding.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { getErrorCode, refuse } from '../refuse.js'
import { escapeText } from './escape-text.js'
import { createWhole, makeDraftName, PRIVATE, splitLines, unlessMissing } from './file-lines.js'
import { askToRelease, FILE_LEASE, type FileLock, tryLock } from './file-lock.js'
import type { Store, Unlock } from './store.js'

/** Shared by all stores, so that any number of runs keep few files open. */
const limitOpenFiles = pLimit(32)

const REASONS = new Map<unknown, string>([
  ['ENOENT', 'its folder does not exist'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
  ['ENOSPC', 'the disk is full'],
])

const useFile = <A>(file: string, verb: 'read' | 'write', work: () => Promise<A>): Promise<A> =>
  limitOpenFiles(work).catch((error: unknown) => {
    if (error instanceof Unreadable) throw error
    const code = verb === 'read' ? 'FILE_UNREADABLE' : 'FILE_UNWRITABLE'
    return refuse(code, `Cannot ${verb} ${file}: ${REASONS.get(getErrorCode(error)) ?? messageOf(error)}.`)
  })

/** One name for the file, by whatever symbolic links it is reached. */
const resolveLinks = (file: string): Promise<string> =>
  realpath(file).catch(async () => join(await realpath(dirname(file)), basename(file)))

/** A journal in a file. Its lock holds among all processes that share the folder. */
export function fileStore(file: string): Store {
  /** How the file ended when this store last saw it. While its size is the same, it need not be read again. */
  let end: { readonly lines: number; readonly size: number; readonly lastOffset: number } | undefined
  let held: FileLock | undefined

  function readLines(bytes: Buffer, offset = 0, skipped = 0): string[] {
    const { lines, length, lastOffset, unended } = splitLines(bytes)
    end = unended
      ? undefined
      : { lines: skipped + lines.length, size: offset + length, lastOffset: offset + lastOffset }
    return lines
  }

  /** Gives the new size. Nothing is awaited between the checks and the write. */
  async function extend(text: string, from: number): Promise<number> {
    if (held?.isHeld() === false) refuse('LOCK_LOST', `${file} was taken over by another process.`)
    const descriptor = openSync(file, 'a', PRIVATE)
    try {
      let { size } = fstatSync(descriptor)
      let added = text
      if (end?.lines !== from || end.size !== size) {
        const { lines, length, unended } = splitLines(readFileSync(file))
        if (lines.length !== from)
          refuse('JOURNAL_CHANGED', `${file} was changed while its run was being driven. Resume it.`)
        if (length < size) ftruncateSync(descriptor, (size = length))
        if (unended) added = `\n${text}`
      }
      appendFileSync(descriptor, added)
      await promisify(fdatasync)(descriptor)
      return size + Buffer.byteLength(added)
    } finally {
      closeSync(descriptor)
    }
  }

  const findLockFolder = (): Promise<string> =>
    useFile(file, 'write', async () => {
      // Found out now, before a handler does work whose answer could not be kept.
      await access(file, constants.W_OK).catch(unlessMissing)
      return `${await resolveLinks(file)}.lock`
    })

  async function acquire(folder: string, onLost?: () => void): Promise<Unlock | undefined> {
    const lock = await useFile(file, 'write', () => Promise.resolve(tryLock(folder, onLost)))
    if (!lock) return undefined
    held = lock
    return () => {
      lock.release()
      if (held === lock) held = undefined
    }
  }

  const refuseLocked = (): never =>
    refuse(
      'JOURNAL_LOCKED',
      `${file} is locked: another process is driving its run. Wait for that one to end, or stop it.`,
    )

  return {
    name: file,
    read: () =>
      useFile(file, 'read', async () => {
        const bytes = (await readFile(file).catch(unlessMissing)) ?? Buffer.alloc(0)
        if (bytes.length > 1 && detectEncoding(bytes) !== 'utf-8')
          refuse('JOURNAL_DAMAGED', `${file}:1: This is not UTF-8 text, which a journal must be.`)
        return readLines(bytes)
      }),
    append: (lines, from) =>
      useFile(file, 'write', async () => {
        const texts = lines.map((line) => `${escapeText(line)}\n`)
        const text = texts.join('')
        const size = from === 0 && (await createWhole(file, text)) ? Buffer.byteLength(text) : await extend(text, from)
        end = { lines: from + lines.length, size, lastOffset: size - Buffer.byteLength(texts.at(-1) ?? '') }
      }),
    lock: async (onLost) => (await acquire(await findLockFolder(), onLost)) ?? refuseLocked(),
    async preempt() {
      const folder = await findLockFolder()
      for (const began = performance.now(); performance.now() - began < 2 * FILE_LEASE; await sleep(20)) {
        const unlock = await acquire(folder)
        if (unlock) return unlock
        askToRelease(folder)
      }
      return refuseLocked()
    },
    writeSnapshot: (snapshot, position) =>
      useFile(file, 'write', async () => {
        if (end?.lines !== position) return
        const draft = makeDraftName(file)
        try {
          await writeFile(draft, `${position} ${end.lastOffset}\n${escapeText(snapshot)}\n`, { mode: PRIVATE })
          await rename(draft, `${file}.snapshot`)
        } finally {
          await rm(draft, { force: true })
        }
      }),
    readSnapshot: () =>
      limitOpenFiles(async () => {
        const [place = '', snapshot = ''] = splitLines(await readFile(`${file}.snapshot`)).lines
        const [position = NaN, start = NaN] = place.split(' ').map(Number)
        return { snapshot, lines: readLines(await buffer(createReadStream(file, { start })), start, position - 1) }
      }).catch(() => undefined),
  }
}
