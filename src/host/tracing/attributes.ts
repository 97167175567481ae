// The name, kind and attributes of a request's span, by OpenTelemetry's semantic conventions for generative AI.
import { type Attributes, SpanKind } from '@opentelemetry/api'
import type { Answer, Request } from '../../machine/model/executor.js'
import { getOwn, isList, isObject, type Json, type JsonObject, type MaybeJson } from '../../value/json.js'

const OPERATIONS: Readonly<Record<string, string>> = {
  llm: 'chat',
  decide: 'chat',
  decision: 'chat',
  agent: 'invoke_agent',
  tool: 'execute_tool',
  mcp: 'execute_tool',
  retrieve: 'retrieval',
}

const asObject = (value: MaybeJson): JsonObject => (isObject(value) ? value : {})
const asText = (value: MaybeJson): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined)
const asNumber = (value: MaybeJson): number | undefined => (typeof value === 'number' ? value : undefined)

const asksModel = ({ kind }: Request): boolean => ['chat', 'invoke_agent'].includes(getOwn(OPERATIONS, kind) ?? '')
const callsTool = ({ kind }: Request): boolean => getOwn(OPERATIONS, kind) === 'execute_tool'

export const getSpanKind = ({ kind }: Request): SpanKind =>
  kind === 'tool' || kind === 'agent' ? SpanKind.INTERNAL : SpanKind.CLIENT

/** A node that names no model has its model's name only once it is answered. */
export function getSpanName(request: Request, answer?: Answer): string {
  const { kind, node, payload } = request
  const operation = getOwn(OPERATIONS, kind)
  if (operation === undefined) return kind === 'http' ? (asText(payload['method']) ?? kind).toUpperCase() : kind
  const meta = asObject(answer && 'ok' in answer ? answer.meta : undefined)
  const target = kind === 'agent' ? node : (payload['model'] ?? payload['name'] ?? payload['source'] ?? meta['model'])
  return [operation, asText(target)].filter(Boolean).join(' ')
}

export function requestAttributes(request: Request): Attributes {
  const { id, node, kind, payload } = request
  const options = asObject(payload['options'])
  return {
    'stepfold.request.id': id,
    'stepfold.request.kind': kind,
    'stepfold.node': node,
    'gen_ai.operation.name': getOwn(OPERATIONS, kind),
    ...(kind === 'agent' && { 'gen_ai.agent.name': node }),
    ...(kind === 'retrieve' && { 'gen_ai.data_source.id': asText(payload['source']) }),
    ...(kind === 'http' && { 'http.request.method': getSpanName(request) }),
    ...(asksModel(request) && {
      'gen_ai.request.model': asText(payload['model']),
      'gen_ai.request.temperature': asNumber(options['temperature']),
      'gen_ai.request.top_p': asNumber(options['topP'] ?? options['top_p']),
      'gen_ai.request.max_tokens': asNumber(options['maxOutputTokens'] ?? options['max_tokens']),
      'gen_ai.output.type': kind.startsWith('deci') || payload['schema'] !== undefined ? 'json' : 'text',
    }),
    ...(callsTool(request) && {
      'gen_ai.tool.name': asText(payload['name']),
      'gen_ai.tool.call.id': asText(options['tool_call_id']),
    }),
  }
}

export function answerAttributes(request: Request, answered: MaybeJson): Attributes {
  const meta = asObject(answered)
  if (request.kind === 'http') return { 'http.response.status_code': asNumber(meta['status']) }
  if (!asksModel(request)) return {}
  const usage = asObject(meta['usage'])
  const finishReason = asText(meta['finish_reason'])
  return {
    'gen_ai.provider.name': asText(meta['provider']),
    'gen_ai.request.model': asText(request.payload['model'] ?? meta['model']),
    'gen_ai.response.model': asText(meta['model']),
    'gen_ai.response.finish_reasons': finishReason === undefined ? undefined : [finishReason],
    'gen_ai.usage.input_tokens': asNumber(usage['input_tokens']),
    'gen_ai.usage.output_tokens': asNumber(usage['output_tokens']),
    'gen_ai.usage.cache_read.input_tokens': asNumber(usage['cached_tokens']),
  }
}

const textPart = (value: Json): JsonObject => ({
  type: 'text',
  content: typeof value === 'string' ? value : JSON.stringify(value),
})

const listOf = (value: MaybeJson): readonly Json[] => (isList(value) ? value : [])

/** A workflow's message in the conventions' form. A part that is no text is kept as it is. */
function toMessage(given: Json): JsonObject {
  const message = isObject(given) ? given : { content: given }
  const { role = 'tool_calls' in message ? 'assistant' : 'user', tool_call_id: id } = message
  const content = message['parts'] ?? message['content'] ?? message['text'] ?? ''
  if (id !== undefined) return { role, parts: [{ type: 'tool_call_response', id, response: content }] }
  const said = (isList(content) ? content : content === '' ? [] : [content]).map((part) =>
    !isObject(part) || !('type' in part)
      ? textPart(part)
      : part['type'] === 'text'
        ? textPart(part['text'] ?? '')
        : part,
  )
  const calls = listOf(message['tool_calls']).map((call) => ({ ...asObject(call), type: 'tool_call' }))
  return { role, parts: [...said, ...calls] }
}

/** What was asked, which may be private. */
export function inputAttributes(request: Request): Attributes {
  const { prompt, system, messages, query, arguments: given } = request.payload
  if (callsTool(request)) return { 'gen_ai.tool.call.arguments': JSON.stringify(given) }
  if (!asksModel(request))
    return { 'gen_ai.retrieval.query.text': request.kind === 'retrieve' ? asText(query) : undefined }
  return {
    'gen_ai.system_instructions': system ? JSON.stringify([textPart(system)]) : undefined,
    'gen_ai.input.messages': JSON.stringify([...listOf(messages), ...(prompt ? [prompt] : [])].map(toMessage)),
  }
}

/** What was answered, which may be private. */
export function outputAttributes(request: Request, ok: Json, meta: MaybeJson): Attributes {
  if (callsTool(request)) return { 'gen_ai.tool.call.result': JSON.stringify(ok) }
  if (!asksModel(request)) return {}
  const message = toMessage(isObject(ok) && 'tool_calls' in ok ? ok : { role: 'assistant', content: ok })
  return {
    'gen_ai.output.messages': JSON.stringify([
      { ...message, finish_reason: asObject(meta)['finish_reason'] ?? 'stop' },
    ]),
  }
}
