/** `setTimeout` cannot wait 25 days, and stands still while the machine sleeps, so the clock is read this often. */
const LONGEST_NAP = 60_000

/** Rings once the wall clock has reached `at`. Gives the function that calls it off. */
export function setAlarm(at: number, ring: () => void): () => void {
  const nap = (): ReturnType<typeof setTimeout> => setTimeout(look, Math.max(0, Math.min(at - Date.now(), LONGEST_NAP)))
  let timer = nap()
  function look(): void {
    if (Date.now() >= at) ring()
    else timer = nap()
  }
  return () => clearTimeout(timer)
}

export const sleep = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds))

/** `setTimeout` waits at least a millisecond, which would bound the steps of a second, but edge runtimes have no other. */
const defer: (work: () => void) => unknown =
  'setImmediate' in globalThis && !('EdgeRuntime' in globalThis) ? setImmediate : (work) => setTimeout(work)

/** Lets timers, signals and I/O be handled. */
export const yieldToEventLoop = (): Promise<void> => new Promise((resolve) => defer(resolve))
