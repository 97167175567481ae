// How an MCP server is described, in the form that other MCP clients' settings use.
import * as C from '../../../value/codec.js'
import { isObject } from '../../../value/json.js'
import { findSecrets, findUrlSecrets } from '../../secrets.js'
import { checkSettings, WebUrl } from '../settings.js'

/** A program that speaks over stdio, or the URL of a server that speaks streamable HTTP. */
export type McpServer =
  | {
      readonly command: string
      readonly args?: readonly string[]
      /** Beside these, the program inherits only a few harmless variables, such as `PATH` and `HOME`. */
      readonly env?: Readonly<Record<string, string>>
      readonly cwd?: string
    }
  | { readonly url: string; readonly headers?: Readonly<Record<string, string>> }

const Local = C.shape(
  { command: C.name },
  { type: C.exactly('stdio'), args: C.list(C.text), env: C.record(C.text), cwd: C.name },
)
const Remote = C.shape(
  { url: WebUrl },
  { type: C.oneOf('transport', ['http', 'streamable-http']), headers: C.record(C.text) },
)

export function checkServer(name: string, server: unknown): void {
  if (isObject(server) && 'url' in server) checkSettings(Remote, server, `mcp.${name}`)
  else checkSettings(Local, server, `mcp.${name}`)
}

export function findServerSecrets(server: McpServer): string[] {
  if ('url' in server) return [...findUrlSecrets(server.url), ...findSecrets(server.headers)]
  const { args = [], env } = server
  const flags = args.flatMap((arg, index) => {
    const [, flag, value = args[index + 1]] = /^(--[^=]+)(?:=(.*))?$/s.exec(arg) ?? []
    return flag === undefined ? findUrlSecrets(arg) : findSecrets({ [flag]: value })
  })
  return [...findSecrets(env), ...flags]
}
