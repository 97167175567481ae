// What stops a driven run cleanly, so that it is reported and can be resumed.
const SIGNALS = ['SIGINT', 'SIGTERM'] as const

/** Milliseconds. Under `npx` or `npm run`, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO = 1000

/**
 * Ctrl-C or SIGTERM aborts the signal; another, later on, ends the process as it would anyway. So does an error that
 * nothing caught abort it, such as that of a promise which a handler left behind. `onStray` is told of the first.
 */
export async function interruptible<A>(
  onStray: (thrown: unknown) => void,
  work: (signal: AbortSignal) => Promise<A>,
): Promise<A> {
  const stop = new AbortController()
  let [interrupted, strayed] = [false, false]
  function letGo(): void {
    for (const name of SIGNALS) process.off(name, interrupt)
  }
  function interrupt(): void {
    interrupted = true
    setTimeout(letGo, ECHO).unref()
    stop.abort()
  }
  for (const name of SIGNALS) process.on(name, interrupt)
  // Never taken off: what an aborted handler throws after the run must not change the exit status.
  process.on('uncaughtException', (thrown) => {
    if (!strayed) onStray(thrown)
    strayed = true
    stop.abort()
  })
  return work(stop.signal).finally(() => interrupted || letGo())
}
