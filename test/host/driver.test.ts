import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, expect, test, vi } from 'vitest'
import { load, orThrow, start } from '../../src/api/index.js'
import { setAlarm } from '../../src/host/driver/timer.js'
import { drive, HandlerError, memoryCache, readRun, resumeRun, startRun } from '../../src/host/index.js'
import { doc } from '../workflows.js'
import { mapOf, memoryStore, never, tool, upTo } from './stores.js'

afterEach(() => void (vi.useRealTimers(), vi.unstubAllEnvs()))

const runOf = async (...args) => (await startRun(...args)).run
const withTool = (handler, settings) => runOf(doc([tool('a', settings)]), {}, { handlers: { tool: handler } })
const skipAhead = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000)

test('handlers answer their requests, and a request with none leaves the run waiting', async () => {
  const document = doc([
    tool('a', { set: { used: '{{meta.tokens}}' }, next: 'ask' }),
    { id: 'ask', type: 'human', prompt: '{{a}}?' },
  ])
  const ids = []
  const handlers = { tool: ({ id }, { setMeta }) => (ids.push(id), setMeta({ tokens: 7 }), 'tea') }
  const run = await runOf(document, {}, { handlers })
  expect(run).toMatchObject({ status: 'waiting', state: { a: 'tea', used: 7 }, pending: [{ node: 'ask' }] })
  await runOf(document, {}, { handlers })
  expect(new Set(ids).size).toBe(2)
})

test('drive takes on a run of the core, also after a round trip through text', async () => {
  const program = orThrow(load(doc([tool('a', { next: 'nap' }), { id: 'nap', type: 'delay', seconds: 0.01 }])))
  const saved = JSON.parse(JSON.stringify(orThrow(start(program))))
  const { run } = await drive(program, saved, { handlers: { tool: () => 1 } })
  expect(run).toMatchObject({ status: 'done', state: { a: 1 } })
  await expect(drive(program, {})).rejects.toMatchObject({ code: 'RUN_INVALID' })
})

test.each([{ concurrency: 0 }, { concurrency: 1.5 }, { handlers: { tool: 'x' } }, { handlers: [] }, { maxWait: -1 }])(
  'the options %j are refused before anything is stored',
  async (options) => {
    const store = memoryStore()
    await expect(startRun(doc([tool('a')]), {}, { ...options, store })).rejects.toMatchObject({ code: 'TYPE_MISMATCH' })
    expect(store.lines).toEqual([])
  },
)

test('no more handlers work at once than concurrency allows, and waiting for a place is no timeout', async () => {
  let [working, most] = [0, 0]
  async function handler({ payload }) {
    most = Math.max(most, ++working)
    await sleep(1)
    skipAhead(10)
    working--
    return payload.arguments.n
  }
  const options = { handlers: { tool: handler }, concurrency: 3 }
  const run = await runOf(doc([mapOf({ timeout: 100 })]), { items: upTo(40) }, options)
  expect(run.state.map_results).toEqual(upTo(40))
  expect(most).toBe(3)
})

test('undefined is null', async () => expect((await withTool(() => undefined)).state).toEqual({ a: null }))

const circle = {}
circle.self = circle
test.each([[NaN], [1n], [new Date(0)], [() => 1], [circle]])('a result such as %o fails, once', async (result) => {
  const handler = vi.fn(() => result)
  const run = await withTool(handler, { retry: true })
  expect(run.fault).toMatchObject({ code: 'EFFECT_FAILED', message: expect.stringContaining('handler gave for "a"') })
  expect(handler).toHaveBeenCalledTimes(1)
})

test('a result over the size limit fails the node', async () => {
  const document = doc([tool('a')], { limits: { max_value_size: 100 } })
  const run = await runOf(document, {}, { handlers: { tool: () => 'x'.repeat(101) } })
  expect(run.fault.message).toContain('the limit is 100')
})

