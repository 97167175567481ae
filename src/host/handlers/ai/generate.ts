// One request's talk with a model: a single call, or an agent's rounds.
import type * as Sdk from 'ai'
import type { Request } from '../../../machine/model/executor.js'
import type { AgentPayload } from '../../../nodes/payloads.js'
import { validatorOf } from '../../../nodes/compile/answer-schema.js'
import * as C from '../../../value/codec.js'
import { messageOf } from '../../../value/fault.js'
import { canonical, type Json, type JsonObject, quote } from '../../../value/json.js'
import { type HandlerContext, HandlerError } from '../../handler.js'
import { importPeer } from '../../optional-import.js'
import { within } from '../timeout.js'
import { final } from '../failure.js'
import { digest } from '../idempotency-keys.js'
import { optionsOf } from '../settings.js'
import { messagesOf } from './messages.js'
import { modelFor, type ModelSettings } from './models.js'
import { rootSchema } from './output.js'
import { checkFinish, failureOf, metaOf } from './reply.js'
import { type Offered, offeredTools, runTool, type ToolSources } from './toolset.js'

export interface AiSettings extends ModelSettings, ToolSources {
  /** The most rounds of tool calls for an agent whose node has no `options.max_rounds`. Default: 10. */
  readonly maxRounds?: number
  /** For NeuronAI Studio's files: the JSON Schema that stands for each `output_class`. */
  readonly schemas?: Readonly<Record<string, JsonObject>>
  /** Masked in every answer and message, beside the endpoint's own key. */
  readonly secrets?: readonly string[]
}

const Options = C.shape(
  {},
  {
    temperature: C.number(0),
    top_p: C.number(0),
    top_k: C.integer(1),
    max_tokens: C.integer(1),
    presence_penalty: C.number(-2),
    frequency_penalty: C.number(-2),
    seed: C.integer(0),
    stop: C.either(C.list(C.name), C.name),
    reasoning_effort: C.name,
    strict: C.flag,
    tool_choice: C.oneOf('tool choice', ['auto', 'required', 'none']),
    max_rounds: C.integer(1),
    provider_options: C.record(C.object),
  },
)
type Options = C.TypeOf<typeof Options>

const TIMEOUT = 600

function callSettings(options: Options): Sdk.CallSettings & Pick<Sdk.ModelMessage, 'providerOptions'> {
  const { provider_options: providers = {}, strict = false, reasoning_effort: reasoningEffort, stop } = options
  // Strict mode is the SDK's default, and OpenAI then refuses any schema with an optional member or an open object.
  const shared = { strictJsonSchema: strict, reasoningEffort }
  return {
    temperature: options.temperature,
    topP: options.top_p,
    topK: options.top_k,
    maxOutputTokens: options.max_tokens,
    presencePenalty: options.presence_penalty,
    frequencyPenalty: options.frequency_penalty,
    seed: options.seed,
    stopSequences: stop === undefined ? undefined : [stop].flat(),
    providerOptions: {
      ...providers,
      openai: { ...shared, ...providers['openai'] },
      openaiCompatible: { ...shared, ...providers['openaiCompatible'] },
    },
  }
}

/** An MCP server checks its own arguments, by whichever draft its schemas follow. */
function inputSchema({ jsonSchema }: typeof Sdk, { server, parameters }: Offered): Sdk.Schema<Json> {
  const { misses } = validatorOf(server === undefined ? parameters : { type: 'object' })
  return jsonSchema<Json>(structuredClone(parameters), {
    validate(value) {
      const miss = misses(value as Json)
      return miss === undefined ? { success: true, value: value as Json } : { success: false, error: new Error(miss) }
    },
  })
}

export interface Said {
  readonly text: string
  /** What the model wants called. Always empty for an agent, which has called them. */
  readonly calls: readonly JsonObject[]
}

