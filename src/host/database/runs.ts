// Many runs in one database: the calls of `stepfold/host` by run id, with the index beside them.
import { orThrow } from '../../api/result.js'
import { fieldOf } from '../../state/field.js'
import * as C from '../../value/codec.js'
import { describe, quote } from '../../value/json.js'
import { define, pickHostCode } from '../definition.js'
import { onAbort } from '../driver/abort.js'
import { sleep } from '../driver/timer.js'
import { createRun, type FirstState } from '../first-run.js'
import { mergeOptions, unpackFlow } from '../flow.js'
import { openEmptyJournal } from '../journal/journal.js'
import type { Driven } from '../observer.js'
import { cancelRun } from '../operations/cancel-run.js'
import { forkRun } from '../operations/fork-run.js'
import { readHistory } from '../operations/history.js'
import { migrateRun } from '../operations/migrate-run.js'
import { checkOptionNames, checkOptions, DOCUMENT_OPTIONS, type DriveOptions, SHARED_OPTIONS } from '../options.js'
import { getErrorCode, refuse } from '../refuse.js'
import { readRun, resumeRun, type ResumeRunOptions } from '../runs.js'
import { driveNew } from '../session.js'
import type { Store } from '../stores/store.js'
import { releaseAfter } from '../with-lock.js'
import { carryState } from './carry-state.js'
import { createDatabaseStore } from './database-store.js'
import { checkKeepResumingOptions, keepResuming } from './keep-resuming.js'
import { createLeases } from './leases.js'
import { createRunIndex } from './run-index.js'
import type { Runs, RunsOptions, RunsStartOptions } from './runs-types.js'
import type { SqlDriver } from './sql-driver.js'

function checkRunsOptions(options: RunsOptions): void {
  checkOptionNames('The database', options, [...SHARED_OPTIONS, ...DOCUMENT_OPTIONS, 'lease', 'lockWait'])
  checkOptions(options)
  const { lease = 1, lockWait = 0 } = options
  if (!(Number.isFinite(lease) && lease > 0))
    refuse('TYPE_MISMATCH', `lease must be a number of seconds above 0; found ${describe(lease)}.`)
  if (!C.number(0).is(lockWait))
    refuse('TYPE_MISMATCH', `lockWait must be a number of seconds; found ${describe(lockWait)}.`)
}

