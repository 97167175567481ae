// The lock of a journal file: a folder beside it, which holds one empty file named after the owner. It needs no open
// descriptor, and works across containers that share a volume.
// proper-lockfile is not used: it cannot tell that a holder was killed, and two processes can both replace a stale lock.
import {
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { isKnownDead, makeOwnerName } from './lock-owner.js'

/** Milliseconds. A lock that has not been renewed for so long is abandoned. */
export const FILE_LEASE = 30_000
const HEARTBEAT = 250

export interface FileLock {
  /** False once the lock was taken over, or its holder was asked to let go. */
  readonly isHeld: () => boolean
  readonly release: () => void
}

/** Undefined if the work throws: another process may remove or refill the folder at any moment. */
function unlessRaced<A>(work: () => A): A | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

const listOwners = (folder: string): string[] => unlessRaced(() => readdirSync(folder)) ?? []

/** Owners' names are unique, and only an empty folder can be removed, so this never removes a newer lock. */
function removeAbandoned(folder: string): void {
  for (const owner of listOwners(folder)) {
    const renewedAt = statSync(join(folder, owner), { throwIfNoEntry: false })?.mtimeMs ?? 0
    const isAbandoned = isKnownDead(owner) || Date.now() - renewedAt > FILE_LEASE
    if (isAbandoned && /^[\da-f]{16}_\d+_/.test(owner)) rmSync(join(folder, owner), { force: true })
  }
  unlessRaced(() => rmdirSync(folder))
}

/** A folder can be renamed only onto an empty one or none, so exactly one process succeeds. */
function claim(folder: string, owner: string): boolean {
  const draft = join(dirname(folder), `.${owner}`)
  mkdirSync(draft)
  try {
    writeFileSync(join(draft, owner), '')
    return unlessRaced(() => (renameSync(draft, folder), true)) ?? false
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}

/** Undefined if the lock is taken. */
export function tryLock(folder: string, onLost?: () => void): FileLock | undefined {
  const owner = makeOwnerName()
  removeAbandoned(folder)
  if (!claim(folder, owner)) return undefined
  const file = join(folder, owner)
  const isHeld = (): boolean => unlessRaced(() => statSync(file).size) === 0
  const heartbeat = setInterval(() => {
    if (!isHeld()) onLost?.()
    unlessRaced(() => utimesSync(file, new Date(), new Date()))
  }, HEARTBEAT).unref()
  return {
    isHeld,
    release() {
      clearInterval(heartbeat)
      unlessRaced(() => (rmSync(file), rmdirSync(folder)))
    },
  }
}

/** Asks the holder to let go, by making its file one byte long. It notices at its next heartbeat or append. */
export function askToRelease(folder: string): void {
  for (const owner of listOwners(folder)) {
    const file = join(folder, owner)
    unlessRaced(() => statSync(file).size === 0 && truncateSync(file, 1))
  }
}
