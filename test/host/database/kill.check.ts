// Needs a PostgreSQL server: .ci/checks/postgres starts one.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { postgresRuns } from '../../../src/host/database/postgres.js'
import { memoryStore, readRun } from '../../../src/host/index.js'
import { scratch, upTo } from '../stores.js'
import { controlServer, createDatabase } from './postgres-server.js'

const RUNS = 1000

test('three processes end 1,000 runs rightly, while they are killed and the server crashes', async () => {
  const [url, logFile] = [await createDatabase(), scratch()('log')]
  const start = (share) =>
    spawn(process.execPath, ['test/host/database/kill-worker.js', url, logFile, ...[share, 3, RUNS].map(String)], {
      stdio: 'inherit',
    })
  const workers = upTo(3).map(start)
  const runs = postgresRuns(url)
  const kill = async (worker) => {
    expect(worker.exitCode).toBe(null)
    worker.kill('SIGKILL')
    await once(worker, 'exit')
  }
  onTestFinished(() => (workers.forEach((worker) => worker.kill('SIGKILL')), runs.close()))
  const countDone = () =>
    runs.list({ status: 'done', limit: RUNS }).then(
      ({ items }) => items.length,
      () => 0,
    )
  const untilDone = (count) =>
    vi.waitUntil(async () => (await countDone()) >= count, { timeout: 240_000, interval: 100 })

  for (const round of upTo(12)) {
    await untilDone(20 + round * 60)
    await kill(workers[round % 3])
    workers[round % 3] = start(round % 3)
    if (round % 4 === 1) await controlServer('stop').then(() => controlServer('start'))
  }
  await untilDone(RUNS)
  await Promise.all(workers.map(kill))

  const log = readFileSync(logFile, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const calls = log.filter(({ call }) => call)
  expect(log.filter(({ unexpected, wasJournalled }) => unexpected || wasJournalled)).toEqual([])
  const acknowledged = log.flatMap((entry) => entry.acknowledged ?? [])
  expect(new Set(acknowledged).size).toBe(acknowledged.length)

  const effects = new Set(calls.map(({ runId, node }) => `${runId} ${node}`))
  for (const n of upTo(RUNS)) {
    const approved = n % 3 !== 0
    const { run } = await readRun(memoryStore(await runs.store(`r${n}`).read()))
    expect([run.status, run.state]).toEqual(['done', { n, look: n, flaky: n, approved, ...(approved && { pay: n }) }])
    expect(effects.has(`r${n} pay`)).toBe(approved)
  }
  expect(new Set(calls.map(({ key }) => key)).size).toBe(effects.size)
  expect(new Set(calls.map(({ runId, node, key }) => `${runId} ${node} ${key}`)).size).toBe(effects.size)
  expect([await runs.inbox(), await runs.due()]).toEqual([{ items: [] }, { items: [] }])

  // The test means something only if the kills cut work short.
  const repeated = calls.length - new Set(calls.map(({ call }) => call)).size
  console.log(`${calls.length} calls, of which ${repeated} repeated a request that a crash had cut short.`)
  expect(repeated).toBeGreaterThan(0)
})
