// What does the work that a request asks for.
import type { Request } from '../machine/model/executor.js'
import type { Payloads } from '../nodes/payloads.js'
import type { JsonObject } from '../value/json.js'

/** What a handler is given beside the request. */
export interface CallContext {
  /** Aborted when the request times out or is withdrawn, or the run is stopped. */
  readonly signal: AbortSignal
  /** Gives the answer a `meta`, such as token usage, which the node's `set` can read. */
  readonly setMeta: (meta: unknown) => void
  /**
   * Give it to the service that you call. It is the same for all attempts of one visit to a node, also after a crash
   * or a reopening, and differs for each visit, item and run.
   */
  readonly idempotencyKey: string
  /** Passes a part of the work, such as a token, to `onChunk`. It is not journalled, and is ignored once the call is over. */
  readonly emit: (chunk: unknown) => void
  /** Whether anybody reads what is emitted. */
  readonly streaming: boolean
  /** The workflow's dialect, such as `native`. */
  readonly dialect: string
}

/** What code that calls a handler itself must give: `signal` and `setMeta`. The built-in handlers fill in the rest. */
export interface HandlerContext extends Partial<CallContext> {
  readonly signal: CallContext['signal']
  readonly setMeta: CallContext['setMeta']
}

/**
 * A parameter that is `Whole` inside a function, and for which a caller may pass `Least`. Index it with the function's
 * type parameter: in the body that is any string, and in a call it has its default, `'caller'`.
 */
export type BySide<Least, Whole> = Record<string, Whole> & { readonly caller: Least }

/** Gives the answer's `ok`, which must be JSON. What it throws is a `fail`. */
export type Handler<Payload = JsonObject> = <Side extends string = 'caller'>(
  request: Request<string, Payload>,
  context: BySide<HandlerContext, CallContext>[Side],
) => unknown

/** Handlers by kind of request. A node type of your own may add a kind. */
export type Handlers = { readonly [Kind in keyof Payloads]?: Handler<Payloads[Kind]> } & {
  readonly [kind: string]: Handler<never> | undefined
}

export type FindHandler = (request: Request) => Handler | undefined

/** Throw it from a handler to give the `fail` a `code`, or to say whether and when to retry. */
export class HandlerError extends Error {
  override readonly name = 'HandlerError'
  readonly code: string | undefined
  /** `false` for a failure that is final, or the seconds to wait before the next attempt. */
  readonly retry: false | number | undefined

  constructor(message: string, { code, retry }: { readonly code?: string; readonly retry?: false | number } = {}) {
    super(message)
    this.code = code
    this.retry = retry
  }
}
