import * as E from 'fp-ts/lib/Either.js'
import { type Answer, ask, done, type Failure, type Result } from '../../machine/model/executor.js'
import type { Executor } from '../../machine/model/graph.js'
import { type Json, type JsonObject, type MaybeJson, pickKeys } from '../../value/json.js'
import { andThen, type Evaluate } from '../define.js'

/** What a node makes of an `ok`: the answer to be stored, and a label if it has labels. */
export interface ParsedAnswer {
  readonly answer: Json
  readonly label?: string
}

export interface Asking {
  readonly kind: string
  readonly payload: Evaluate<JsonObject>
  /** More of the payload: constants that show which answers are accepted. `migrate` brings these up to date. */
  readonly accepts?: Readonly<Record<string, MaybeJson>>
  /** Default: the `ok` as it is. */
  readonly take?: (ok: Json, payload: JsonObject) => E.Either<Failure, ParsedAnswer>
  /** Why an `ok` is refused, leaving the request open. */
  readonly refuse?: (ok: Json) => string | undefined
}

/** The fault that a `fail` answer stands for. */
export const toFailure = ({ fail, code, retry }: Extract<Answer, { fail: string }>): Failure => ({
  code: code === 'TIMEOUT' ? code : 'EFFECT_FAILED',
  message: fail,
  ...(code !== undefined && { answerCode: code }),
  ...(retry !== undefined && { retry }),
})

/** The outcome of an effect that has its answer. */
export const answered = ({ answer, label }: ParsedAnswer, meta?: Json): Result =>
  done({ result: meta === undefined ? { answer } : { answer, meta }, label })

/** The executor of a node that makes one request. */
export function asking({ kind, payload, accepts = {}, take, refuse }: Asking): Executor {
  const shown = Object.fromEntries(
    Object.entries(accepts).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  )
  const showsNothing = Object.keys(shown).length === 0
  return {
    asks: [kind],
    run: andThen(payload, (value) => ask(kind, showsNothing ? value : { ...value, ...shown })),
    refuse: (answer, request) => (request.kind === kind && 'ok' in answer ? refuse?.(answer.ok) : undefined),
    receive(_, answer, request) {
      if ('fail' in answer) return E.left(toFailure(answer))
      const parsed = take ? take(answer.ok, request.payload) : E.right({ answer: answer.ok })
      return E.isLeft(parsed) ? parsed : answered(parsed.right, answer.meta)
    },
    migratePayload: ({ kind: asked, payload }) =>
      asked === kind
        ? { ...pickKeys(payload, (key) => !Object.hasOwn(accepts, key) || Object.hasOwn(shown, key)), ...shown }
        : payload,
  }
}
