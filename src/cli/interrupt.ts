// What stops a driven run cleanly, so that it is reported and can be resumed.
const SIGNALS = ['SIGINT', 'SIGTERM'] as const

/** Milliseconds. Under `npx` or `npm run`, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO = 1000

/**
 * Does work with a signal that Ctrl-C or SIGTERM aborts. A second one, a moment later, ends the process at once.
 * An uncaught error, such as that of a promise which a handler did not await, aborts it too, and goes to `onStray`.
 */
export async function interruptible<A>(
  onStray: (thrown: unknown) => void,
  work: (signal: AbortSignal) => Promise<A>,
): Promise<A> {
  const stop = new AbortController()
  let [interrupted, strayed] = [false, false]
  function stopListening(): void {
    for (const name of SIGNALS) process.off(name, interrupt)
  }
  function interrupt(): void {
    interrupted = true
    setTimeout(stopListening, ECHO).unref()
    stop.abort()
  }
  for (const name of SIGNALS) process.on(name, interrupt)
  // Never taken off: what an aborted handler throws after the run must not change the exit status.
  process.on('uncaughtException', (thrown) => {
    if (!strayed) onStray(thrown)
    strayed = true
    stop.abort()
  })
  return work(stop.signal).finally(() => interrupted || stopListening())
}
