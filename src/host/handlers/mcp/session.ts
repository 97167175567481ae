// The connection to one MCP server: opened on first use, shared by its calls, and opened again after it breaks.
import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { packageVersion } from '../../package-files.js'
import { quote } from '../../../value/json.js'
import { HandlerError } from '../../handler.js'
import { importPeer } from '../../optional-import.js'
import { finalError, describeWithCause } from '../failure.js'
import { statusError } from '../status.js'
import { loadOutputValidator } from './output-schemas.js'
import type { McpServer } from './server.js'
import { CONNECTION_CLOSED, fetchForMcp, keepLargeIntegers } from './wire.js'

const SDK = '@modelcontextprotocol/sdk'
const REQUEST_TIMEOUT = -32001
const INTERNAL_ERROR = -32603
const KEPT_STDERR = 600
const FAREWELL_MS = 1000

interface Connection {
  readonly client: Client
  readonly ready: Promise<void>
  readonly end: () => Promise<void>
  readonly stderr: () => string
  /** Calls in flight. A broken link stays open until they have settled. */
  calls: number
}

/** Negative for a JSON-RPC error, a status for an HTTP one, and text for one of the system. */
const getCode = (thrown: unknown): unknown => (thrown instanceof Error && 'code' in thrown ? thrown.code : undefined)

/** Whether the server itself gave the error, so that the connection is sound. */
const isReply = (thrown: unknown): boolean =>
  thrown instanceof Error &&
  thrown.name === 'McpError' &&
  !thrown.message.endsWith(`${CONNECTION_CLOSED}: Connection closed`)

async function open(server: McpServer, isExact: boolean): Promise<Connection> {
  const { Client } = await importPeer(() => import('@modelcontextprotocol/sdk/client/index.js'), SDK)
  const version = packageVersion()
  const client = new Client({ name: 'stepfold', version }, { jsonSchemaValidator: await loadOutputValidator() })
  if ('url' in server) {
    const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js')
    const transport = new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: server.headers },
      fetch: fetchForMcp(isExact),
    })
    // When a server dies amid a reply, the SDK leaves the call waiting. Closing the client fails it.
    client.onerror = ({ message }) => {
      if (message.startsWith('SSE stream disconnected'))
        client.ping().catch((thrown: unknown) => (isReply(thrown) ? undefined : client.close()))
    }
    async function end(): Promise<void> {
      const giveUp = setTimeout(() => void client.close(), FAREWELL_MS)
      await transport.terminateSession().catch(() => undefined)
      clearTimeout(giveUp)
      await client.close()
    }
    return { client, ready: client.connect(transport), end, stderr: () => '', calls: 0 }
  }
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js')
  const { command, args = [], env, cwd } = server
  const transport = new StdioClientTransport({ command, args: [...args], env, cwd, stderr: 'pipe' })
  if (isExact) keepLargeIntegers(transport)
  let said = ''
  // Whole lines only: a secret that was cut in two could not be masked.
  transport.stderr?.on('data', (chunk: Buffer) => {
    said += chunk.toString()
    if (said.length > KEPT_STDERR) said = said.slice(-KEPT_STDERR).replace(/^.*\n?/, '')
  })
  return { client, ready: client.connect(transport), end: () => client.close(), stderr: () => said.trim(), calls: 0 }
}

function toHandlerError(thrown: unknown, name: string, stderr: string): HandlerError {
  if (thrown instanceof HandlerError) return thrown
  const code = getCode(thrown)
  const message = `The MCP server ${quote(name)} failed: ${describeWithCause(thrown)}`
  if (code === REQUEST_TIMEOUT) return new HandlerError(message, { code: 'TIMEOUT' })
  if (isReply(thrown))
    return new HandlerError(message, {
      code: 'MCP_ERROR',
      retry: Number(code) <= -32600 && code !== INTERNAL_ERROR ? false : undefined,
    })
  if (typeof code === 'number' && code >= 300) return statusError(message, code)
  if (code === 'ENOENT' || code === 'EACCES')
    return finalError('CONFIG_INVALID', `${message}. Check its "command" and "cwd".`)
  return new HandlerError(stderr ? `${message}. It wrote: ${stderr}` : message, { code: 'CONNECTION_FAILED' })
}

export interface Session {
  readonly use: <A>(signal: AbortSignal, work: (client: Client) => Promise<A>) => Promise<A>
  readonly close: () => Promise<void>
}

export function createSession(name: string, server: McpServer, isExact: boolean): Session {
  const opened = new Set<Promise<Connection>>()
  let current: Promise<Connection> | undefined
  let closed = false

  async function end(opening: Promise<Connection>): Promise<void> {
    await opening.then((link) => link.end()).catch(() => undefined)
    opened.delete(opening)
  }

  async function use<A>(signal: AbortSignal, work: (client: Client) => Promise<A>, again = false): Promise<A> {
    if (closed)
      throw finalError('CONNECTION_FAILED', `The connection to the MCP server ${quote(name)} has been closed.`)
    const opening = (current ??= open(server, isExact))
    opened.add(opening)
    const link = await opening
    const retire = (): void => void (current === opening && (current = undefined))
    link.client.onclose = retire
    link.calls++
    let connected = false
    try {
      await link.ready
      connected = true
      return await work(link.client)
    } catch (thrown) {
      if (!connected || !(isReply(thrown) || signal.aborted)) retire()
      // A server that has forgotten the session answers 404, or often 400, and has done nothing: sending again is safe.
      const forgotten = connected && [400, 404].includes(Number(getCode(thrown)))
      if (forgotten && !again) return await use(signal, work, true)
      throw toHandlerError(thrown, name, link.stderr())
    } finally {
      if (--link.calls === 0 && current !== opening) void end(opening)
    }
  }

  return {
    use,
    async close() {
      closed = true
      await Promise.all([...opened].map(end))
    },
  }
}
