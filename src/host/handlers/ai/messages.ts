// From a workflow's `messages` to the AI SDK's. A message may be a text, an `llm`'s own result, or in the form of
// OpenAI's protocol, a `ModelMessage` or a `UIMessage`.
import type * as Sdk from 'ai'
import type { PromptPayload } from '../../../nodes/payloads.js'
import * as C from '../../../value/codec.js'
import { getOwn, isList, isObject, type Json, type JsonObject, quoteAll } from '../../../value/json.js'
import { finalError } from '../failure.js'
import { parseExactly } from '../parse-json.js'
import { decodeOrRefuse } from '../settings.js'
import { hasType, printContent, toParts, toToolOutput } from './content.js'
import { toProviderName } from './toolset.js'
import { fromUiMessage } from './ui-messages.js'

const Role = C.oneOf('role', ['system', 'developer', 'user', 'assistant', 'tool'])

/** A call as an `llm` gave it, or in OpenAI's form. */
function toCallPart(call: JsonObject, place: string): JsonObject {
  const inner = isObject(call['function']) ? call['function'] : call
  const given = inner['arguments'] ?? {}
  const input = typeof given === 'string' ? parseExactly(given) : given
  const google = isObject(call['extra_content']) ? call['extra_content']['google'] : undefined
  const thoughtSignature = isObject(google) ? google['thought_signature'] : undefined
  const providerOptions = call['provider_metadata'] ?? (thoughtSignature ? { google: { thoughtSignature } } : undefined)
  return {
    type: 'tool-call',
    toolCallId: decodeOrRefuse(C.name, call['id'], `${place}.id`),
    toolName: toProviderName(decodeOrRefuse(C.name, inner['name'], `${place}.name`)),
    // Providers refuse arguments that are no object, even those of a call that their own model got wrong.
    input: isObject(input) ? input : {},
    ...(providerOptions && { providerOptions }),
  }
}

function toAssistantParts(message: JsonObject, said: string | JsonObject[], place: string): JsonObject[] {
  const calls = decodeOrRefuse(C.list(C.object), message['tool_calls'] ?? [], `${place}.tool_calls`)
  const reasoning = message['reasoning_content']
  return [
    ...(typeof reasoning === 'string' && reasoning !== '' ? [{ type: 'reasoning', text: reasoning }] : []),
    ...(typeof said !== 'string' ? said : said === '' ? [] : [{ type: 'text', text: said }]),
    ...calls.map((call, index) => toCallPart(call, `${place}.tool_calls.${index}`)),
  ]
}

/** The message's own options, with its `name` where a provider of OpenAI's chat protocol finds it. */
function readProviderOptions({ name, providerOptions }: JsonObject): { readonly providerOptions?: JsonObject } {
  const given = isObject(providerOptions) ? providerOptions : undefined
  if (typeof name !== 'string') return given ? { providerOptions: given } : {}
  return { providerOptions: { openaiCompatible: { name }, ...given } }
}

/** A system's, user's or assistant's message, for the SDK to check. */
function toSpokenMessage(role: C.TypeOf<typeof Role>, message: JsonObject, place: string): JsonObject {
  const content = message['content'] ?? message['text']
  const options = readProviderOptions(message)
  if (role === 'assistant')
    return { role, content: toAssistantParts(message, toParts(content, `${place}.content`), place), ...options }
  if (content === undefined) throw finalError('REQUEST_INVALID', `${place}.content: Expected a value, found null.`)
  if (role !== 'user') return { role: 'system', content: printContent(content), ...options }
  const said = toParts(content, `${place}.content`)
  const parts = typeof said === 'string' ? [{ type: 'text', text: said }] : said
  // For a message of one text, the SDK sends the options of the part, not those of the message.
  const [only] = parts.length === 1 ? parts.filter((part) => part.type === 'text') : []
  return { role, content: only && 'name' in message ? [{ ...options, ...only }] : said, ...options }
}

export interface Conversation {
  readonly system?: string
  readonly messages: Sdk.ModelMessage[]
  readonly warnings: readonly string[]
}

/** The earlier messages, then the prompt. */
export async function toConversation(
  sdk: typeof Sdk,
  { messages: given = [], prompt, system }: PromptPayload,
  tools: Sdk.ToolSet,
): Promise<Conversation> {
  const messages: Sdk.ModelMessage[] = []
  const calls = new Map<string, Sdk.ToolCallPart>()
  const warnings: string[] = []

  async function toResultMessage(message: JsonObject, place: string): Promise<Sdk.ToolModelMessage> {
    const toolCallId = decodeOrRefuse(C.name, message['tool_call_id'], `${place}.tool_call_id`)
    const { toolName = 'unknown', input } = calls.get(toolCallId) ?? {}
    const result = message['content'] ?? message['text'] ?? null
    const output =
      message['is_error'] === true
        ? { type: 'error-text' as const, value: printContent(result) }
        : ((await getOwn(tools, toolName)?.toModelOutput?.({ toolCallId, input, output: result })) ??
          toToolOutput(result))
    return { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] }
  }

  async function convert(one: Json, place: string): Promise<readonly unknown[]> {
    if (typeof one === 'string') return [{ role: 'user', content: one }]
    const message = decodeOrRefuse(C.object, one, place)
    const role = decodeOrRefuse(
      Role,
      message['role'] ?? ('tool_calls' in message ? 'assistant' : undefined),
      `${place}.role`,
    )
    if ('parts' in message) return fromUiMessage(sdk, message, place, tools)
    if (!['content', 'text', 'tool_calls'].some((key) => key in message))
      throw finalError(
        'REQUEST_INVALID',
        `${place}: "content" is missing. The message has ${quoteAll(Object.keys(message))}.`,
      )
    if (role !== 'tool') return [toSpokenMessage(role, message, place)]
    const { content } = message
    const isModelMessage = !('tool_call_id' in message) && isList(content)
    if (!isModelMessage) return [await toResultMessage(message, place)]
    return [{ ...message, content: content.filter((part) => !hasType(part, 'tool-approval-response')) }]
  }

  /** A window over a history may cut a call off, and providers refuse its result alone. */
  function hasCall(part: Sdk.ToolContent[number]): boolean {
    if (part.type !== 'tool-result') return false
    if (!calls.has(part.toolCallId)) warnings.push('A tool result was left out, since no earlier message has its call.')
    return calls.has(part.toolCallId)
  }

  function add(message: Sdk.ModelMessage): void {
    if (message.role === 'tool') {
      const content = message.content.filter(hasCall)
      if (content.length > 0) messages.push({ ...message, content })
      return
    }
    messages.push(message)
    if (message.role !== 'assistant' || typeof message.content === 'string') return
    for (const part of message.content) if (part.type === 'tool-call') calls.set(part.toolCallId, part)
  }

  for (const [index, one] of given.entries()) {
    const place = `messages.${index}`
    for (const converted of await convert(one, place)) {
      const checked = sdk.modelMessageSchema.safeParse(converted)
      if (!checked.success)
        throw finalError('REQUEST_INVALID', `${place} has a part that is malformed, or that its role cannot have.`)
      add(checked.data)
    }
  }
  if (prompt !== '') messages.push({ role: 'user', content: prompt })
  if (messages.length > 0) return { system: system || undefined, messages, warnings }
  // Several providers refuse a conversation with no user's message, or with an empty one.
  if (system) return { messages: [{ role: 'user', content: system }], warnings }
  throw finalError(
    'REQUEST_INVALID',
    'There is nothing to ask the model: "prompt" is empty, and there are no "messages".',
  )
}
