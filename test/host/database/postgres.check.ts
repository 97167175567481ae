// Needs a PostgreSQL server: .ci/checks/postgres starts one.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import pg from 'pg'
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { postgresRuns } from '../../../src/host/database/postgres.js'
import { storeContract } from '../../../src/host/stores/contract.js'
import { doc, human } from '../../workflows.js'
import { never, tool, upTo } from '../stores.js'
import { controlServer, createDatabase } from './postgres-server.js'
import { testRefundService } from './refund-service.js'
import { testRuns } from './runs-suite.js'

const url = await createDatabase()

describe('the contract', () => {
  const databases = [postgresRuns(url), postgresRuns(url)]
  afterAll(() => Promise.all(databases.map(({ close }) => close())))
  let opened = 0
  for (const { name, run } of storeContract((runId) => databases[opened++ % 2].store(runId))) test(name, run)
})

describe('many runs', () =>
  testRuns(async () => {
    const address = await createDatabase()
    return (options) => postgresRuns(address, options)
  }))

testRefundService(async (source) => {
  const line = `const runs = (await import('stepfold/postgres')).postgresRuns('${await createDatabase()}', config)`
  return source.replace(/^const runs = .*$/m, line)
})

test("processes that start together make the tables once, and a pool of one's own stays open", async () => {
  const pool = new pg.Pool({ connectionString: await createDatabase() })
  const all = upTo(6).map(() => postgresRuns(pool))
  await Promise.all(all.map((runs) => runs.list().then(runs.close)))
  expect((await pool.query('SELECT version FROM stepfold_version').finally(() => pool.end())).rows).toEqual([
    { version: 1 },
  ])
})

test('a server that goes away gives a coded error, loses no answer, and the run goes on when it is back', async () => {
  const keys = []
  const pay = async (_, { idempotencyKey }) => (
    keys.push(idempotencyKey) === 1 && (await controlServer('stop')),
    'paid'
  )
  const runs = postgresRuns(url, { handlers: { tool: pay }, lease: 600, lockWait: 0 })
  onTestFinished(runs.close)
  const yes = ({ run }) => ({ [run.pending[0].id]: { ok: 'yes' } })
  const started = await runs.start(
    doc([human('a', { next: 'b' }), human('b', { next: 'pay' }), tool('pay')]),
    {},
    { runId: 'r' },
  )
  const answered = await runs.answer('r', yes(started))
  await expect(runs.answer('r', yes(answered))).rejects.toMatchObject({ code: 'DATABASE_UNAVAILABLE' })
  await expect(runs.inbox()).rejects.toMatchObject({ code: 'DATABASE_UNAVAILABLE' })
  await controlServer('start')
  expect((await runs.resume('r')).run.state).toEqual({ a: 'yes', b: 'yes', pay: 'paid' })
  expect(keys).toEqual(['r/pay:3:1', 'r/pay:3:1'])
})

test('a holder that cannot renew its lease aborts its handlers', async () => {
  const handler = vi.fn(never)
  const runs = postgresRuns(url, { handlers: { tool: handler }, lease: 2 })
  onTestFinished(runs.close)
  const refused = runs.start(doc([tool('a')])).catch(({ code }) => code)
  await vi.waitUntil(() => handler.mock.calls.length, { timeout: 60_000 })
  await controlServer('stop')
  const code = await refused
  await controlServer('start')
  expect([code, handler.mock.calls[0][1].signal.aborted]).toEqual(['LOCK_LOST', true])
})

test('the command line takes an address, and does not print its password', async () => {
  const address = url.replace('@', ':open-sesame@')
  const stepfold = (...args) =>
    promisify(execFile)(process.execPath, ['dist/cli/main.js', ...args, '--db', address]).catch((failed) => failed)
  const { stdout } = await stepfold(
    'run',
    'docs/examples/support.yaml',
    '--message',
    'Hi',
    '--input',
    '{"order_id": "A7"}',
    '--run-id',
    'cli',
    '--config',
    'docs/examples/support.config.js',
  )
  expect(stdout).toContain('stepfold resume cli --db DATABASE')
  expect((await stepfold('inbox')).stdout).toContain('cli  approve (human): "Refund 40 euros')
})
