// The calls that an `llm` node gives back for the workflow to run.
import type * as Sdk from 'ai'
import * as E from 'fp-ts/lib/Either.js'
import { messageOf } from '../../../value/fault.js'
import { type Json, type JsonObject, quote } from '../../../value/json.js'
import { HandlerError } from '../../handler.js'
import { needsApproval, parseArguments } from '../tool/call.js'
import type { ExecutionOptions } from '../tool/definition.js'
import type { Reply } from './reply.js'
import type { OfferedTools } from './toolset.js'

/** With `returnsInvalid`, a call of an unknown tool or with bad arguments is given back with its `error`. */
export async function readToolCall(
  call: Sdk.TypedToolCall<Sdk.ToolSet>,
  offered: OfferedTools,
  returnsInvalid: boolean,
  execution: Omit<ExecutionOptions, 'toolCallId'>,
): Promise<JsonObject> {
  const { toolCallId, toolName, providerMetadata } = call
  const tool = offered.get(toolName)
  const input = call.input as Json
  const read = {
    id: toolCallId,
    ...(tool?.server && { server: tool.server }),
    name: tool?.name ?? toolName,
    arguments: input,
    ...(providerMetadata && { provider_metadata: JSON.parse(JSON.stringify(providerMetadata)) as JsonObject }),
  }
  // A workflow runs what it is given, so a tool that was not offered must not pass for a valid call.
  if (!tool || call.invalid) {
    const error = `The call of ${quote(toolName)} is not valid: ${messageOf(call.error)}`
    if (returnsInvalid) return { ...read, error }
    throw new HandlerError(error, { code: 'OUTPUT_INVALID' })
  }
  if (!tool.definition?.needsApproval) return read
  const parsed = await parseArguments(tool.definition, structuredClone(input))
  const isGuarded =
    E.isLeft(parsed) || (await needsApproval(tool.definition, parsed.right, { ...execution, toolCallId }))
  return isGuarded ? { ...read, needs_approval: true } : read
}

/**
 * What must go back to the provider with the calls, if that is more than the text: reasoning, signatures, and the
 * tools that the provider ran itself.
 */
export function contentBesideCalls({ response }: Reply): { readonly content?: Json } {
  const said = response.messages.findLast((message) => message.role === 'assistant')?.content ?? ''
  const parts =
    typeof said === 'string' ? [] : said.filter((part) => part.type !== 'tool-call' || part.providerExecuted)
  const isOnlyText = parts.every((part) => part.type === 'text' && part.providerOptions === undefined)
  return isOnlyText ? {} : { content: JSON.parse(JSON.stringify(parts)) as Json }
}
