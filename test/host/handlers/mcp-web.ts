import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { randomUUID } from 'node:crypto'
import { toolServer } from './mcp-server.js'
import { json, webServer } from './servers.js'

/** The tool server over streamable HTTP, with sessions. */
export async function mcpWebServer(more = {}) {
  const sessions = new Map()
  const web = await webServer(async ({ headers, body }, response, request) => {
    const id = headers['mcp-session-id']
    if (id && !sessions.has(id)) return json(response, { error: 'Session not found' }, 404)
    const transport =
      sessions.get(id) ??
      new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (given) => void sessions.set(given, transport),
        onsessionclosed: (given) => void sessions.delete(given),
      })
    if (!id) await toolServer(more).connect(transport)
    return transport.handleRequest(request, response, body ? JSON.parse(body) : undefined)
  })
  return { ...web, sessions }
}
