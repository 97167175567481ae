// Whether a command is to reach the outside, by its flags and its config. A scripted run loads no more of the host.
import type { Handlers } from '../../host/handler.js'
import { quote } from '../../value/json.js'
import { nearest } from '../../value/suggest.js'
import { type Given, misuse } from '../command.js'

export const OUTSIDE_FLAGS = {
  config: { value: 'FILE', help: 'an ES module whose default export holds handlers and the options of load' },
  live: { help: 'use the built-in handlers: real models, HTTP, MCP, email, retrieval and tools' },
  'allow-host': { value: 'HOST', repeats: true, help: 'with --live, a host that http nodes may reach' },
  concurrency: { value: 'N', help: 'how many handlers may be at work at once (default: 16)' },
} as const

export const DRIVE_FLAGS = {
  ...OUTSIDE_FLAGS,
  'max-wait': { value: 'SECONDS', help: 'leave the run waiting rather than stay for a timer that is further off' },
} as const

export type OutsideFlags = Given<typeof DRIVE_FLAGS>

/** A config module's default export, as far as it is read here. */
export interface Config {
  readonly handlers?: Handlers
  readonly concurrency?: number
  readonly maxWait?: number
  readonly secrets?: unknown
  readonly http?: unknown
}

/** A config that holds only predicates, filters and the like touches nothing. */
export function touchesOutside(config: object, flags: OutsideFlags): boolean {
  const { concurrency, 'max-wait': maxWait } = flags
  if (flags['allow-host'] && !flags.live) misuse('--allow-host is for the built-in handlers. Add --live.')
  if (concurrency !== undefined && !/^[1-9]\d*$/.test(concurrency))
    misuse(`--concurrency takes a whole number from 1; found ${quote(concurrency)}.`)
  if (maxWait !== undefined && !/^\d+(\.\d+)?$/.test(maxWait))
    misuse(`--max-wait takes a number of seconds; found ${quote(maxWait)}.`)
  return flags.live === true || (config as Config).handlers !== undefined
}

const OF_LOAD = ['dialect', 'workflows', 'predicates', 'filters', 'nodes', 'functions']
const OF_LIVE = ['ai', 'http', 'mcp', 'email', 'retrieve', 'tools']
const MEMBERS = [...OF_LOAD, ...OF_LIVE, 'handlers', 'concurrency', 'maxWait', 'secrets', 'temporal']

/** Notes on the members of a config that have no effect. They are not errors, since the module may serve the user's own code too. */
export function findConfigNotes(config: object, flags: OutsideFlags): string[] {
  return Object.keys(config).flatMap((key) => {
    if (OF_LIVE.includes(key) && !touchesOutside(config, flags))
      return [`Note: the config's ${quote(key)} is for the built-in handlers, which need --live.`]
    const meant = MEMBERS.includes(key) ? undefined : nearest(key, MEMBERS)
    return meant === undefined ? [] : [`Note: the config's ${quote(key)} is not read. Did you mean ${quote(meant)}?`]
  })
}