/** With `runs`, the tools are run, and their results and errors go back to the model. */
export async function generate(
  settings: AiSettings,
  { id, node, payload }: Request<string, AgentPayload>,
  context: HandlerContext,
  runs: boolean,
): Promise<Said> {
  const options = optionsOf(Options, payload)
  const messages = messagesOf(payload)
  const model = await modelFor(payload.model, settings)
  const sdk = await importPeer(() => import('ai'), 'ai')
  const offered = await offeredTools(payload, runs, settings, context.signal)
  const most = runs ? (options.max_rounds ?? settings.maxRounds ?? 10) : 0
  const ran: JsonObject[] = []
  const repeats = new Map<string, number>()
  let round = 0

  async function execute(tool: Offered, given: Json, signal: AbortSignal): Promise<unknown> {
    // The model will never see what a call in the round past the last gives, so none is made.
    if (round >= most) return null
    // After a crash the model may make other calls, so the key follows what is called, not when.
    const call = digest(canonical([tool.server ?? null, tool.name, given]))
    repeats.set(call, (repeats.get(call) ?? 0) + 1)
    const request = {
      id: `${id}/${call}.${repeats.get(call)}`,
      node,
      payload: { arguments: given, options: payload.options, timeout: payload.timeout },
    }
    const record = { ...(tool.server && { server: tool.server }), name: tool.name, arguments: given, failed: true }
    ran.push(record)
    const result = await runTool(settings, tool, request, {
      signal,
      idempotencyKey: request.id,
      streaming: false,
      dialect: 'native',
      emit() {},
      setMeta() {},
    })
    record.failed = false
    return JSON.parse(JSON.stringify(result))
  }

  const ask = (signal: AbortSignal): ReturnType<typeof sdk.generateText<Sdk.ToolSet>> =>
    sdk.generateText<Sdk.ToolSet>({
      ...callSettings(options),
      model,
      system: payload.system || undefined,
      messages,
      allowSystemInMessages: true,
      tools: Object.fromEntries(
        [...offered].map(([name, tool]) => [
          name,
          {
            description: tool.description,
            inputSchema: inputSchema(sdk, tool),
            ...(runs && { execute: (given: Json) => execute(tool, given, signal) }),
          },
        ]),
      ),
      output: {
        ...sdk.Output.text(),
        ...(payload.schema !== undefined && {
          responseFormat: Promise.resolve({
            type: 'json' as const,
            schema: structuredClone(rootSchema(payload.schema)),
          }),
        }),
      },
      // A choice that held in every round would never let an agent finish.
      prepareStep: ({ stepNumber }) =>
        (round = stepNumber) === 0 && offered.size > 0 ? { toolChoice: options.tool_choice } : {},
      stopWhen: sdk.stepCountIs(most + 1),
      maxRetries: 0,
      abortSignal: signal,
      // The SDK would fetch a URL in a message from this machine, past the hosts that the user allows.
      experimental_download: (files) => Promise.resolve(files.map(() => null)),
    })

  const reply = await within(payload.timeout ?? TIMEOUT, 'The model', context.signal, ask).catch((thrown: unknown) =>
    Promise.reject(failureOf(thrown, sdk)),
  )
  context.setMeta({ ...metaOf(reply), ...(runs && { rounds: round, tool_calls: ran }) })
  checkFinish(reply, options.max_tokens !== undefined && payload.schema === undefined)
  const wanted = reply.toolCalls.filter((call) => !call.providerExecuted)
  if (runs && wanted.length > 0)
    throw round >= most
      ? final(
          'TOO_MANY_ROUNDS',
          `The agent still calls tools after ${most} rounds. Raise options.max_rounds, or narrow its task.`,
        )
      : new HandlerError(`The model broke off amid its tool calls (finish reason: ${reply.finishReason}).`, {
          code: 'RESPONSE_INVALID',
        })

  const calls = wanted.map((call): JsonObject => {
    const tool = offered.get(call.toolName)
    // A workflow runs what it is given, so a tool that was not offered must not get through.
    if (!tool || call.invalid)
      throw new HandlerError(`The model's call of ${quote(call.toolName)} is not valid: ${messageOf(call.error)}`, {
        code: 'OUTPUT_INVALID',
      })
    return {
      id: call.toolCallId,
      ...(tool.server && { server: tool.server }),
      name: tool.name,
      arguments: call.input as Json,
      ...(call.providerMetadata && { provider_metadata: call.providerMetadata as JsonObject }),
    }
  })
  return { text: reply.text, calls }
}
