// Calling a handler, so that whatever it does comes back as an answer.
import * as E from 'fp-ts/lib/Either.js'
import { decodeAnswer, Retry } from '../../machine/answers.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import { messageOf } from '../../value/fault.js'
import { getOwn, quote } from '../../value/json.js'
import { type Handler, type HandlerContext, HandlerError, type Handlers } from '../handler.js'
import { guarded } from '../secrets.js'
import { toFinalFailure } from './accept-answer.js'

export const handlerFor = (handlers: Handlers, { kind }: Request): Handler | undefined =>
  getOwn(handlers, kind) as Handler | undefined

function failureOf(thrown: unknown): Answer {
  const { code, retry } = thrown instanceof HandlerError ? thrown : { code: undefined, retry: undefined }
  return {
    fail: messageOf(thrown),
    ...(code !== undefined && { code }),
    ...(Retry.is(retry) && retry !== Infinity && { retry }),
  }
}

/** Never rejects. Libraries quote the keys that a service turned down, so a failure's message loses its secrets. */
export async function callHandler(
  handler: Handler,
  request: Request,
  { signal, idempotencyKey, emit, streaming }: Omit<HandlerContext, 'setMeta'>,
): Promise<Answer> {
  let meta: unknown
  let isOver = false
  const context: HandlerContext = {
    signal,
    idempotencyKey,
    streaming,
    setMeta: (given) => void (meta = given),
    emit: (chunk) => void (isOver || signal.aborted || emit(chunk)),
  }
  try {
    const ok = (await guarded([], handler)(request, context)) ?? null
    return E.getOrElse(toFinalFailure)(decodeAnswer({ ok, meta }, `What the handler gave for ${quote(request.node)}`))
  } catch (thrown) {
    return failureOf(thrown)
  } finally {
    isOver = true
  }
}
