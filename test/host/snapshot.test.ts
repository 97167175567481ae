import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { fileStore, memoryStore, readRun, resumeRun, startRun } from '../../src/host/index.js'
import { doc, human } from '../workflows.js'
import { scratch, tool, upTo } from './stores.js'

const chat = doc([human('ask', { timeout: 3600, next: 'reply' }), tool('reply', { cache_ttl: 3600, next: 'ask' })], {
  limits: { max_steps: 1e6 },
})

async function talk(open, turns, handler = () => 'hello') {
  let driven = await startRun(chat, {}, { store: open() })
  for (const turn of upTo(turns))
    driven = await resumeRun(open(), {
      handlers: { tool: handler },
      answers: { [driven.run.pending[0].id]: { ok: `turn ${turn}` } },
    })
  return driven
}

test('a turn reads few lines however long the chat is, and keeps deadlines and the cache', async () => {
  const [inner, counts, handler] = [memoryStore(), [], vi.fn(() => 'hello')]
  const count = (lines) => counts.push(lines?.length ?? 0)
  const store = {
    ...inner,
    read: () => (count(inner.read()), inner.read()),
    readSnapshot: () => (count(inner.readSnapshot()?.lines), inner.readSnapshot()),
  }
  const driven = await talk(() => store, 200, handler)
  expect(Math.max(...counts)).toBeLessThanOrEqual(17)
  expect(handler).toHaveBeenCalledTimes(1)
  expect(await readRun(memoryStore(inner.read()))).toEqual(driven)
})

test('a run that never pauses is snapshotted as it goes', async () => {
  const store = memoryStore()
  const behind = []
  const handler = () => void behind.push((store.readSnapshot()?.lines ?? store.read()).length)
  await startRun(
    doc([tool('a', { next: 'a' })], { limits: { max_steps: 1000 } }),
    {},
    { store, handlers: { tool: handler } },
  )
  expect([behind.length, Math.max(...behind)]).toEqual([1000, 256])
})

test('the journal remains the truth, whatever happens to its snapshot', async () => {
  const path = scratch()
  const [file, kept] = [path('run'), path('run.snapshot')]
  await talk(() => fileStore(path('other')), 12)
  const driven = await talk(() => fileStore(file), 12)
  const [journal, snapshot] = [readFileSync(file, 'utf8'), readFileSync(kept, 'utf8')]
  for (const spoil of [
    () => undefined,
    () => rmSync(kept),
    () => writeFileSync(kept, snapshot.slice(0, -20)),
    () => writeFileSync(kept, snapshot.replaceAll('hello', 'jello')),
    () => writeFileSync(kept, readFileSync(path('other.snapshot'))),
    () => writeFileSync(file, `\uFEFF${journal.replaceAll('\n', '\r\n')}`),
    () => appendFileSync(file, '{"torn'),
  ]) {
    writeFileSync(file, journal)
    writeFileSync(kept, snapshot)
    spoil()
    expect(await readRun(fileStore(file))).toEqual(driven)
  }
  const next = await resumeRun(fileStore(file), { answers: { [driven.run.pending[0].id]: { ok: 'more' } } })
  expect(await readRun(memoryStore(await fileStore(file).read()))).toEqual(next)

  writeFileSync(file, `${journal.split('\n')[0]}\n`)
  expect([existsSync(kept), (await readRun(fileStore(file))).run.state]).toEqual([true, {}])
})

test('a store that cannot keep a snapshot loses nothing', async () => {
  const store = { ...memoryStore(), writeSnapshot: () => Promise.reject(new Error('full')) }
  expect((await talk(() => store, 12)).run.state.ask).toBe('turn 11')
})
