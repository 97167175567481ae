import * as E from 'fp-ts/lib/Either.js'
import type { State } from '../state/field.js'
import { callUserCode, type Fault } from '../value/fault.js'
import { isObject } from '../value/json.js'
import type { Program } from './model/graph.js'
import type { Run } from './model/run.js'
import { type Answers, guardRunCall, type Input, reopen, resume, start, type StartOptions } from './operations.js'

/** What a run was given, call by call: the answers of a `resume`, or the word `reopen`. */
export type Transcript = readonly (Answers | 'reopen')[]

const isTranscript = (answers: Answers | Transcript): answers is Transcript => Array.isArray(answers)

function replayRounds(
  program: Program,
  first: E.Either<Fault, Run>,
  answers: Answers,
  options?: StartOptions,
): E.Either<Fault, Run> {
  const entries = callUserCode('ANSWER_INVALID', () => Object.entries(answers))
  if (E.isLeft(entries)) return entries
  const left = new Map(entries.right)
  let run = first
  while (E.isRight(run) && run.right.status !== 'failed' && left.size > 0) {
    const due = run.right.pending.flatMap(({ id }) => {
      const answer = left.get(id)
      return left.delete(id) ? [[id, answer]] : []
    })
    // With nothing due, what is left answers no request of this run, and `resume` says so.
    run = resume(program, run.right, Object.fromEntries(due.length > 0 ? due : left) as Answers, options)
  }
  return run
}

/**
 * The run that an input and recorded answers lead to; nothing is asked. Give the original `runId`. `answers` holds all
 * of them by request id, each being delivered when its request is pending, or is a transcript of the original calls.
 */
export const replay = <S extends State>(
  program: Program<S>,
  input: Input<S>,
  answers: Answers | Transcript,
  options?: StartOptions,
): E.Either<Fault, Run<S>> =>
  guardRunCall(program, () => {
    let run: E.Either<Fault, Run> = start(program, input, options)
    if (!isTranscript(answers) && isObject(answers)) return replayRounds(program, run, answers, options)
    for (const entry of isTranscript(answers) ? answers : [answers]) {
      if (E.isLeft(run)) break
      run = entry === 'reopen' ? reopen(program, run.right, options) : resume(program, run.right, entry, options)
    }
    return run
  })
