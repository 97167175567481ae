// Working on a run under its store's lock, and stopping when the lock is lost or the run is cancelled.
import { Unreadable } from '../source/unreadable.js'
import { onAbort } from './driver/abort.js'
import { sleep } from './driver/timer.js'
import { isCancelLine } from './journal/lines.js'
import { getErrorCode } from './refuse.js'
import { getStoreName, type Store, type Unlock } from './stores/store.js'

/** Milliseconds between two looks at a store that cannot tell its holder of a cancellation. */
const CANCEL_POLL = 1000
/** How long whoever took the lock is given to write its cancellation, in pauses of 50 ms. */
const CANCEL_PAUSES = 60

/** The work's result stands even if the lock cannot be released: it then expires. */
export async function releaseAfter<A>(unlock: Unlock | undefined, work: () => Promise<A>): Promise<A> {
  try {
    return await work()
  } finally {
    await Promise.resolve()
      .then(unlock)
      .catch(() => undefined)
  }
}

/** `work` gets the store, which refuses to append once the lock is lost, and a signal that is then aborted with `LOCK_LOST`. */
export async function withLock<A>(
  store: Store,
  signal: AbortSignal | undefined,
  work: (store: Store, signal: AbortSignal) => Promise<A>,
): Promise<A> {
  const stop = new AbortController()
  let loss: Error | undefined
  function onLost(): void {
    loss = new Unreadable(
      'LOCK_LOST',
      `${getStoreName(store)}: The run was taken over, or its lock could not be renewed.`,
    )
    stop.abort(loss)
  }
  function checkHeld(): void {
    if (loss) throw loss
  }
  // The methods are bound, since a user's store may be an instance of a class.
  const fenced: Store = {
    name: store.name,
    indexed: store.indexed,
    read: () => store.read(),
    readSnapshot: store.readSnapshot?.bind(store),
    append: (...args) => (checkHeld(), store.append(...args)),
    writeSnapshot: store.writeSnapshot && ((...args) => (checkHeld(), store.writeSnapshot?.(...args))),
  }
  const unlock = await store.lock?.(onLost)
  const stopListening = onAbort(signal, () => stop.abort())
  const poll = store.preempt
    ? undefined
    : setInterval(() => void endsCancelled(store).then((is) => is && onLost()), CANCEL_POLL)
  try {
    return await releaseAfter(unlock, () => work(fenced, stop.signal))
  } finally {
    stopListening()
    clearInterval(poll)
  }
}

async function endsCancelled(store: Store): Promise<boolean> {
  try {
    return isCancelLine((await store.read()).at(-1) ?? '')
  } catch {
    return false
  }
}

/** Whether a driver's error came of `cancelRun`, which took its lock or wrote the line that it meant to write. */
export async function isCausedByCancel(store: Store, error: unknown): Promise<boolean> {
  for (let left = getErrorCode(error) === 'LOCK_LOST' ? CANCEL_PAUSES : 0; left > 0; left--) {
    if (await endsCancelled(store)) return true
    await sleep(50)
  }
  return endsCancelled(store)
}
