// What SQLite and PostgreSQL each provide. All other SQL is written once, for both.
import { Unreadable } from '../../source/unreadable.js'

export type SqlValue = string | number | null

export interface Statement {
  /** Its parameters are written `$1`, `$2`. */
  readonly sql: string
  readonly values: readonly SqlValue[]
}

/** Its functions reject with `DATABASE_UNAVAILABLE` or `DATABASE_ERROR`. The first call connects, and makes the tables. */
export interface SqlDriver {
  /** An expression for the database's clock, in milliseconds since 1970. */
  readonly now: string
  /** PostgreSQL gives a `BIGINT` as text. */
  readonly query: <Row>(sql: string, ...values: readonly SqlValue[]) => Promise<Row[]>
  /** In one transaction: runs an update that returns a run's `seq`, and if it did, adds the lines to that run. */
  readonly updateAndAppend: (update: Statement, lines: readonly string[], from: number) => Promise<boolean>
  readonly close: () => Promise<void>
}

export function toDatabaseError(error: unknown, product: string, isTemporary: boolean): Unreadable {
  if (error instanceof Unreadable) return error
  const { message, code } = error as { readonly message?: string; readonly code?: string }
  const reason = message || code
  const wrapped = isTemporary
    ? new Unreadable('DATABASE_UNAVAILABLE', `${product} is not available: ${reason}. Try again once it is back.`)
    : new Unreadable('DATABASE_ERROR', `${product} refused: ${reason}.`)
  return Object.assign(wrapped, { cause: error })
}

/** Does the work once, but again if it failed, so that a database that was down at first can come back. */
export function onceSuccessful<A>(work: () => Promise<A>): () => Promise<A> {
  let result: Promise<A> | undefined
  return () =>
    (result ??= work().catch((error: unknown) => {
      result = undefined
      throw error
    }))
}
