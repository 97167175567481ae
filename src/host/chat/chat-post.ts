// Reads what `useChat` posts. It comes from a browser, so none of it is trusted.
import * as E from 'fp-ts/lib/Either.js'
import type { Answer } from '../../machine/model/executor.js'
import * as C from '../../value/codec.js'
import { showPath } from '../../value/finding.js'
import { isList, isObject, type Json, type JsonObject, pickKeys } from '../../value/json.js'

const Message = C.leaf<JsonObject & { readonly parts: readonly JsonObject[] }>(
  'a UIMessage of the user or the assistant',
  {},
  (value) =>
    isObject(value) &&
    (value['role'] === 'user' || value['role'] === 'assistant') &&
    isList(value['parts']) &&
    value['parts'].every(isObject),
)
const Body = C.shape({ id: C.name, messages: C.list(Message, 1) }, { trigger: C.text, messageId: C.text })

export interface ChatPost {
  readonly chatId: string
  /** Up to the user's message that is to be answered. */
  readonly messages: readonly Json[]
  /** The parts of the answer that the client has already. */
  readonly parts: readonly JsonObject[]
  readonly regenerates: boolean
}

export function readChatPost(body: unknown): E.Either<string, ChatPost> {
  const known = isObject(body) ? pickKeys(body, (key) => key in Body.required || key in Body.optional) : body
  const decoded = C.decode(Body, known)
  if (E.isLeft(decoded))
    return E.left(decoded.left.map(({ path, message }) => `${showPath(['body', ...path])}: ${message}`).join(' '))
  const { id: chatId, messages, trigger, messageId } = decoded.right
  // An approval may be given in a message that is not the last.
  const named = messages.findIndex(({ id }) => messageId !== undefined && id === messageId)
  const upTo = named < 0 ? messages : messages.slice(0, named + 1)
  const end = upTo.findLastIndex(({ role }) => role === 'user') + 1
  if (end === 0) return E.left('body.messages: There is no message of the user.')
  const parts = upTo.slice(end).flatMap((message) => message.parts)
  return E.right({ chatId, messages: upTo.slice(0, end), parts, regenerates: trigger === 'regenerate-message' })
}

/** What the client answered to the approval with this request's id. */
export function findApproval({ parts }: ChatPost, requestId: string): Answer | undefined {
  const approvals = parts.map(({ approval }) => approval).filter(isObject)
  const { approved, reason } = approvals.find(({ id }) => id === requestId) ?? {}
  return typeof approved === 'boolean' ? { ok: { approved, ...(typeof reason === 'string' && { reason }) } } : undefined
}
