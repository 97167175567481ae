// The user's own functions, for `tool` nodes and for agents.
import type { ToolPayload } from '../../nodes/payloads.js'
import * as C from '../../value/codec.js'
import type { Json, JsonObject } from '../../value/json.js'
import type { Handler, HandlerContext } from '../handler.js'
import { guarded } from '../secrets.js'
import { checkSettings, named } from './settings.js'

export interface ToolContext extends HandlerContext {
  /** An idempotency key: the request's id, to which an agent adds a digest of the call. */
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

const isTool = (value: unknown): boolean =>
  typeof (typeof value === 'object' && value !== null && 'run' in value ? value.run : value) === 'function'

/** The handler of `tool` requests: calls the function of that name. */
export function toolHandler(tools: Tools): Handler<ToolPayload> {
  checkSettings(C.record(C.leaf('a function, or an object with the function "run"', {}, isTool)), tools, 'tools')
  return guarded([], async ({ id, payload: { name, arguments: given, options } }, context) => {
    const tool = named('tool', name, tools, 'Add it to "tools" in the config.')
    const within = { ...context, id, options }
    return (await (typeof tool === 'function' ? tool(given, within) : tool.run(given, within))) ?? null
  })
}
