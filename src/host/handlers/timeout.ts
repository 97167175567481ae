// Time limits, so that no handler waits for ever on a node that has no `timeout`.
import { HandlerError } from '../handler.js'

/** A longer delay makes `setTimeout` fire at once. */
export const LONGEST_DELAY = 2 ** 31 - 1

/** Ends when the work does, the time is up or `outer` aborts, even if the work ignores its own signal. */
export async function withTimeout<A>(
  seconds: number,
  who: string,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<A>,
): Promise<A> {
  outer.throwIfAborted()
  const inner = new AbortController()
  const stopped = new Promise<never>((_, reject) =>
    inner.signal.addEventListener('abort', () => reject(inner.signal.reason as Error)),
  )
  const late = `${who} did not answer within ${seconds} s. Give the node a longer "timeout".`
  const timer = setTimeout(
    () => inner.abort(new HandlerError(late, { code: 'TIMEOUT' })),
    Math.min(seconds * 1000, LONGEST_DELAY),
  )
  const forward = (): void => inner.abort(outer.reason)
  outer.addEventListener('abort', forward)
  try {
    return await Promise.race([stopped, work(inner.signal)])
  } finally {
    clearTimeout(timer)
    outer.removeEventListener('abort', forward)
  }
}
