// A live run, with all else that its journal needs: the documents, the digest of its decisions, and its own cache.
import type { Run } from '../../machine/model/run.js'
import type { Defined } from '../definition.js'
import { createRunCache, type RunCache } from '../driver/cache.js'
import { createLiveRun, type LiveRun, type LiveRunOptions } from '../driver/live-run.js'
import { addToDigest } from './digest.js'
import type { Checkpoint } from './lines.js'
import type { Snapshot } from './snapshot.js'

export interface TrackedRun extends Defined {
  readonly live: LiveRun
  readonly digest: () => number
  readonly cache: RunCache
}

export function trackRun(
  defined: Defined,
  first: Run,
  options: LiveRunOptions,
  snapshot?: Pick<Snapshot, 'digest' | 'cache'>,
): TrackedRun {
  const { program } = defined
  let digest = snapshot?.digest ?? 0
  const live = createLiveRun(program, first, {
    ...options,
    onEvent(event) {
      digest = addToDigest(digest, event)
      options.onEvent?.(event)
    },
  })
  return { ...defined, live, digest: () => digest, cache: createRunCache(program.fingerprint, snapshot?.cache) }
}

export const makeCheckpoint = ({ definition, live }: Pick<TrackedRun, 'definition' | 'live'>): Checkpoint =>
  ({
    definition,
    run: live.run(),
    clocks: live.listClocks().map(([id, since]) => ({ id, since })),
  }) as unknown as Checkpoint

export const readClocks = ({ clocks }: Checkpoint): [string, number | null][] =>
  clocks.map(({ id, since }) => [id, since])
