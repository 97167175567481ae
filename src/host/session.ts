// One stretch of driving: from a new run or a stored one, under its store's lock.
import { randomUUID } from 'node:crypto'
import * as E from 'fp-ts/lib/Either.js'
import { orThrow } from '../api/result.js'
import { instantHost } from '../explore/script.js'
import type { Answer, Request } from '../machine/model/executor.js'
import type { Program } from '../machine/model/graph.js'
import { begin, reopen } from '../machine/operations.js'
import type { Run } from '../machine/model/run.js'
import { isKind } from '../nodes/payloads.js'
import { type Fault } from '../value/fault.js'
import { getOwn } from '../value/json.js'
import { memoryCache, withShortKey } from './driver/cache.js'
import { type LiveRun, createLiveRun, opening, type Watcher } from './driver/live-run.js'
import { type Defined, type HostCode, snapshot } from './definition.js'
import { type Driven, steer, type Steering } from './driver/driver.js'
import type { QueueOptions, HostEvent } from './driver/request-queue.js'
import { createJournal, readJournal } from './journal/lines.js'
import { combineObservers } from './observer.js'
import { checkOptions, DEFAULT_CONCURRENCY, type DriveOptions } from './options.js'
import { outsetOf, recall } from './journal/replay-journal.js'
import type { Store } from './stores/store.js'

/** What the command line adds to the options. */
export interface Extras extends Pick<QueueOptions, 'deal' | 'consult'> {
  /** Sees the whole run, what is recalled included. */
  readonly watcher?: Watcher
  /** Nothing outside is touched, so timers pass at once, unless the run has been waiting for real ones. */
  readonly dry?: boolean
}

type Past = Pick<Steering, 'given' | 'dry' | 'resumed' | 'batches' | 'write'>

const FRESH: Past = { given: new Map(), dry: false, resumed: false, batches: 0, write: () => Promise.resolve() }

interface Session {
  readonly course: LiveRun
  /** From here on, events are news, and go to `onEvent`. */
  readonly open: () => void
  readonly drive: (past: Partial<Past>) => Promise<Driven>
}

function sessionOf(program: Program, first: Run, options: DriveOptions, extras: Extras = {}): Session {
  checkOptions(options)
  const { handlers = {}, concurrency = DEFAULT_CONCURRENCY, maxWait = Infinity, signal } = options
  const observer = combineObservers([options, ...(options.observers ?? [])])
  const { watcher, deal, consult } = extras
  const [cache, rehearsed] = [memoryCache(), instantHost()]
  let recalling = true

  function cached(asked: Request, age = 0): Answer | undefined {
    if (getOwn(handlers, 'cache')) return undefined
    const request = withShortKey(asked, program.fingerprint)
    if (!isKind(request, 'cache')) return undefined
    const { payload } = request
    return {
      ok: cache({ ...request, payload: payload.op === 'put' ? { ...payload, ttl: payload.ttl - age } : payload }),
    }
  }

  function emit(event: HostEvent): void {
    if (!recalling) observer.onEvent(event)
  }

  const course = createLiveRun(program, first, {
    onEvent: (event) => (watcher?.onEvent?.(event), emit(event)),
    onBatch(batch, askers) {
      watcher?.onBatch?.(batch, askers, program)
      // The run's own cache is filled again, or a restart would ask what the undisturbed run would not.
      for (const id of recalling ? batch.answers.keys() : []) {
        const request = askers.get(id)?.request
        if (request?.kind !== 'cache') continue
        cached(request, (Date.now() - batch.at) / 1000)
        if (extras.dry) rehearsed(request)
      }
    },
  })

  return {
    course,
    open() {
      recalling = false
      observer.onStart(course.run(), program)
    },
    drive(past) {
      const instant = past.dry ? rehearsed : cached
      return steer(course, {
        ...FRESH,
        ...past,
        handlers,
        concurrency,
        maxWait,
        signal,
        emit,
        observer,
        deal,
        consult,
        instant,
      }).then(
        (driven) => (observer.onEnd(driven), driven),
        (error: unknown) => {
          observer.onEnd({ error })
          throw error
        },
      )
    },
  }
}

async function locked<A>(store: Store | undefined, work: () => Promise<A>): Promise<A> {
  const unlock = await store?.lock?.()
  try {
    return await work()
  } finally {
    await unlock?.()
  }
}

/** Drives a run of the core's own, from where it stands. Its deadlines count from now. */
export function driveOn(program: Program, run: Run, options: DriveOptions): Promise<Driven> {
  const { course, open, drive } = sessionOf(program, run, options)
  open()
  if (run.status === 'running' || run.status === 'waiting') course.fold(opening(Date.now()))
  return drive({})
}

export interface Naming {
  /** Begins every request's id. Default: a new UUID. */
  readonly runId?: string
  /** The conversation that the run belongs to. Default: the run's id. */
  readonly threadId?: string
}

/** A run before its first step, under an id of its own. */
export const newRun = (
  program: Program,
  input: object,
  { runId = randomUUID(), threadId }: Naming = {},
): E.Either<Fault, Run> => begin(program, input, { runId, threadId })

/** Drives a run from `newRun`. */
export function launch(
  { program, definition }: Defined,
  input: object,
  first: Run,
  options: DriveOptions & { readonly store?: Store },
  extras?: Extras,
): Promise<Driven> {
  const { store } = options
  const dry = extras?.dry ?? false
  const { course, open, drive } = sessionOf(program, first, options, extras)
  const { runId, threadId } = first
  const head = store && { runId, threadId, ...definition, input: snapshot(input), ...(dry && { dry }) }
  return locked(store, async () => {
    const at = Date.now()
    const write = store && (await createJournal(store, { at, ...head }))
    open()
    course.fold(opening(at))
    return drive({ dry, ...(write && { write }) })
  })
}

/** Drives a stored run on. `answersFor` gives accepted answers; if it throws, nothing is written. */
export const takeUp = (
  store: Store,
  options: DriveOptions & HostCode & { readonly reopen?: boolean },
  answersFor: (program: Program, run: Run) => ReadonlyMap<string, Answer>,
  extras?: Extras,
): Promise<Driven> =>
  locked(store, async () => {
    const journal = await readJournal(store)
    const { program, run } = outsetOf(store, journal, options)
    const { course, open, drive } = sessionOf(program, run, options, extras)
    const recalled = recall(store, journal, course)
    const dry = recalled.dry && extras?.dry === true
    const reopening = options.reopen === true && course.run().status === 'failed'
    const given = answersFor(program, reopening ? orThrow(reopen(program, course.run())) : course.run())
    open()
    if (reopening) {
      const at = Date.now()
      await journal.write([{ reopen: true, at, ...(dry && { dry }) }])
      course.reopen(at)
    }
    return drive({ given, dry, resumed: true, batches: recalled.batches, write: journal.write })
  })
