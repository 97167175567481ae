import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  computeDraftKey,
  computeLegacyKey,
  listDrafts,
  readDraft,
  writeDraft,
} from '../../src/playground/model/draft-storage.js'
import { createDraft } from '../../src/playground/model/draft.js'
import { NO_HISTORY, recordChange, travel } from '../../src/playground/model/undo.js'

function createStore(entries = [], room = Infinity) {
  const items = new Map(entries)
  return {
    length: items.size,
    key: (index) => [...items.keys()][index],
    getItem: (key) => items.get(key),
    setItem(key, value) {
      if (value.length > room) throw new Error('QuotaExceededError')
      items.set(key, value)
    },
  }
}

const files = { name: 'a.json', text: '{}', children: [] }
const fresh = { draft: createDraft(files), history: NO_HISTORY }

test('a draft as the first release stored it opens, whatever lies beside it', () => {
  const stored = '{"name":"a.json","text":"{","children":[],"original":"{}","crlf":false,"message":"","input":"{}"}'
  const store = createStore([
    ['other', '1'],
    ['stepfold:draft:bad', '{'],
    ['stepfold:draft:null', 'null'],
    ['stepfold:draft:good', stored],
  ])
  expect(Object.fromEntries(listDrafts(store))).toEqual({ good: JSON.parse(stored) })
})

test("a draft's key is the first release's, but for its children", () => {
  expect(computeDraftKey(files)).toBe(computeLegacyKey(files))
  expect(computeDraftKey({ ...files, children: [{ id: 'kid', name: 'kid.json', text: '1' }] })).toBe(
    computeDraftKey(files),
  )
})

test('where room is short the history is dropped first, and then the draft is refused', () => {
  const long = recordChange(fresh, { ...fresh.draft, text: 'x'.repeat(1000) })
  const emptied = recordChange(long, { ...long.draft, text: '' })
  const store = createStore([], 500)
  expect([writeDraft(store, 'key', emptied), writeDraft(store, 'key', long)]).toEqual([true, false])
  expect(readDraft(store, 'key')).toEqual({ draft: emptied.draft, history: NO_HISTORY })
})

test('any changes are undone and redone one by one, with a reload between any two', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', '😀', '😁') })
  const children = fc.array(fc.record({ id: text, name: text, text }), { maxLength: 2 })
  const change = fc.record(
    { text, message: text, children, dialect: fc.option(text, { nil: undefined }) },
    { requiredKeys: [] },
  )
  const store = createStore()
  const reload = (current) => (writeDraft(store, 'key', current), readDraft(store, 'key'))
  const property = fc.property(fc.array(change, { minLength: 1 }), (changes) => {
    let current = fresh
    const drafts = [fresh.draft]
    for (const parts of changes) {
      const next = recordChange(current, { ...current.draft, ...parts })
      if (next !== current) drafts.push(next.draft)
      current = reload(next)
    }
    for (const [direction, expected] of [
      ['undo', drafts.toReversed()],
      ['redo', drafts],
    ])
      for (const draft of expected.slice(1)) {
        current = reload(travel(current, direction))
        expect(current.draft).toEqual(draft)
      }
  })
  fc.assert(property, { seed: 1 })
})

test('a damaged history is dropped, and the draft stays', () => {
  const damaged = { ...fresh, history: { undo: [{ from: 0, to: 1, insert: '' }], redo: [] } }
  expect(travel(damaged, 'undo')).toEqual(fresh)
})
