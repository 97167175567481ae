// The journal of one run in a database. Its row of the index changes in the same transaction as its lines.
import { quote } from '../../value/json.js'
import { refuse } from '../refuse.js'
import { escapeText, unescapeText } from '../stores/escape-text.js'
import type { RunSummary, Store, Unlock } from '../stores/store.js'
import type { Lease, Leases } from './leases.js'
import type { SqlDriver, SqlValue } from './sql-driver.js'

function toColumns({
  threadId,
  workflow,
  status,
  fault,
  questions,
  wakeAt,
  hasWork,
}: RunSummary): Record<string, SqlValue> {
  return {
    thread_id: escapeText(threadId),
    workflow: escapeText(workflow),
    status,
    fault: fault === undefined ? null : escapeText(fault),
    questions: questions.length > 0 ? JSON.stringify(questions) : null,
    wake_at: wakeAt ?? null,
    // A run with work to do is due at once, but only if nobody holds it: that is how an abandoned run is found.
    due_at: hasWork ? 0 : (wakeAt ?? null),
  }
}

const THE_RUN = '(SELECT seq FROM stepfold_runs WHERE run_id = $1)'

export function createDatabaseStore(driver: SqlDriver, leases: Leases, runId: string): Store {
  const { query, now } = driver
  const key = escapeText(runId)
  const name = `run ${quote(runId)}`
  let lease: Lease | undefined
  /** The index as the last append left it. While the lease is the same, nobody else has changed it. */
  let written: { readonly lease: Lease; readonly columns: Record<string, SqlValue> } | undefined

  const refuseLocked = (): never => refuse('JOURNAL_LOCKED', `The ${name} is being driven by another call or process.`)

  async function acquire(how: Parameters<Leases['acquire']>[1]): Promise<Unlock> {
    const mine = (lease = (await leases.acquire(key, how)) ?? refuseLocked())
    return () => {
      if (lease === mine) lease = undefined
      return mine.release()
    }
  }

  async function readFrom(position: number): Promise<string[]> {
    const sql = `SELECT line FROM stepfold_lines WHERE run = ${THE_RUN} AND position >= $2 ORDER BY position`
    return (await query<{ line: string }>(sql, key, position)).map(({ line }) => unescapeText(line))
  }

  async function explainRefusal(from: number, used: Lease | undefined): Promise<never> {
    const sql = 'SELECT lines, lock_owner, lock_token FROM stepfold_runs WHERE run_id = $1'
    const [run] = await query<{ lines: number; lock_owner: string | null; lock_token: string | null }>(sql, key)
    if (used && (run?.lock_owner !== used.owner || Number(run.lock_token) !== used.token))
      refuse('LOCK_LOST', `The ${name} was taken over by another call or process.`)
    return run && Number(run.lines) === from
      ? refuseLocked()
      : refuse('JOURNAL_CHANGED', `The ${name} was changed meanwhile. Resume it.`)
  }

  return {
    name,
    indexed: true,
    read: () => readFrom(0),
    async append(lines, from, summary) {
      const used = lease
      if (!used && from === 0) await query('INSERT INTO stepfold_runs (run_id) VALUES ($1) ON CONFLICT DO NOTHING', key)
      const values: SqlValue[] = []
      const bind = (value: SqlValue): string => `$${values.push(value)}`
      const indexed = summary ? toColumns(summary) : {}
      const before = written?.lease === used ? written?.columns : undefined
      written = undefined
      const columns = {
        lines: from + lines.length,
        ...(from === 0 && { created_at: Date.now() }),
        ...(lines.length > 0 && { updated_at: Date.now() }),
        postponed_until: null,
        // Setting a column rewrites its indexes, even if the value is the same.
        ...Object.fromEntries(Object.entries(indexed).filter(([column, value]) => before?.[column] !== value)),
      }
      const changes = Object.entries(columns).map(([column, value]) => `${column} = ${bind(value)}`)
      const fence = used
        ? `lock_owner = ${bind(used.owner)} AND lock_token = ${bind(used.token)}`
        : `lock_owner IS NULL OR lock_until < ${now}`
      const sql = `UPDATE stepfold_runs SET ${changes.join(', ')}
        WHERE run_id = ${bind(key)} AND lines = ${bind(from)} AND (${fence}) RETURNING seq`
      if (!(await driver.updateAndAppend({ sql, values }, lines.map(escapeText), from)))
        await explainRefusal(from, used)
      written = used && { lease: used, columns: indexed }
    },
    lock: (onLost) => acquire({ onLost }),
    preempt: () => acquire({ preempt: true }),
    async writeSnapshot(snapshot, position) {
      const sql = `INSERT INTO stepfold_snapshots VALUES (${THE_RUN}, $2, $3)
        ON CONFLICT (run) DO UPDATE SET position = excluded.position, snapshot = excluded.snapshot`
      await query(sql, key, position, escapeText(snapshot))
    },
    async readSnapshot() {
      const sql = `SELECT position, snapshot FROM stepfold_snapshots WHERE run = ${THE_RUN}`
      const [row] = await query<{ position: number; snapshot: string }>(sql, key)
      return row && { snapshot: unescapeText(row.snapshot), lines: await readFrom(Number(row.position) - 1) }
    },
  }
}
