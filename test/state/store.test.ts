import { describe, expect, test } from 'vitest'
import { commit } from '../../src/state/commit.js'
import { openStore, publish } from '../../src/state/store.js'
import { codeOf, nested } from '../workflows.js'

const schema = {
  fields: new Map([
    ['list', { type: 'list', reducer: 'append' }],
    ['bag', { type: 'object', reducer: 'merge' }],
  ]),
  open: true,
}
const write = (store, key, value, maxSize = Infinity) =>
  commit(store, schema, [{ node: 'n', writes: [{ key, value }] }], maxSize)

describe('a snapshot', () => {
  test('is frozen all the way down', () => {
    const store = openStore({ old: { inner: [] } })
    expect(Object.isFrozen(publish(store).old.inner)).toBe(true)
    write(store, 'bag', { inner: [] })
    write(store, 'list', [{}])
    const state = publish(store)
    expect([state, state.bag, state.bag.inner, state.list, state.list[0]].map(Object.isFrozen)).not.toContain(false)
  })

  test('shares with the last one all that did not change', () => {
    const store = openStore({ list: [1], kept: {} })
    const first = publish(store)
    write(store, 'list', 2)
    const second = publish(store)
    expect([first.list, second.list]).toEqual([[1], [1, 2]])
    expect(second.kept).toBe(first.kept)
  })

  test('is the last one if no write changed anything', () => {
    const store = openStore({ list: [1], x: 1 })
    const first = publish(store)
    write(store, 'x', 1)
    write(store, 'list', null)
    write(store, 'bag', null)
    expect(publish(store)).toBe(first)
  })

  test('may have a field named __proto__', () => {
    const store = openStore({ a: 1 })
    write(store, '__proto__', { b: 2 })
    expect(JSON.stringify(publish(store))).toBe('{"a":1,"__proto__":{"b":2}}')
  })
})

test('between snapshots the state and its lists grow in place, so that a long loop is not quadratic', () => {
  const store = openStore({ list: [] })
  write(store, 'list', 1)
  const [state, list] = [store.current, store.current.list]
  write(store, 'list', 2)
  expect(store.current).toBe(state)
  expect(store.current.list).toBe(list)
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
  const store = openStore({})
  write(store, 'list', 1)
  const value = store.current.list
  commit(store, schema, [{ node: 'n', writes: [{ key: 'list', value }] }], Infinity)
  expect([value, publish(store).list]).toEqual([[1], [1, 1]])
})
