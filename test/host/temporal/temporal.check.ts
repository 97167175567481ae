// Needs a Temporal server at TEMPORAL_ADDRESS: .ci/checks/temporal starts one.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { Client, Connection } from '@temporalio/client'
import { Worker } from '@temporalio/worker'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { startRun } from '../../../src/host/index.js'
import { startOnTemporal, temporalRun } from '../../../src/host/temporal/index.js'
import { added, doc, human, set } from '../../workflows.js'
import { callingMine, mapOf, tool, upTo } from '../stores.js'
import config from './handlers.js'

const folder = mkdtempSync(join(tmpdir(), 'stepfold-temporal-'))
const CALLS = join(folder, 'calls')
const workers = []
let client

async function startWorker(...args) {
  const command = ['dist/cli/main.js', 'worker', '--config', 'test/host/temporal/handlers.js', ...args]
  const worker = spawn(process.execPath, command, {
    env: { ...process.env, CALLS },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  workers.push(worker)
  const [said] = await Promise.race([once(worker.stdout, 'data'), once(worker, 'exit')])
  expect(String(said)).toContain('Working on')
  return worker
}

const replay = (module, history) => Worker.runReplayHistory({ workflowsPath: resolve(module) }, history)
const until = (probe) => vi.waitUntil(probe, { timeout: 120_000, interval: 100 })
const logged = () =>
  readFileSync(CALLS, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
const callsOf = ({ runId }) => logged().filter(({ id }) => id?.startsWith(runId))
const questionOf = (run) => until(async () => (await run.read()).pending.find(({ kind }) => kind === 'human'))
const resultOf = async (...args) => (await startOnTemporal(client, ...args)).result()

beforeAll(async () => {
  writeFileSync(CALLS, '')
  client = new Client({ connection: await Connection.connect({ address: process.env.TEMPORAL_ADDRESS }) })
  await Promise.all([startWorker(), startWorker()])
})

afterAll(async () => {
  for (const worker of workers) worker.kill('SIGKILL')
  await client?.connection.close()
  rmSync(folder, { recursive: true })
})

test("with one of two workers killed mid-run, the result is the local driver's", async () => {
  const document = doc([
    mapOf({}, { next: 'stall' }),
    tool('stall', { next: ['flaky', 'nap'] }),
    tool('flaky', { retry: { delay: 0.1 }, cache_ttl: 60, next: 'ask' }),
    { id: 'nap', type: 'delay', seconds: 0.2, next: 'ask' },
    human('ask'),
  ])
  const input = { items: upTo(20) }
  const run = await startOnTemporal(client, document, input)
  const stalled = await until(() => logged().find(({ node }) => node === 'stall'))
  workers.find(({ pid }) => pid === stalled.pid).kill('SIGKILL')
  writeFileSync(`${CALLS}.go`, '')
  await run.answer({ [(await questionOf(run)).id]: { ok: 'yes' } })
  const result = await run.result()

  const handlers = { ...config.handlers, human: () => 'yes' }
  expect(result).toEqual((await startRun(document, input, { handlers, runId: result.runId })).run)
  expect(result.state).toMatchObject({ stall: 'went on', flaky: 'mended', ask: 'yes' })
  expect(
    callsOf(result)
      .filter(({ node }) => node === 'stall')
      .map(({ id }) => id),
  ).toEqual([stalled.id, stalled.id])
})

test('only the core retries, and a failed run comes back as a run', async () => {
  const result = await resultOf(doc([tool('broken', { retry: { attempts: 2, delay: 0 } })]))
  expect(result).toMatchObject({ status: 'failed', fault: { code: 'EFFECT_FAILED', message: 'always' } })
  expect(callsOf(result).map(({ key }) => key)).toEqual(Array(2).fill(`${result.runId}/broken:1:1`))
})

test('the names of functions, and a concurrency without bound, reach the workflow', async () => {
  const result = await resultOf(callingMine, {}, { functions: ['mine'], concurrency: Infinity })
  expect(result.state).toEqual({ out: 'called' })
})

test('a run that Temporal ends is refused with a code', async () => {
  const run = await startOnTemporal(client, doc([human('ask')]))
  await client.workflow.getHandle(run.workflowId).terminate('by hand')
  await expect(run.result()).rejects.toMatchObject({ code: 'CANCELLED', message: expect.stringContaining('by hand') })
})

test('an answer is validated before it enters the history', async () => {
  const run = await startOnTemporal(
    client,
    doc([human('ask', { schema: { type: 'boolean' }, next: 'more' }), human('more')]),
  )
  const { id } = await questionOf(run)
  await expect(run.answer({ [id]: { ok: 'maybe' } })).rejects.toMatchObject({ code: 'ANSWER_INVALID' })
  await run.answer({ [id]: { ok: true } })
  await expect(run.answer({ [id]: { ok: false } })).rejects.toMatchObject({ code: 'REQUEST_UNKNOWN' })
  expect((await run.read()).state).toEqual({ ask: true })
  const { events } = await client.workflow.getHandle(run.workflowId).fetchHistory()
  expect(events.filter((event) => event.workflowExecutionUpdateAcceptedEventAttributes).length).toBe(1)
})

test('a timeout ends a question, and cancels an activity', async () => {
  const late = { timeout: 3, on_error: 'end' }
  const run = await startOnTemporal(
    client,
    doc([tool('hang', late), human('ask', late), human('end')], { start: ['hang', 'ask'] }),
  )
  const { aborted } = await until(() => logged().find(({ aborted }) => aborted))
  expect(aborted).toContain('/hang:')
  expect((await run.read()).state).toMatchObject({ error_hang: { code: 'TIMEOUT' }, error_ask: { code: 'TIMEOUT' } })
})

test('a long run continues as new, with its open question, and repeats nothing', async () => {
  const document = doc([mapOf(), human('ask', { timeout: 3600 })], { start: ['each', 'ask'] })
  const run = await startOnTemporal(client, document, { items: upTo(30) }, { maxHistory: 50, concurrency: 4 })
  const { id } = await questionOf(run)
  await until(async () => (await run.read()).pending.length === 1)
  await run.answer({ [id]: { ok: 'yes' } })
  const result = await run.result()
  expect(result.state.map_results).toEqual(upTo(30).map((n) => n * 2))
  expect(callsOf(result).length).toBe(30)
  expect((await client.workflow.getHandle(run.workflowId).describe()).runId).not.toBe(result.runId)
})

test('what is over the payload limit fails, and says so', async () => {
  const message = expect.stringContaining('a payload on Temporal may take 2000000')
  const large = (id, length, next?) => tool(id, { name: 'large', arguments: { length }, next })
  const tooLarge = { code: 'LIMIT_EXCEEDED', message }
  await expect(resultOf(doc([tool('a')]), { text: 'é'.repeat(1_100_000) })).rejects.toMatchObject(tooLarge)
  expect((await resultOf(doc([large('a', 2_100_000)]))).fault).toMatchObject({ node: 'a', message })
  const doubled = tool('b', { arguments: { text: '{{a}}{{a}}' } })
  expect((await resultOf(doc([large('a', 1_100_000, 'b'), doubled]))).fault).toMatchObject({ node: 'b', message })
  await expect(resultOf(doc([large('a', 1_100_000, 'b'), large('b', 1_100_000)]))).rejects.toMatchObject(tooLarge)
})

test.each([
  [600, 100_000, 1000],
  [80, 1_000_000, 80],
])('%i answers of %i bytes at concurrency %i stay within the history limit', async (count, length, concurrency) => {
  const each = mapOf({
    name: 'large',
    arguments: { length },
    output_key: undefined,
    set: { work: '{{answer | length}}' },
  })
  expect((await resultOf(doc([each]), { items: upTo(count) }, { concurrency })).state.map_results).toEqual(
    Array(count).fill(length),
  )
})

test('a long computation is spread over workflow tasks', async () => {
  const again = {
    id: 'again',
    type: 'loop',
    max_steps: 490_000,
    state_key: 'n',
    operator: 'gte',
    value: 490_000,
    next: { continue: 'count', exit: [] },
  }
  const document = doc([set('count', { n: 1 }, 'again'), again], { state: { n: added }, limits: { max_steps: 1e6 } })
  expect((await resultOf(document)).state.n).toBe(490_000)
}, 600_000)

test('answers that cross a continue-as-new are each taken once, and a run that has ended says so', async () => {
  const asking = doc([mapOf({}, { workflow: { nodes: [human('work')] } })])
  const run = await startOnTemporal(client, asking, { items: upTo(40) }, { maxHistory: 20 })
  await questionOf(run)
  const { pending } = await run.read()
  await Promise.all(pending.map(({ id }, n) => run.answer({ [id]: { ok: `${n}` } })))
  expect((await run.result()).state.map_results).toEqual(upTo(40).map(String))
  await expect(run.answer({ [pending[0].id]: { ok: 'again' } })).rejects.toMatchObject({ code: 'REQUEST_UNKNOWN' })
  await expect(temporalRun(client, 'none').answer({})).rejects.toMatchObject({ code: 'JOURNAL_MISSING' })
})

test("the user's own code is bundled from --workflows and cannot decide anew, and Ctrl-C ends a worker cleanly", async () => {
  const worker = await startWorker('--task-queue', 'own', '--workflows', 'test/host/temporal/workflows.js')
  const document = doc([{ id: 'end', type: 'stop', reply: '{{input | shout}}' }])
  const filters = { shout: String }
  expect((await resultOf(document, { input: 'hi' }, { filters, taskQueue: 'own' })).state.reply).toBe('hi!')
  await expect(resultOf(document, {}, { filters })).rejects.toMatchObject({ code: 'WORKFLOW_INVALID' })
  const asking = await startOnTemporal(
    client,
    doc([tool('mine', { arguments: '{{input | shout}}' })]),
    { input: 'hi' },
    { filters, taskQueue: 'own' },
  )
  await asking.result()
  const history = await client.workflow.getHandle(asking.workflowId).fetchHistory()
  await expect(replay('test/host/temporal/changed-workflows.js', history)).rejects.toThrow(/activity id/i)
  worker.kill('SIGINT')
  expect(await once(worker, 'exit')).toEqual([0, null])
})

test('a history of the first release replays', async () => {
  const history = JSON.parse(readFileSync('test/fixtures/temporal-history.json', 'utf8'))
  await expect(replay('dist/host/temporal/default-workflow.js', history)).resolves.toBeUndefined()
})

test('the example of docs/temporal.md', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['docs/examples/temporal.js'])
  expect(stdout).toContain('Refund 40 euros')
  expect(readFileSync('docs/temporal.md', 'utf8')).toContain(`\`\`\`text\n${stdout}\`\`\``)
})
