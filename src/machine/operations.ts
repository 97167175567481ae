// The calls that begin a run and take it on. A `Left` means that the call was refused and nothing happened.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import type { State } from '../state/field.js'
import { copyJson } from '../value/copy-json.js'
import { callUserCode, fail, type Fault, flatMap } from '../value/fault.js'
import { describe, isList, isObject } from '../value/json.js'
import { checkSize, MAX_NESTING } from '../value/measure.js'
import { advance, ownRun } from './advance.js'
import { acceptAnswers } from './answers.js'
import type { RunEvent } from './model/event.js'
import type { Answer, Request } from './model/executor.js'
import type { Program } from './model/graph.js'
import { NOTHING, type Run } from './model/run.js'
import { prepareReopening } from './saved/reopen.js'
import { restore } from './saved/restore.js'

/** Answers by request id. */
export type Answers = Readonly<Record<string, Answer<unknown>>>

/** What a run starts from. A workflow from the builder takes only its own fields. */
export type Input<S extends State> = string extends keyof S ? object : Partial<S>

export interface ResumeOptions {
  /** Told of each event as it happens. It cannot change the run: what it throws is ignored. */
  readonly onEvent?: (event: RunEvent) => void
}

export interface StartOptions extends ResumeOptions {
  /** Begins every request's id. Give each run its own. Default: `run`. */
  readonly runId?: string
  /** The conversation that the run belongs to, which workflows can read. Default: the run's id. */
  readonly threadId?: string
}

/** Runs a call, if it was given a program. */
export function guardCall<A>(program: Program, work: () => E.Either<Fault, A>): E.Either<Fault, A> {
  const isProgram = callUserCode('', () => typeof program.graph.schedule === 'function' && 'limits' in program)
  if (E.isRight(isProgram) && isProgram.right) return work()
  const found = E.getOrElse(() => 'something unreadable')(callUserCode('', () => describe(program)))
  return fail('WORKFLOW_INVALID', `Expected a program, found ${found}. Pass the \`right\` of what \`load\` gave.`)
}

/** As `guardCall`, for a call that gives a run. Its state has the type that the program promises. */
export const guardRunCall = <S extends State>(
  program: Program<S>,
  work: () => E.Either<Fault, Run>,
): E.Either<Fault, Run<S>> => guardCall(program, work) as E.Either<Fault, Run<S>>

/** The options, read once. What the listener throws is ignored. */
export const readOptions = (given: StartOptions | undefined): E.Either<Fault, StartOptions> =>
  callUserCode('TYPE_MISMATCH', () => {
    const { runId, threadId, onEvent } = given ?? {}
    return { runId, threadId, onEvent: onEvent && ((event) => void callUserCode('', () => onEvent(event))) }
  })

/** As `guardRunCall`, for a call that takes options. */
const guardWithOptions = <S extends State>(
  program: Program<S>,
  given: StartOptions | undefined,
  work: (options: StartOptions) => E.Either<Fault, Run>,
): E.Either<Fault, Run<S>> => guardRunCall(program, () => flatMap(work)(readOptions(given)))

/** A state from outside, copied. Each of its fields may nest as deep as any value. */
export function copyState(outside: unknown, name: string): E.Either<Fault, State> {
  const copy = copyJson(outside, name, 'TYPE_MISMATCH', MAX_NESTING + 1)
  if (E.isLeft(copy)) return copy
  return isObject(copy.right)
    ? E.right(copy.right)
    : fail('TYPE_MISMATCH', `${name} must be an object of fields; found ${describe(copy.right)}.`)
}

function checkFieldSizes(state: State, maxSize: number): E.Either<Fault, State> {
  const checked = Object.entries(state).map(([key, value]) => checkSize(value, maxSize, key))
  return checked.find(E.isLeft) ?? E.right(Object.freeze(state))
}

const startWithFuel = <S extends State>(
  program: Program<S>,
  input: unknown = {},
  options: StartOptions | undefined,
  fuel: number,
): E.Either<Fault, Run<S>> =>
  guardWithOptions(program, options, ({ runId = 'run', threadId = runId, onEvent }) => {
    const { graph, limits } = program
    if (typeof runId !== 'string' || typeof threadId !== 'string')
      return fail('TYPE_MISMATCH', 'runId and threadId must be text.')
    const frame = { steps: 0, tasks: [], reached: graph.start, notes: NOTHING }
    return pipe(
      copyState(input, 'The input'),
      flatMap(graph.prepare),
      flatMap((state) => checkFieldSizes(state, limits.max_value_size)),
      E.map((state) => advance(program, { runId, threadId, state, steps: 0, frame }, { fuel, onEvent })),
    )
  })

