import { describe, expect, test } from 'vitest'
import { commit } from '../../src/state/commit.js'
import { commitInPlace, takeBackWorkingCopy, suspend, takeSnapshot } from '../../src/state/working-copy.js'
import { appended, codeOf, nested } from '../workflows.js'

const schema = {
  fields: new Map([
    ['list', { type: 'list', reducer: 'append' }],
    ['bag', { type: 'object', reducer: 'merge' }],
  ]),
  open: true,
}
/** A frame's hold on its state, which each commit replaces. */
const openStore = (state) => ({ current: state })
function write(store, key, value, maxSize = Infinity) {
  const result = commitInPlace(schema, store.current, [{ node: 'n', key, value }], maxSize)
  store.current = result.right ?? store.current
  return result
}
const publish = (store) => takeSnapshot(store.current)
const numbers = (length) => Array.from({ length }, (_, index) => index)

/** A working copy whose list is long, and has been grown in place. */
function withLongList() {
  const store = openStore({})
  write(store, 'list', numbers(999))
  write(store, 'list', 999)
  return store
}

describe('a snapshot', () => {
  test('is frozen all the way down', () => {
    const store = withLongList()
    write(store, 'bag', { inner: [] })
    write(store, 'list', [{}])
    const state = publish(store)
    expect([state, state.bag, state.bag.inner, state.list, state.list.at(-1)].map(Object.isFrozen)).not.toContain(false)
  })

  test('shows no later write, even if it is first read after one', () => {
    const store = withLongList()
    const first = publish(store)
    write(store, 'list', 1000)
    expect([first.list, publish(store).list]).toEqual([numbers(1000), numbers(1001)])
    expect(first.list).toBe(first.list)
  })

  test('may have a field named __proto__', () => {
    const store = openStore({ a: 1 })
    write(store, '__proto__', { b: 2 })
    expect(JSON.stringify(publish(store))).toBe('{"a":1,"__proto__":{"b":2}}')
  })
})

test('a long list grows in place, also past a snapshot and a pause, so that a long loop is not quadratic', () => {
  const store = withLongList()
  const { list } = store.current
  publish(store)
  write(store, 'list', 1000)
  store.current = takeBackWorkingCopy(suspend(store.current))
  write(store, 'list', 1001)
  expect(store.current.list).toBe(list)
})

test('a paused state can go on twice, and neither sees the other', () => {
  const paused = suspend(withLongList().current)
  const [first, second] = [openStore(takeBackWorkingCopy(paused)), openStore(takeBackWorkingCopy(paused))]
  write(first, 'list', 'a')
  write(second, 'list', 'b')
  expect([paused, publish(first), publish(second)].map(({ list }) => list.slice(999))).toEqual([
    [999],
    [999, 'a'],
    [999, 'b'],
  ])
})

describe.each([
  ['never', () => {}],
  ['after each write', publish],
])('with snapshots taken %s', (_, between) => {
  const after = (key, values) => {
    const store = openStore({})
    for (const value of values) {
      write(store, key, value)
      between(store)
    }
    return store
  }
  const long = 'x'.repeat(200)

  test.each([
    ['list', [], [1], [1]],
    ['list', [[1], [22]], [333], [1, 22, 333]],
    ['list', [[long], [1]], [], [long, 1]],
    ['bag', [{ a: 1 }], { b: 2 }, { a: 1, b: 2 }],
    ['bag', [{ a: long }, { b: 2 }], { a: [1], c: 3 }, { a: [1], b: 2, c: 3 }],
    ['bag', [{ a: 1 }], {}, { a: 1 }],
  ])('a %s that grows is measured as its JSON text', (key, earlier, last, whole) => {
    const size = JSON.stringify(whole).length
    const store = after(key, earlier)
    expect(codeOf(write(store, key, last, size - 1))).toBe('LIMIT_EXCEEDED')
    expect(codeOf(write(store, key, last, size))).toBe('accepted')
    expect(publish(store)[key]).toEqual(whole)
  })

  test('a list is as deep as its deepest item', () => {
    const store = after('list', [[1], nested(256), [2]])
    expect(codeOf(write(store, 'wrapped', [store.current.list]))).toBe('LIMIT_EXCEEDED')
    expect(codeOf(write(after('list', [[1]]), 'list', nested(257)))).toBe('LIMIT_EXCEEDED')
  })

  test('an object is shallow again once its deepest member is replaced', () => {
    const store = after('bag', [{ long, deep: nested(255) }, { deep: 0 }])
    expect(codeOf(write(store, 'wrapped', [store.current.bag]))).toBe('accepted')
  })
})

test('a value that was written stays as it was, though the same step extends the list that it is', () => {
  const store = withLongList()
  const value = store.current.list
  write(store, 'list', value)
  expect([value, publish(store).list]).toEqual([numbers(1000), [...numbers(1000), ...numbers(1000)]])
})

describe('a large value that grows in place', () => {
  const schema = {
    fields: new Map([
      ['x', { type: 'any', reducer: 'merge' }],
      ['l', appended],
    ]),
    open: false,
  }
  const large = 'x'.repeat(500)
  const state = commit(schema, {}, [
    { key: 'x', value: { large } },
    { key: 'l', value: [large] },
  ]).right

  test('keeps its members', () =>
    expect(commitInPlace(schema, state, [{ key: 'x', value: { more: 1 } }]).right.x).toEqual({ large, more: 1 }))

  test('may nest no deeper than any other', () => {
    const nest = (depth) => (depth === 0 ? 1 : { a: nest(depth - 1) })
    const results = [255, 256].map((depth) => commitInPlace(schema, state, [{ key: 'l', value: nest(depth) }]))
    expect(results.map(({ left }) => left?.code)).toEqual([undefined, 'LIMIT_EXCEEDED'])
  })
})
