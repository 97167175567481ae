// Where a command finds a run: in a journal file, or with --db under its id in a database.
import { existsSync } from 'node:fs'
import type { Runs, RunsOptions } from '../../host/database/runs-types.js'
import { type HostCode, pickHostCode } from '../../host/definition.js'
import type { Store } from '../../host/stores/store.js'
import { Unreadable } from '../../source/unreadable.js'
import { type Given, JSON_FLAG, misuse } from '../command.js'
import { CONFIG_FLAG, readConfig } from './workflow.js'

export const DB_FLAG = {
  db: { value: 'DATABASE', help: 'a SQLite file or a postgres:// address. JOURNAL is then a run id' },
} as const

export const REQUIRED_DB_FLAG = { db: { value: 'DATABASE', help: 'a SQLite file or a postgres:// address' } } as const

export const STORED_RUN_FLAGS = { ...DB_FLAG, ...CONFIG_FLAG, ...JSON_FLAG } as const

export const PREVIOUS_FLAG = {
  'previous-config': { value: 'FILE', help: 'the config from before the migration, if its code differs' },
} as const

interface Place extends Given<typeof DB_FLAG> {
  /** A SQLite file that is missing is made. */
  readonly create?: boolean
}

async function openDatabase({ db, create }: Place, options?: RunsOptions): Promise<Runs> {
  if (!db) return misuse('--db DATABASE is missing.')
  if (/^postgres(ql)?:\/\//i.test(db))
    return (await import('../../host/database/postgres.js')).postgresRuns(db, options)
  if (/^\w{2,}:\/\//.test(db)) misuse('--db takes a SQLite file, or an address that starts with postgres://.')
  if (!create && !existsSync(db)) throw new Unreadable('FILE_UNREADABLE', `Cannot read ${db}: there is no such file.`)
  return (await import('../../host/database/sqlite.js')).sqliteRuns(db, options)
}

export async function withDatabase<A>(
  place: Place,
  work: (runs: Runs) => Promise<A>,
  options?: RunsOptions,
): Promise<A> {
  const runs = await openDatabase(place, options)
  return work(runs).finally(runs.close)
}

/** `open` gives the store for a JOURNAL operand. */
export async function withStores<A>(place: Place, work: (open: (journal: string) => Store) => Promise<A>): Promise<A> {
  if (place.db !== undefined) return withDatabase(place, ({ store }) => work(store))
  return work((await import('../../host/stores/file-store.js')).fileStore)
}

export async function readHostCode(
  flags: Given<typeof CONFIG_FLAG & typeof PREVIOUS_FLAG>,
): Promise<HostCode & { readonly previous?: HostCode }> {
  const { config, 'previous-config': before } = flags
  const previous = before === undefined ? undefined : pickHostCode(await readConfig(before))
  return { ...pickHostCode(await readConfig(config)), previous }
}
