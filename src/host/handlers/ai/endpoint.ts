// Models behind an endpoint that speaks OpenAI's chat protocol.
import { isList, isObject, type JsonObject } from '../../../value/json.js'
import { importPeer } from '../../optional-import.js'
import { findSecrets, findUrlSecrets } from '../../secrets.js'
import { parseExactly } from '../parse-json.js'
import type { Endpoint, Model } from './settings.js'

export const findEndpointSecrets = ({ baseURL, apiKey = '', headers }: Endpoint): string[] => [
  apiKey,
  ...findUrlSecrets(baseURL),
  ...findSecrets(headers),
]

function toJsonMode(body: JsonObject): JsonObject {
  const { response_format: format, messages } = body
  if (!isObject(format) || !isObject(format['json_schema']) || !isList(messages)) return body
  const content = `Answer with JSON that fits this JSON Schema: ${JSON.stringify(format['json_schema']['schema'])}`
  return { ...body, response_format: { type: 'json_object' }, messages: [{ role: 'system', content }, ...messages] }
}

const OPENAI_HOSTS =
  /(?:^|\.)(?:openai\.com|(?:openai|services\.ai|cognitiveservices)\.azure\.(?:com|us|cn)|api\.cognitive\.microsoft\.com)$/

/** OpenAI's reasoning models refuse `max_tokens`, which is the only name that many other servers know. */
export function adaptBody({ baseURL, jsonMode }: Endpoint, body: JsonObject): JsonObject {
  const { max_tokens: most, ...rest } = body
  const isOpenAi = OPENAI_HOSTS.test(new URL(baseURL).hostname)
  const named = isOpenAi && most !== undefined ? { ...rest, max_completion_tokens: most } : body
  return jsonMode ? toJsonMode(named) : named
}

/** A server that cannot stream answers with a whole completion, which is then read as a stream of one event. */
const fetchStream: typeof fetch = async (url, init) => {
  const response = await fetch(url, init)
  if (!response.ok || !response.headers.get('content-type')?.includes('application/json')) return response
  const text = await response.text()
  const completion = parseExactly(text)
  if (!isObject(completion)) return new Response(text, response)
  const choices = (isList(completion['choices']) ? completion['choices'] : []).filter(isObject).map((choice) => {
    const { message = {}, finish_reason } = choice
    const calls = isObject(message) && isList(message['tool_calls']) ? message['tool_calls'].filter(isObject) : []
    const tool_calls = calls.map((call, index) => ({ ...call, index }))
    return { delta: { ...(isObject(message) && message), tool_calls }, finish_reason: finish_reason ?? 'unknown' }
  })
  const event = `data: ${JSON.stringify({ ...completion, choices })}\n\n`
  return new Response(event, { headers: { 'content-type': 'text/event-stream' } })
}

const PEERS = ['ai', '@ai-sdk/openai-compatible']

export async function createEndpointModel(endpoint: Endpoint, name: string, streams: boolean): Promise<Model> {
  const { createOpenAICompatible } = await importPeer(() => import('@ai-sdk/openai-compatible'), ...PEERS)
  const { origin, pathname, searchParams } = new URL(endpoint.baseURL)
  return createOpenAICompatible({
    name: 'openai',
    baseURL: origin + pathname,
    ...(searchParams.size > 0 && { queryParams: Object.fromEntries(searchParams) }),
    apiKey: endpoint.apiKey?.trim(),
    headers: endpoint.headers,
    supportsStructuredOutputs: true,
    includeUsage: true,
    ...(streams && { fetch: fetchStream }),
    transformRequestBody: (body) => adaptBody(endpoint, body),
  }).chatModel(name)
}
