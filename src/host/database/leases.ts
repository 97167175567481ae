// The locks of runs in a database. Each is a lease in the run's row, renewed by one heartbeat for the whole process.
// Every append names its lease's token, so a holder that has lost the lease cannot write.
import { isKnownDead, makeOwnerName } from '../stores/lock-owner.js'
import type { SqlDriver } from './sql-driver.js'

export interface Lease {
  readonly owner: string
  readonly token: number
  readonly release: () => Promise<void>
}

export interface Leases {
  /** Undefined if another holds it. `key` is a `run_id` as it is stored. */
  readonly acquire: (
    key: string,
    how: { readonly preempt?: boolean; readonly onLost?: () => void },
  ) => Promise<Lease | undefined>
  /** Frees what processes of this machine held when they died. */
  readonly releaseDead: () => Promise<void>
  readonly close: () => void
}

interface Holding {
  readonly key: string
  readonly onLost: (() => void) | undefined
  /** When the last query that confirmed it was sent. Undefined while it is being acquired. */
  confirmedAt?: number
}

const UNLOCK = 'UPDATE stepfold_runs SET lock_owner = NULL, lock_token = NULL, lock_until = NULL'

/** Milliseconds. This is also how soon a holder learns that its run was cancelled. */
const HEARTBEAT = 500

export function createLeases({ query, now }: SqlDriver, duration: number): Leases {
  const owner = makeOwnerName()
  const held = new Map<number, Holding>()
  const tokens = new Map<string, number>()
  let lastToken = 0
  /** The database may still list a lease of ours that we could not release. */
  let mayHaveStrays = false
  let isRenewing = false

  function forget(token: number): Holding | undefined {
    const holding = held.get(token)
    held.delete(token)
    if (holding && tokens.get(holding.key) === token) tokens.delete(holding.key)
    return holding
  }

  async function unlock(key: string, token: number): Promise<void> {
    const mine = 'run_id = $1 AND lock_owner = $2 AND lock_token = $3'
    const [run] = await query<{ lines: number }>(`${UNLOCK} WHERE ${mine} RETURNING lines`, key, owner, token)
    // The row of a run that never began was made only to be locked.
    if (run && Number(run.lines) === 0)
      await query('DELETE FROM stepfold_runs WHERE run_id = $1 AND lines = 0 AND lock_owner IS NULL', key)
  }

  async function renew(): Promise<void> {
    const sentAt = performance.now()
    const confirmed = [...held].filter(([, { confirmedAt }]) => confirmedAt !== undefined)
    mayHaveStrays = false
    const rows = await query<{ run_id: string; lock_token: string }>(
      `UPDATE stepfold_runs SET lock_until = ${now} + $2 WHERE lock_owner = $1 RETURNING run_id, lock_token`,
      owner,
      duration,
    )
    const renewed = new Map(rows.map((row) => [Number(row.lock_token), row.run_id]))
    for (const [token, holding] of confirmed) {
      if (renewed.has(token)) holding.confirmedAt = sentAt
      else forget(token)?.onLost?.()
    }
    for (const [token, key] of renewed) if (!held.has(token)) await unlock(key, token)
  }

  /** While the database cannot be reached, another process may take a lease over, so its handlers are stopped. */
  function dropExpired(): void {
    for (const [token, { confirmedAt = Infinity }] of held)
      if (performance.now() - confirmedAt > duration) forget(token)?.onLost?.()
  }

  function beat(): void {
    if (isRenewing) return dropExpired()
    if (held.size === 0 && !mayHaveStrays) return
    isRenewing = true
    void renew()
      .catch(() => ((mayHaveStrays = true), dropExpired()))
      .finally(() => (isRenewing = false))
  }
  const heartbeat = setInterval(beat, Math.min(HEARTBEAT, duration / 3)).unref()

  async function releaseDead(): Promise<void> {
    const rows = await query<{ lock_owner: string }>(
      'SELECT DISTINCT lock_owner FROM stepfold_runs WHERE lock_owner IS NOT NULL',
    )
    for (const { lock_owner: other } of rows)
      if (isKnownDead(other)) await query(`${UNLOCK} WHERE lock_owner = $1`, other)
  }

  async function claim(key: string, token: number, preempt: boolean): Promise<boolean> {
    const isFree = `run.lock_owner IS NULL OR run.lock_until < ${now}`
    // A lease of ours with a lower token is one that we could not release.
    const isStray = 'run.lock_owner = $2 AND run.lock_token < $3'
    const rows = await query(
      `INSERT INTO stepfold_runs AS run (run_id, lock_owner, lock_token, lock_until) VALUES ($1, $2, $3, ${now} + $4)
      ON CONFLICT (run_id) DO UPDATE SET lock_owner = $2, lock_token = $3, lock_until = ${now} + $4
      ${preempt ? '' : `WHERE ${isFree} OR ${isStray}`} RETURNING seq`,
      key,
      owner,
      token,
      duration,
    )
    return rows.length > 0
  }

  return {
    async acquire(key, { preempt = false, onLost }) {
      const rival = tokens.get(key)
      if (rival !== undefined && !preempt) return undefined
      if (rival !== undefined) forget(rival)?.onLost?.()
      const token = ++lastToken
      const holding: Holding = { key, onLost }
      held.set(token, holding)
      tokens.set(key, token)
      const markStray = (error: unknown): never => {
        mayHaveStrays = true
        throw error
      }
      try {
        const sentAt = performance.now()
        const isClaimed =
          (await claim(key, token, preempt)) || (await releaseDead().then(() => claim(key, token, false)))
        if (!isClaimed) return void forget(token)
        holding.confirmedAt = sentAt
        return { owner, token, release: () => (forget(token), unlock(key, token).catch(markStray)) }
      } catch (error) {
        forget(token)
        return markStray(error)
      }
    },
    releaseDead,
    close: () => clearInterval(heartbeat),
  }
}
