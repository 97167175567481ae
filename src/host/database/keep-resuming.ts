// The loop that resumes due and abandoned runs. Any number of processes may run it: each run's lock decides who drives.
import { messageOf } from '../../value/fault.js'
import { describe, quote } from '../../value/json.js'
import { onAbort } from '../driver/abort.js'
import { setAlarm } from '../driver/timer.js'
import { checkOptionNames } from '../options.js'
import { getErrorCode, refuse } from '../refuse.js'
import { checkFilter, FILTER_OPTIONS, type RunIndex } from './run-index.js'
import type { KeepResumingOptions } from './runs-types.js'

/** Milliseconds for which a run that could not be resumed is left alone, so that it does not crowd out the others. */
const POSTPONEMENT = 60_000

export interface Resumer extends Pick<RunIndex, 'due' | 'postpone'> {
  readonly releaseDead: () => Promise<void>
  readonly resume: (runId: string) => Promise<unknown>
}

function printError(error: unknown, runId: string | undefined): void {
  const subject = runId === undefined ? 'look for due runs' : `resume ${quote(runId)}`
  console.error(`stepfold: Cannot ${subject}: ${String(getErrorCode(error))}: ${messageOf(error)}`)
}

export function checkKeepResumingOptions(options: KeepResumingOptions): void {
  checkOptionNames('keepResuming', options, [...FILTER_OPTIONS, 'signal', 'interval', 'limit', 'onError'])
  checkFilter(options)
  const { interval = 1 } = options
  if (!(Number.isFinite(interval) && interval > 0))
    refuse('TYPE_MISMATCH', `interval must be a number of seconds above 0; found ${describe(interval)}.`)
}

export async function keepResuming(resumer: Resumer, signal: AbortSignal, options: KeepResumingOptions): Promise<void> {
  const { interval = 1, limit = 16, onError = printError, status, workflow, threadId } = options
  const driving = new Map<string, Promise<void>>()
  let wake = (): void => undefined

  function report(error: unknown, runId?: string): void {
    try {
      onError(error, runId)
    } catch {
      // The loop must go on.
    }
  }

  async function resume(runId: string): Promise<void> {
    try {
      await resumer.resume(runId)
    } catch (error) {
      const code = getErrorCode(error)
      if (code === 'JOURNAL_LOCKED' || signal.aborted) return
      report(error, runId)
      if (code !== 'DATABASE_UNAVAILABLE' && code !== 'LOCK_LOST')
        await resumer.postpone(runId, POSTPONEMENT).catch(() => undefined)
    } finally {
      driving.delete(runId)
      wake()
    }
  }

  const waitForWake = (): Promise<void> => new Promise((resolve) => (wake = resolve))

  /** Goes through all that are due once, so that one which stays due cannot keep the others from their turn. */
  async function resumeAllDue(): Promise<void> {
    await resumer.releaseDead()
    let after: string | undefined
    do {
      const page = await resumer.due({ status, workflow, threadId, limit, after })
      for (const { runId } of page.items) {
        while (driving.size >= limit) await waitForWake()
        if (signal.aborted) return
        if (!driving.has(runId)) driving.set(runId, resume(runId))
      }
      after = page.next
    } while (after !== undefined)
  }

  const stopListening = onAbort(signal, () => wake())
  while (!signal.aborted) {
    await resumeAllDue().catch(report)
    let isTime = false
    const disarm = setAlarm(Date.now() + interval * 1000, () => ((isTime = true), wake()))
    while (!isTime && !signal.aborted) await waitForWake()
    disarm()
  }
  stopListening()
  await Promise.all(driving.values())
}
