import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { fileStore, readRun, resumeRun, startRun } from '../../src/host/index.js'
import { doc } from '../workflows.js'
import { callingMine, mapOf, memoryStore, never, scratch, tool, upTo } from './stores.js'

const chain = doc([tool('a', { next: 'b' }), tool('b', { next: 'c' }), tool('c')])
const handlers = { tool: ({ node }) => `${node} é☃` }

async function finished() {
  const file = scratch()('run.jsonl')
  const { run } = await startRun(chain, {}, { handlers, store: fileStore(file) })
  return { file, run, bytes: readFileSync(file), lines: readFileSync(file, 'utf8').trimEnd().split('\n') }
}

test('cut after any line, a run ends as it did, asking only what the journal lacks', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(3), { maxLength: 6 }),
      fc.integer({ min: 1, max: 4 }),
      async (items, concurrency) => {
        const document = doc([
          mapOf({ retry: { delay: 0 } }, { next: 'again' }),
          mapOf({ cache_ttl: 60 }, { id: 'again', concurrency: 1, output_key: 'second' }),
        ])
        let asked = []
        async function handler({ id, node, payload }) {
          asked.push(id)
          for (let turn = 0; turn < payload.arguments.n; turn++) await nextTurn()
          if (node === 'each/work' && payload.arguments.n === 1 && id.endsWith(':1')) throw new Error('once')
          return id
        }
        const options = { handlers: { tool: handler }, concurrency }
        const store = memoryStore()
        const { run } = await startRun(document, { items }, { ...options, store })
        const all = asked
        for (let length = 1; length <= store.lines.length; length++) {
          const kept = store.lines.slice(0, length)
          const answered = kept.map((line) => JSON.parse(line).id)
          asked = []
          const resumed = await resumeRun(memoryStore(kept), options)
          expect([resumed.run.status, resumed.run.state]).toEqual(['done', run.state])
          expect(asked.sort()).toEqual(all.filter((id) => !answered.includes(id)).sort())
        }
      },
    ),
    { numRuns: 8 },
  ))

test('an answer is stored before the next request is made, and a store that fails stops the run', async () => {
  const store = memoryStore()
  const { run } = await startRun(chain, {}, { store, handlers: { tool: () => store.lines.length } })
  expect(run.state).toEqual({ a: 1, b: 2, c: 3 })
  const full = { read: () => [], append: (_, from) => (from > 0 ? Promise.reject(new Error('full')) : undefined) }
  const handler = vi.fn()
  await expect(startRun(chain, {}, { store: full, handlers: { tool: handler } })).rejects.toThrow('full')
  expect(handler).toHaveBeenCalledTimes(1)
})

test('a journal holds the children that are called, and no others', async () => {
  const store = memoryStore()
  const workflows = { used: doc([tool('a')]), spare: doc([tool('b')]) }
  await startRun(doc([{ id: 'sub', type: 'call', workflow: 'used' }]), {}, { store, workflows })
  expect(JSON.parse(store.lines[0]).workflows).toEqual({ used: workflows.used })
  expect((await resumeRun(store, { handlers })).run.state).toEqual({ child_output: { a: 'sub/a é☃' } })
})

test('a failure in one batch with other answers is read back whole, and reopening asks only for it', async () => {
  const store = memoryStore()
  const failing = ({ payload }) => (payload.arguments.n === 0 ? Promise.reject(new Error('no')) : 'old')
  const { run } = await startRun(doc([mapOf()]), { items: upTo(3) }, { store, handlers: { tool: failing } })
  expect([run.status, store.lines.length]).toEqual(['failed', 4])
  expect((await readRun(store)).run).toEqual(run)
  expect((await resumeRun(store, { handlers })).run).toEqual(run)
  const reopened = await resumeRun(store, { handlers: { tool: () => 'new' }, reopen: true })
  expect(reopened.run.state.map_results).toEqual(['new', 'old', 'old'])
  expect(await readRun(store)).toEqual(reopened)
})

test('an answer that is refused writes nothing', async () => {
  const store = memoryStore()
  const { run } = await startRun(doc([{ id: 'ask', type: 'human', schema: { type: 'boolean' } }]), {}, { store })
  const giving = (id, ok) => resumeRun(store, { answers: { [id]: { ok } } })
  await expect(giving('other', true)).rejects.toMatchObject({ code: 'REQUEST_UNKNOWN' })
  await expect(giving(run.pending[0].id, 'maybe')).rejects.toMatchObject({ code: 'ANSWER_INVALID' })
  expect(store.lines.length).toBe(1)
})

test('predicates that are missing, or that choose otherwise, are noticed', async () => {
  const store = memoryStore()
  const route = { id: 'r', type: 'route', predicate: 'p', choices: ['x', 'y'], next: { x: 'a', y: 'b' } }
  await startRun(doc([route, tool('a'), tool('b')]), {}, { store, handlers, predicates: { p: () => 'x' } })
  await expect(readRun(store)).rejects.toMatchObject({ code: 'WORKFLOW_INVALID' })
  await expect(readRun(store, { predicates: { p: () => 'y' } })).rejects.toMatchObject({ code: 'JOURNAL_MISMATCH' })
})

