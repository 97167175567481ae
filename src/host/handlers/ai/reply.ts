// What a model's reply or error means for the run.
import type * as Sdk from 'ai'
import type { JsonObject } from '../../../value/json.js'
import { HandlerError } from '../../handler.js'
import { finalError, describeWithCause } from '../failure.js'
import { statusError } from '../status.js'

export type Reply = Pick<
  Sdk.GenerateTextResult<Sdk.ToolSet, never>,
  'text' | 'toolCalls' | 'finishReason' | 'rawFinishReason' | 'totalUsage' | 'steps' | 'response'
>

/** The SDK calls every reason that it does not know `other`, whether or not the reply is whole. */
function classifyFinish({ finishReason, rawFinishReason: raw }: Reply): Sdk.FinishReason {
  if (finishReason !== 'other' || !raw) return finishReason
  if (/length|max_?(?:output_)?tokens|context/i.test(raw)) return 'length'
  if (/filter|safety|sensitive|recitation|refus|guardrail/i.test(raw)) return 'content-filter'
  return /^(?:stop|eos|end|complete|finish(?:ed)?$|normal|tool_?(?:use|call)|function_call|unknown$)/i.test(raw)
    ? 'other'
    : 'error'
}

/** Counts are summed over an agent's rounds, and null where the provider gives none. */
export function buildMeta(reply: Reply, ownWarnings: readonly string[]): JsonObject {
  const { totalUsage: usage, response, steps } = reply
  const warnings = new Set([
    ...ownWarnings,
    ...steps
      .flatMap((step) => step.warnings ?? [])
      .map((warning) => ('message' in warning ? warning.message : `${warning.type}: ${warning.feature}`)),
  ])
  return {
    model: response.modelId,
    finish_reason: classifyFinish(reply).replace('-', '_'),
    usage: {
      input_tokens: usage.inputTokens ?? null,
      output_tokens: usage.outputTokens ?? null,
      total_tokens: usage.totalTokens ?? null,
      cached_tokens: usage.inputTokenDetails.cacheReadTokens ?? null,
      reasoning_tokens: usage.outputTokenDetails.reasoningTokens ?? null,
    },
    ...(warnings.size > 0 && { warnings: [...warnings] }),
  }
}

/** Refuses a reply that would pass for an answer but is none. `mayBeCut` is for a text whose length the node limits. */
export function checkFinish(reply: Reply, mayBeCut: boolean): void {
  const { text, toolCalls, rawFinishReason } = reply
  const finishReason = classifyFinish(reply)
  const isEmpty = text.trim() === '' && toolCalls.length === 0
  if (finishReason === 'content-filter')
    throw finalError('REFUSED', `The model refused to answer${text ? `: ${text}` : '.'}`)
  if (finishReason === 'length' && (!mayBeCut || isEmpty || toolCalls.length > 0))
    throw new HandlerError(
      "The model's reply was cut off at its limit of tokens. Raise options.max_tokens, or ask for less.",
      { code: 'TRUNCATED' },
    )
  if (finishReason === 'error' || (isEmpty && finishReason !== 'stop'))
    throw new HandlerError(
      `The model broke off without a whole answer (finish reason: ${rawFinishReason ?? finishReason}).`,
      {
        code: 'RESPONSE_INVALID',
      },
    )
}

const BAD_REQUEST =
  /^AI_(?:InvalidPrompt|InvalidArgument|InvalidDataContent|InvalidMessageRole|MessageConversion|MissingToolResults|UnsupportedFunctionality)Error$/
const NOT_SET_UP = /^AI_(?:LoadAPIKey|LoadSetting|NoSuchModel|NoSuchProvider|UnsupportedModelVersion)Error$/

export function toHandlerError(thrown: unknown, sdk: typeof Sdk): HandlerError {
  if (thrown instanceof HandlerError) return thrown
  if (sdk.RetryError.isInstance(thrown)) return toHandlerError(thrown.lastError, sdk)
  const message = `The model call failed: ${describeWithCause(thrown)}`
  if (!sdk.APICallError.isInstance(thrown)) {
    const name = thrown instanceof Error ? thrown.name : ''
    if (name === 'TimeoutError') return new HandlerError(message, { code: 'TIMEOUT' })
    if (BAD_REQUEST.test(name)) return finalError('REQUEST_INVALID', message)
    if (NOT_SET_UP.test(name)) return finalError('NOT_CONFIGURED', message)
    return new HandlerError(message, { code: 'RESPONSE_INVALID' })
  }
  const { statusCode: status, responseHeaders, responseBody = '', data } = thrown
  if (status === undefined) return new HandlerError(message, { code: 'CONNECTION_FAILED' })
  if (status < 300)
    return new HandlerError(
      `The model's server gave a reply that cannot be read: ${responseBody || describeWithCause(thrown)}`,
      { code: 'RESPONSE_INVALID' },
    )
  const said = `The model's server answered ${status}: ${data === undefined && responseBody ? responseBody : thrown.message}`
  // OpenAI reports an empty account as 429, and no wait fills it.
  if (responseBody.includes('insufficient_quota')) return finalError(`HTTP_${status}`, said)
  // Providers use 409 for a lock that timed out.
  if (status === 409) return new HandlerError(said, { code: 'HTTP_409' })
  return statusError(said, status, responseHeaders)
}
