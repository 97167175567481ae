// What `mcpServers` gives. The model handlers use it without loading the MCP client.
import type { McpPayload } from '../../../nodes/payloads.js'
import type { JsonObject } from '../../../value/json.js'
import type { Handler } from '../../handler.js'

/** A tool as its server lists it. */
export interface McpTool {
  readonly name: string
  readonly description?: string
  readonly parameters: JsonObject
}

export interface McpServers {
  /** The handler of `mcp` requests. */
  readonly handler: Handler<McpPayload>
  /** All the tools of a server. `dialect` is that of the workflow which will call them. */
  readonly tools: (server: string, signal: AbortSignal, dialect?: string) => Promise<readonly McpTool[]>
  /** Ends the sessions, and the programs that were started for them. */
  readonly close: () => Promise<void>
}
