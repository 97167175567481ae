// From a `UIMessage`, as `useChat` posts it, to the AI SDK's messages for a model.
import type * as Sdk from 'ai'
import { isList, isObject, type Json, type JsonObject, pickKeys } from '../../../value/json.js'
import { finalError, describeWithCause } from '../failure.js'
import { printContent } from './content.js'

/** `toChatResponse` marks the parts of an attempt that failed, since the protocol cannot take them back. */
export const DISCARDED = { stepfold: { discarded: true } }

const isDiscarded = (part: Json): boolean =>
  isObject(part) && isObject(part['providerMetadata']) && 'stepfold' in part['providerMetadata']

const UNKNOWN_OUTCOME = 'The user approved this call, but its result was lost. It may have been carried out.'

/** Tells the model what became of a call that a person decided on, also where the client stopped before the outcome. */
function withOutcome(part: Json): Json {
  if (!isObject(part) || (part['state'] !== 'output-denied' && part['state'] !== 'approval-responded')) return part
  // A client has no note of a refusal that was given elsewhere.
  const {
    id = part['toolCallId'] ?? null,
    approved,
    reason,
  } = isObject(part['approval']) ? part['approval'] : ({} as JsonObject)
  const call = pickKeys(part, (key) => key !== 'output')
  if (approved === true) return { ...call, state: 'output-error', errorText: UNKNOWN_OUTCOME }
  const said = `The user denied this call. ${printContent(reason)}`.trim()
  return { ...call, state: 'output-denied', approval: { id, approved: false, reason: said } }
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
  const kept = parts.filter((part) => !isDiscarded(part)).map(withOutcome)
  if (kept.length === 0 && message['role'] === 'assistant') return []
  const checked = await sdk.safeValidateUIMessages({ messages: [{ id: place, ...message, parts: kept }] })
  if (!checked.success)
    throw finalError('REQUEST_INVALID', `${place} is not a UIMessage: ${describeWithCause(checked.error)}`)
  return sdk.convertToModelMessages(checked.data, { tools, ignoreIncompleteToolCalls: true })
}
