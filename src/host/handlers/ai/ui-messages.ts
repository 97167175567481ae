// From a `UIMessage`, as `useChat` posts it, to the AI SDK's messages for a model.
import type * as Sdk from 'ai'
import { isList, isObject, type Json, type JsonObject } from '../../../value/json.js'
import { finalError, describeWithCause } from '../failure.js'

/** `toChatResponse` marks the parts of an attempt that failed, since the protocol cannot take them back. */
export const DISCARDED = { stepfold: { discarded: true } }

const isDiscarded = (part: Json): boolean =>
  isObject(part) && isObject(part['providerMetadata']) && 'stepfold' in part['providerMetadata']

/** A call that was approved or denied, but whose outcome never arrived. */
const isUnfinished = (part: Json): boolean => isObject(part) && part['state'] === 'approval-responded'

/** The protocol can tell a client that a call was denied elsewhere, but not make it note the refusal that the SDK then wants. */
function withRefusal(part: Json): Json {
  if (!isObject(part) || part['state'] !== 'output-denied') return part
  const approval = isObject(part['approval']) ? part['approval'] : {}
  return { ...part, approval: { id: part['toolCallId'] ?? null, ...approval, approved: false } }
}

const KNOWN_PART = /^(?:text|reasoning|file|source-url|source-document|step-start|dynamic-tool|(?:tool|data)-.+)$/

export async function fromUiMessage(
  sdk: typeof Sdk,
  message: JsonObject,
  place: string,
  tools: Sdk.ToolSet,
): Promise<Sdk.ModelMessage[]> {
  const { parts } = message
  if (!isList(parts)) throw finalError('REQUEST_INVALID', `${place}.parts: Expected a list of parts.`)
  for (const [index, part] of parts.entries()) {
    const type = isObject(part) ? part['type'] : undefined
    if (typeof type !== 'string' || !KNOWN_PART.test(type))
      throw finalError(
        'REQUEST_INVALID',
        `${place}.parts.${index}: Unknown type of part ${JSON.stringify(type ?? null)}.`,
      )
  }
  const kept = parts.filter((part) => !isDiscarded(part) && !isUnfinished(part)).map(withRefusal)
  if (kept.length === 0 && message['role'] === 'assistant') return []
  const checked = await sdk.safeValidateUIMessages({ messages: [{ id: place, ...message, parts: kept }] })
  if (!checked.success)
    throw finalError('REQUEST_INVALID', `${place} is not a UIMessage: ${describeWithCause(checked.error)}`)
  return sdk.convertToModelMessages(checked.data, { tools, ignoreIncompleteToolCalls: true })
}