const resumeWithFuel = <S extends State>(
  program: Program<S>,
  saved: Run,
  given: Answers,
  options: ResumeOptions | undefined,
  fuel: number,
): E.Either<Fault, Run<S>> =>
  guardWithOptions(program, options, ({ onEvent }) =>
    pipe(
      restore(program, saved),
      flatMap((run) =>
        pipe(
          acceptAnswers(program, run, given),
          E.map((answers) =>
            run.status === 'running' || answers.size > 0 ? advance(program, run, { answers, fuel, onEvent }) : run,
          ),
        ),
      ),
    ),
  )

/** Starts a run, and goes on until it is done, has failed or waits. A workflow that fails is a `Right`. */
export const start = <S extends State>(
  program: Program<S>,
  input?: Input<S>,
  options?: StartOptions,
): E.Either<Fault, Run<S>> => startWithFuel(program, input, options, Infinity)

/** Records all the answers, then goes on. The run may have been saved as JSON and read back. */
export const resume = <S extends State>(
  program: Program<S>,
  run: Run,
  answers: Answers = {},
  options?: ResumeOptions,
): E.Either<Fault, Run<S>> => resumeWithFuel(program, run, answers, options, Infinity)

/** A run that has taken no step yet, for `step`. */
export const begin = <S extends State>(
  program: Program<S>,
  input?: Input<S>,
  options?: StartOptions,
): E.Either<Fault, Run<S>> => startWithFuel(program, input, options, 0)

/** A run, and what happened on the way to it. */
export interface Stepped<S extends State = State> {
  readonly run: Run<S>
  readonly events: readonly RunEvent[]
}

/** Records any answers, then begins one step at most, in whichever frame is next. Call it while the run is `running`. */
export function step<S extends State>(
  program: Program<S>,
  run: Run,
  answers: Answers = {},
): E.Either<Fault, Stepped<S>> {
  const events: RunEvent[] = []
  const next = resumeWithFuel(program, run, answers, { onEvent: (event) => events.push(event) }, 1)
  return E.isLeft(next) ? next : E.right({ run: next.right, events })
}

/**
 * Gives a failed run another try. It keeps the answers it has; the failed requests are made again under new ids, and
 * those that the failure withdrew come back under their old ones.
 */
export const reopen = <S extends State>(
  program: Program<S>,
  failed: Run,
  options?: ResumeOptions,
): E.Either<Fault, Run<S>> =>
  guardWithOptions(program, options, ({ onEvent }) =>
    pipe(
      restore(program, failed),
      flatMap(checkReopenable),
      E.map((run) => advance(program, prepareReopening(program, run), { onEvent })),
    ),
  )

export function checkReopenable(run: Run): E.Either<Fault, Run> {
  if (run.status !== 'failed')
    return fail('RUN_INVALID', `Only a failed run can be reopened; this one is ${run.status}.`)
  // A node's fault names its node, so no node can pass for a cancellation.
  const isCancelled = run.fault.code === 'CANCELLED' && run.fault.node === undefined
  return isCancelled ? fail('RUN_INVALID', 'The run was cancelled, and cannot be reopened.') : E.right(run)
}

/** Fails a run for good: nothing catches the fault, and `reopen` refuses it. The state stays as last committed. */
export const cancel = (run: Run, message = 'The run was cancelled.'): Run =>
  ownRun({ ...run, status: 'failed', pending: [], fault: { code: 'CANCELLED', message } })

/** What is no run has no requests. */
const pendingIn = (run: Run | undefined): readonly Request[] =>
  isList(run?.pending) ? run.pending.filter((request) => isObject(request)) : []

/** The requests that one call issued, and those that it withdrew unanswered. `before` is undefined for `start`. */
export function requestChanges(
  before: Run | undefined,
  after: Run,
  answers: Answers = {},
): { readonly issued: Request[]; readonly withdrawn: Request[] } {
  const without = (requests: readonly Request[], others: readonly Request[]): Request[] => {
    const ids = new Set(others.map(({ id }) => id))
    return requests.filter(({ id }) => !ids.has(id))
  }
  const [earlier, later] = [pendingIn(before), pendingIn(after)]
  return {
    issued: without(later, earlier),
    withdrawn: without(earlier, later).filter(({ id }) => !Object.hasOwn(answers ?? {}, id)),
  }
}
