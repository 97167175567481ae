// One call of a tool: its arguments are parsed, its approval is checked, and its result is put into JSON form.
import * as E from 'fp-ts/lib/Either.js'
import { describeIssues, isStandardSchema } from '../../../builder/schemas.js'
import { messageOf } from '../../../value/fault.js'
import { getOwn, isObject, type Json, quote } from '../../../value/json.js'
import { finalError } from '../failure.js'
import { type ExecutionOptions, isLibrarySchema, type ToolCallContext, type ToolDefinition } from './definition.js'

type Validation = { readonly success: true; readonly value: unknown } | { readonly success: false; error: Error }
interface SdkSchema {
  readonly validate?: (value: unknown) => Validation | PromiseLike<Validation>
}

/** The input that the tool's own schema makes of the arguments, with its defaults and transforms; or why it refuses them. */
export async function parseArguments(tool: ToolDefinition, given: Json): Promise<E.Either<string, unknown>> {
  const schema = tool.inputSchema ?? tool.parameters
  if (schema === undefined || !isLibrarySchema(schema)) return E.right(given)
  if (isStandardSchema(schema)) {
    const result = await schema['~standard'].validate(given)
    return result.issues ? E.left(describeIssues(result.issues)) : E.right(result.value)
  }
  const { validate } = typeof schema === 'function' ? (schema as () => SdkSchema)() : (schema as SdkSchema)
  const result = (await validate?.(given)) ?? { success: true, value: given }
  return result.success ? E.right(result.value) : E.left(result.error.message)
}

export const needsApproval = async (
  tool: ToolDefinition,
  input: unknown,
  options: ExecutionOptions,
): Promise<boolean> =>
  typeof tool.needsApproval === 'function' ? tool.needsApproval(input, options) : tool.needsApproval === true

/** `JSON.stringify` alone would empty a Map or a Set, and refuse a BigInt. */
function replaceNonJson(_: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value as Map<string, unknown>)
  if (value instanceof Set) return [...(value as Set<unknown>)]
  if (typeof value !== 'bigint') return value
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
}

function toJson(name: string, result: unknown): Json {
  try {
    return JSON.parse(JSON.stringify(result, replaceNonJson) ?? 'null') as Json
  } catch (thrown) {
    // The tool has acted, so another attempt could do harm.
    throw finalError('OUTPUT_INVALID', `The result of the tool ${quote(name)} has no JSON form: ${messageOf(thrown)}`)
  }
}

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value

export async function callTool(
  name: string,
  tool: ToolDefinition,
  given: Json,
  context: ToolCallContext,
  more: Partial<ExecutionOptions> = {},
): Promise<Json> {
  if (!tool.run && !tool.execute) throw finalError('CONFIG_INVALID', `The tool ${quote(name)} has no "execute".`)
  // A run's values are frozen, and a tool may change its arguments.
  const input = await parseArguments(tool, structuredClone(given))
  if (E.isLeft(input))
    throw finalError('REQUEST_INVALID', `The arguments do not fit the tool ${quote(name)}: ${input.left}`)
  const options = isObject(context.options) ? context.options : {}
  const callId = getOwn(options, 'tool_call_id')
  const toolCallId = more.toolCallId ?? (typeof callId === 'string' ? callId : context.idempotencyKey)
  // An SDK tool finds `idempotencyKey` and `emit` here too.
  const execution = { ...context, messages: [], abortSignal: context.signal, ...more, toolCallId }
  if (getOwn(options, 'approved') !== true && (await needsApproval(tool, input.right, execution)))
    throw finalError(
      'NOT_APPROVED',
      `This call of ${quote(name)} needs approval. Use durableAgent, or ask a person first and set options.approved to true.`,
    )
  const result: unknown = await (tool.run ? tool.run(input.right, context) : tool.execute?.(input.right, execution))
  if (!isAsyncIterable(result)) return toJson(name, result)
  let output: Json = null
  for await (const value of result) {
    context.signal.throwIfAborted()
    output = toJson(name, value)
    context.emit({ type: 'tool-result', toolCallId, toolName: name, output, preliminary: true })
  }
  return output
}
