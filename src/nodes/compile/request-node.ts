import * as E from 'fp-ts/lib/Either.js'
import { type Answer, ask, done, type Executor, type Failure, type Result } from '../../machine/model/executor.js'
import type { Json, JsonObject } from '../../value/json.js'
import { andThen, type Evaluate } from '../define.js'

/** What a node makes of an `ok`: the answer to be stored, and a label if it has labels. */
export interface ParsedAnswer {
  readonly answer: Json
  readonly label?: string
}

export interface Asking {
  readonly kind: string
  readonly payload: Evaluate<JsonObject>
  /** Default: the `ok` as it is. */
  readonly take?: (ok: Json, payload: JsonObject) => E.Either<Failure, ParsedAnswer>
  /** Why an `ok` is refused, leaving the request open. */
  readonly refuse?: (ok: Json) => string | undefined
}

/** The fault that a `fail` answer stands for. */
export const failureOf = ({ fail, code, retry }: Extract<Answer, { fail: string }>): Failure => ({
  code: code === 'TIMEOUT' ? code : 'EFFECT_FAILED',
  message: fail,
  ...(code !== undefined && { answerCode: code }),
  ...(retry !== undefined && { retry }),
})

/** The outcome of an effect that has its answer. */
export const answered = ({ answer, label }: ParsedAnswer, meta?: Json): Result =>
  done({ result: meta === undefined ? { answer } : { answer, meta }, label })

/** The executor of a node that makes one request. */
export const asking = ({ kind, payload, take, refuse }: Asking): Executor => ({
  asks: [kind],
  run: andThen(payload, (value) => ask(kind, value)),
  refuse: (answer, request) => (request.kind === kind && 'ok' in answer ? refuse?.(answer.ok) : undefined),
  receive(_, answer, request) {
    if ('fail' in answer) return E.left(failureOf(answer))
    const taken = take ? take(answer.ok, request.payload) : E.right({ answer: answer.ok })
    return E.isLeft(taken) ? taken : answered(taken.right, answer.meta)
  },
})
