// The built-in handlers of `--live`, set up from the environment and the config module.
import * as C from '../../value/codec.js'
import type { Handler, Handlers } from '../handler.js'
import { aiHandlers, type AiSettings } from './ai.js'
import { emailHandler, type EmailSettings } from './email.js'
import { httpHandler, type HttpSettings } from './http.js'
import { type McpServer, mcpServers } from './mcp.js'
import { retrieveHandler, type RetrieveSettings } from './retrieve.js'
import { withMaskingAll, type Env } from '../secrets.js'
import { checkSettings, readSecrets, WebUrl } from './settings.js'
import { toolHandler, type Tools } from './tool.js'

/** The members of a config module's default export that set the built-in handlers up. */
interface LiveConfig {
  readonly ai?: AiSettings
  readonly http?: HttpSettings
  readonly mcp?: Readonly<Record<string, McpServer>>
  readonly email?: EmailSettings
  readonly retrieve?: RetrieveSettings
  readonly tools?: Tools
}

export interface LiveHandlers {
  readonly handlers: Handlers
  /** Ends the connections and processes that the handlers opened. */
  readonly close: () => Promise<void>
}

/** An empty variable counts as unset. */
const readVariable = (env: Env, ...names: string[]): string | undefined =>
  names.map((name) => env[name]?.trim()).find(Boolean)

function readAiSettings(given: AiSettings, env: Env): AiSettings {
  const baseURL = readVariable(env, 'OPENAI_BASE_URL', 'OPENAI_API_BASE')
  const model = given.model ?? readVariable(env, 'OPENAI_MODEL')
  // The variable's key is for the variable's endpoint, and for no other.
  if (given.endpoint || baseURL === undefined) return { ...given, model }
  checkSettings(WebUrl, baseURL, 'OPENAI_BASE_URL')
  return { ...given, model, endpoint: { baseURL, apiKey: readVariable(env, 'OPENAI_API_KEY') } }
}

function readTransport(env: Env): EmailSettings['transport'] {
  const [url, host, user] = [
    readVariable(env, 'SMTP_URL'),
    readVariable(env, 'SMTP_HOST'),
    readVariable(env, 'SMTP_USER', 'SMTP_USERNAME'),
  ]
  if (url !== undefined || host === undefined) return url
  const port = Number(readVariable(env, 'SMTP_PORT') ?? 587)
  checkSettings(C.integer(1, 65535), port, 'SMTP_PORT')
  const pass = env['SMTP_PASSWORD'] || env['SMTP_PASS']
  return { host, port, secure: port === 465, ...(user !== undefined && { auth: { user, pass } }) }
}

function readEmailSettings(given: EmailSettings, env: Env): EmailSettings {
  const { transport = readTransport(env), from = readVariable(env, 'SMTP_FROM', 'EMAIL_FROM') } = given
  return { transport, from }
}

/** A variable that is wrong, or meant for another program, stops only the runs that need it. */
function onDemand<Payload>(make: () => Handler<Payload>): Handler<Payload> {
  let made: Handler<Payload> | undefined
  return (request, context) => (made ??= make())(request, context)
}

/**
 * The built-in handlers. Each loads its packages when a request first needs them. Settings that make no sense throw a
 * `HandlerError` of code `CONFIG_INVALID` at once.
 */
export function liveHandlers(config: object, env: Env): LiveHandlers {
  const { ai = {}, http, mcp: servers = {}, email = {}, retrieve = {}, tools = {} }: LiveConfig = config
  const secrets = [...readSecrets(config), readVariable(env, 'OPENAI_API_KEY') ?? []].flat()
  // Made here only to have the config checked before anything runs.
  aiHandlers(ai)
  emailHandler(email)
  const mcp = mcpServers(servers)

  function models(): ReturnType<typeof aiHandlers> {
    // The SDK prints to standard output, which would spoil `--json`. Its warnings are in each answer's `meta`.
    Object.assign(globalThis, {
      AI_SDK_LOG_WARNINGS: (Reflect.get(globalThis, 'AI_SDK_LOG_WARNINGS') as unknown) ?? false,
    })
    return aiHandlers(readAiSettings({ tools, mcp, ...ai }, env))
  }

  const handlers: Handlers = {
    llm: onDemand(() => models().llm),
    agent: onDemand(() => models().agent),
    decide: onDemand(() => models().decide),
    decision: onDemand(() => models().decision),
    http: httpHandler(http),
    mcp: mcp.handler,
    email: onDemand(() => emailHandler(readEmailSettings(email, env))),
    retrieve: retrieveHandler(retrieve),
    tool: toolHandler(tools),
  }
  return { handlers: withMaskingAll(secrets, handlers), close: mcp.close }
}
