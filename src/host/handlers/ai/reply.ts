// What a model's reply or error means for the run.
import type * as Sdk from 'ai'
import type { JsonObject } from '../../../value/json.js'
import { HandlerError } from '../../handler.js'
import { final, reasonOf } from '../failure.js'
import { statusFailure } from '../status.js'

export type Reply = Pick<
  Sdk.GenerateTextResult<Sdk.ToolSet, never>,
  'text' | 'toolCalls' | 'finishReason' | 'totalUsage' | 'steps' | 'response'
>

/** Counts are summed over an agent's rounds, and null where the provider gives none. */
export function metaOf({ totalUsage: usage, finishReason, response, steps }: Reply): JsonObject {
  const warnings = new Set(
    steps
      .flatMap((step) => step.warnings ?? [])
      .map((warning) => ('message' in warning ? warning.message : `${warning.type}: ${warning.feature}`)),
  )
  return {
    model: response.modelId,
    finish_reason: finishReason.replace('-', '_'),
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
export function checkFinish({ finishReason, text, toolCalls }: Reply, mayBeCut: boolean): void {
  const isEmpty = text.trim() === '' && toolCalls.length === 0
  if (finishReason === 'content-filter')
    throw final('REFUSED', `The model refused to answer${text ? `: ${text}` : '.'}`)
  if (finishReason === 'length' && (!mayBeCut || isEmpty || toolCalls.length > 0))
    throw new HandlerError(
      "The model's reply was cut off at its limit of tokens. Raise options.max_tokens, or ask for less.",
      { code: 'TRUNCATED' },
    )
  if (finishReason === 'error' || (isEmpty && finishReason !== 'stop'))
    throw new HandlerError(`The model broke off without an answer (finish reason: ${finishReason}).`, {
      code: 'RESPONSE_INVALID',
    })
}

const OUR_FAULT =
  /^AI_(?:InvalidPrompt|InvalidArgument|InvalidDataContent|InvalidMessageRole|MessageConversion|MissingToolResults|UnsupportedFunctionality)Error$/
const NOT_SET_UP = /^AI_(?:LoadAPIKey|LoadSetting|NoSuchModel|NoSuchProvider|UnsupportedModelVersion)Error$/

export function failureOf(thrown: unknown, { APICallError }: typeof Sdk): HandlerError {
  if (thrown instanceof HandlerError) return thrown
  const message = `The model call failed: ${reasonOf(thrown)}`
  if (!APICallError.isInstance(thrown)) {
    const name = thrown instanceof Error ? thrown.name : ''
    if (OUR_FAULT.test(name)) return final('REQUEST_INVALID', message)
    if (NOT_SET_UP.test(name)) return final('NOT_CONFIGURED', message)
    return new HandlerError(message, { code: 'RESPONSE_INVALID' })
  }
  const { statusCode: status, responseHeaders, responseBody = '', data } = thrown
  if (status === undefined) return new HandlerError(message, { code: 'CONNECTION_FAILED' })
  if (status < 300)
    return new HandlerError(
      `The model's server gave a reply that cannot be read: ${responseBody || reasonOf(thrown)}`,
      { code: 'RESPONSE_INVALID' },
    )
  const said = `The model's server answered ${status}: ${data === undefined && responseBody ? responseBody : thrown.message}`
  // OpenAI reports an empty account as 429, and no wait fills it.
  if (responseBody.includes('insufficient_quota')) return final(`HTTP_${status}`, said)
  // Providers use 409 for a lock that timed out.
  if (status === 409) return new HandlerError(said, { code: 'HTTP_409' })
  return statusFailure(said, status, responseHeaders)
}
