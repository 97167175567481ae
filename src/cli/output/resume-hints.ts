// How to go on with a driven run that waits or has failed.
import type { Request } from '../../machine/model/executor.js'
import { isExternal } from '../../nodes/is-external.js'
import { quoteAll } from '../../value/json.js'
import type { Advice } from './outcome.js'
import type { OutsideFlags } from '../input/live-flags.js'

const MOST_OFFERED = 5

/** One word for a POSIX shell. */
export const quoteForShell = (text: string): string =>
  /^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`

function resumeCommand(journal: string, flags: HintContext['flags']): string {
  // An address with a password is not printed.
  const db =
    flags.db === undefined
      ? []
      : ['--db', /^postgres.*(:\/\/[^/]*:[^/]*@|password=)/i.test(flags.db) ? 'DATABASE' : flags.db]
  const valued = (['config', 'allow-host', 'concurrency', 'max-wait'] as const).flatMap((name) =>
    [flags[name] ?? []].flat().flatMap((value) => [`--${name}`, value]),
  )
  return ['stepfold', 'resume', journal, ...db, ...valued, ...(flags.live ? ['--live'] : [])]
    .map(quoteForShell)
    .join(' ')
}

/** What `--answer` can call a request: its node, unless that has several. */
const findShortName = (pending: readonly Request[], { id, node }: Request): string =>
  pending.some((other) => other.node === node && other.id !== id) ? id : node

export interface HintContext {
  readonly journal: string | undefined
  readonly flags: OutsideFlags & { readonly db?: string }
  readonly stopped?: boolean
  readonly wakeAt?: number
}

export const makeResumeHints =
  ({ journal, flags, stopped, wakeAt }: HintContext): Advice =>
  ({ status, pending, fault }) => {
    if (fault?.code === 'CANCELLED') return []
    const open = pending.filter(({ kind }) => isExternal(kind))
    const kinds = [...new Set(open.map(({ kind }) => kind))].filter((kind) => kind !== 'human')
    const unhandled =
      stopped || kinds.length === 0 ? [] : [`A handler is needed for ${quoteAll(kinds)}: see --live and --config.`]
    if (journal === undefined)
      return status === 'failed'
        ? []
        : [...unhandled, 'The run was not kept. With --journal FILE, it could be resumed.']
    const command = resumeCommand(journal, flags)
    if (status === 'failed') return [`To try what failed again: ${command} --reopen`]
    const deadline = wakeAt === undefined ? [] : [`The next deadline is ${new Date(wakeAt).toISOString()}.`]
    if (stopped || open.length === 0) return [...deadline, `${stopped ? 'Stopped. ' : ''}To go on: ${command}`]
    const offers = open
      .slice(0, MOST_OFFERED)
      .map((one) => `  ${command} --answer ${quoteForShell(findShortName(pending, one))}=TEXT`)
    return [...deadline, ...unhandled, 'To answer:', ...offers]
  }
