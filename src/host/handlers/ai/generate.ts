// One request's talk with a model: a single call, or an agent's rounds.
import type * as Sdk from 'ai'
import type { Request } from '../../../machine/model/executor.js'
import type { AgentPayload } from '../../../nodes/payloads.js'
import type { Json, JsonObject } from '../../../value/json.js'
import { type CallContext, HandlerError } from '../../handler.js'
import { importPeer } from '../../optional-import.js'
import { finalError } from '../failure.js'
import { keepsLargeIntegers } from '../parse-json.js'
import { withTimeout } from '../timeout.js'
import { mergeCallOptions, readNodeOptions } from './call-options.js'
import { toConversation } from './messages.js'
import { chooseMiddleware } from './middleware.js'
import { resolveModel } from './models.js'
import { toObjectSchema } from './output.js'
import { readStream } from './read-stream.js'
import { checkFinish, toHandlerError, buildMeta, type Reply } from './reply.js'
import { type RunTool, toSdkTools } from './sdk-tools.js'
import type { AiSettings } from './settings.js'
import { contentBesideCalls, readToolCall } from './tool-calls.js'
import { createToolRunner } from './tool-runner.js'
import { findOfferedTools } from './toolset.js'
import { findUnsupported } from './warnings.js'

const TIMEOUT = 600
export const DEFAULT_MAX_ROUNDS = 10

export type Generated = {
  readonly text: string
  /** What the model wants called. Always empty for an agent, which has called them. */
  readonly tool_calls: readonly JsonObject[]
  readonly content?: Json
}

type Call = Parameters<typeof Sdk.generateText<Sdk.ToolSet>>[0] & Parameters<typeof Sdk.streamText<Sdk.ToolSet>>[0]

/** The SDK is told the schema, but gives the text: `extractValue` reads it, and the core checks it. */
const createOutput = (sdk: typeof Sdk, schema: Json | undefined): Call['output'] => ({
  ...sdk.Output.text(),
  ...(schema !== undefined && {
    responseFormat: Promise.resolve({ type: 'json' as const, schema: structuredClone(toObjectSchema(schema)) }),
  }),
})

const unfinishedAgentError = (round: number, maxRounds: number, { finishReason }: Reply): Error =>
  round >= maxRounds
    ? finalError(
        'TOO_MANY_ROUNDS',
        `The agent still calls tools after ${maxRounds} rounds. Raise options.max_rounds, or narrow its task.`,
      )
    : new HandlerError(`The model broke off amid its tool calls (finish reason: ${finishReason}).`, {
        code: 'RESPONSE_INVALID',
      })

/** With `runs`, the tools are run, and their results and errors go back to the model. */
export async function generate(
  settings: AiSettings,
  request: Request<string, AgentPayload>,
  context: CallContext,
  runs: boolean,
): Promise<Generated> {
  const { payload } = request
  const options = readNodeOptions(payload)
  const callOptions = mergeCallOptions(settings, options)
  const model = await resolveModel(payload.model, settings, context.streaming)
  const sdk = await importPeer(() => import('ai'), 'ai')
  const offered = await findOfferedTools(payload, runs, settings, context)
  const maxRounds = runs ? (options.max_rounds ?? settings.maxRounds ?? DEFAULT_MAX_ROUNDS) : 0
  const runner = createToolRunner(settings, request, context)
  let round = 0
  // The model will never see what a call in the round past the last gives, so none is made.
  const runTool: RunTool = (...call) => (round < maxRounds ? runner.run(...call) : Promise.resolve(null))
  const tools = await toSdkTools(sdk, offered, runs ? runTool : undefined)
  const { system, messages, warnings } = await toConversation(sdk, payload, tools)
  const middleware = chooseMiddleware(model, keepsLargeIntegers(context))

  const call: Call = {
    ...callOptions,
    model,
    system,
    messages,
    allowSystemInMessages: true,
    tools,
    output: createOutput(sdk, payload.schema),
    prepareStep(step) {
      round = step.stepNumber
      return {
        // By now the SDK has brought the model to its latest version, which is what it can wrap.
        model: sdk.wrapLanguageModel({
          model: step.model as Parameters<typeof sdk.wrapLanguageModel>[0]['model'],
          middleware,
        }),
        // A choice that held in every round would never let an agent finish.
        ...(round === 0 && offered.size > 0 && { toolChoice: options.toolChoice ?? options.tool_choice }),
      }
    },
    stopWhen: [sdk.stepCountIs(maxRounds + 1), () => runner.configurationErrors.length > 0],
    // The SDK would fetch a URL in a message from this machine, past the hosts that the user allows.
    experimental_download: (files) => Promise.resolve(files.map(() => null)),
  }
  const ask = (abortSignal: AbortSignal): Promise<Reply> =>
    context.streaming
      ? readStream(sdk.streamText({ ...call, abortSignal, onError() {} }), context.emit)
      : sdk.generateText({ ...call, abortSignal })

  const reply = await withTimeout(payload.timeout ?? TIMEOUT, 'The model', context.signal, ask).catch(
    (thrown: unknown) => Promise.reject(toHandlerError(thrown, sdk)),
  )
  const meta = buildMeta(reply, [...warnings, ...findUnsupported(model, payload, options)])
  context.setMeta({
    provider: model.provider.replace(/\..*/, ''),
    ...meta,
    ...(runs && { rounds: round, tool_calls: runner.calls }),
  })
  if (runner.configurationErrors[0]) throw runner.configurationErrors[0]
  checkFinish(reply, callOptions.maxOutputTokens !== undefined && payload.schema === undefined)
  const wanted = reply.toolCalls.filter((one) => !one.providerExecuted)
  if (wanted.length === 0) return { text: reply.text, tool_calls: [] }
  if (runs) throw unfinishedAgentError(round, maxRounds, reply)
  const execution = { messages, abortSignal: context.signal, experimental_context: settings.experimental_context }
  const calls = wanted.map((one) => readToolCall(one, offered, options.invalid_calls === 'return', execution))
  return { text: reply.text, tool_calls: await Promise.all(calls), ...contentBesideCalls(reply) }
}
