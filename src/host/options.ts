// The options of the host's calls, and their checks.
import { describe, isObject, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import type { HostCode } from './definition.js'
import type { Handlers } from './handler.js'
import type { Tools } from './handlers/tool.js'
import type { Observer } from './observer.js'
import { refuse } from './refuse.js'
import type { Store } from './stores/store.js'

export interface DriveOptions extends Observer {
  /** A request of a kind that has none leaves the run waiting. Timers and the cache need none. */
  readonly handlers?: Handlers
  /** Functions for `tool` requests, by name. A request with another name goes to `handlers.tool`. */
  readonly tools?: Tools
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

const OBSERVER_OPTIONS = ['onStart', 'onEvent', 'onChunk', 'aroundCall', 'onEnd']
export const DRIVE_OPTIONS = ['handlers', 'tools', 'concurrency', 'signal', 'maxWait', 'observers', ...OBSERVER_OPTIONS]
export const CODE_OPTIONS = ['predicates', 'filters', 'nodes']
export const DOCUMENT_OPTIONS = ['dialect', 'workflows', 'functions']
/** What every call on a stored run takes, so that one object of options serves them all. */
export const SHARED_OPTIONS = [...DRIVE_OPTIONS, ...CODE_OPTIONS]

const REQUEST_KINDS = 'human llm agent decide decision retrieve tool mcp http email timer cache'.split(' ')

/** A node type of the user's may make requests of any kind, so beside one, only a plural is known to be a slip. */
function findHandlerError(handlers: unknown, mayHaveOwnKinds: boolean): string | undefined {
  if (!isObject(handlers))
    return `handlers must be an object from request kind to function; found ${describe(handlers)}.`
  for (const [kind, handler] of Object.entries<unknown>(handlers)) {
    if (handler === undefined) continue
    const isUnknown = mayHaveOwnKinds
      ? REQUEST_KINDS.some((known) => kind === `${known}s`)
      : !REQUEST_KINDS.includes(kind)
    if (isUnknown) return `handlers has ${quote(kind)}, which is no kind of request.${suggest(kind, REQUEST_KINDS)}`
    if (typeof handler !== 'function')
      return `The handler for ${quote(kind)} must be a function; found ${describe(handler)}.`
  }
  return undefined
}

/** Why options cannot be driven with, if so. */
export function findOptionError(
  options: DriveOptions & HostCode,
  mayHaveOwnKinds = options.nodes !== undefined,
): string | undefined {
  const { handlers = {}, concurrency = 1, maxWait = 0, observers = [], signal } = options
  if (!(Number.isInteger(concurrency) || concurrency === Infinity) || concurrency < 1)
    return `concurrency must be a whole number from 1; found ${describe(concurrency)}.`
  if (!(typeof maxWait === 'number' && maxWait >= 0))
    return `maxWait must be a number of seconds; found ${describe(maxWait)}.`
  if (!(Array.isArray(observers) && observers.every(isObject)))
    return `observers must be a list of objects; found ${describe(observers)}.`
  if (signal && typeof signal.addEventListener !== 'function')
    return `signal must be an AbortSignal; found ${describe(signal)}.`
  return findHandlerError(handlers, mayHaveOwnKinds)
}

export function checkOptions(options: DriveOptions & HostCode, mayHaveOwnKinds?: boolean): void {
  const message = findOptionError(options, mayHaveOwnKinds)
  if (message) refuse('TYPE_MISMATCH', message)
}

/** Refuses an option that `call` would ignore. A spread `build()` has a `document` beside its `predicates`. */
export function checkOptionNames(call: string, options: unknown, known: readonly string[]): void {
  if (!isObject(options))
    refuse('TYPE_MISMATCH', `The options of ${call} must be an object; found ${describe(options)}.`)
  const isBuild = known.includes('predicates') && 'predicates' in options
  for (const [name, value] of Object.entries<unknown>(options)) {
    if (value === undefined || known.includes(name) || (name === 'document' && isBuild)) continue
    const advice =
      name === 'document' ? ' A journal holds its document: change it with migrateRun.' : suggest(name, known)
    refuse('TYPE_MISMATCH', `${call} has no option ${quote(name)}.${advice}`)
  }
}

export function checkStore(store: Partial<Store> | undefined): void {
  if (typeof store?.read === 'function' && typeof store.append === 'function') return
  const advice = 'For a file, give fileStore(path).'
  refuse('TYPE_MISMATCH', `A store must have the functions read and append; found ${describe(store)}. ${advice}`)
}
