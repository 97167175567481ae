// From a workflow's `messages` to the AI SDK's.
import type { AssistantContent, ModelMessage, ToolCallPart, UserContent } from 'ai'
import type { PromptPayload } from '../../../nodes/payloads.js'
import * as C from '../../../value/codec.js'
import { type MaybeJson, isList, isObject, type Json, type JsonObject, quote } from '../../../value/json.js'
import { final } from '../failure.js'
import { decoded } from '../settings.js'
import { parseJson } from './output.js'
import { wireName } from './toolset.js'

const Role = C.oneOf('role', ['system', 'developer', 'user', 'assistant', 'tool'])
const PARTS: readonly MaybeJson[] = ['text', 'image', 'image_url', 'file', 'reasoning']

const printed = (value: MaybeJson): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value)

/** A list of parts is passed on for the SDK to check. Any other value is data, which the model gets as text. */
function contentOf(content: MaybeJson): string | Json[] {
  const isPart = (part: Json): part is JsonObject => isObject(part) && PARTS.includes(part['type'])
  if (!isList(content) || content.length === 0 || !content.every(isPart)) return printed(content)
  return content.map((part) => {
    const image = part['image_url']
    return image === undefined ? part : { type: 'image', image: (isObject(image) ? image['url'] : image) ?? null }
  })
}

/** A call as an `llm` gave it, or in OpenAI's form. */
function callOf(call: JsonObject, place: string): ToolCallPart {
  const inner = isObject(call['function']) ? call['function'] : call
  const given = inner['arguments'] ?? {}
  return {
    type: 'tool-call',
    toolCallId: decoded(C.name, call['id'], `${place}.id`),
    toolName: wireName(decoded(C.name, inner['name'], `${place}.name`)),
    input: typeof given === 'string' ? (parseJson(given) ?? given) : given,
    providerOptions: call['provider_metadata'] as ToolCallPart['providerOptions'],
  }
}

/** The earlier messages, then the prompt. A text is a user's message, and an `llm`'s own result an assistant's. */
export function messagesOf({ messages = [], prompt, system }: PromptPayload): ModelMessage[] {
  const tools = new Map<string, string>()

  function convert(given: Json, index: number): ModelMessage {
    if (typeof given === 'string') return { role: 'user', content: given }
    const place = `messages.${index}`
    const message = decoded(C.object, given, place)
    const role = decoded(Role, message['role'] ?? ('tool_calls' in message ? 'assistant' : undefined), `${place}.role`)
    const content = message['content'] ?? message['text']
    if (role === 'system' || role === 'developer') return { role: 'system', content: printed(content) }
    if (role === 'user') return { role, content: contentOf(content) as UserContent }
    if (role === 'tool') {
      const toolCallId = decoded(C.name, message['tool_call_id'], `${place}.tool_call_id`)
      const toolName = tools.get(toolCallId)
      if (toolName === undefined)
        throw final(
          'REQUEST_INVALID',
          `${place}: No earlier message has the tool call ${quote(toolCallId)}. Put the model's reply before its results.`,
        )
      const value = content === undefined ? 'null' : printed(content)
      return { role, content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } }] }
    }
    const calls = decoded(C.list(C.object), message['tool_calls'] ?? [], `${place}.tool_calls`).map((call, at) =>
      callOf(call, `${place}.tool_calls.${at}`),
    )
    for (const { toolCallId, toolName } of calls) tools.set(toolCallId, toolName)
    const said = contentOf(content)
    const parts = typeof said !== 'string' ? said : said === '' ? [] : [{ type: 'text', text: said }]
    return { role, content: [...parts, ...calls] as AssistantContent }
  }

  const earlier = messages.map(convert)
  if (prompt === '' && earlier.length > 0) return earlier
  if (prompt === '' && !system)
    throw final('REQUEST_INVALID', 'There is nothing to ask the model: "prompt" is empty, and there are no "messages".')
  return [...earlier, { role: 'user', content: prompt }]
}
