// The entry point `stepfold/sqlite`. Whatever is exported here stays in every later release.
import { writeFile } from 'node:fs/promises'
import { describe } from '../../value/json.js'
import { sleep } from '../driver/timer.js'
import { importPeer } from '../optional-import.js'
import { getErrorCode, refuse } from '../refuse.js'
import { PRIVATE } from '../stores/file-lines.js'
import { openRuns } from './runs.js'
import type { Runs, RunsOptions } from './runs-types.js'
import { onceSuccessful, type SqlDriver, type SqlValue, toDatabaseError } from './sql-driver.js'
import { CREATE_VERSION_TABLE, makeUpgradeScript, SELECT_VERSION } from './tables.js'

export type * from './runs-types.js'

/** As much of `better-sqlite3`'s interface as is used. `libsql` has it too. */
export interface SqliteDatabase {
  prepare(sql: string): { all(values: unknown[]): unknown[]; run(values: unknown[]): unknown }
  exec(sql: string): unknown
  close(): unknown
}

type Package = { readonly default: new (file: string) => SqliteDatabase }

const isTemporary = (error: unknown): boolean =>
  /^SQLITE_(BUSY|LOCKED|IOERR|FULL|CANTOPEN)/.test(String(getErrorCode(error)))

/** Either package serves. The name is no literal, so that a bundler does not look for the one that is missing. */
const importDriver = (name: string): Promise<Package> => importPeer(() => import(name) as Promise<Package>, name)

async function openFile(file: string): Promise<SqliteDatabase> {
  const { default: Database } = await importDriver('better-sqlite3')
    .catch(() => importDriver('libsql'))
    .catch((error: Error) => refuse('PEER_MISSING', error.message))
  // SQLite would let everybody read a new file. If it cannot be made, opening it says why.
  if (file !== ':memory:') await writeFile(file, '', { flag: 'wx', mode: PRIVATE }).catch(() => undefined)
  const database = new Database(file)
  // When two processes open a new file at once, the change to WAL can fail without waiting.
  for (let tries = 1; ; tries++) {
    try {
      database.exec(
        'PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON',
      )
      return database
    } catch (error) {
      if (tries === 5 || !isTemporary(error)) throw (database.close(), error)
      await sleep(20 * tries)
    }
  }
}

interface Connection {
  readonly database: SqliteDatabase
  readonly query: <Row>(sql: string, values?: readonly SqlValue[]) => Row[]
  readonly inTransaction: <A>(work: () => A) => A
}

function connect(database: SqliteDatabase): Connection {
  const statements = new Map<string, (values: readonly SqlValue[]) => unknown[]>()

  function prepare(sql: string): (values: readonly SqlValue[]) => unknown[] {
    const order = Array.from(sql.matchAll(/\$(\d+)/g), ([, number]) => Number(number) - 1)
    const statement = database.prepare(sql.replace(/\$\d+/g, '?'))
    const hasRows = /^SELECT|RETURNING/.test(sql)
    return (values) => {
      const bound = order.map((index) => values[index])
      return hasRows ? statement.all(bound) : (statement.run(bound), [])
    }
  }

  return {
    database,
    query<Row>(sql: string, values: readonly SqlValue[] = []) {
      const statement = statements.get(sql) ?? prepare(sql)
      // A statement that has thrown may be left unusable, so it is kept only once it has run.
      statements.delete(sql)
      const rows = statement(values) as Row[]
      statements.set(sql, statement)
      return rows
    },
    inTransaction(work) {
      database.exec('BEGIN IMMEDIATE')
      try {
        const result = work()
        database.exec('COMMIT')
        return result
      } catch (error) {
        try {
          database.exec('ROLLBACK')
        } catch {
          // Some errors roll back by themselves.
        }
        throw error
      }
    },
  }
}

function createDriver(source: string | SqliteDatabase): SqlDriver {
  let opened: SqliteDatabase | undefined
  const getConnection = onceSuccessful(async () => {
    const connection = connect(typeof source === 'string' ? (opened ??= await openFile(source)) : source)
    connection.inTransaction(() => {
      connection.database.exec(CREATE_VERSION_TABLE)
      const [row] = connection.query<{ version: number }>(SELECT_VERSION)
      const script = makeUpgradeScript(Number(row?.version), 'INTEGER PRIMARY KEY AUTOINCREMENT')
      if (script) connection.database.exec(script)
    })
    return connection
  })
  const use = <A>(work: (connection: Connection) => A): Promise<A> =>
    getConnection()
      .then(work)
      .catch((error: unknown) => Promise.reject(toDatabaseError(error, 'SQLite', isTemporary(error))))

  return {
    now: "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)",
    query: (sql, ...values) => use(({ query }) => query(sql, values)),
    updateAndAppend: ({ sql, values }, lines, from) =>
      use(({ query, inTransaction }) =>
        inTransaction(() => {
          const [run] = query<{ seq: number }>(sql, values)
          if (!run) return false
          lines.forEach((line, index) =>
            query('INSERT INTO stepfold_lines VALUES ($1, $2, $3)', [run.seq, from + index, line]),
          )
          return true
        }),
      ),
    close: () => Promise.resolve(void opened?.close()),
  }
}

/**
 * Many runs in one SQLite file, which the processes of one machine may share. Give the file's name, or a database that
 * you have opened, whose settings and closing are then yours.
 */
export function sqliteRuns(source: string | SqliteDatabase, options?: RunsOptions): Runs {
  if (
    typeof source === 'string'
      ? source === ''
      : typeof (source as Partial<SqliteDatabase> | undefined)?.prepare !== 'function'
  )
    refuse('TYPE_MISMATCH', `sqliteRuns takes a file's name or an open database; found ${describe(source)}.`)
  return openRuns(createDriver(source), options)
}
