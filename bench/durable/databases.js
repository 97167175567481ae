// Each function opens a new, empty database for one contestant, and gives { count, chat, countBytes, close }.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres'
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'
// An alias of libsql, which has the same interface and needs no compiler. Both contestants use it.
import Database from 'better-sqlite3'
import pg from 'pg'
import { postgresRuns } from '../../dist/host/database/postgres.js'
import { sqliteRuns } from '../../dist/host/database/sqlite.js'
import { langGraph, stepfold } from './contestants.js'

export function sqlite(name) {
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-bench-'))
  const database = new Database(join(folder, 'bench.db'))
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL')
  return {
    ...(name === 'stepfold' ? stepfold(sqliteRuns(database)) : langGraph(new SqliteSaver(database))),
    countBytes: () =>
      database.prepare('SELECT page_count * page_size AS n FROM pragma_page_count, pragma_page_size').get().n,
    close: () => (database.close(), rmSync(folder, { recursive: true })),
  }
}

export async function postgres(name) {
  const schema = `bench_${crypto.randomUUID().replaceAll('-', '')}`
  const pool = new pg.Pool({ connectionString: process.env.POSTGRES_URL, options: `-c search_path=${schema}` })
  await pool.query(`CREATE SCHEMA ${schema}`)
  const saver = name === 'stepfold' ? undefined : new PostgresSaver(pool, undefined, { schema })
  await saver?.setup()
  return {
    ...(saver ? langGraph(saver) : stepfold(postgresRuns(pool))),
    async countBytes() {
      const { rows } = await pool.query('SELECT tablename FROM pg_tables WHERE schemaname = $1', [schema])
      let bytes = 0
      for (const { tablename } of rows) {
        await pool.query(`VACUUM FULL ${tablename}`)
        bytes += Number((await pool.query('SELECT pg_total_relation_size($1) AS n', [tablename])).rows[0].n)
      }
      return bytes
    },
    close: () => pool.query(`DROP SCHEMA ${schema} CASCADE`).then(() => pool.end()),
  }
}
