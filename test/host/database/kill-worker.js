// One of the processes of kill.check.ts. It starts its share of the runs, answers the inbox and resumes what is due.
// It logs each handler call with whether the journal had its answer then, and each answer that was acknowledged.
import { appendFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { postgresRuns } from 'stepfold/postgres'

const [url, logFile, ...numbers] = process.argv.slice(2)
const [share, shares, total] = numbers.map(Number)
const log = (entry) => appendFileSync(logFile, `${JSON.stringify(entry)}\n`)

const tool = (id, next, more) => ({
  id,
  type: 'tool',
  name: id,
  arguments: { n: '{{n}}' },
  output_key: id,
  next,
  ...more,
})
const refund = {
  stepfold: 1,
  nodes: [
    tool('look', 'flaky'),
    tool('flaky', 'approve', { retry: { delay: 0.05 } }),
    {
      id: 'approve',
      type: 'human',
      prompt: '{{n}}',
      schema: { type: 'boolean' },
      output_key: 'approved',
      next: 'verdict',
    },
    { id: 'verdict', type: 'condition', state_key: 'approved', operator: 'is_true', next: { true: 'pay', false: [] } },
    tool('pay'),
  ],
}

async function handle({ id, node, payload }, { idempotencyKey: key }) {
  const runId = id.split('/')[0]
  // While the server is down the journal cannot be read, nor can anybody else write to it.
  const lines = await runs
    .store(runId)
    .read()
    .catch(() => [])
  log({ call: id, runId, node, key, pid: process.pid, wasJournalled: lines.some((line) => JSON.parse(line).id === id) })
  await sleep(Math.random() * 20)
  if (node === 'flaky' && id.endsWith(':1')) throw new Error('The first attempt fails.')
  return payload.arguments.n
}

const runs = postgresRuns(url, { handlers: { tool: handle }, maxWait: 0, lockWait: 0 })

function expectRace(error) {
  const codes = ['DATABASE_UNAVAILABLE', 'JOURNAL_LOCKED', 'LOCK_LOST', 'JOURNAL_EXISTS', 'REQUEST_UNKNOWN']
  if (!codes.includes(error.code)) log({ unexpected: error.stack })
  return error.code
}

async function startShare(lane, lanes) {
  for (let n = share + lane * shares; n < total; n += lanes * shares)
    while (
      ![undefined, 'JOURNAL_EXISTS'].includes(
        await runs.start(refund, { n }, { runId: `r${n}` }).then(() => {}, expectRace),
      )
    )
      await sleep(100)
}

async function answerInbox() {
  for (; ; await sleep(50)) {
    const { items = [] } = await runs.inbox({ limit: 60 }).catch(expectRace)
    const answer = ({ runId, id, payload }) =>
      runs.answer(runId, { [id]: { ok: payload.prompt % 3 !== 0 } }).then(() => log({ acknowledged: id }), expectRace)
    await Promise.all(items.filter(() => Math.random() < 0.4).map(answer))
  }
}

await Promise.all([
  runs.keepResuming({ interval: 0.1, onError: expectRace }),
  answerInbox(),
  ...[0, 1, 2, 3].map((lane) => startShare(lane, 4)),
])
