// The entry point `stepfold/postgres`. Whatever is exported here stays in every later release.
import { describe } from '../../value/json.js'
import { importPeer } from '../optional-import.js'
import { getErrorCode, refuse } from '../refuse.js'
import { openRuns } from './runs.js'
import type { Runs, RunsOptions } from './runs-types.js'
import { onceSuccessful, type SqlDriver, type SqlValue, toDatabaseError } from './sql-driver.js'
import { CREATE_VERSION_TABLE, makeUpgradeScript, SELECT_VERSION } from './tables.js'

export type * from './runs-types.js'

interface Queryable {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>
}

/** As much of `pg`'s `Pool` as is used. */
export interface PostgresPool extends Queryable {
  connect(): Promise<
    Queryable & {
      release(destroy?: boolean): void
      on(event: 'error', listener: () => void): unknown
      off(event: 'error', listener: () => void): unknown
    }
  >
  end(): Promise<void>
}

/** The key of the advisory lock under which tables are made: "stepfold" in ASCII. */
const UPGRADE_LOCK = '8319385945256242276'

const ignore = (): void => undefined

/** An error with no SQLSTATE is the network's. The classes are those of lost connections, shutdowns and full disks. */
function isTemporary(error: unknown): boolean {
  const isFromServer = typeof error === 'object' && error !== null && 'severity' in error
  return !isFromServer || /^(08|40|53|57|58|25006)/.test(String(getErrorCode(error)))
}

async function openPool(connectionString: string): Promise<PostgresPool> {
  const { default: pg } = await importPeer(() => import('pg'), 'pg').catch((error: Error) =>
    refuse('PEER_MISSING', error.message),
  )
  const limits = { connectionTimeoutMillis: 10_000, query_timeout: 30_000 }
  // An idle connection that breaks is dropped by the pool, but with no listener it would end the process.
  return new pg.Pool({ connectionString, ...limits, keepAlive: true, allowExitOnIdle: true }).on('error', ignore)
}

async function upgradeTables(pool: PostgresPool): Promise<void> {
  const client = await pool.connect()
  const selectOne = async <Row>(sql: string): Promise<Row> => (await client.query(sql)).rows[0] as Row
  let hasFailed = true
  client.on('error', ignore)
  try {
    await client.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(${UPGRADE_LOCK})`)
    // Asked first, since even IF NOT EXISTS needs the right to create tables.
    const { missing } = await selectOne<{ missing: boolean }>(
      "SELECT to_regclass('stepfold_version') IS NULL AS missing",
    )
    if (missing) await client.query(CREATE_VERSION_TABLE)
    const { version } = await selectOne<{ version: number }>(SELECT_VERSION)
    await client.query(
      `${makeUpgradeScript(Number(version), 'BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY')} COMMIT`,
    )
    hasFailed = false
  } finally {
    client.release(hasFailed)
    if (!hasFailed) client.off('error', ignore)
  }
}

function createDriver(source: string | PostgresPool): SqlDriver {
  let opened: PostgresPool | undefined
  const getPool = onceSuccessful(async () => {
    const pool = typeof source === 'string' ? (opened ??= await openPool(source)) : source
    await upgradeTables(pool)
    return pool
  })

  async function query<Row>(sql: string, ...values: readonly (SqlValue | readonly string[])[]): Promise<Row[]> {
    try {
      return (await (await getPool()).query(sql, [...values])).rows as Row[]
    } catch (error) {
      throw toDatabaseError(error, 'PostgreSQL', isTemporary(error))
    }
  }

  return {
    now: '(extract(epoch FROM clock_timestamp()) * 1000)::bigint',
    query,
    async updateAndAppend({ sql, values }, lines, from) {
      // One statement, so that a step costs one round trip.
      const updated = await query(
        `WITH run AS (${sql}), added AS (
          INSERT INTO stepfold_lines
          SELECT seq, $${values.length + 1} + number - 1, line
          FROM run, unnest($${values.length + 2}::text[]) WITH ORDINALITY AS given (line, number)
        ) SELECT seq FROM run`,
        ...values,
        from,
        lines,
      )
      return updated.length > 0
    },
    close: async () => opened?.end(),
  }
}

/**
 * Many runs in one PostgreSQL database, which any number of processes may share. Give a connection string, or a `Pool`
 * of `pg`, whose errors and ending are then yours.
 */
export function postgresRuns(source: string | PostgresPool, options?: RunsOptions): Runs {
  if (
    typeof source === 'string'
      ? source === ''
      : typeof (source as Partial<PostgresPool> | undefined)?.query !== 'function'
  )
    refuse('TYPE_MISMATCH', `postgresRuns takes a connection string or a Pool; found ${describe(source)}.`)
  return openRuns(createDriver(source), options)
}
