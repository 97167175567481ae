/** `setTimeout` cannot wait 25 days, and stands still while the machine sleeps, so the clock is read this often. */
const LONGEST_NAP = 60_000

/** Rings once the wall clock has reached `at`. Gives the function that calls it off. */
export function setAlarm(at: number, ring: () => void): () => void {
  const nap = (): NodeJS.Timeout => setTimeout(look, Math.max(0, Math.min(at - Date.now(), LONGEST_NAP)))
  let timer = nap()
  function look(): void {
    if (Date.now() >= at) ring()
    else timer = nap()
  }
  return () => clearTimeout(timer)
}
