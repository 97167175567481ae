// How to go on with a driven run that waits or has failed.
import type { Request } from '../machine/executor.js'
import type { Given } from './command.js'
import type { Advice } from './outcome.js'
import type { OUTSIDE_FLAGS } from './outside.js'

const MOST_OFFERED = 5

/** One word for a POSIX shell. */
const word = (text: string): string => (/^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`)

function resumeCommand(journal: string, flags: Given<typeof OUTSIDE_FLAGS>): string {
  const hosts = (flags['allow-host'] ?? []).flatMap((host) => ['--allow-host', host])
  const config = flags.config === undefined ? [] : ['--config', flags.config]
  return ['stepfold', 'resume', journal, ...config, ...(flags.live ? ['--live'] : []), ...hosts].map(word).join(' ')
}

/** What `--answer` can call a request: its node, unless that has several. */
const nameIn = (pending: readonly Request[], { id, node }: Request): string =>
  pending.some((other) => other.node === node && other.id !== id) ? id : node

export interface Circumstances {
  readonly journal: string | undefined
  readonly flags: Given<typeof OUTSIDE_FLAGS>
  readonly stopped?: boolean
  readonly wakeAt?: number
}

export const adviceFor =
  ({ journal, flags, stopped, wakeAt }: Circumstances): Advice =>
  ({ status, pending }) => {
    if (journal === undefined)
      return status === 'failed' ? [] : ['The run was not kept. With --journal FILE, it could be resumed.']
    const command = resumeCommand(journal, flags)
    if (status === 'failed') return [`To try what failed again: ${command} --reopen`]
    const deadline = wakeAt === undefined ? [] : [`The next deadline is ${new Date(wakeAt).toISOString()}.`]
    const open = pending.filter(({ kind }) => kind !== 'timer' && kind !== 'cache').slice(0, MOST_OFFERED)
    if (stopped || open.length === 0) return [...deadline, `${stopped ? 'Stopped. ' : ''}To go on: ${command}`]
    const unhandled = open.some(({ kind }) => kind !== 'human')
    const title = unhandled ? 'Resume with handlers for them (--live, --config FILE), or answer:' : 'To answer:'
    return [...deadline, title, ...open.map((one) => `  ${command} --answer ${word(nameIn(pending, one))}=TEXT`)]
  }
