import * as E from 'fp-ts/lib/Either.js'
import { orThrow } from '../api/result.js'
import { describe, isObject, quote } from '../value/json.js'
import type { Handlers } from './handler.js'
import type { Observer } from './observer.js'
import type { Store } from './stores/store.js'

export interface DriveOptions extends Observer {
  /** A request of a kind that has none leaves the run waiting. Timers and the cache need none. */
  readonly handlers?: Handlers
  /** How many handlers may be at work at once. Default: 16. */
  readonly concurrency?: number
  /** Aborts the handlers and ends the call. The run is left waiting, and can be resumed. */
  readonly signal?: AbortSignal
  /** A timer with more seconds than this to go leaves the run waiting, with `wakeAt`. Default: stay for any. */
  readonly maxWait?: number
  /** More observers, such as one for tracing, beside the `onEvent` and the like of these options. */
  readonly observers?: readonly Observer[]
}

export const DEFAULT_CONCURRENCY = 16

/** Why options cannot be driven with, if so. */
export function findOptionError({ handlers = {}, concurrency = 1, maxWait = 0 }: DriveOptions): string | undefined {
  if (!isObject(handlers))
    return `handlers must be an object from request kind to function; found ${describe(handlers)}.`
  for (const [kind, handler] of Object.entries<unknown>(handlers))
    if (handler !== undefined && typeof handler !== 'function')
      return `The handler for ${quote(kind)} must be a function; found ${describe(handler)}.`
  if (!(Number.isInteger(concurrency) || concurrency === Infinity) || concurrency < 1)
    return `concurrency must be a whole number from 1; found ${describe(concurrency)}.`
  return typeof maxWait === 'number' && maxWait >= 0
    ? undefined
    : `maxWait must be a number of seconds; found ${describe(maxWait)}.`
}

export function checkOptions(options: DriveOptions): void {
  const message = findOptionError(options)
  if (message) orThrow(E.left({ code: 'TYPE_MISMATCH', message }))
}

export function checkStore(store: Partial<Store> | undefined): void {
  if (typeof store?.read === 'function' && typeof store.append === 'function') return
  const message = `A store must have the functions read and append; found ${describe(store)}. For a file, give fileStore(path).`
  orThrow(E.left({ code: 'TYPE_MISMATCH', message }))
}
