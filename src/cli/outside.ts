// How a command reaches the outside: the config module's handlers, and with --live the built-in ones.
import type { Handlers } from '../host/handler.js'
import { Unreadable } from '../source/unreadable.js'
import { messageOf } from '../value/fault.js'
import { isList, isObject, quote } from '../value/json.js'
import { type Given, misuse } from './command.js'

export const OUTSIDE_FLAGS = {
  config: { value: 'FILE', help: 'an ES module whose default export holds handlers and the options of load' },
  live: { help: 'use the built-in handlers: real models, HTTP, MCP, email, retrieval and tools' },
  'allow-host': { value: 'HOST', repeats: true, help: 'with --live, a host that http nodes may reach' },
  concurrency: { value: 'N', help: 'how many handlers may be at work at once (default: 16)' },
} as const

type OutsideFlags = Given<typeof OUTSIDE_FLAGS>

/** A config module's default export, as far as it is read here. */
export interface Config {
  readonly handlers?: Handlers
  readonly concurrency?: number
  readonly http?: unknown
}

export interface Outside {
  readonly handlers: Handlers
  readonly concurrency: number | undefined
  readonly close: () => Promise<void>
}

/** A config that holds only predicates, filters and the like touches nothing. */
export function touchesOutside(config: object, flags: OutsideFlags): boolean {
  if (flags['allow-host'] && !flags.live) misuse('--allow-host is for the built-in handlers. Add --live.')
  if (flags.concurrency !== undefined && !/^[1-9]\d*$/.test(flags.concurrency))
    misuse(`--concurrency takes a whole number from 1; found ${quote(flags.concurrency)}.`)
  return flags.live === true || (config as Config).handlers !== undefined
}

function allowing(config: Config, hosts: readonly string[] | undefined): object {
  const { http = {} } = config
  const allow = isObject(http) ? (http['allow'] ?? []) : undefined
  // What is malformed is passed on as it is, to be refused.
  return hosts && isObject(http) && isList(allow)
    ? { ...config, http: { ...http, allow: [...allow, ...hosts] } }
    : config
}

export async function openOutside(config: Config, flags: OutsideFlags): Promise<Outside> {
  const { misfitOfOptions } = await import('../host/options.js')
  const unusable = (problem: string): Unreadable =>
    new Unreadable('FILE_INVALID', `${flags.config ?? '--live'}: ${problem}`)
  const { handlers = {} } = config
  const concurrency = flags.concurrency === undefined ? config.concurrency : Number(flags.concurrency)
  const misfit = misfitOfOptions({ handlers, concurrency })
  if (misfit) throw unusable(misfit)
  if (!flags.live) return { handlers, concurrency, close: () => Promise.resolve() }
  const { liveHandlers } = await import('../host/handlers/live.js')
  try {
    const live = liveHandlers(allowing(config, flags['allow-host']), process.env)
    return { handlers: { ...live.handlers, ...handlers }, concurrency, close: () => live.close() }
  } catch (thrown) {
    throw unusable(messageOf(thrown))
  }
}
