// Checking answers from outside, before any of them is recorded: spec/requests.md, REQ-4 and REQ-6.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as C from '../value/codec.js'
import { copyJson } from '../value/copy-json.js'
import { callUserCode, fail, type Fault, flatMap } from '../value/fault.js'
import { showPath } from '../value/finding.js'
import { describe, isObject, quote } from '../value/json.js'
import { checkSize, MAX_NESTING } from '../value/measure.js'
import { RetryCodec } from './model/codecs.js'
import type { Answer, Request } from './model/executor.js'
import { type Executor, getNode, type Graph, type Program } from './model/graph.js'
import type { FrameControl, Run } from './model/run.js'

const Ok = C.shape({ ok: C.json }, { meta: C.json })
const Fail = C.shape({ fail: C.text }, { code: C.text, retry: RetryCodec })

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
  return pipe(
    C.decodeFirst<Answer>(Object.hasOwn(value, 'ok') ? Ok : Fail, value),
    E.mapLeft(({ path, message }) => ({
      code: 'ANSWER_INVALID',
      message: `${name} is malformed at ${showPath(path)}. ${message}`,
    })),
  )
}

/** A pending request, and the executor that waits for it. */
export interface Asker {
  readonly request: Request
  readonly executor: Executor
}

/** Who waits for each pending request, by its id; or only for some ids. */
export function findAskers(
  program: Program,
  run: Pick<Run, 'pending' | 'frame'>,
  only?: ReadonlySet<string>,
): ReadonlyMap<string, Asker> {
  const askers = new Map<string, Asker>()
  function search(graph: Graph, { tasks }: FrameControl): void {
    for (const task of tasks) {
      if (task.phase === 'asked' && only?.has(task.request.id) !== false)
        askers.set(task.request.id, { request: task.request, executor: getNode(graph, task.node).executor })
      if (task.phase !== 'spawned') continue
      const inner = getNode(graph, task.node).executor.children?.graph()
      if (inner) for (const child of task.brood.live) if (askers.size !== only?.size) search(inner, child.frame)
    }
  }
  if (run.pending.length > 0) search(program.graph, run.frame)
  return askers
}

/** The answer, if the node that asked will take it. */
export function acceptAnswer({ limits }: Program, asker: Asker, outside: unknown): E.Either<Fault, Answer> {
  const { request, executor } = asker
  const name = `The answer to ${quote(request.node)}`
  return pipe(
    decodeAnswer(outside, name),
    flatMap((answer) => {
      const isMeasured = 'ok' in answer && !executor.skipsSizeCheck?.(request)
      const size = checkSize(isMeasured ? answer.ok : null, isMeasured ? limits.max_value_size : Infinity, 'answer')
      if (E.isLeft(size)) return size
      const refusal = executor.refuse?.(answer, request)
      return refusal === undefined ? E.right(answer) : fail('ANSWER_INVALID', `${name} is refused: ${refusal}`)
    }),
    E.mapLeft((fault) => ({ ...fault, node: request.node })),
  )
}

/** All the answers, or the reason to refuse the call. */
export function acceptAnswers(program: Program, run: Run, answers: unknown): E.Either<Fault, Map<string, Answer>> {
  const entries = callUserCode('ANSWER_INVALID', () =>
    isObject(answers) && !(Symbol.iterator in answers) ? Object.entries<unknown>(answers) : undefined,
  )
  if (E.isLeft(entries)) return entries
  if (!entries.right)
    return fail(
      'ANSWER_INVALID',
      `The answers must be a plain object from request id to answer; found ${describe(answers)}.`,
    )
  const askers = findAskers(program, run, new Set(entries.right.map(([id]) => id)))
  const accepted = new Map<string, Answer>()
  for (const [id, outside] of entries.right) {
    const asker = askers.get(id)
    if (!asker) {
      const [first] = run.pending
      const advice = first ? `Use an id from run.pending, such as ${quote(first.id)}.` : `The run is ${run.status}.`
      return fail('REQUEST_UNKNOWN', `No pending request has the id ${quote(id)}. ${advice}`)
    }
    const answer = acceptAnswer(program, asker, outside)
    if (E.isLeft(answer)) return answer
    accepted.set(id, answer.right)
  }
  return E.right(accepted)
}
