// One call that drives a run: a new one, a stored one, or one that has no journal.
import { orThrow } from '../api/result.js'
import type { RunEvent } from '../machine/model/event.js'
import type { Answer, Request } from '../machine/model/executor.js'
import type { Program } from '../machine/model/graph.js'
import type { Run } from '../machine/model/run.js'
import { reopen } from '../machine/operations.js'
import { cloneJson, type Defined, type HostCode } from './definition.js'
import { createRunCache, type RunCache } from './driver/cache.js'
import { createHandlerLookup } from './driver/call-handler.js'
import { finishComputing } from './driver/compute.js'
import { isTimer } from './driver/deadline.js'
import { describeResult, type LoopOptions, runLoop } from './driver/driver.js'
import { createLiveRun, isOver, type LiveRun, type Watcher } from './driver/live-run.js'
import type { QueueOptions } from './driver/request-queue.js'
import type { FirstState } from './first-run.js'
import { openEmptyJournal, readJournal, readWholeJournal } from './journal/journal.js'
import { type Head, JOURNAL_FORMAT } from './journal/lines.js'
import { createRecorder } from './journal/recorder.js'
import { type ReplayedRun, replayJournal } from './journal/replay-journal.js'
import { trackRun } from './journal/tracked-run.js'
import { combineObservers, type Driven } from './observer.js'
import { DEFAULT_CONCURRENCY, type DriveOptions } from './options.js'
import { getErrorCode, refuse } from './refuse.js'
import type { Store } from './stores/store.js'
import { isCausedByCancel, withLock } from './with-lock.js'

/** What the command line adds to the options. */
export interface Extras extends Pick<QueueOptions, 'deal' | 'consult'> {
  /** Sees what is replayed too. */
  readonly watcher?: Watcher
  /** No snapshot is used, so that the watcher sees the run from its start, or from its last migration or fork. */
  readonly replaysAll?: boolean
  /** Nothing outside is touched, so timers pass at once, unless the run has been waiting for real ones. */
  readonly dry?: boolean
}

type Progress = Partial<Pick<LoopOptions, 'signal' | 'given' | 'dry' | 'resumed' | 'batches' | 'recorder'>>

interface Session extends Pick<LoopOptions, 'findHandler'> {
  readonly watcher: Watcher
  /** From here on, events are news, and go to the observers. */
  readonly open: (live: LiveRun) => void
  readonly drive: (live: LiveRun, cache: RunCache, progress: Progress) => Promise<Driven>
  readonly isOpen: () => boolean
  /** Whether a call that has ended did all that a host can do. One with no handlers leaves the work to another. */
  readonly isExhausted: (signal: AbortSignal) => boolean
  /** Tells the observers how the call ended. */
  readonly close: (result: Promise<Driven>) => Promise<Driven>
}

function createSession(options: DriveOptions, { watcher, deal, consult }: Extras = {}): Session {
  const { concurrency = DEFAULT_CONCURRENCY, maxWait = Infinity } = options
  const findHandler = createHandlerLookup(options.handlers, options.tools)
  const observer = combineObservers([options, ...(options.observers ?? [])])
  let events: RunEvent[] | undefined
  const flushEvents = (): void => events?.splice(0).forEach(observer.onEvent)
  return {
    findHandler,
    watcher: { onBatch: watcher?.onBatch, onEvent: (event) => (watcher?.onEvent?.(event), events?.push(event)) },
    isOpen: () => events !== undefined,
    isExhausted: ({ aborted }) => !aborted && Object.keys({ ...options.handlers, ...options.tools }).length > 0,
    open(live) {
      events = []
      observer.onStart(live.run(), live.program)
    },
    async drive(live, cache, { dry = false, signal = options.signal ?? new AbortController().signal, ...progress }) {
      const instant = (request: Request): Answer | undefined =>
        findHandler(request) ? undefined : dry && isTimer(request) ? { ok: null } : cache.answer(request)
      const fresh = { given: new Map<string, Answer>(), resumed: false, batches: 0, recorder: undefined }
      const settings = { findHandler, concurrency, maxWait, observer, deal, consult, instant, flushEvents, dry, signal }
      flushEvents()
      const driven = await runLoop(live, { ...fresh, ...progress, ...settings })
      if (getErrorCode(signal.reason) === 'LOCK_LOST' && !isOver(driven.run)) throw signal.reason
      return driven
    },
    close: (result) =>
      result.then(
        (driven) => (events && observer.onEnd(driven), driven),
        (error: unknown) => {
          if (events) observer.onEnd({ error })
          throw error
        },
      ),
  }
}

