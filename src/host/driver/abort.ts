const listeners = new WeakMap<AbortSignal, Set<() => void>>()

/**
 * Listens to a signal, and gives the function that stops listening. Any number of runs may share a signal: they share
 * one listener too, since Node warns of a leak at the eleventh.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => undefined
  if (signal.aborted) listener()
  const shared = listeners.get(signal) ?? new Set()
  if (!listeners.has(signal)) signal.addEventListener('abort', () => shared.forEach((each) => each()), { once: true })
  listeners.set(signal, shared.add(listener))
  return () => void shared.delete(listener)
}