export function openRuns(driver: SqlDriver, settings: RunsOptions = {}): Runs {
  checkRunsOptions(settings)
  const { lease = 15, lockWait = 30, dialect, workflows, functions, maxWait = 5, ...rest } = settings
  const [defaults, documents] = [
    { ...rest, maxWait },
    { dialect, workflows, functions },
  ]
  const leases = createLeases(driver, Math.ceil(lease * 1000))
  const index = createRunIndex(driver)
  const closing = new AbortController()
  const calls = new Set<Promise<unknown>>()
  let closed: Promise<void> | undefined

  function store(runId: string): Store {
    if (typeof runId !== 'string') refuse('TYPE_MISMATCH', `A run id must be text; found ${describe(runId)}.`)
    return createDatabaseStore(driver, leases, runId)
  }

  /** Does a call's work with a signal that `close` aborts too. `close` waits for it. */
  async function track<A>(work: (signal: AbortSignal) => Promise<A>, given?: Pick<DriveOptions, 'signal'>): Promise<A> {
    if (closed) refuse('DATABASE_CLOSED', 'The database has been closed.')
    checkOptions({ signal: given?.signal })
    const stop = new AbortController()
    const undo = [closing.signal, settings.signal, given?.signal].map((signal) => onAbort(signal, () => stop.abort()))
    const call = (async () => work(stop.signal))()
    calls.add(call)
    return call.finally(() => (calls.delete(call), undo.forEach((stopListening) => stopListening())))
  }

  async function waitForLock<A>(signal: AbortSignal, work: () => Promise<A>): Promise<A> {
    const giveUpAt = performance.now() + lockWait * 1000
    for (let pause = 5; ; pause = Math.min(2 * pause, 250)) {
      try {
        return await work()
      } catch (error) {
        if (getErrorCode(error) !== 'JOURNAL_LOCKED' || signal.aborted || performance.now() >= giveUpAt) throw error
      }
      await sleep(pause)
    }
  }

  const resume = (runId: string, options: ResumeRunOptions, signal: AbortSignal): Promise<Driven> =>
    resumeRun(store(runId), { ...mergeOptions(defaults, options), signal })

  async function start(
    workflow: unknown,
    input: object,
    given: RunsStartOptions,
    signal: AbortSignal,
  ): Promise<Driven> {
    checkOptionNames('start', given, [...SHARED_OPTIONS, ...DOCUMENT_OPTIONS, 'runId', 'threadId', 'carry'])
    const { document, options: own } = unpackFlow(workflow, given)
    const { carry = false, runId = crypto.randomUUID(), ...options } = mergeOptions({ ...defaults, ...documents }, own)
    checkOptions(options)
    const defined = orThrow(define(document, options))
    const { program } = defined
    const begin = (first: FirstState): Promise<Driven> =>
      driveNew(defined, first, orThrow(createRun(program, first, { ...options, runId })), {
        ...options,
        store: store(runId),
        signal,
      })
    if (carry === false)
      return begin({ input }).catch(async (error: unknown) => {
        // If the run is being driven because it exists, that is the better reason.
        if (getErrorCode(error) === 'JOURNAL_LOCKED') await openEmptyJournal(store(runId))
        throw error
      })
    const { threadId } = options
    if (typeof threadId !== 'string' || !(carry === true || C.list(C.text).is(carry)))
      refuse('TYPE_MISMATCH', 'carry must be true or a list of fields, and needs a threadId.')
    const unknown = carry === true ? undefined : carry.find((key) => !fieldOf(program.graph.schema, key))
    if (unknown !== undefined) refuse('FIELD_UNKNOWN', `carry names ${quote(unknown)}, which is no field of the state.`)
    const refuseBusy = (): never =>
      refuse('THREAD_BUSY', `The thread ${quote(threadId)} has a run that has not ended. Wait for it, or cancel it.`)
    // No stored run id has this form, so the thread's lock is nobody's run.
    const turn = (await leases.acquire(`"thread ${JSON.stringify(threadId)}`, {})) ?? refuseBusy()
    return releaseAfter(turn.release, async () => {
      const [latest] = (await index.list({ threadId, limit: 1 })).items
      if (latest?.status === 'waiting' || latest?.status === 'running') refuseBusy()
      const [last] =
        latest?.status === 'failed' ? (await index.list({ threadId, status: 'done', limit: 1 })).items : [latest]
      const state = last ? (await readRun(store(last.runId), pickHostCode(options))).run.state : {}
      return begin(carryState(program, state, input, carry))
    })
  }

  const code = pickHostCode(defaults)
  return {
    store,
    start: (workflow, input = {}, options = {}) => track((signal) => start(workflow, input, options, signal), options),
    answer: (runId, answers, options = {}) =>
      track((signal) => {
        if (answers === undefined) refuse('ANSWER_INVALID', 'answer needs the answers, by request id.')
        return waitForLock(signal, () => resume(runId, { ...options, answers }, signal))
      }, options),
    resume: (runId, options = {}) => track((signal) => resume(runId, options, signal), options),
    cancel: (runId, options = {}) => track(() => cancelRun(store(runId), mergeOptions(code, options))),
    read: (runId, options = {}) => track(() => readRun(store(runId), mergeOptions(code, options))),
    history: (runId, options = {}) => track(() => readHistory(store(runId), mergeOptions(code, options))),
    fork: (from, { runId = crypto.randomUUID(), ...options } = {}) =>
      track(() => forkRun(store(from), store(runId), { ...mergeOptions(code, options), runId })),
    migrate: (runId, workflow, given = {}) =>
      track((signal) => {
        const { document, options } = unpackFlow(workflow, given)
        const merged = { ...mergeOptions({ ...code, ...documents }, options), signal }
        return waitForLock(signal, () => migrateRun(store(runId), document, merged))
      }, given),
    list: (options) => track(() => index.list(options)),
    inbox: (options) => track(() => index.inbox(options)),
    due: (options) => track(() => leases.releaseDead().then(() => index.due(options))),
    keepResuming: (options = {}) =>
      track((signal) => {
        checkKeepResumingOptions(options)
        return keepResuming(
          { ...index, releaseDead: leases.releaseDead, resume: (runId) => resume(runId, {}, signal) },
          signal,
          options,
        )
      }, options),
    close() {
      closing.abort()
      return (closed ??= Promise.allSettled(calls).then(() => (leases.close(), driver.close())))
    },
  }
}
