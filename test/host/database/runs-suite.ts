// What `Runs` must do on every database. `createDatabase` gives a function that connects to one new, empty database.
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { added, appended, doc, human, set } from '../../workflows.js'
import { mapOf, never, tool, upTo } from '../stores.js'

const approval = doc(
  [human('approve', { schema: { type: 'boolean' }, timeout: 3600, on_error: [], next: 'pay' }), tool('pay')],
  { name: 'approval' },
)
const yes = ({ run }) => ({ [run.pending[0].id]: { ok: true } })
const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 10 })
const ids = ({ items }) => items.map(({ runId }) => runId)

async function allPages(call, options) {
  const page = await call(options)
  return page.next ? [page.items, ...(await allPages(call, { ...options, after: page.next }))] : [page.items]
}

export function testRuns(createDatabase) {
  afterEach(() => void vi.useRealTimers())

  async function connector() {
    const connect = await createDatabase()
    return (options = {}) => {
      const runs = connect(options)
      onTestFinished(runs.close)
      return runs
    }
  }
  const openOne = async (options?) => (await connector())(options)

  test('a run is started, listed, answered and read by its id, from any process', async () => {
    const open = await connector()
    const [first, second] = [open(), open({ handlers: { tool: () => 'paid' } })]
    const started = await first.start(approval, {}, { runId: 'r', threadId: 't' })
    const run = { runId: 'r', threadId: 't', workflow: 'approval' }
    expect((await second.inbox()).items).toEqual([{ ...run, ...started.run.pending[0], deadline: started.wakeAt }])
    expect((await second.list()).items).toMatchObject([{ ...run, status: 'waiting', wakeAt: started.wakeAt }])
    await expect(second.start(approval, {}, { runId: 'r' })).rejects.toMatchObject({ code: 'JOURNAL_EXISTS' })
    await second.answer('r', yes(started))
    expect((await first.read('r')).run).toMatchObject({ status: 'done', state: { pay: 'paid' } })
    expect([await first.inbox(), await first.due()]).toEqual([{ items: [] }, { items: [] }])
    for (const call of ['read', 'resume', 'cancel', 'history'])
      await expect(first[call]('none')).rejects.toMatchObject({ code: 'JOURNAL_MISSING' })
    expect(ids(await first.list())).toEqual(['r'])
  })

  test('of two answers at once, one is taken and the other is told so', async () => {
    const [open, pay] = [await connector(), vi.fn()]
    const both = [0, 1].map(() => open({ handlers: { tool: pay } }))
    const started = await both[0].start(approval, {}, { runId: 'r' })
    const results = await Promise.allSettled([...both, ...both].map((runs) => runs.answer('r', yes(started))))
    expect(results.map(({ reason }) => reason?.code ?? 'taken').sort()).toEqual([
      ...Array(3).fill('REQUEST_UNKNOWN'),
      'taken',
    ])
    expect(pay).toHaveBeenCalledTimes(1)
  })

  test('lists are filtered and paged, and a question that goes shifts no page', async () => {
    const runs = await openOne()
    for (const n of upTo(5))
      await runs.start(n % 2 ? approval : doc([set('a', { n })]), {}, { runId: `r${n}`, threadId: `t${n % 3}` })
    expect((await allPages(runs.list, { limit: 2 })).map((items) => ids({ items }))).toEqual([
      ['r4', 'r3'],
      ['r2', 'r1'],
      ['r0'],
    ])
    expect(ids(await runs.list({ status: 'done', threadId: 't1' }))).toEqual(['r4'])
    expect(ids(await runs.list({ workflow: 'approval' }))).toEqual(['r3', 'r1'])

    const asking = doc([mapOf({}, { workflow: { nodes: [human('work')] } })])
    const { run } = await runs.start(asking, { items: upTo(12) }, { runId: 'wide' })
    const first = await runs.inbox({ limit: 5 })
    await runs.answer('wide', yes({ run }))
    const rest = await allPages(runs.inbox, { limit: 5, after: first.next })
    expect([...first.items, ...rest.flat()].map(({ id }) => id).slice(2)).toEqual(run.pending.map(({ id }) => id))
  })

  test('ids, names and questions may hold any text', async () => {
    const runs = await openOne()
    const texts = ["'; DROP TABLE stepfold_runs; --", 'a\0', 'a', '\ud800', '\ud801', '"a"', '$1 ?', '']
    for (const text of texts)
      await runs.start(
        doc([human('ask', { prompt: '{{text}}' })], { name: text }),
        { text },
        { runId: text, threadId: text },
      )
    for (const text of texts) {
      const { items } = await runs.inbox({ threadId: text, workflow: text })
      expect(items).toMatchObject([{ runId: text, payload: { prompt: text } }])
      expect((await runs.answer(text, { [items[0].id]: { ok: text } })).run.state.ask).toBe(text)
    }
  })

  test('keepResuming meets deadlines, takes over abandoned work, and sets a broken run aside', async () => {
    const open = await connector()
    const stop = new AbortController()
    const web = open({ handlers: { tool: () => (stop.abort(), never()) } })
    const route = { id: 'r', type: 'route', predicate: 'p', choices: ['x'], next: { x: 'ask' } }
    await web.start(doc([route, human('ask', { timeout: 60 })]), {}, { runId: 'broken', predicates: { p: () => 'x' } })
    await web.start(approval, {}, { runId: 'late' })
    await web.start(doc([tool('a')]), {}, { runId: 'stopped', signal: stop.signal })
    await open().start(doc([tool('a')]), {}, { runId: 'no handler' })
    await web.start(doc([human('ask')]), {}, { runId: 'patient' })
    expect(ids(await web.due())).toEqual(['stopped', 'no handler'])

    vi.setSystemTime(Date.now() + 3601_000)
    expect(ids(await web.inbox())).toEqual(['no handler', 'patient'])
    const [worker, onError] = [open({ handlers: { tool: () => 'done' } }), vi.fn()]
    const working = worker.keepResuming({ limit: 1, onError })
    await until(async () => (await web.list({ status: 'done' })).items.length === 3)
    await worker.close()
    await working
    expect(onError.mock.calls).toMatchObject([[{ code: 'WORKFLOW_INVALID' }, 'broken']])
    expect(ids(await web.due())).toEqual([])
  })

  test('a run that is being driven is not due, and cancelling it elsewhere aborts its handler', async () => {
    const open = await connector()
    let signal
    const [driver, other] = [
      open({ handlers: { tool: (_, context) => ((signal = context.signal), never()) } }),
      open({ lockWait: 0 }),
    ]
    const driving = driver.start(doc([tool('a', { on_error: [] })]), {}, { runId: 'r' })
    await until(() => signal)
    expect(ids(await other.due())).toEqual([])
    await expect(other.answer('r', {})).rejects.toMatchObject({ code: 'JOURNAL_LOCKED' })
    await expect(other.start(approval, {}, { runId: 'r' })).rejects.toMatchObject({ code: 'JOURNAL_EXISTS' })
    const [cancelled] = await Promise.all([other.cancel('r'), open().cancel('r')])
    expect([await driving, signal.aborted]).toEqual([cancelled, true])
    expect((await other.list()).items).toMatchObject([{ status: 'failed', fault: 'CANCELLED' }])
  })

  test('a holder whose lease ran out is replaced, and cannot write', async () => {
    const open = await connector()
    vi.useFakeTimers({ toFake: ['setInterval'] })
    const [silent, next] = [open({ lease: 0.05 }).store('r'), open().store('r')]
    vi.useRealTimers()
    const unlock = await silent.lock()
    await silent.append(['{}'], 0)
    const unlockNext = await until(() => next.lock().catch(() => false))
    await expect(silent.append(['{}'], 1)).rejects.toMatchObject({ code: 'LOCK_LOST' })
    await unlock()
    await next.append(['{"n":1}'], 1)
    await unlockNext()
    expect(await silent.read()).toEqual(['{}', '{"n":1}'])
  })

  test('a fork and a migration are indexed', async () => {
    const runs = await openOne()
    const started = await runs.start(approval, {}, { runId: 'r' })
    await runs.fork('r', { runId: 'copy' })
    await runs.migrate('r', { ...approval, name: 'second' })
    expect((await runs.inbox()).items).toMatchObject([
      { runId: 'r', workflow: 'second', deadline: started.wakeAt },
      { runId: 'copy', workflow: 'approval', id: 'copy/approve:1:1' },
    ])
    expect((await runs.history('copy')).map(({ type }) => type)).toEqual(['start', 'ask', 'fork'])
  })

  test('a thread carries its state from one run to the next, one run at a time', async () => {
    const runs = await openOne({ handlers: { tool: ({ payload }) => `heard ${payload.arguments.said.length}` } })
    const turn = doc([tool('reply', { arguments: { said: '{{said}}' }, output_key: 'said' })], {
      state: { said: appended, topic: { type: 'string' } },
    })
    const say = async (input, options = {}) =>
      (await runs.start(turn, input, { threadId: 't', carry: true, ...options })).run.state
    await say({ said: ['hi'], topic: 'tea' })
    await say({ said: ['lost'] }, { handlers: { tool: () => Promise.reject(new Error('down')) } })
    expect(await say({ said: ['more'] })).toEqual({ said: ['hi', 'heard 1', 'more', 'heard 3'], topic: 'tea' })
    expect(await say({ said: [] }, { carry: ['topic'] })).toEqual({ said: ['heard 0'], topic: 'tea' })
    expect(await say({ said: [] }, { threadId: 'other' })).toEqual({ said: ['heard 0'] })
    const both = await Promise.allSettled([0, 1].map(() => runs.start(approval, {}, { threadId: 't', carry: true })))
    expect(both.map(({ reason }) => reason?.code)).toEqual([undefined, 'THREAD_BUSY'])
    await expect(say({})).rejects.toMatchObject({ code: 'THREAD_BUSY' })
  })

  test('a private field is carried, though no input may set it', async () => {
    const runs = await openOne()
    const counting = doc([set('count', { turns: 1 })], { state: { turns: { ...added, private: true } } })
    const start = (input, runId?) => runs.start(counting, input, { runId, threadId: 't', carry: true })
    await start({})
    await expect(start({ turns: 9 })).rejects.toMatchObject({ code: 'FIELD_UNKNOWN' })
    await start({}, 'second')
    expect((await runs.read('second')).run.state).toEqual({ turns: 2 })
  })

  test('bad arguments are refused by name', async () => {
    const open = await connector()
    expect(() => open({ handler: {} })).toThrow('"handler". Did you mean "handlers"?')
    const runs = open()
    for (const [call, message] of [
      [() => runs.list({ thread: 't' }), '"thread"'],
      [() => runs.list({ status: 'open' }), 'status'],
      [() => runs.inbox({ limit: 0 }), 'limit'],
      [() => runs.due({ after: '1 OR 1=1' }), 'after'],
      [() => runs.start(approval, {}, { carry: true }), 'threadId'],
      [() => runs.start(approval, {}, { store: runs.store('r') }), '"store"'],
      [() => runs.read(7), 'run id'],
      [() => runs.keepResuming({ every: 1 }), '"every"'],
    ])
      await expect(call()).rejects.toMatchObject({ code: 'TYPE_MISMATCH', message: expect.stringContaining(message) })
    await runs.close()
    await expect(runs.list()).rejects.toMatchObject({ code: 'DATABASE_CLOSED' })
  })
}
