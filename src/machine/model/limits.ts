export interface Limits {
  readonly max_steps: number
  readonly max_items: number
  readonly max_depth: number
  readonly max_value_size: number
}

export const DEFAULT_LIMITS: Limits = Object.freeze({
  max_steps: 1_000_000,
  max_items: 100_000,
  max_depth: 32,
  max_value_size: 64 * 2 ** 20,
})

/** Frames never nest deeper, whatever `max_depth` says, so that a run stays within the stack and can be saved. */
export const MAX_FRAME_DEPTH = 256
