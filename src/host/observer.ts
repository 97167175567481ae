// Watching a run while it is driven.
import type { RunEvent } from '../machine/model/event.js'
import type { Answer, Request } from '../machine/model/executor.js'
import type { Program } from '../machine/model/graph.js'
import type { Run } from '../machine/model/run.js'
import type { State } from '../state/field.js'
import type { Fault } from '../value/fault.js'
import { isObject } from '../value/json.js'

/** What the core reports, and what the driver adds. More types may be added. */
export type HostEvent =
  | RunEvent
  /** A handler was called. */
  | { readonly type: 'handle'; readonly request: Request }
  /** An answer was not taken: the node refused a handler's, or one that was given came after its deadline. */
  | { readonly type: 'refuse'; readonly request: Request; readonly fault: Fault }

/** Where the driver left a run. */
export interface Driven<S extends State = State> {
  readonly run: Run<S>
  /** The next deadline of a timer or a timeout, in milliseconds since 1970. Resume the run then. */
  readonly wakeAt?: number
}

/** Told only what happens in this call, never what is replayed. No function is awaited, and what one throws is ignored. */
export interface Observer {
  /** Called first, with the run as it stands before this call drives it. It may give an observer of this call alone. */
  readonly onStart?: (run: Run, program: Program) => unknown
  readonly onEvent?: (event: HostEvent) => void
  /** What a handler passed to `context.emit`. */
  readonly onChunk?: (chunk: unknown, request: Request) => void
  /**
   * Surrounds each handler call, so that a span can be active in it. Invoke `call` at once. Its promise never rejects,
   * and gives no answer if the handler is aborted.
   */
  readonly aroundCall?: (request: Request, call: () => Promise<Answer | undefined>) => unknown
  /** Called last, if `onStart` was: with the call's result, or with what it throws. */
  readonly onEnd?: (end: Driven | { readonly error: unknown }) => void
}

/** Several observers as one, which never throws. */
export interface CombinedObserver extends Required<Omit<Observer, 'aroundCall'>> {
  readonly wantsChunks: () => boolean
  readonly aroundCall: (request: Request, call: () => Promise<Answer | undefined>) => Promise<Answer | undefined>
}

function ignoreErrors(listener: () => unknown): void {
  try {
    const result = listener()
    if (result instanceof Promise) result.catch(() => undefined)
  } catch {
    // An observer cannot change the run.
  }
}

export function combineObservers(given: readonly Observer[]): CombinedObserver {
  const observers = [...given]
  const tell = (listener: (observer: Observer) => unknown): void =>
    observers.forEach((observer) => ignoreErrors(() => listener(observer)))
  return {
    wantsChunks: () => observers.some(({ onChunk }) => onChunk),
    onStart: (run, program) =>
      tell((observer) => {
        const own = observer.onStart?.(run, program)
        if (isObject(own) && !(own instanceof Promise)) observers.push(own)
        return own
      }),
    onEvent: (event) => tell((observer) => observer.onEvent?.(event)),
    onChunk: (chunk, request) => tell((observer) => observer.onChunk?.(chunk, request)),
    onEnd: (end) => tell((observer) => observer.onEnd?.(end)),
    aroundCall: (request, call) =>
      observers.reduceRight<typeof call>(
        (inner, observer) => () => {
          let answer: ReturnType<typeof call> | undefined
          const callOnce: typeof call = () => (answer ??= inner())
          ignoreErrors(() => observer.aroundCall?.(request, callOnce))
          return callOnce()
        },
        call,
      )(),
  }
}