/** Works under the store's lock. If the run is cancelled meanwhile, the cancelled run is the result. */
const driveLocked = (
  session: Session,
  store: Store,
  options: DriveOptions & HostCode,
  work: (store: Store, signal: AbortSignal) => Promise<Driven>,
): Promise<Driven> =>
  session.close(
    withLock(store, options.signal, work).catch(async (error: unknown) => {
      const wasDriving = session.isOpen() || getErrorCode(error) === 'INTERRUPTED'
      if (!wasDriving || !(await isCausedByCancel(store, error))) throw error
      return describeResult((await replayJournal(await readJournal(store), { code: options })).live)
    }),
  )

/** Drives a run with no journal, from where it stands. Its deadlines count from now. */
export function driveUnstored(program: Program, run: Run, options: DriveOptions, extras: Extras = {}): Promise<Driven> {
  const session = createSession(options, extras)
  const live = createLiveRun(program, run, { ...session.watcher, at: Date.now() })
  session.open(live)
  if (!isOver(run)) live.proceed()
  return session.close(session.drive(live, createRunCache(program.fingerprint), { dry: extras.dry }))
}

/** Drives a run from `createRun`. */
export function driveNew(
  defined: Defined,
  { input, carried }: FirstState,
  first: Run,
  options: DriveOptions & HostCode & { readonly store?: Store },
  extras: Extras = {},
): Promise<Driven> {
  if (!options.store) return driveUnstored(defined.program, first, options, extras)
  const session = createSession(options, extras)
  const { dry = false } = extras
  const { runId, threadId } = first
  const named = { runId, threadId, ...defined.definition, input: cloneJson(input), carried, ...(dry && { dry }) }
  return driveLocked(session, options.store, options, async (store, signal) => {
    const journal = await openEmptyJournal(store)
    const at = Date.now()
    const tracked = trackRun(defined, first, { ...session.watcher, at })
    const recorder = createRecorder(journal, { ...tracked, batches: 0, dry, isChecked: false }, session.findHandler)
    session.open(tracked.live)
    if (!isOver(first)) tracked.live.proceed()
    await recorder.recordFold([{ journal: JOURNAL_FORMAT, at, ...named } as Head])
    const driven = await session.drive(tracked.live, tracked.cache, { signal, dry, recorder })
    await recorder.finish(session.isExhausted(signal))
    return driven
  })
}

/** Drives a stored run on. `findAnswers` gives accepted answers; if it throws, nothing is written. */
export function driveStored(
  outer: Store,
  options: DriveOptions & HostCode & { readonly reopen?: boolean },
  findAnswers: (replayed: ReplayedRun, run: Run) => ReadonlyMap<string, Answer>,
  extras: Extras = {},
): Promise<Driven> {
  const session = createSession(options, extras)
  return driveLocked(session, outer, options, async (store, signal) => {
    const journal = await (extras.replaysAll ? readWholeJournal : readJournal)(store)
    const replayed = await replayJournal(journal, { ...session.watcher, code: options, signal })
    const { live, program, batches } = replayed
    const wasComputing = live.run().status === 'running'
    await finishComputing(live, { shouldStop: () => signal.aborted })
    const dry = replayed.dry && extras.dry === true
    const isReopening = options.reopen === true && live.run().status === 'failed'
    const given = findAnswers(replayed, isReopening ? orThrow(reopen(program, live.run())) : live.run())
    if (given.size > 0 && live.run().status === 'running')
      refuse('INTERRUPTED', 'Stopped while the run was computing, before the answers were taken.')
    const recorder = createRecorder(journal, replayed, session.findHandler)
    session.open(live)
    const at = Date.now()
    if (isReopening) live.reopen(at)
    await recorder.recordFold(isReopening ? [{ reopen: true, at, ...(dry && { dry }) }] : [], wasComputing)
    const driven = await session.drive(live, replayed.cache, { signal, given, dry, resumed: true, batches, recorder })
    await recorder.finish(session.isExhausted(signal))
    return driven
  })
}
