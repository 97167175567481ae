// A lock that the operating system holds, so that it ends with its process, however that ends, and leaves no file
// to go stale.
import { createHash } from 'node:crypto'
import { constants, open } from 'node:fs/promises'
import { createServer } from 'node:net'
import type { Unlock } from './store.js'

/** Only one process can listen on a name. No connection is served. */
const listenOn = (path: string): Promise<Unlock> =>
  new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).once('error', reject)
    server.listen({ path, exclusive: true }, () => resolve(() => new Promise((done) => server.close(() => done()))))
    server.unref()
  })

/** Of macOS and the BSDs: takes `flock` as it opens. Node does not name it. */
const O_EXLOCK = 0x20

async function openLocked(path: string): Promise<Unlock> {
  const file = await open(path, constants.O_CREAT | constants.O_RDONLY | constants.O_NONBLOCK | O_EXLOCK)
  return () => file.close()
}

function take(name: string): Promise<Unlock> {
  if (process.platform === 'linux' || process.platform === 'android') return listenOn(`\0${name}`)
  return process.platform === 'win32' ? listenOn(`\\\\.\\pipe\\${name}`) : openLocked(`/tmp/${name}.lock`)
}

/** Locks a key among the processes of this machine. Undefined if it is taken. */
export const tryLock = (key: string): Promise<Unlock | undefined> =>
  take(`stepfold-${createHash('sha256').update(key).digest('hex')}`).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE' || error.code === 'EAGAIN') return undefined
    throw error
  })
