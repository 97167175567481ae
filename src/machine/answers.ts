// Checking answers from outside, before any of them is recorded.
import * as E from 'fp-ts/lib/Either.js'
import { copyJson } from '../value/copy-json.js'
import * as C from '../value/codec.js'
import { catchFault, fail, type Fault } from '../value/fault.js'
import { showPath } from '../value/finding.js'
import { describe, isObject, quote } from '../value/json.js'
import { MAX_NESTING, sealWithin } from '../value/measure.js'
import { nodeOf } from './call.js'
import type { Answer, Executor, Request } from './model/executor.js'
import type { Graph, Program } from './model/graph.js'
import type { FrameControl, Run } from './model/run.js'

export const Retry = C.either(C.exactly(false), C.number(0))
const Ok = C.shape({ ok: C.json }, { meta: C.json })
const Fail = C.shape({ fail: C.text }, { code: C.text, retry: Retry })

/** An answer of the right shape, copied. `name` starts each message. */
export function decodeAnswer(outside: unknown, name: string): E.Either<Fault, Answer> {
  const copy = copyJson(outside, name, 'ANSWER_INVALID', MAX_NESTING + 1)
  if (E.isLeft(copy)) return copy
  const value = copy.right
  if (!isObject(value) || Object.hasOwn(value, 'ok') === Object.hasOwn(value, 'fail'))
    return fail(
      'ANSWER_INVALID',
      `${name} must be either {"ok": value} or {"fail": "message"}; found ${describe(value)}.`,
    )
  const answer = Object.hasOwn(value, 'ok') ? C.decode<Answer>(Ok, value) : C.decode<Answer>(Fail, value)
  if (E.isRight(answer)) return answer
  const [misfit] = answer.left
  return fail('ANSWER_INVALID', `${name} is malformed at ${showPath(misfit?.path ?? [])}. ${misfit?.message}`)
}

export interface Asker {
  readonly request: Request
  readonly executor: Executor
}

function collectAskers(
  graph: Graph,
  { tasks }: FrameControl,
  askers: Map<string, Asker>,
  only?: ReadonlySet<string>,
): void {
  for (const task of tasks) {
    const { executor } = nodeOf(graph, task.node)
    if (task.phase === 'asked' && only?.has(task.request.id) !== false)
      askers.set(task.request.id, { request: task.request, executor })
    if (task.phase === 'spawned' && executor.children)
      for (const child of task.brood.live) collectAskers(executor.children.graph(), child.frame, askers, only)
  }
}

/** Who waits for each pending request, by its id; or only for some ids. */
export function findAskers(
  program: Program,
  run: Pick<Run, 'pending' | 'frame'>,
  only?: ReadonlySet<string>,
): ReadonlyMap<string, Asker> {
  const askers = new Map<string, Asker>()
  if (run.pending.length > 0) collectAskers(program.graph, run.frame, askers, only)
  return askers
}

/** The answer, if the node that asked will take it. */
export function acceptAnswer(
  { limits }: Program,
  { request, executor }: Asker,
  outside: unknown,
): E.Either<Fault, Answer> {
  const name = `The answer to ${quote(request.node)}`
  const accepted = catchFault('ANSWER_INVALID', () => {
    const answer = decodeAnswer(outside, name)
    if (E.isLeft(answer)) return answer
    // A cache gives back, in a wrapping of ours, only what was within the limit before.
    if ('ok' in answer.right && request.kind !== 'cache') sealWithin(answer.right.ok, limits.max_value_size, 'answer')
    const refusal = executor.refuse?.(answer.right, request)
    return refusal === undefined ? answer : fail('ANSWER_INVALID', `${name} is refused: ${refusal}`)
  })
  return E.isLeft(accepted) ? E.left({ ...accepted.left, node: request.node }) : accepted
}

/** All the answers, or the reason to refuse the call. */
export function acceptAnswers(program: Program, run: Run, answers: unknown): E.Either<Fault, Map<string, Answer>> {
  if (!isObject(answers) || Symbol.iterator in answers)
    return fail(
      'ANSWER_INVALID',
      `The answers must be a plain object from request id to answer; found ${describe(answers)}.`,
    )
  const accepted = new Map<string, Answer>()
  let askers: ReadonlyMap<string, Asker> | undefined
  for (const [id, outside] of Object.entries(answers)) {
    const asker = (askers ??= findAskers(program, run, new Set(Object.keys(answers)))).get(id)
    if (!asker) {
      const advice = run.pending[0]
        ? `Use an id from run.pending, such as ${quote(run.pending[0].id)}.`
        : `The run is ${run.status}.`
      return fail('REQUEST_UNKNOWN', `No pending request has the id ${quote(id)}. ${advice}`)
    }
    const answer = acceptAnswer(program, asker, outside)
    if (E.isLeft(answer)) return answer
    accepted.set(id, answer.right)
  }
  return E.right(accepted)
}
