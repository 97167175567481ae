import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { findConfigNotes } from '../../src/cli/input/live-flags.js'
import { doc, human, set } from '../workflows.js'
import { mapOf, scratch, tool } from './stores.js'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

// The handler logs its calls, talks on the standard output, and hangs on the node that HANG names.
const CONFIG = `
import { appendFileSync } from 'node:fs'
console.log('loading')
export default { handlers: { async tool({ id, node }) {
  process.stdout.write('calling\\n')
  appendFileSync('calls', id + '\\n')
  if (node === process.env.HANG) await new Promise(() => setInterval(() => {}, 1000))
  return node
} } }`

function folderWith(document, config = CONFIG) {
  const path = scratch()
  writeFileSync(path('flow.json'), JSON.stringify(document))
  writeFileSync(path('config.mjs'), config)
  function stepfold(args, env = {}) {
    const child = spawn(process.execPath, [MAIN, ...args.split(' ')], { cwd: path(), env: { ...process.env, ...env } })
    onTestFinished(() => void child.kill('SIGKILL'))
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    return Object.assign(
      ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })),
      { child },
    )
  }
  const calls = () => (existsSync(path('calls')) ? readFileSync(path('calls'), 'utf8').trim().split('\n') : [])
  return {
    stepfold,
    path,
    calls,
    untilCalls: (count) => vi.waitUntil(() => calls().length === count, { timeout: 60_000 }),
  }
}

test('a run outlives kill -9 and Ctrl-C, and has one driver at a time', async () => {
  const { stepfold, calls, untilCalls } = folderWith(
    doc([tool('a', { next: 'b' }), tool('b', { next: 'c' }), tool('c')]),
  )
  const first = stepfold('run flow.json --journal j --config config.mjs', { HANG: 'b' })
  await untilCalls(2)
  expect(await stepfold('resume j')).toMatchObject({ status: 2, stderr: expect.stringContaining('JOURNAL_LOCKED') })
  first.child.kill('SIGKILL')
  await first

  const second = stepfold('resume j --config config.mjs --json', { HANG: 'c' })
  await untilCalls(4)
  second.child.kill('SIGINT')
  const stopped = await second
  expect([stopped.status, JSON.parse(stopped.stdout).waiting]).toEqual([3, ['c']])

  const last = await stepfold('resume j --config config.mjs --json')
  expect([last.status, JSON.parse(last.stdout)]).toEqual([
    0,
    {
      status: 'done',
      state: { a: 'a', b: 'b', c: 'c' },
      visits: { a: 1, b: 1, c: 1 },
      requests: { a: [{}], b: [{}], c: [{}] },
      pending: [],
    },
  ])
  const [a, b, , c] = calls()
  expect(calls()).toEqual([a, b, b, c, c])
  expect((await stepfold('replay j --json')).stdout).toBe(last.stdout)
})

test('--answer names a request by its id, or by its node if only one waits', async () => {
  const asking = { nodes: [human('work', { schema: { type: 'integer' } })] }
  const { stepfold } = folderWith(doc([mapOf({}, { workflow: asking })]))
  const { pending } = JSON.parse((await stepfold('run flow.json --journal j --input {"items":[1,2]} --json')).stdout)
  expect(await stepfold('resume j --answer each/work=1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(pending[1].id),
  })
  expect(await stepfold(`resume j --answer ${pending[1].id}=20`)).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('stepfold resume j --answer each/work=TEXT'),
  })
  const { stdout } = await stepfold('resume j --answer each/work=10 --json')
  expect(JSON.parse(stdout).state.map_results).toEqual([10, 20])
})

test('only --live reaches the outside, and only the hosts that are allowed', async () => {
  const reached = vi.fn((_, response) => response.end('hello'))
  const server = createServer(reached)
  onTestFinished(() => void server.close())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const host = `127.0.0.1:${server.address().port}`
  const { stepfold } = folderWith(doc([{ id: 'get', type: 'http', url: `http://${host}/` }]))
  expect((await stepfold('run flow.json --journal j')).status).toBe(3)
  expect(await stepfold('resume j --live')).toMatchObject({ status: 1, stderr: expect.stringContaining('--reopen') })
  expect(reached).not.toHaveBeenCalled()
  const { stdout } = await stepfold(`resume j --live --allow-host ${host} --reopen --json`)
  expect(JSON.parse(stdout).state).toEqual({ http_response: 'hello' })
})

