import fc from 'fast-check'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { retrieveHandler } from '../../../src/host/handlers/retrieve.js'
import { splitIntoChunks } from '../../../src/host/handlers/retrieve/chunks.js'
import { call } from './call.js'

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

const HANDBOOK = {
  'shop.md':
    '# Shop\r\n\r\n## Money\r\n\r\nA refund takes five days.\r\n\r\n## Post\r\n\r\nWhat is the parcel to do? It takes two days.',
  'deep/cafe.TXT': Buffer.from('\uFEFFThe café opens at nine.', 'utf16le'),
  'tokyo.txt': '東京の店は日曜日に休みます。',
  'empty.md': '',
  '.drafts/plan.md': 'hidden',
  'keys.env': 'hidden',
}
const search = (handler, query, more) => call(handler, { query, top_k: 5, ...more })

test.each([
  ['What is the rule for refunds?', ['shop.md#1']],
  ['parcel days', ['shop.md#2', 'shop.md#1']],
  ['parcal', ['shop.md#2']],
  ['CAFE', ['deep/cafe.TXT#1']],
  ['日曜日', ['tokyo.txt#1']],
  ['hidden', []],
  ['', []],
])('%j finds %j', async (query, ids) => {
  const { ok } = await search(retrieveHandler({ folder: folderOf(HANDBOOK) }), query)
  expect(ok.map(({ id }) => id)).toEqual(ids)
})

test('top_k keeps the best', async () => {
  const handler = retrieveHandler({ sources: { book: folderOf(HANDBOOK) } })
  expect((await search(handler, 'refund days', { source: 'book', top_k: 1 })).ok).toEqual([
    {
      id: 'shop.md#1',
      source_name: 'shop.md',
      score: 1,
      text: '# Shop\n\n## Money\n\nA refund takes five days.',
    },
  ])
})

test('a source is a name, never a path, and links lead nowhere', async () => {
  const [folder, other] = [folderOf(HANDBOOK), folderOf({ 'a.md': 'hidden' })]
  symlinkSync(other, join(folder, 'link'), 'junction')
  const handler = retrieveHandler({ folder, sources: { book: folder } })
  for (const source of [other, 'deep', '.', 'constructor', ''])
    expect(await search(handler, 'hidden', { source })).toMatchObject({ code: 'NOT_CONFIGURED', retry: false })
  expect(await search(handler, 'hidden')).toEqual({ ok: [] })
})

test('a folder that cannot be searched says why, and works once it is mended or changed', async () => {
  const folder = folderOf({})
  const handler = retrieveHandler({ folder })
  expect((await search(handler, 'tea')).fail).toContain('has no file that ends in .md')
  writeFileSync(join(folder, 'a.md'), Buffer.from('thé vert', 'latin1'))
  expect(await search(handler, 'tea')).toMatchObject({
    code: 'SOURCE_UNREADABLE',
    fail: expect.stringContaining('a.md:1'),
  })
  writeFileSync(join(folder, 'a.md'), 'tea')
  expect((await search(handler, 'tea')).ok).toHaveLength(1)
  writeFileSync(join(folder, 'b.md'), 'more tea')
  await vi.waitFor(async () => expect((await search(handler, 'tea')).ok).toHaveLength(2), 20_000)
})

test('passages keep within their size, lose only blanks, and split no character', () => {
  const text = fc.string({
    unit: fc.constantFrom('word', 'x'.repeat(30), ' ', '. ', '\n', '\n\n', '# ', '😀'),
    maxLength: 80,
    size: 'max',
  })
  fc.assert(
    fc.property(text, fc.integer({ min: 20, max: 60 }), (whole, size) => {
      const chunks = splitIntoChunks(whole, size)
      expect(chunks.filter((chunk) => chunk === '' || chunk.length > size || !chunk.isWellFormed())).toEqual([])
      expect(chunks.join('').replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''))
    }),
  )
})