test('an answer that the node refuses leaves the question open', async () => {
  const events = []
  const document = doc([{ id: 'ask', type: 'human', schema: { type: 'boolean' } }])
  const run = await runOf(
    document,
    {},
    { handlers: { human: () => 'maybe' }, onEvent: ({ type }) => events.push(type) },
  )
  expect(run.status).toBe('waiting')
  expect(events).toEqual(['ask', 'handle', 'refuse'])
})

test('a throw is a fail, with its code and its say on retrying, and without secrets', async () => {
  vi.stubEnv('SHOP_API_KEY', 'open-sesame')
  const handler = vi
    .fn()
    .mockRejectedValueOnce(new HandlerError('busy', { retry: 0.01 }))
    .mockRejectedValue(new HandlerError('open-sesame is wrong', { code: 'DENIED', retry: false }))
  const run = await withTool(handler, { retry: { attempts: 5, delay: 1000 }, on_error: [] })
  expect(run.state).toEqual({ error_a: { code: 'DENIED', message: '[secret] is wrong' } })
  expect(handler).toHaveBeenCalledTimes(2)
})

test('a late handler is aborted, and answered for with TIMEOUT', async () => {
  let seen
  const run = await withTool((_, { signal }) => ((seen = signal), never()), { timeout: 0.02 })
  expect(run.fault.code).toBe('TIMEOUT')
  expect(seen.reason.name).toBe('TimeoutError')
})

test('a failure aborts the requests that it withdraws, and those queued are never made', async () => {
  const signals = []
  const handler = ({ payload }, { signal }) => (signals.push(signal), payload.arguments.n ? never() : Promise.reject(1))
  const run = await runOf(doc([mapOf()]), { items: upTo(9) }, { handlers: { tool: handler }, concurrency: 3 })
  expect(run.status).toBe('failed')
  expect(signals.map(({ aborted }) => aborted)).toEqual([false, true, true])
})

test('a stop records no failure, and the resumed run repeats the request under its id', async () => {
  const [stop, store, ids] = [new AbortController(), memoryStore(), []]
  const slow = ({ id }, { signal }) => (ids.push(id), stop.abort(), sleep(9000, null, { signal }))
  const stopped = await runOf(doc([tool('a')]), {}, { handlers: { tool: slow }, signal: stop.signal, store })
  expect([stopped.status, store.lines.length]).toEqual(['waiting', 1])
  const { run } = await resumeRun(store, { handlers: { tool: ({ id }) => id } })
  expect(run.state.a).toBe(ids[0])
})

test('an alarm may be further off than setTimeout can wait', () => {
  vi.useFakeTimers()
  const ring = vi.fn()
  setAlarm(Date.now() + 2 ** 31 + 5, ring)
  vi.advanceTimersByTime(2 ** 31)
  expect(ring).not.toHaveBeenCalled()
  vi.advanceTimersByTime(5)
  expect(ring).toHaveBeenCalledTimes(1)
})

test("a timer's deadline survives a restart", async () => {
  vi.setSystemTime(0)
  const store = memoryStore()
  const first = await startRun(doc([{ id: 'nap', type: 'delay', seconds: 3600 }]), {}, { store, maxWait: 5 })
  skipAhead(3000)
  expect([first.wakeAt, (await resumeRun(store, { maxWait: 5 })).wakeAt]).toEqual([3_600_000, 3_600_000])
  skipAhead(600)
  expect((await resumeRun(store)).run.status).toBe('done')
})

test('an approval past its deadline times out, whatever answer comes then', async () => {
  vi.setSystemTime(0)
  const store = memoryStore()
  const { pending } = await runOf(doc([{ id: 'ask', type: 'human', timeout: 60 }]), {}, { store })
  const answers = { [pending[0].id]: { ok: 'yes' } }
  skipAhead(50)
  expect((await resumeRun(memoryStore([...store.lines]), { answers })).run.status).toBe('done')
  skipAhead(11)
  const onEvent = vi.fn()
  expect((await resumeRun(store, { answers, onEvent })).run.fault.code).toBe('TIMEOUT')
  expect(onEvent.mock.calls[0][0]).toMatchObject({ type: 'refuse', fault: { code: 'TIMEOUT' } })
})