test('Ctrl-C stops cleanly though it arrives twice, as it does under npx', async () => {
  const echoing = `export default { handlers: { tool: (_, { signal }) => new Promise(() => {
    signal.onabort = () => process.kill(process.pid, 'SIGINT')
    process.kill(process.pid, 'SIGINT')
  }) } }`
  const { status, stdout } = await folderWith(doc([tool('a')]), echoing).stepfold(
    'run flow.json --config config.mjs --json',
  )
  expect([status, JSON.parse(stdout).waiting]).toEqual([3, ['a']])
})

test("an error that nothing catches stops the run cleanly, and the config's secrets are masked throughout", async () => {
  const straying = `export default { secrets: ['open-sesame'], handlers: { tool: ({ node }) =>
    node === 'a' ? 'say open-sesame' : new Promise(() => void Promise.reject(new Error('lost open-sesame')))
  } }`
  const { stepfold } = folderWith(doc([tool('a', { next: 'b' }), tool('b')]), straying)
  const { status, stdout, stderr } = await stepfold('run flow.json --config config.mjs --json')
  expect([status, JSON.parse(stdout)]).toMatchObject([3, { state: { a: 'say [secret]' }, waiting: ['b'] }])
  expect(stderr).toContain('Error: lost [secret]')
})

test('--max-wait leaves a long timer for later, and a rehearsal says that it skips one', async () => {
  const { stepfold } = folderWith(doc([{ id: 'nap', type: 'delay', seconds: 86_400 }]))
  expect(await stepfold('run flow.json --journal j --config config.mjs --max-wait 60')).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('To go on: stepfold resume j --config config.mjs --max-wait 60'),
  })
  expect(await stepfold('run flow.json --journal k')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('timers passed at once'),
  })
})

test('what a config holds in vain is noted', () => {
  expect(findConfigNotes({ handler: {}, tools: {}, predicates: {}, database: {} }, {})).toEqual([
    expect.stringContaining('Did you mean "handlers"?'),
    expect.stringContaining('need --live'),
  ])
  expect(findConfigNotes({ tools: {} }, { live: true })).toEqual([])
})

test('a run in a database is listed, forked, migrated, cancelled and resumed by a worker', async () => {
  const flow = (id) => doc([human(id, { output_key: 'ok', next: 'pay' }), tool('pay')], { name: 'refund' })
  const { stepfold, path, calls, untilCalls } = folderWith(flow('ask'))
  const printed = async (args) => JSON.parse((await stepfold(`${args} --db runs.db --json`)).stdout)
  expect((await stepfold('run flow.json --db runs.db --run-id a')).stdout).toContain(
    'stepfold resume a --db runs.db --answer ask=TEXT',
  )
  expect(await printed('fork a b')).toMatchObject({ runId: 'b', status: 'waiting' })
  writeFileSync(path('new.json'), JSON.stringify(flow('approve')))
  expect(await stepfold('migrate b new.json --db runs.db')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^stepfold: WORKFLOW_CHANGED: /),
  })
  await printed('migrate b new.json --rename-node ask=approve')
  await printed('cancel a')
  expect((await stepfold('inbox --db runs.db')).stdout).toBe('b  approve (human): "ask"\n')

  const worker = stepfold('keep-resuming --db runs.db --config config.mjs')
  await printed('resume b --answer approve=yes')
  await untilCalls(1)
  await vi.waitUntil(async () => (await printed('runs --status done')).items.length === 1, { timeout: 60_000 })
  worker.child.kill('SIGTERM')
  expect([(await worker).status, calls()]).toEqual([0, ['b/pay:2:1']])
  expect((await stepfold('history b --db runs.db')).stdout).toMatch(
    /forked from a\n.*migrated with.*\n.*approve gets "yes"\n[^]* done\n$/,
  )
})

test('cancel stops the process that drives a journal, and Ctrl-C stops one that only computes', async () => {
  const { stepfold, path, untilCalls } = folderWith(doc([tool('a')]))
  const driving = stepfold('run flow.json --journal j --config config.mjs', { HANG: 'a' })
  await untilCalls(1)
  expect((await stepfold('cancel j')).status).toBe(0)
  expect(await driving).toMatchObject({ status: 1, stderr: expect.stringContaining('CANCELLED') })

  writeFileSync(path('flow.json'), JSON.stringify(doc([set('a', { n: 1 }, 'a')], { limits: { max_steps: 1e9 } })))
  const computing = stepfold('run flow.json --journal k --json')
  await vi.waitUntil(() => existsSync(path('k')), { timeout: 60_000 })
  computing.child.kill('SIGINT')
  expect((await computing).status).toBe(3)
})
