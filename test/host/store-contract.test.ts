import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { sqliteRuns } from '../../src/host/database/sqlite.js'
import { fileStore, memoryStore } from '../../src/host/index.js'
import { storeContract } from '../../src/host/stores/contract.js'

const folder = mkdtempSync(join(tmpdir(), 'stepfold-contract-'))
const databases = [0, 1].map(() => sqliteRuns(join(folder, 'runs.db')))
afterAll(() => Promise.all(databases.map(({ close }) => close())).then(() => rmSync(folder, { recursive: true })))

function oncePerRun(make) {
  const made = new Map()
  return (runId) => made.get(runId) ?? made.set(runId, make()).get(runId)
}

let opened = 0
describe.each([
  ['the file store', (runId) => fileStore(join(folder, runId))],
  ['SQLite', (runId) => databases[opened++ % 2].store(runId)],
])('%s', (_, open) => {
  for (const { name, run } of storeContract(open)) test(name, run)

  test('raw NUL, line breaks and lone surrogates survive', async () => {
    const [store, lines] = [open(crypto.randomUUID()), ['{"a":"\ud800"}', '\0', '{\n}', '"quoted"']]
    await store.append(lines, 0)
    expect(await store.read()).toEqual(lines)
  })
})

describe('the memory store', () => {
  for (const { name, run } of storeContract(oncePerRun(memoryStore))) test(name, run)
})

const plain = (change) => {
  const lines = []
  const store = {
    read: () => [...lines],
    append(added, from) {
      if (from !== lines.length) throw new Error('conflict')
      lines.push(...added)
    },
  }
  return { ...store, ...change(store, lines) }
}

test.each([
  ['nothing', () => ({}), []],
  ['its order', (store) => ({ read: () => store.read().sort() }), ['in order']],
  ['the text', (store) => ({ read: () => store.read().map((line) => JSON.stringify(JSON.parse(line))) }), ['any JSON']],
  [
    'the position',
    (_, lines) => ({ append: (added) => void lines.push(...added) }),
    ['another position', 'exactly one'],
  ],
  ['its lock', () => ({ lock: () => () => undefined }), ['one holder']],
])('the contract finds what is wrong with a store that neglects %s', async (_, change, expected) => {
  const failed = []
  for (const { name, run } of storeContract(oncePerRun(() => plain(change)))) await run().catch(() => failed.push(name))
  expect(failed).toEqual(expect.arrayContaining(expected.map((part) => expect.stringContaining(part))))
  expect(failed.length > 0).toBe(expected.length > 0)
})
