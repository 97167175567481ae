// The built-in handlers of `--live`, set up from the environment and the config module.
import type { Handlers } from '../handler.js'
import { toolHandler, type Tools } from './tool.js'

export interface LiveConfig {
  readonly tools?: Tools
}

export interface LiveHandlers {
  readonly handlers: Handlers
  /** Ends the connections and processes that the handlers opened. */
  readonly close: () => Promise<void>
}

/** The built-in handlers. Each loads its packages when a request first needs them. */
export function liveHandlers(config: object, env: Readonly<Record<string, string | undefined>>): LiveHandlers {
  void env
  const { tools = {} }: LiveConfig = config
  return { handlers: { tool: toolHandler(tools) }, close: () => Promise.resolve() }
}