test('after a restart, only the requests that had begun can have timed out', async () => {
  const [stop, store] = [new AbortController(), memoryStore()]
  const first = ({ payload }) => (payload.arguments.n === 0 ? 'first' : (stop.abort(), never()))
  const document = doc([mapOf({ timeout: 60, on_error: [] })])
  await startRun(
    document,
    { items: upTo(4) },
    { store, handlers: { tool: first }, concurrency: 1, signal: stop.signal },
  )
  skipAhead(61)
  const { run } = await resumeRun(store, { handlers: { tool: () => 'later' } })
  expect(run.state.map_results).toEqual(['first', null, 'later', 'later'])
})

test('a shared cache spares a request until its ttl is over, for the same workflow only', async () => {
  const handlers = { tool: vi.fn(() => 1), cache: memoryCache() }
  const callsAfter = async (rest) => (
    await startRun(doc([tool('a', { cache_ttl: 60 })], rest), {}, { handlers }),
    handlers.tool.mock.calls.length
  )
  expect([await callsAfter(), await callsAfter(), await callsAfter({ name: 'other' })]).toEqual([1, 1, 2])
  skipAhead(61)
  expect(await callsAfter()).toBe(3)
})

test('the cache is bounded, and forgets what was used least recently', () => {
  const cache = memoryCache({ maxSize: 2500 })
  const get = (key) => cache({ payload: { op: 'get', key } })?.length
  const put = (key) => cache({ payload: { op: 'put', key, value: 'x'.repeat(1000), ttl: 60 } })
  put('a')
  put('b')
  get('a')
  put('c')
  expect(['a', 'b', 'c'].map(get)).toEqual([1000, undefined, 1000])
})

test('a wide map is folded less often than it is stored, and its journal does not hold the cache keys', async () => {
  const store = memoryStore()
  const document = doc([mapOf({ cache_ttl: 60, arguments: { n: '{{item}}', text: 'x'.repeat(2000) } })])
  const run = await runOf(
    document,
    { items: upTo(800) },
    { store, handlers: { tool: ({ payload }) => payload.arguments.n }, concurrency: 2 },
  )
  expect(run.state.map_results).toEqual(upTo(800))
  expect(store.lines.length).toBe(1 + 3 * 800)
  expect(Math.max(...store.lines.slice(1).map((line) => line.length))).toBeLessThan(200)
  const batches = store.lines.map((line) => JSON.parse(line)).filter(({ answer }) => typeof answer?.ok === 'number')
  expect(new Set(batches.map(({ batch }) => batch)).size).toBeLessThan(800 / 2)
  expect((await readRun(store)).run).toEqual(run)
})

test("a slow store shortens no handler's timeout, and the deadline that is reported is the stored one", async () => {
  const store = memoryStore()
  const slow = { ...store, append: (...args) => (skipAhead(100), store.append(...args)) }
  const document = doc([
    tool('a', { timeout: 60, next: 'b' }),
    tool('b', { timeout: 60, next: 'ask' }),
    { id: 'ask', type: 'human', timeout: 3600 },
  ])
  const driven = await startRun(document, {}, { store: slow, handlers: { tool: () => sleep(5, 'in time') } })
  expect(driven.run.state).toEqual({ a: 'in time', b: 'in time' })
  expect(await readRun(store)).toEqual(driven)
})

test('a request that is repeated after a restart has only the rest of its timeout', async () => {
  const [stop, store] = [new AbortController(), memoryStore()]
  const stopping = { store, signal: stop.signal, handlers: { tool: () => (stop.abort(), never()) } }
  vi.setSystemTime(0)
  await startRun(doc([tool('a', { timeout: 60 })]), {}, stopping)
  skipAhead(59.99)
  const { run } = await resumeRun(store, { handlers: { tool: () => (skipAhead(1), sleep(500)) } })
  expect(run.fault.code).toBe('TIMEOUT')
})

test('a listener that rejects is ignored, like one that throws', async () => {
  const onEvent = () => Promise.reject(new Error('no'))
  expect((await runOf(doc([tool('a')]), {}, { handlers: { tool: () => sleep(1) }, onEvent })).status).toBe('done')
})
