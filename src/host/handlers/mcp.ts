// `stepfold/mcp`: the tools of MCP servers, through the official SDK.
import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import type { McpPayload } from '../../nodes/payloads.js'
import * as C from '../../value/codec.js'
import { type JsonObject, quote } from '../../value/json.js'
import { type CallContext, HandlerError } from '../handler.js'
import { LONGEST_DELAY, withTimeout } from './timeout.js'
import { finalError } from './failure.js'
import { checkServer, type McpServer, findServerSecrets } from './mcp/server.js'
import { type Session, createSession } from './mcp/session.js'
import type { McpServers, McpTool } from './mcp/types.js'
import { keepsLargeIntegers } from './parse-json.js'
import { withMasking } from '../secrets.js'
import { checkSettings, decodeOrRefuse, findConfigured } from './settings.js'

export type { McpServer, McpServers, McpTool }

const TIMEOUT = 60
const MOST_PAGES = 1000

async function listTools(client: Client, signal: AbortSignal): Promise<McpTool[]> {
  const tools = new Map<string, McpTool>()
  let cursor: string | undefined
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    signal.throwIfAborted()
    const page = await client.listTools(cursor === undefined ? undefined : { cursor })
    for (const { name, description, inputSchema } of page.tools)
      tools.set(name, { name, description, parameters: inputSchema as JsonObject })
    if (!page.nextCursor) return [...tools.values()]
    cursor = page.nextCursor
  }
  throw finalError('MCP_ERROR', `The MCP server's list of tools does not end after ${MOST_PAGES} pages.`)
}

function readResult({ content, structuredContent, isError }: CallToolResult, call: string): unknown {
  const texts = content.flatMap((part) => (part.type === 'text' ? [part.text] : []))
  if (isError) {
    const said = texts.join('\n') || JSON.stringify(structuredContent ?? 'no reason was given')
    // The SDK's own server reports an unknown tool and bad arguments in this way.
    const retry = /^MCP error -3260[12]\b/.test(said) ? false : undefined
    throw new HandlerError(`${call} failed: ${said}`, { code: 'TOOL_ERROR', retry })
  }
  if (structuredContent !== undefined) return structuredContent
  if (content.length === 0) return null
  return texts.length === content.length ? texts.join('\n') : content
}

/** Servers by the name that a node gives as `server`. Each is connected to when a request first needs it. */
export function mcpServers(servers: Readonly<Record<string, McpServer>>): McpServers {
  checkSettings(C.object, servers, 'mcp')
  for (const [name, server] of Object.entries(servers)) checkServer(name, server)
  const sessionsOf = (isExact: boolean): Record<string, Session> =>
    Object.fromEntries(Object.entries(servers).map(([name, one]) => [name, createSession(name, one, isExact)]))
  // A connection reads large integers in one way, so the dialects that round them have their own.
  const [exact, rounding] = [sessionsOf(true), sessionsOf(false)]
  const secrets = Object.values(servers).flatMap(findServerSecrets)

  function ask<A>(
    { server, timeout = TIMEOUT }: Pick<McpPayload, 'server' | 'timeout'>,
    context: CallContext,
    work: (client: Client, signal: AbortSignal) => Promise<A>,
  ): Promise<A> {
    const sessions = keepsLargeIntegers(context) ? exact : rounding
    const session = findConfigured(
      'MCP server',
      server,
      sessions,
      'Add it to "mcp" in the config, as {command, args} or {url}.',
    )
    return withTimeout(timeout, `The MCP server ${quote(server)}`, context.signal, (signal) =>
      session.use(signal, (client) => work(client, signal)),
    )
  }

  const listing = withMasking<{ server: string }>(secrets, ({ payload }, context) => ask(payload, context, listTools))

  return {
    handler: withMasking(secrets, async ({ payload }, context) => {
      const { server, name } = payload
      const given = decodeOrRefuse(C.object, payload.arguments ?? {}, 'arguments')
      const result = await ask(payload, context, (client, signal) =>
        client.callTool(
          { name, arguments: given, _meta: { 'stepfold/request-id': context.idempotencyKey } },
          undefined,
          {
            signal,
            timeout: LONGEST_DELAY,
          },
        ),
      )
      return readResult(result as CallToolResult, `The tool ${quote(name)} of ${quote(server)}`)
    }),
    tools: async (server, signal, dialect = 'native') =>
      (await listing(
        { id: '', node: '', kind: 'mcp', payload: { server } },
        { signal, dialect, idempotencyKey: '', streaming: false, emit() {}, setMeta() {} },
      )) as McpTool[],
    close: async () =>
      void (await Promise.all(
        [exact, rounding].flatMap((sessions) => Object.values(sessions)).map((session) => session.close()),
      )),
  }
}
