// The tools that a node offers to a model: the user's functions, those of MCP servers, and plain descriptions.
import type { AgentPayload } from '../../../nodes/payloads.js'
import * as C from '../../../value/codec.js'
import { getOwn, isObject, type Json, type JsonObject, quote } from '../../../value/json.js'
import { suggest } from '../../../value/suggest.js'
import type { CallContext } from '../../handler.js'
import { finalError } from '../failure.js'
import { digest } from '../idempotency-keys.js'
import { decodeOrRefuse, findConfigured } from '../settings.js'
import { toDefinition, findTool, type ToolDefinition } from '../tool/definition.js'
import type { AiSettings } from './settings.js'

/** What the node or the MCP server says of a tool wins over what its definition says. */
export interface OfferedTool {
  readonly name: string
  readonly server?: string
  readonly description?: string
  readonly parameters?: JsonObject
  readonly strict?: boolean
  /** The user's function of that name, if there is one. */
  readonly definition?: ToolDefinition
}

/** By the name that the model sees. */
export type OfferedTools = ReadonlyMap<string, OfferedTool>

/** Providers take 64 letters, digits, `_` and `-`. MCP allows more. */
export const toProviderName = (name: string): string =>
  /^[\w-]{1,64}$/.test(name) ? name : `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${digest(name).slice(0, 8)}`

const MEMBERS = ['name', 'server', 'description', 'parameters', 'strict']

/** Other products' files carry members of their own, so only one that seems meant as the schema is refused. */
function refuseStraySchema(given: JsonObject, place: string): void {
  const stray = Object.keys(given).find((key) => !MEMBERS.includes(key) && /schema$|^param/i.test(key))
  if (stray !== undefined && given['parameters'] === undefined)
    throw finalError(
      'REQUEST_INVALID',
      `${place}: Unknown key ${quote(stray)}.${suggest(stray, MEMBERS)} A tool's schema is "parameters".`,
    )
}

async function readEntry(
  entry: Json,
  place: string,
  runs: boolean,
  { tools = {}, mcp }: AiSettings,
  context: CallContext,
): Promise<readonly OfferedTool[]> {
  const outer = typeof entry === 'string' ? { name: entry } : decodeOrRefuse(C.object, entry, place)
  const given: JsonObject = isObject(outer['function']) ? outer['function'] : outer
  refuseStraySchema(given, place)
  const read = <A>(codec: C.Codec<A>, key: string): A | undefined =>
    given[key] === undefined ? undefined : decodeOrRefuse(codec, given[key], `${place}.${key}`)
  const server = read(C.name, 'server')
  const description = read(C.text, 'description')
  const parameters = read(C.object, 'parameters')
  const strict = read(C.flag, 'strict')

  if (server === undefined) {
    const name = decodeOrRefuse(C.name, given['name'], `${place}.name`)
    const own = getOwn(tools, name)
    const definition = runs || typeof entry === 'string' ? findTool(name, tools) : own && toDefinition(own)
    return [{ name, description, parameters, strict, definition }]
  }
  if (!mcp)
    throw finalError('NOT_CONFIGURED', `${place} names the MCP server ${quote(server)}. Give "mcp" to aiHandlers.`)
  const listed = await mcp.tools(server, context.signal, context.dialect)
  const name = read(C.name, 'name')
  if (name === undefined) return listed.map((tool) => ({ ...tool, server, strict }))
  const byName = Object.fromEntries(listed.map((tool) => [tool.name, tool]))
  const tool = findConfigured('tool', name, byName, `The MCP server ${quote(server)} does not list it.`)
  return [
    { name, server, strict, description: description ?? tool.description, parameters: parameters ?? tool.parameters },
  ]
}

/** With `runs`, each must exist: that is found before the model is paid. */
export async function findOfferedTools(
  { tools: entries = [] }: AgentPayload,
  runs: boolean,
  settings: AiSettings,
  context: CallContext,
): Promise<OfferedTools> {
  const lists = await Promise.all(
    entries.map((entry, index) => readEntry(entry, `tools.${index}`, runs, settings, context)),
  )
  const all = [...new Map(lists.flat().map((tool) => [JSON.stringify([tool.server, tool.name]), tool])).values()]
  const isShared = (tool: OfferedTool): boolean => all.some((other) => other !== tool && other.name === tool.name)
  return new Map(
    all.map((tool) => [
      toProviderName(tool.server && isShared(tool) ? `${tool.server}.${tool.name}` : tool.name),
      tool,
    ]),
  )
}