test('a last line that is torn is dropped', async () => {
  const { file, run, bytes, lines } = await finished()
  const last = Buffer.byteLength(lines.at(-1)) + 1
  for (let lost = 1; lost <= last; lost += lost < 3 ? 1 : 7) {
    writeFileSync(file, bytes.subarray(0, -lost))
    const handler = vi.fn(handlers.tool)
    await resumeRun(fileStore(file), { handlers: { tool: handler } })
    expect(handler).toHaveBeenCalledTimes(lost === 1 ? 0 : 1)
    expect((await readRun(fileStore(file))).run).toEqual(run)
  }
})

test('a journal that an editor has saved goes on', async () => {
  const { file, run, lines } = await finished()
  writeFileSync(file, `\uFEFF${lines[0]}\r\n\r\n${lines[1]}`)
  await resumeRun(fileStore(file), { handlers })
  expect((await readRun(fileStore(file))).run).toEqual(run)
})

test.each([
  ['cut short', 2, (lines) => lines.with(1, lines[1].slice(0, 20))],
  ['changed', 3, (lines) => lines.with(2, lines[2].replace('b é', 'x é'))],
  ['removed', 2, (lines) => lines.toSpliced(1, 1)],
  ['repeated', 3, (lines) => lines.toSpliced(1, 0, lines[1])],
  ['ended but unreadable', 4, (lines) => lines.with(3, '{')],
  ['not a head', 1, (lines) => lines.with(0, '{}')],
  ['of a later format', 1, (lines) => lines.with(0, '{"journal":2}')],
])('a line that is %s is refused, and the file left as it is', async (_, line, spoil) => {
  const { file, lines } = await finished()
  const text = `${spoil(lines).join('\n')}\n{"torn`
  writeFileSync(file, text)
  await expect(resumeRun(fileStore(file), { handlers })).rejects.toMatchObject({
    code: 'JOURNAL_DAMAGED',
    message: expect.stringContaining(`${file}:${line}:`),
  })
  expect(readFileSync(file, 'utf8')).toBe(text)
})

test('an existing file is never overwritten, and a missing one is not made by resuming', async () => {
  const path = scratch()
  writeFileSync(path('notes'), 'precious')
  await expect(startRun(chain, {}, { store: fileStore(path('notes')) })).rejects.toMatchObject({
    code: 'JOURNAL_EXISTS',
  })
  expect(readFileSync(path('notes'), 'utf8')).toBe('precious')
  await expect(resumeRun(fileStore(path('none')))).rejects.toMatchObject({ code: 'JOURNAL_MISSING' })
  await expect(startRun(chain, 5, { store: fileStore(path('none')) })).rejects.toMatchObject({ code: 'TYPE_MISMATCH' })
  expect(existsSync(path('none'))).toBe(false)
})

test('a journal has one driver, by whatever name, and can be read meanwhile', async () => {
  const path = scratch()
  const stop = new AbortController()
  const handler = vi.fn(never)
  const first = startRun(chain, {}, { store: fileStore(path('run')), handlers: { tool: handler }, signal: stop.signal })
  await vi.waitUntil(() => handler.mock.calls.length, { timeout: 30_000 })
  symlinkSync(path('run'), path('alias'))
  await expect(resumeRun(fileStore(path('alias')))).rejects.toMatchObject({ code: 'JOURNAL_LOCKED' })
  expect((await readRun(fileStore(path('run')))).run.status).toBe('waiting')
  stop.abort()
  await first
  expect((await resumeRun(fileStore(path('alias')), { handlers })).run.status).toBe('done')
  expect(readdirSync(path()).sort()).toEqual(['alias', 'run'])
})

test('a writer that the lock cannot see is noticed before anything is added', async () => {
  const file = scratch()('run')
  const meddle = () => writeFileSync(file, '{}\n', { flag: 'a' })
  const started = startRun(chain, {}, { store: fileStore(file), handlers: { tool: meddle } })
  await expect(started).rejects.toMatchObject({ code: 'JOURNAL_CHANGED' })
})

test('a journal of format 1 opens', async () => {
  const { run } = await readRun(fileStore(fileURLToPath(new URL('format-1.jsonl', import.meta.url))))
  expect(run).toMatchObject({ status: 'done', state: { map_results: [0, 1] } })
})

test('a journal holds the names that load was given as functions', async () => {
  const store = memoryStore()
  await startRun(callingMine, {}, { store, functions: ['mine'] })
  expect((await readRun(store)).run.pending).toMatchObject([{ payload: { name: 'mine' } }])
  expect((await resumeRun(store, { handlers })).run.state).toEqual({ out: 'call é☃' })
})

test('a journal holds the documents and the input as they were at the call', async () => {
  const [store, input, child] = [memoryStore(), { n: 1 }, doc([tool('a')])]
  const document = doc([{ id: 'sub', type: 'call', workflow: 'child' }])
  const started = startRun(document, input, { store, workflows: { child } })
  input.n = 2
  document.nodes[0].id = child.nodes[0].id = 'changed'
  expect(await started).toEqual(await readRun(store))
})

test("a file's name is no store", async () => {
  const refusal = { code: 'TYPE_MISMATCH', message: expect.stringContaining('fileStore(path)') }
  await expect(startRun(chain, {}, { store: 'run.jsonl' })).rejects.toMatchObject(refusal)
  await expect(resumeRun('run.jsonl')).rejects.toMatchObject(refusal)
  await expect(readRun(undefined)).rejects.toMatchObject(refusal)
})
