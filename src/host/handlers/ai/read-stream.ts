// Reads a streamed reply to its end, and emits its parts as they come.
import type * as Sdk from 'ai'
import { type CallContext, HandlerError } from '../../handler.js'
import { describeThrown } from '../../secrets.js'
import type { ModelChunk } from '../../streaming/chunks.js'
import type { Reply } from './reply.js'

function toChunk(part: Sdk.TextStreamPart<Sdk.ToolSet>): ModelChunk | undefined {
  if (part.type === 'text-delta' || part.type === 'reasoning-delta') return { type: part.type, text: part.text }
  if (part.type !== 'tool-call' && part.type !== 'tool-result' && part.type !== 'tool-error') return undefined
  const call = { toolCallId: part.toolCallId, toolName: part.toolName }
  if (part.type === 'tool-call') return { type: part.type, ...call, input: part.input as unknown }
  if (part.type === 'tool-result') return { type: part.type, ...call, output: part.output as unknown }
  return { type: part.type, ...call, error: describeThrown(part.error) }
}

export async function readStream(
  result: Pick<ReturnType<typeof Sdk.streamText<Sdk.ToolSet>>, keyof Reply | 'fullStream'>,
  emit: CallContext['emit'],
): Promise<Reply> {
  for await (const part of result.fullStream) {
    if (part.type === 'error') throw part.error
    if (part.type === 'abort') throw new HandlerError('The model did not answer in time.', { code: 'TIMEOUT' })
    if (part.type === 'finish-step' && part.finishReason === 'other' && part.rawFinishReason === undefined)
      throw new HandlerError("The model's stream broke off before its end.", { code: 'RESPONSE_INVALID' })
    const chunk = toChunk(part)
    if (chunk) emit(chunk)
  }
  const { text, toolCalls, finishReason, rawFinishReason, totalUsage, steps, response } = result
  return {
    text: await text,
    toolCalls: await toolCalls,
    finishReason: await finishReason,
    rawFinishReason: await rawFinishReason,
    totalUsage: await totalUsage,
    steps: await steps,
    response: await response,
  }
}
