// The calls of `stepfold/host`. One that is refused rejects with an error that has a `code`. A run that fails does not.
import type { LoadOptions } from '../api/load.js'
import { orThrow } from '../api/result.js'
import { acceptAnswers } from '../machine/answers.js'
import type { Program } from '../machine/model/graph.js'
import { type Answers, guardCall } from '../machine/operations.js'
import { restore } from '../machine/saved/decode-run.js'
import type { Run } from '../machine/model/run.js'
import type { State } from '../state/field.js'
import { define, type HostCode } from './definition.js'
import type { Driven } from './driver/driver.js'
import { checkStore, type DriveOptions } from './options.js'
import { rewind } from './journal/read-at-step.js'
import { driveOn, launch, type Naming, newRun, takeUp } from './session.js'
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

/** Starts a workflow document, and drives it until it is done, has failed, or waits for what no handler gives. */
export async function startRun(document: unknown, input: object = {}, options: StartRunOptions = {}): Promise<Driven> {
  if (options.store !== undefined) checkStore(options.store)
  const defined = orThrow(define(document, options))
  return launch(defined, input, orThrow(newRun(defined.program, input, options)), options)
}

/** Drives a stored run on. Its journal holds the documents. */
export async function resumeRun(store: Store, options: ResumeRunOptions = {}): Promise<Driven> {
  checkStore(store)
  return takeUp(store, options, (program, run) => orThrow(acceptAnswers(program, run, options.answers ?? {})))
}

/** A stored run as it stands. Nothing is asked, written or locked. */
export async function readRun(store: Store, options: HostCode = {}): Promise<Driven> {
  checkStore(store)
  return rewind(store, options)
}

/** Drives a run that `start` or `resume` gave, with no journal. Its timers and timeouts count from now. */
export async function drive<S extends State>(
  program: Program<S>,
  run: Run,
  options: DriveOptions = {},
): Promise<Driven<S>> {
  const restored = orThrow(guardCall(program, () => restore(program, run)))
  return (await driveOn(program, restored, options)) as Driven<S>
}
