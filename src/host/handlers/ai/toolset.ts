// The tools that a node offers to a model: the user's functions, those of MCP servers, and plain descriptions.
import type { AgentPayload, McpPayload } from '../../../nodes/payloads.js'
import * as C from '../../../value/codec.js'
import { isObject, type Json, type JsonObject, getOwn, quote } from '../../../value/json.js'
import type { HandlerContext } from '../../handler.js'
import { final } from '../failure.js'
import { digest } from '../idempotency-keys.js'
import type { McpServers, McpTool } from '../mcp.js'
import { decoded, named } from '../settings.js'
import { toolHandler, type Tools } from '../tool.js'

export interface ToolSources {
  /** The functions that a node's `tools` may name. */
  readonly tools?: Tools
  /** The servers that a node's `tools` may name, from `mcpServers`. */
  readonly mcp?: McpServers
}

export interface Offered extends McpTool {
  readonly server?: string
}

const ANY_ARGUMENTS = { type: 'object', properties: {} }

/** Providers take 64 letters, digits, `_` and `-`. MCP allows more. */
export function wireName(name: string): string {
  return /^[\w-]{1,64}$/.test(name) ? name : `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${digest(name).slice(0, 8)}`
}

async function offeredBy(
  entry: Json,
  place: string,
  runs: boolean,
  { tools = {}, mcp }: ToolSources,
  signal: AbortSignal,
): Promise<readonly Offered[]> {
  const outer = typeof entry === 'string' ? { name: entry } : decoded(C.object, entry, place)
  const given: JsonObject = isObject(outer['function']) ? outer['function'] : outer
  const read = <A>(codec: C.Codec<A>, key: string): A | undefined =>
    given[key] === undefined ? undefined : decoded(codec, given[key], `${place}.${key}`)
  const [server, description, parameters] = [
    read(C.name, 'server'),
    read(C.text, 'description'),
    read(C.object, 'parameters'),
  ]
  const described = (name: string, known: Partial<McpTool> = {}): Offered => ({
    name,
    server,
    description: description ?? known.description,
    parameters: parameters ?? known.parameters ?? ANY_ARGUMENTS,
  })

  if (server === undefined) {
    const name = decoded(C.name, given['name'], `${place}.name`)
    const mustExist = runs || typeof entry === 'string'
    const tool = mustExist ? named('tool', name, tools, 'Add it to "tools" in the config.') : getOwn(tools, name)
    return [described(name, typeof tool === 'function' ? {} : tool)]
  }
  if (!mcp) throw final('NOT_CONFIGURED', `${place} names the MCP server ${quote(server)}. Give "mcp" to aiHandlers.`)
  const listed = await mcp.tools(server, signal)
  const name = read(C.name, 'name')
  if (name === undefined) return listed.map((tool) => ({ ...tool, server }))
  const byName = Object.fromEntries(listed.map((tool) => [tool.name, tool]))
  return [described(name, named('tool', name, byName, `The MCP server ${quote(server)} does not list it.`))]
}

/** By the name that the model sees. With `runs`, each must exist: that is found before the model is paid. */
export async function offeredTools(
  { tools: entries = [] }: AgentPayload,
  runs: boolean,
  sources: ToolSources,
  signal: AbortSignal,
): Promise<ReadonlyMap<string, Offered>> {
  const lists = await Promise.all(
    entries.map((entry, index) => offeredBy(entry, `tools.${index}`, runs, sources, signal)),
  )
  const all = [...new Map(lists.flat().map((tool) => [JSON.stringify([tool.server, tool.name]), tool])).values()]
  const isShared = (tool: Offered): boolean => all.some((other) => other !== tool && other.name === tool.name)
  return new Map(
    all.map((tool) => [wireName(tool.server && isShared(tool) ? `${tool.server}.${tool.name}` : tool.name), tool]),
  )
}

/** Calls a tool as a `tool` or an `mcp` node would. */
export function runTool(
  { tools = {}, mcp }: ToolSources,
  { server = '', name }: Offered,
  request: { readonly id: string; readonly node: string; readonly payload: Omit<McpPayload, 'server' | 'name'> },
  context: HandlerContext,
): unknown {
  const [kind, handler] = server && mcp ? ['mcp', mcp.handler] : ['tool', toolHandler(tools)]
  return handler({ ...request, kind, payload: { ...request.payload, server, name } }, context)
}
