// Calling a handler, so that whatever it does comes back as an answer.
import * as E from 'fp-ts/lib/Either.js'
import { decodeAnswer } from '../../machine/answers.js'
import { RetryCodec } from '../../machine/model/codecs.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import { isKind } from '../../nodes/payloads.js'
import { messageOf } from '../../value/fault.js'
import { getOwn, quote } from '../../value/json.js'
import { type FindHandler, type Handler, type CallContext, HandlerError, type Handlers } from '../handler.js'
import { toolHandler, type Tools } from '../handlers/tool.js'
import { withMasking } from '../secrets.js'
import { toFinalFailure } from './accept-answer.js'

/** A `tool` request goes to the function of its name in `tools`. Any other request goes to the handler of its kind. */
export function createHandlerLookup(handlers: Handlers = {}, tools?: Tools): FindHandler {
  const runTool = tools && (toolHandler(tools) as unknown as Handler)
  return (request) =>
    tools && isKind(request, 'tool') && Object.hasOwn(tools, request.payload.name)
      ? runTool
      : (getOwn(handlers, request.kind) as Handler | undefined)
}

function toFailure(thrown: unknown): Answer {
  const { code, retry } = thrown instanceof HandlerError ? thrown : { code: undefined, retry: undefined }
  return {
    fail: messageOf(thrown),
    ...(code !== undefined && { code }),
    ...(RetryCodec.is(retry) && retry !== Infinity && { retry }),
  }
}

/** Never rejects. Libraries quote the keys that a service turned down, so a failure's message loses its secrets. */
export async function callHandler(
  handler: Handler,
  request: Request,
  given: Omit<CallContext, 'setMeta'>,
): Promise<Answer> {
  let meta: unknown
  let isOver = false
  const context: CallContext = {
    ...given,
    setMeta: (value) => void (meta = value),
    emit: (chunk) => void (isOver || given.signal.aborted || given.emit(chunk)),
  }
  try {
    const ok = (await withMasking([], handler)(request, context)) ?? null
    return E.getOrElse(toFinalFailure)(decodeAnswer({ ok, meta }, `What the handler gave for ${quote(request.node)}`))
  } catch (thrown) {
    return toFailure(thrown)
  } finally {
    isOver = true
  }
}
