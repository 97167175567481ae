// How a command reaches the outside: the config module's handlers, and with --live the built-in ones.
import type { Handlers } from '../host/handler.js'
import { readSecrets } from '../host/handlers/settings.js'
import { findOptionError } from '../host/options.js'
import { withMaskingAll } from '../host/secrets.js'
import { Unreadable } from '../source/unreadable.js'
import { messageOf } from '../value/fault.js'
import { isList, isObject } from '../value/json.js'
import type { Config, OutsideFlags } from './input/live-flags.js'

export interface Outside {
  readonly handlers: Handlers
  readonly concurrency: number | undefined
  readonly maxWait: number | undefined
  /** The config's own list. */
  readonly secrets: readonly string[]
  readonly close: () => Promise<void>
}

function addAllowedHosts(config: Config, hosts: readonly string[] | undefined): object {
  const { http = {} } = config
  const allow = isObject(http) ? (http['allow'] ?? []) : undefined
  // What is malformed is passed on as it is, to be refused.
  return hosts && isObject(http) && isList(allow)
    ? { ...config, http: { ...http, allow: [...allow, ...hosts] } }
    : config
}

const numberOr = (flag: string | undefined, setting: number | undefined): number | undefined =>
  flag === undefined ? setting : Number(flag)

export async function openOutside(config: Config, flags: OutsideFlags): Promise<Outside> {
  const unusable = (problem: string): Unreadable =>
    new Unreadable('FILE_INVALID', `${flags.config ?? '--live'}: ${problem}`)
  const { handlers = {} } = config
  const concurrency = numberOr(flags.concurrency, config.concurrency)
  const maxWait = numberOr(flags['max-wait'], config.maxWait)
  const misfit = findOptionError({ handlers, concurrency, maxWait }, 'nodes' in config || 'workflows' in flags)
  if (misfit) throw unusable(misfit)
  const builtIn = flags.live ? await import('../host/handlers/live.js') : undefined
  try {
    const secrets = readSecrets(config)
    const live = builtIn?.liveHandlers(addAllowedHosts(config, flags['allow-host']), process.env)
    return {
      handlers: { ...live?.handlers, ...withMaskingAll(secrets, handlers) },
      concurrency,
      maxWait,
      secrets,
      close: async () => live?.close(),
    }
  } catch (thrown) {
    throw unusable(messageOf(thrown))
  }
}
