// The user's own functions, for `tool` nodes and for agents.
import type { ToolPayload } from '../../nodes/payloads.js'
import type { Json, JsonObject } from '../../value/json.js'
import type { Handler, HandlerContext } from '../handler.js'
import { named } from './failure.js'

export interface ToolContext extends HandlerContext {
  /** An idempotency key: the request's id, to which an agent adds the number of the call. */
  readonly id: string
  /** The node's `options`. */
  readonly options?: Json
}

// A method's parameters are compared loosely, so a function may state the type of the arguments that it expects.
interface Running {
  /** Gives JSON; nothing counts as null. What it throws is a failure. */
  run(args: Json, context: ToolContext): unknown
}

/** A function with what a model needs to call it. */
export interface Tool extends Running {
  readonly description?: string
  /** The JSON Schema of the arguments. */
  readonly parameters?: JsonObject
}

export type Tools = Readonly<Record<string, Tool | Tool['run']>>

export function toolNamed(tools: Tools, name: string): Tool {
  const tool = named('tool', name, tools, 'Add it to "tools" in the config.')
  return typeof tool === 'function' ? { run: tool } : tool
}

/** The handler of `tool` requests: calls the function of that name. */
export const toolHandler =
  (tools: Tools): Handler<ToolPayload> =>
  async ({ id, payload }, context) => {
    context.signal.throwIfAborted()
    const { name, options } = payload
    return (await toolNamed(tools, name).run(payload.arguments, { ...context, id, options })) ?? null
  }
