import type { Write } from '../../state/commit.js'
import type { Fault } from '../../value/fault.js'
import type { Answer, Request } from './executor.js'

/** A node that completed. */
export interface Visit {
  /** A node of a child workflow is named `caller/node`. Null for bookkeeping that a dialect adds. */
  readonly node: string | null
  readonly label?: string
  /** The node failed and took `on_error`. */
  readonly caught?: boolean
  readonly writes: readonly Write[]
}

/** Something that happened during a call. More types and members may be added. */
export type RunEvent =
  /** A step was committed. `items` has the item's index at each level of children; `step` counts in the frame, from 1. */
  | {
      readonly type: 'step'
      readonly items: readonly number[]
      readonly step: number
      readonly visits: readonly Visit[]
    }
  | { readonly type: 'ask'; readonly request: Request }
  | { readonly type: 'answer'; readonly request: Request; readonly answer: Answer }
  /** A node failed, and its `retry` or `on_error` took over. */
  | { readonly type: 'recover'; readonly node: string; readonly fault: Fault }
