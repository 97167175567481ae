// The settings of `aiHandlers`.
import type { CallSettings, LanguageModel, ModelMessage, TelemetrySettings } from 'ai'
import * as C from '../../../value/codec.js'
import { isObject, type JsonObject } from '../../../value/json.js'
import type { McpServers } from '../mcp/types.js'
import { checkSettings, WebUrl } from '../settings.js'
import { checkTools, type Tools } from '../tool/definition.js'

/** A model of the AI SDK, from any provider. */
export type Model = Exclude<LanguageModel, string>

export interface Endpoint {
  /** Such as `http://localhost:11434/v1`. There is no default: a prompt goes only where you say. */
  readonly baseURL: string
  readonly apiKey?: string
  readonly headers?: Readonly<Record<string, string>>
  /** For a server that has JSON mode but takes no schema: the schema then goes into a system message. */
  readonly jsonMode?: boolean
}

/** The options of the AI SDK's `generateText`, under its own names. A node's `options` win over them. */
export interface CallOptions extends Omit<CallSettings, 'abortSignal'> {
  readonly providerOptions?: ModelMessage['providerOptions']
  readonly experimental_telemetry?: TelemetrySettings
  /** Passed on to each tool of the AI SDK. */
  readonly experimental_context?: unknown
}

export interface AiSettings extends CallOptions {
  /** For nodes that name no model: a model, or a name. */
  readonly model?: Model | string
  /** By the name that a node gives as `model`: a model, or another name for the provider or the endpoint. */
  readonly models?: Readonly<Record<string, Model | string>>
  /** Gives the model of any other name. An AI SDK provider, such as `anthropic`, is such a function. */
  readonly provider?: (name: string) => Model
  /** Without a `provider`, other names go to this OpenAI-compatible endpoint. */
  readonly endpoint?: Endpoint
  /** The functions that a node's `tools` may name. */
  readonly tools?: Tools
  /** The servers that a node's `tools` may name, from `mcpServers`. */
  readonly mcp?: McpServers
  /** The most rounds of tool calls for an agent whose node has no `options.max_rounds`. Default: 10. */
  readonly maxRounds?: number
  /** For NeuronAI Studio's files: the JSON Schema that stands for each `output_class`. */
  readonly schemas?: Readonly<Record<string, JsonObject>>
  /** Masked in every answer and message, beside the endpoint's own key. */
  readonly secrets?: readonly string[]
}

/** The call options that a node's `options` may hold as well. */
export const SHARED_CALL_OPTIONS = {
  maxOutputTokens: C.integer(1),
  temperature: C.number(0),
  topP: C.number(0),
  topK: C.integer(1),
  presencePenalty: C.number(-2),
  frequencyPenalty: C.number(-2),
  stopSequences: C.list(C.name),
  seed: C.integer(0),
  headers: C.object,
  providerOptions: C.record(C.object),
  experimental_telemetry: C.object,
}

const Model = C.leaf(
  "a model's name, or a model of the AI SDK",
  {},
  (value) => C.name.is(value) || (isObject(value) && 'doGenerate' in value),
)
const Endpoint = C.shape({ baseURL: WebUrl }, { apiKey: C.text, headers: C.record(C.text), jsonMode: C.flag })

export const AI_SETTINGS = {
  ...SHARED_CALL_OPTIONS,
  maxRetries: C.integer(0),
  timeout: C.either(C.number(0), C.object),
  experimental_context: C.json,
  model: Model,
  models: C.record(Model),
  provider: C.leaf('a function from a name to a model', {}, (value) => typeof value === 'function'),
  endpoint: C.object,
  tools: C.object,
  mcp: C.object,
  maxRounds: C.integer(1),
  schemas: C.record(C.object),
  secrets: C.list(C.text),
}

export function checkAiSettings(settings: AiSettings): void {
  checkSettings(C.shape({}, AI_SETTINGS), settings, 'ai')
  if (settings.endpoint) checkSettings(Endpoint, settings.endpoint, 'ai.endpoint')
  checkTools(settings.tools ?? {})
}
