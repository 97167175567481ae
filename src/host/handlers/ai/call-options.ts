// From the handler's settings and a node's `options` to the options of one call of the AI SDK.
import type { AgentPayload } from '../../../nodes/payloads.js'
import * as C from '../../../value/codec.js'
import { readOptions } from '../settings.js'
import { type AiSettings, type CallOptions, SHARED_CALL_OPTIONS } from './settings.js'

const ToolChoice = C.either(
  C.oneOf('tool choice', ['auto', 'required', 'none']),
  C.shape({ type: C.exactly('tool'), toolName: C.name }, {}),
)

/** A node may spell an option as the AI SDK does, or as OpenAI's protocol does. */
const NodeOptions = C.shape(
  {},
  {
    ...SHARED_CALL_OPTIONS,
    top_p: C.number(0),
    top_k: C.integer(1),
    max_tokens: C.integer(1),
    presence_penalty: C.number(-2),
    frequency_penalty: C.number(-2),
    stop: C.either(C.list(C.name), C.name),
    provider_options: C.record(C.object),
    reasoning_effort: C.name,
    strict: C.flag,
    toolChoice: ToolChoice,
    tool_choice: ToolChoice,
    max_rounds: C.integer(1),
    invalid_calls: C.oneOf('way to treat invalid calls', ['fail', 'return']),
  },
)
export type NodeOptions = C.TypeOf<typeof NodeOptions>

export const readNodeOptions = (payload: AgentPayload): NodeOptions => readOptions(NodeOptions, payload)

function mergeProviderOptions(settings: AiSettings, node: NodeOptions): CallOptions['providerOptions'] {
  // Strict mode is the SDK's default, and OpenAI then refuses any schema with an optional member or an open object.
  const forOpenAi = (options: object): CallOptions['providerOptions'] => ({
    openai: { ...options },
    openaiCompatible: { ...options },
  })
  const layers = [
    forOpenAi({ strictJsonSchema: false }),
    settings.providerOptions,
    node.strict === undefined ? undefined : forOpenAi({ strictJsonSchema: node.strict }),
    node.reasoning_effort === undefined ? undefined : forOpenAi({ reasoningEffort: node.reasoning_effort }),
    node.provider_options,
    node.providerOptions,
  ]
  const merged = new Map<string, object>()
  for (const [provider, options] of layers.flatMap((layer) => Object.entries<object>(layer ?? {})))
    merged.set(provider, { ...merged.get(provider), ...options })
  return Object.fromEntries(merged) as CallOptions['providerOptions']
}

export function mergeCallOptions(settings: AiSettings, node: NodeOptions): CallOptions {
  const stop = node.stopSequences ?? node.stop ?? settings.stopSequences
  return {
    temperature: node.temperature ?? settings.temperature,
    topP: node.topP ?? node.top_p ?? settings.topP,
    topK: node.topK ?? node.top_k ?? settings.topK,
    maxOutputTokens: node.maxOutputTokens ?? node.max_tokens ?? settings.maxOutputTokens,
    presencePenalty: node.presencePenalty ?? node.presence_penalty ?? settings.presencePenalty,
    frequencyPenalty: node.frequencyPenalty ?? node.frequency_penalty ?? settings.frequencyPenalty,
    seed: node.seed ?? settings.seed,
    stopSequences: stop === undefined ? undefined : [stop].flat(),
    headers: { ...settings.headers, ...(node.headers as CallOptions['headers']) },
    providerOptions: mergeProviderOptions(settings, node),
    experimental_telemetry: { ...settings.experimental_telemetry, ...node.experimental_telemetry },
    experimental_context: settings.experimental_context,
    timeout: settings.timeout,
    // By default only the node's `retry` tries again, since its attempts are journalled.
    maxRetries: settings.maxRetries ?? 0,
  }
}
