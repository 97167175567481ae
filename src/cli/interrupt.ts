const SIGNALS = ['SIGINT', 'SIGTERM'] as const

/** The first Ctrl-C or SIGTERM aborts the signal, for a clean stop. A second ends the process, as it would anyway. */
export async function interruptible<A>(work: (signal: AbortSignal) => Promise<A>): Promise<A> {
  const stop = new AbortController()
  function letGo(): void {
    for (const name of SIGNALS) process.off(name, interrupt)
  }
  function interrupt(): void {
    letGo()
    stop.abort()
  }
  for (const name of SIGNALS) process.on(name, interrupt)
  return work(stop.signal).finally(letGo)
}
