import type { LiveRun } from './live-run.js'
import { yieldToEventLoop } from './timer.js'

export interface ComputeOptions {
  readonly shouldStop: () => boolean | undefined
  readonly slices?: number
  readonly afterSlice?: () => void
}

/** Takes a run on until it waits or is over. Signals and heartbeats are handled between the slices. */
export async function finishComputing(live: LiveRun, options: ComputeOptions): Promise<void> {
  for (let left = options.slices ?? Infinity; left > 0 && live.run().status === 'running'; left--) {
    await yieldToEventLoop()
    if (options.shouldStop()) return
    live.proceed()
    options.afterSlice?.()
  }
}
