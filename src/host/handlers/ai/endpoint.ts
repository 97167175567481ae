// Models behind an endpoint that speaks OpenAI's chat protocol.
import * as C from '../../../value/codec.js'
import { isList, isObject, type JsonObject } from '../../../value/json.js'
import { importPeer } from '../../optional-import.js'
import { secretsOf, secretsOfUrl } from '../../secrets.js'
import { WebUrl } from '../settings.js'
import type { Model } from './models.js'

export interface Endpoint {
  /** Such as `http://localhost:11434/v1`. There is no default: a prompt goes only where you say. */
  readonly baseURL: string
  readonly apiKey?: string
  readonly headers?: Readonly<Record<string, string>>
  /** For a server that has JSON mode but takes no schema: the schema then goes into a system message. */
  readonly jsonMode?: boolean
}

export const Endpoint = C.shape({ baseURL: WebUrl }, { apiKey: C.text, headers: C.record(C.text), jsonMode: C.flag })

export const secretsOfEndpoint = ({ baseURL, apiKey = '', headers }: Endpoint): string[] => [
  apiKey,
  ...secretsOfUrl(baseURL),
  ...secretsOf(headers),
]

function inJsonMode(body: JsonObject): JsonObject {
  const { response_format: format, messages } = body
  if (!isObject(format) || !isObject(format['json_schema']) || !isList(messages)) return body
  const content = `Answer with JSON that fits this JSON Schema: ${JSON.stringify(format['json_schema']['schema'])}`
  return { ...body, response_format: { type: 'json_object' }, messages: [{ role: 'system', content }, ...messages] }
}

/** OpenAI's reasoning models refuse `max_tokens`, which is the only name that many other servers know. */
export function adaptBody({ baseURL, jsonMode }: Endpoint, body: JsonObject): JsonObject {
  const { max_tokens: most, ...rest } = body
  const isOpenAi = /(?:^|\.)openai(?:\.azure)?\.com$/.test(new URL(baseURL).hostname)
  const named = isOpenAi && most !== undefined ? { ...rest, max_completion_tokens: most } : body
  return jsonMode ? inJsonMode(named) : named
}

export const PEERS = ['ai', '@ai-sdk/openai-compatible']

export async function modelAt(endpoint: Endpoint, name: string): Promise<Model> {
  const { createOpenAICompatible } = await importPeer(() => import('@ai-sdk/openai-compatible'), ...PEERS)
  const { origin, pathname, searchParams } = new URL(endpoint.baseURL)
  return createOpenAICompatible({
    name: 'openai',
    baseURL: origin + pathname,
    ...(searchParams.size > 0 && { queryParams: Object.fromEntries(searchParams) }),
    apiKey: endpoint.apiKey?.trim(),
    headers: endpoint.headers,
    supportsStructuredOutputs: true,
    transformRequestBody: (body) => adaptBody(endpoint, body),
  }).chatModel(name)
}
