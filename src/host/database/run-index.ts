// Finding runs and questions in the index, in pages. A page begins after a key, so runs that come or go shift nothing.
import type { Status } from '../../machine/model/run.js'
import { describe, quoteAll } from '../../value/json.js'
import { checkOptionNames } from '../options.js'
import { refuse } from '../refuse.js'
import { escapeText, unescapeText } from '../stores/escape-text.js'
import type { RunSummary } from '../stores/store.js'
import type { Page, PageOptions, Question, RunFilter, RunInfo, Runs } from './runs-types.js'
import type { SqlDriver, SqlValue } from './sql-driver.js'

interface Row {
  readonly seq: string
  readonly run_id: string
  readonly thread_id: string
  readonly workflow: string
  readonly status: Status
  readonly fault: string | null
  readonly created_at: string
  readonly updated_at: string
  readonly wake_at: string | null
  readonly questions?: string
}

export interface RunIndex extends Pick<Runs, 'list' | 'inbox' | 'due'> {
  /** Keeps a run out of `due` for so many milliseconds, or until it is next written. */
  readonly postpone: (runId: string, duration: number) => Promise<void>
}

const COLUMNS = 'seq, run_id, thread_id, workflow, status, fault, created_at, updated_at, wake_at'
const STATUSES = ['running', 'waiting', 'done', 'failed']
export const FILTER_OPTIONS = ['status', 'workflow', 'threadId'] as const

const toRunInfo = (row: Row): RunInfo => ({
  runId: unescapeText(row.run_id),
  threadId: unescapeText(row.thread_id),
  workflow: unescapeText(row.workflow),
  status: row.status,
  ...(row.fault !== null && { fault: unescapeText(row.fault) }),
  createdAt: Number(row.created_at),
  updatedAt: Number(row.updated_at),
  ...(row.wake_at !== null && { wakeAt: Number(row.wake_at) }),
})

export function checkFilter(options: RunFilter & Pick<PageOptions, 'limit'>): void {
  const { status, limit = 1 } = options
  for (const name of FILTER_OPTIONS)
    if (options[name] !== undefined && typeof options[name] !== 'string')
      refuse('TYPE_MISMATCH', `${name} must be text; found ${describe(options[name])}.`)
  if (status !== undefined && !STATUSES.includes(status))
    refuse('TYPE_MISMATCH', `status must be one of ${quoteAll(STATUSES)}; found ${describe(status)}.`)
  if (!Number.isSafeInteger(limit) || limit < 1)
    refuse('TYPE_MISMATCH', `limit must be a whole number from 1; found ${describe(limit)}.`)
}

/** A cursor is a run's `seq`, and in the inbox also a request's id. */
function readPageOptions(call: string, options: PageOptions): { limit: number; seq?: number; id?: string } {
  checkOptionNames(call, options, [...FILTER_OPTIONS, 'limit', 'after'])
  checkFilter(options)
  const { limit = 100, after } = options
  if (after === undefined) return { limit }
  const [, seq, id] =
    /^(\d{1,15})(?::(.*))?$/s.exec(after) ??
    refuse('TYPE_MISMATCH', `after must be a page's "next"; found ${describe(after)}.`)
  return { limit, seq: Number(seq), id }
}

/** Sorts item 2 before item 10. */
const toSortKey = (id: string): string => `${id.replace(/\d+/g, (digits) => digits.padStart(16, '0'))} ${id}`

/** `found` has one more than `limit` if there is a next page. */
function toPage<Item>(found: readonly (readonly [cursor: string, Item])[], limit: number): Page<Item> {
  const items = found.slice(0, limit).map(([, item]) => item)
  return found.length > limit ? { items, next: found[limit - 1]?.[0] } : { items }
}

export function createRunIndex({ query, now }: SqlDriver): RunIndex {
  type Conditions = (bind: (value: SqlValue) => string) => string

  function select(
    columns: string,
    filter: RunFilter,
    conditions: Conditions,
    order: string,
    limit: number,
  ): Promise<Row[]> {
    const values: SqlValue[] = []
    const bind = (value: SqlValue): string => `$${values.push(value)}`
    const equalities = Object.entries({
      status: filter.status,
      workflow: filter.workflow,
      thread_id: filter.threadId,
    }).flatMap(([column, value]) => (value === undefined ? [] : [`${column} = ${bind(escapeText(value))}`]))
    const where = [conditions(bind), ...equalities].join(' AND ')
    return query(
      `SELECT ${columns} FROM stepfold_runs WHERE ${where} ORDER BY ${order} LIMIT ${bind(limit)}`,
      ...values,
    )
  }

  const toRunPage = (rows: readonly Row[], limit: number): Page<RunInfo> =>
    toPage(
      rows.map((row) => [String(row.seq), toRunInfo(row)]),
      limit,
    )

  function listQuestions(row: Row, afterId = ''): [string, Question][] {
    const { runId, threadId, workflow } = toRunInfo(row)
    return (JSON.parse(row.questions ?? '[]') as RunSummary['questions'])
      .map((question) => ({ question, key: toSortKey(question.id) }))
      .filter(
        ({ question: { deadline = Infinity }, key }) => deadline > Date.now() && (!afterId || key > toSortKey(afterId)),
      )
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map(({ question }) => [`${row.seq}:${question.id}`, { runId, threadId, workflow, ...question }])
  }

  return {
    async list(options = {}) {
      const { limit, seq = Number.MAX_SAFE_INTEGER } = readPageOptions('list', options)
      const conditions: Conditions = (bind) => `status IS NOT NULL AND seq < ${bind(seq)}`
      return toRunPage(await select(COLUMNS, options, conditions, 'seq DESC', limit + 1), limit)
    },
    async due(options = {}) {
      const { limit, seq = 0 } = readPageOptions('due', options)
      const conditions: Conditions = (bind) => `due_at <= ${bind(Date.now())} AND seq + 0 > ${bind(seq)}
        AND COALESCE(lock_until, 0) < ${now} AND COALESCE(postponed_until, 0) < ${now}`
      // "+ 0" keeps the planner on the index of due runs, and off the primary key, which would scan every ended run.
      return toRunPage(await select(COLUMNS, options, conditions, 'seq + 0', limit + 1), limit)
    },
    async inbox(options = {}) {
      const { limit, seq = 0, id } = readPageOptions('inbox', options)
      let found: [string, Question][] = []
      for (let from = seq; found.length <= limit;) {
        const conditions: Conditions = (bind) => `questions IS NOT NULL AND seq >= ${bind(from)}`
        const rows = await select(`${COLUMNS}, questions`, options, conditions, 'seq', limit + 2)
        found = found.concat(rows.flatMap((row) => listQuestions(row, Number(row.seq) === seq ? id : undefined)))
        if (rows.length < limit + 2) break
        from = Number(rows.at(-1)?.seq) + 1
      }
      return toPage(found, limit)
    },
    async postpone(runId, duration) {
      await query(
        `UPDATE stepfold_runs SET postponed_until = ${now} + $2 WHERE run_id = $1`,
        escapeText(runId),
        duration,
      )
    },
  }
}
