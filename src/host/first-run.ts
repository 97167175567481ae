// A run before its first step.
import * as E from 'fp-ts/lib/Either.js'
import type { Program } from '../machine/model/graph.js'
import type { Run } from '../machine/model/run.js'
import { begin } from '../machine/operations.js'
import { restore } from '../machine/saved/restore.js'
import type { State } from '../state/field.js'
import type { Fault } from '../value/fault.js'

export interface Naming {
  /** Begins every request's id. Default: a new UUID. */
  readonly runId?: string
  /** The conversation that the run belongs to. Default: the run's id. */
  readonly threadId?: string
}

export interface FirstState {
  readonly input: object
  /** Private fields from the thread's last run, which no input may hold. */
  readonly carried?: State
}

export function createRun(
  program: Program,
  { input, carried }: FirstState,
  { runId = crypto.randomUUID(), threadId }: Naming = {},
): E.Either<Fault, Run> {
  const run = begin(program, input, { runId, threadId })
  return carried && E.isRight(run) ? restore(program, { ...run.right, state: { ...run.right.state, ...carried } }) : run
}
