// The calls of `stepfold/host`. One that is refused rejects with an error that has a `code`. A run that fails does not.
import type { LoadOptions } from '../api/load.js'
import { orThrow } from '../api/result.js'
import type { Built } from '../builder/methods.js'
import { acceptAnswers } from '../machine/answers.js'
import type { Program } from '../machine/model/graph.js'
import type { Run } from '../machine/model/run.js'
import { type Answers, guardCall, type Input } from '../machine/operations.js'
import { restore } from '../machine/saved/restore.js'
import type { State } from '../state/field.js'
import { getOwn, quote } from '../value/json.js'
import { define, getLoadOptions, type HostCode } from './definition.js'
import { describeResult } from './driver/driver.js'
import { createRun, type Naming } from './first-run.js'
import { unpackFlow } from './flow.js'
import { readJournal } from './journal/journal.js'
import { type ReplayedRun, replayJournal } from './journal/replay-journal.js'
import type { Driven } from './observer.js'
import {
  checkOptionNames,
  checkOptions,
  checkStore,
  DOCUMENT_OPTIONS,
  type DriveOptions,
  SHARED_OPTIONS,
} from './options.js'
import { refuse } from './refuse.js'
import { driveNew, driveStored, driveUnstored } from './session.js'
import type { Store } from './stores/store.js'

export interface StartRunOptions extends DriveOptions, LoadOptions, Naming {
  /** Where the run's journal is kept. It must be empty. Without one, nothing is stored. */
  readonly store?: Store
}

export interface ResumeRunOptions extends DriveOptions, HostCode {
  /** By request id. If one is refused, so is the call. */
  readonly answers?: Answers
  /** If the run has failed, its failed requests are made again. */
  readonly reopen?: boolean
}

const START_OPTIONS = [...SHARED_OPTIONS, ...DOCUMENT_OPTIONS, 'store', 'runId', 'threadId']

/** The options that a run was started with may be given again. Those that the journal has fixed must be the same. */
function checkUnchanged(call: string, store: Store, { definition, live }: ReplayedRun, given: StartRunOptions): void {
  const differs = (a: unknown, b: unknown): boolean => a !== undefined && JSON.stringify(a) !== JSON.stringify(b)
  const changed = {
    store:
      given.store !== undefined &&
      given.store !== store &&
      (store.name === undefined || given.store.name !== store.name),
    runId: differs(given.runId, live.run().runId),
    threadId: differs(given.threadId, live.run().threadId),
    dialect: differs(given.dialect, definition.dialect),
    workflows: Object.entries(definition.workflows ?? {}).some(([id, child]) =>
      differs(getOwn(given.workflows ?? {}, id), child),
    ),
  }
  const [name] = Object.entries(changed).find(([, isChanged]) => isChanged) ?? []
  if (name)
    refuse(
      'TYPE_MISMATCH',
      `${call} cannot change a stored run's ${quote(name)}. Leave it out, or use migrateRun or forkRun.`,
    )
}

/**
 * Starts a workflow, and drives it until it is done, has failed, or waits for what no handler gives. `workflow` is a
 * document, a loaded program, or what the builder's `build` gave.
 */
export function startRun<S extends State>(
  workflow: Built<S> | Program<S>,
  input?: Input<S>,
  options?: StartRunOptions,
): Promise<Driven<S>>
export function startRun(document: unknown, input?: object, options?: StartRunOptions): Promise<Driven>
export async function startRun(workflow: unknown, input: object = {}, given: StartRunOptions = {}): Promise<Driven> {
  checkOptionNames('startRun', given, START_OPTIONS)
  const { document, options } = unpackFlow(workflow, given)
  if (options.store !== undefined) checkStore(options.store)
  checkOptions(options)
  const defined = orThrow(define(document, options))
  return driveNew(defined, { input }, orThrow(createRun(defined.program, { input }, options)), options)
}

/** Drives a stored run on. Its journal holds the documents. */
export async function resumeRun(store: Store, options: ResumeRunOptions = {}): Promise<Driven> {
  checkStore(store)
  checkOptionNames('resumeRun', options, [...START_OPTIONS, 'answers', 'reopen'])
  checkOptions(options)
  return driveStored(store, options, (replayed, run) => {
    checkUnchanged('resumeRun', store, replayed, options)
    return orThrow(acceptAnswers(replayed.program, run, options.answers ?? {}))
  })
}

/** A stored run as it stands. Nothing is asked, written or locked. */
export async function readRun(store: Store, options: HostCode = {}): Promise<Driven> {
  checkStore(store)
  checkOptionNames('readRun', options, START_OPTIONS)
  const replayed = await replayJournal(await readJournal(store), { code: options })
  checkUnchanged('readRun', store, replayed, options)
  return describeResult(replayed.live)
}

/** Drives a run that `start` or `resume` gave, with no journal. Its timers and timeouts count from now. */
export async function drive<S extends State>(
  program: Program<S>,
  run: Run,
  options: DriveOptions = {},
): Promise<Driven<S>> {
  // The options that `load` and `start` were given may be given again.
  checkOptionNames('drive', options, [...SHARED_OPTIONS, ...DOCUMENT_OPTIONS, 'runId', 'threadId'])
  const restored = orThrow(guardCall(program, () => restore(program, run)))
  for (const name of ['runId', 'threadId'] as const)
    if (((options as Naming)[name] ?? restored[name]) !== restored[name])
      refuse('TYPE_MISMATCH', `drive cannot change a run's ${quote(name)}. Give it to start.`)
  checkOptions(options, getLoadOptions(program).nodes !== undefined)
  return (await driveUnstored(program, restored, options)) as Driven<S>
}
