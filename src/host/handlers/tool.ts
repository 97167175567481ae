// `stepfold/tool`: the user's own functions, for `tool` nodes and for agents.
import type { ToolPayload } from '../../nodes/payloads.js'
import type { Handler } from '../handler.js'
import { withMasking } from '../secrets.js'
import { callTool } from './tool/call.js'
import { checkTools, findTool, type Tool, type ToolContext, type Tools } from './tool/definition.js'

export type { Tool, ToolContext, Tools }

/** The handler of `tool` requests: calls the function of that name. */
export function toolHandler(tools: Tools): Handler<ToolPayload> {
  checkTools(tools)
  return withMasking([], ({ payload: { name, arguments: given, options } }, context) =>
    callTool(name, findTool(name, tools), given, { ...context, id: context.idempotencyKey, options }),
  )
}
