import type { LoadOptions } from '../../api/load.js'
import type { Renames } from '../../migration/renames.js'
import { migrate } from '../../migration/migrate.js'
import { orThrow } from '../../api/result.js'
import type { Run } from '../../machine/model/run.js'
import type { JsonObject } from '../../value/json.js'
import { cloneJson, define, type HostCode } from '../definition.js'
import { finishComputing } from '../driver/compute.js'
import { describeResult } from '../driver/driver.js'
import { createLiveRun, isCancelled, type LiveRunOptions } from '../driver/live-run.js'
import { unpackFlow } from '../flow.js'
import { type Journal, readJournal } from '../journal/journal.js'
import { replayJournal } from '../journal/replay-journal.js'
import { summariseRun } from '../journal/summary.js'
import { makeCheckpoint, readClocks } from '../journal/tracked-run.js'
import type { Driven } from '../observer.js'
import { checkOptionNames, checkStore, DOCUMENT_OPTIONS, SHARED_OPTIONS } from '../options.js'
import { refuse } from '../refuse.js'
import type { Store } from '../stores/store.js'
import { withLock } from '../with-lock.js'

export interface MigrateRunOptions extends LoadOptions {
  readonly rename?: Pick<Renames, 'nodes' | 'fields'>
  /** Values for fields that would be read unset. */
  readonly fill?: Readonly<Record<string, unknown>>
  /** The predicates, filters and node types that the run has had so far, if they differ from the new ones. */
  readonly previous?: HostCode
  /** Only tells what would happen. */
  readonly dryRun?: boolean
  readonly signal?: AbortSignal
}

export interface Migrated extends Driven {
  /** The fields that the run would read unset, since the nodes that write them now lie behind it. */
  readonly warnings: NonNullable<Run['warnings']>
}

type Present = Pick<LiveRunOptions, 'clocks'> & { readonly run: Run; readonly dry: boolean }

/** A snapshot at the journal's end is used as it is, so the old workflow need not load any more. */
async function readPresent(journal: Journal, code: HostCode, signal: AbortSignal): Promise<Present> {
  const { entry } = journal.entries.at(-1) ?? journal.start
  if ('checkpoint' in entry)
    return { run: entry.checkpoint.run as unknown as Run, clocks: readClocks(entry.checkpoint), dry: 'dry' in entry }
  const { live, dry } = await replayJournal(journal, { code, signal })
  await finishComputing(live, { slices: 1000, shouldStop: () => signal.aborted })
  return { run: live.run(), clocks: live.listClocks(), dry }
}

/** Moves a stored run to a changed workflow, and journals that. Pending requests keep their ids and deadlines. */
export async function migrateRun(outer: Store, workflow: unknown, given: MigrateRunOptions = {}): Promise<Migrated> {
  checkStore(outer)
  checkOptionNames('migrateRun', given, [
    'rename',
    'fill',
    'previous',
    'dryRun',
    ...DOCUMENT_OPTIONS,
    ...SHARED_OPTIONS,
  ])
  const { document, options } = unpackFlow(workflow, given)
  const { rename = {}, fill, previous = options } = options
  checkOptionNames('rename', rename, ['nodes', 'fields'])
  const { program, definition } = orThrow(define(document, options))
  return withLock(outer, options.signal, async (store, signal) => {
    const journal = await readJournal(store)
    const { run, clocks, dry } = await readPresent(journal, previous, signal)
    if (isCancelled(run)) refuse('RUN_ENDED', 'A cancelled run cannot be migrated.')
    const changes = { ...rename, ...(fill && { fill }) }
    const moved = orThrow(migrate(program, run, changes))
    const at = Date.now()
    const migrated = { definition, live: createLiveRun(program, moved, { at, clocks }) }
    const entry = {
      migrate: cloneJson(changes) as JsonObject,
      checkpoint: makeCheckpoint(migrated),
      at,
      ...(dry && { dry }),
    }
    if (!options.dryRun) await journal.append([entry], store.indexed ? summariseRun(migrated) : undefined)
    return { ...describeResult(migrated.live), warnings: moved.warnings ?? [] }
  })
}
