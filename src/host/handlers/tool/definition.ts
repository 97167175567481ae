// The forms that a tool may have, and the one form into which they are read.
import type { StandardSchemaV1 } from '@standard-schema/spec'
import { FUNCTION_PREFIX } from '../../../builder/function-node.js'
import { isStandardSchema } from '../../../builder/schemas.js'
import { describe, type Json, type JsonObject, quote } from '../../../value/json.js'
import type { BySide, CallContext, HandlerContext } from '../../handler.js'
import { finalError } from '../failure.js'
import { findConfigured } from '../settings.js'

export interface ToolContext extends HandlerContext {
  /** The same as `idempotencyKey`. */
  readonly id: string
  /** The node's `options`. */
  readonly options?: Json
}

export type ToolCallContext = ToolContext & CallContext

// A method's parameters are compared loosely, so a function may state the type of the arguments that it expects.
interface Running {
  /** What it gives is stored in its JSON form; nothing counts as null. What it throws is a failure. */
  run<Side extends string = 'caller'>(args: Json, context: BySide<ToolContext, ToolCallContext>[Side]): unknown
}

/** A function with what a model needs to call it. */
export interface Tool extends Running {
  readonly description?: string
  /** The schema of the arguments: a JSON Schema, or a Standard Schema such as zod's. */
  readonly parameters?: JsonObject | StandardSchemaV1
  /** Asks the provider to hold the model to the schema. */
  readonly strict?: boolean
  /** A call must be approved: always, or if this function of its arguments says so. */
  readonly needsApproval?: boolean | ((args: never, options: never) => boolean | PromiseLike<boolean>)
}

/** What the AI SDK's `tool()` gives. It is spelt out here so that these types do not need the SDK. */
export interface AiSdkTool {
  readonly inputSchema: unknown
  readonly execute?: (input: never, options: never) => unknown
}

export type Tools = Readonly<Record<string, Tool | Tool['run'] | AiSdkTool>>

/** What the AI SDK gives a tool beside its input. */
export interface ExecutionOptions {
  readonly toolCallId: string
  readonly messages: readonly unknown[]
  readonly abortSignal: AbortSignal
  readonly experimental_context?: unknown
}

/** A tool of any form, once it has been checked. */
export interface ToolDefinition {
  readonly description?: string
  readonly parameters?: object
  readonly inputSchema?: object
  readonly strict?: boolean
  readonly needsApproval?: boolean | ((input: unknown, options: ExecutionOptions) => boolean | PromiseLike<boolean>)
  readonly run?: (input: unknown, context: ToolCallContext) => unknown
  readonly execute?: (input: unknown, options: ExecutionOptions) => unknown
  /** `provider` for a tool that the model's provider defines. */
  readonly type?: string
}

export const toDefinition = (tool: Tools[string]): ToolDefinition =>
  (typeof tool === 'function' ? { run: tool } : tool) as ToolDefinition

export function findTool(name: string, tools: Tools): ToolDefinition {
  const setUp = name.startsWith(FUNCTION_PREFIX)
    ? 'It is a function node: pass the "tools" that build() gave.'
    : 'Add it to "tools" in the config.'
  return toDefinition(findConfigured('tool', name, tools, setUp))
}

/** What the AI SDK's `jsonSchema`, `zodSchema` and `lazySchema` give. */
const isSdkSchema = (schema: object): boolean =>
  typeof schema === 'function' || Symbol.for('vercel.ai.schema') in schema

/** Whether the schema is an object of some library, as opposed to a JSON Schema. */
export const isLibrarySchema = (schema: object): boolean => isStandardSchema(schema) || isSdkSchema(schema)

const isReference = (value: unknown): value is object =>
  typeof value === 'function' || (typeof value === 'object' && value !== null)

/** The prototype of a literal has none of its own, unlike that of a class's instance or a function. */
const isLiteral = (value: object): boolean =>
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null

const isPlainData = (value: unknown): boolean =>
  !isReference(value) || ((Array.isArray(value) || isLiteral(value)) && Object.values(value).every(isPlainData))

function findProblem(tool: unknown): string | undefined {
  if (typeof tool === 'function') return undefined
  if (!isReference(tool)) return `Expected a function or a tool, found ${describe(tool)}.`
  const { run, execute, parameters, inputSchema, needsApproval = false } = tool as Record<string, unknown>
  const schema = inputSchema ?? parameters
  // A tool of the AI SDK may lack `execute`: the model can call it, and the workflow answers in some other way.
  if (typeof (run ?? execute) !== 'function' && (inputSchema === undefined || (run ?? execute) !== undefined))
    return 'Expected a function, an object with the function "run", or a tool of the AI SDK.'
  if (typeof needsApproval !== 'boolean' && typeof needsApproval !== 'function')
    return `"needsApproval" must be true, false or a function; found ${describe(needsApproval)}.`
  if (schema === undefined) {
    const stray = Object.keys(tool).find((key) => /^(?:input_?s|schema$|params$|param[ae]te|args_?schema)/i.test(key))
    return stray && (tool as Record<string, unknown>)[stray] !== undefined
      ? `${quote(stray)} is not read. Give the schema as "parameters" or "inputSchema".`
      : undefined
  }
  if (isReference(schema) && !Array.isArray(schema) && (isLibrarySchema(schema) || isPlainData(schema)))
    return undefined
  return 'Its schema must be a JSON Schema, a Standard Schema such as z.object({…}), or a schema of the AI SDK.'
}

/** Refuses, by name, a tool of an unknown shape. */
export function checkTools(tools: unknown): void {
  if (typeof tools !== 'object' || tools === null || Array.isArray(tools))
    throw finalError('CONFIG_INVALID', `tools: Expected an object of tools by name, found ${describe(tools)}.`)
  for (const [name, tool] of Object.entries(tools)) {
    const problem = findProblem(tool)
    if (problem) throw finalError('CONFIG_INVALID', `tools.${name}: ${problem}`)
  }
}
