import { describe, expect, test } from 'vitest'
import { commit } from '../../src/state/commit.js'
import { reduceChecked } from '../../src/state/reduce.js'
import { added, appended } from '../workflows.js'

/** The state after a step in which each node makes one write, or the fault. */
function committed(fields, state, byNode, { maxSize } = {}) {
  const writes = Object.entries(byNode).map(([node, write]) => ({ ...write, node }))
  const result = commit({ fields: new Map(Object.entries(fields)), open: false }, state, writes, maxSize)
  return result.left ?? result.right
}
const typed = (type) => ({ type, reducer: 'replace' })

describe('a refused write names its node, its field and what is wrong:', () => {
  test.each([
    ['string', 1, 'text; found the number 1'],
    ['number', '1', 'a number; found the text "1"'],
    ['integer', 1.5, 'a whole number; found the number 1.5'],
    ['boolean', [], 'true or false; found an empty list'],
    ['object', [1], 'an object; found a list'],
    ['list', {}, 'a list; found an object'],
  ])('a value that is no %s', (type, value, said) =>
    expect(committed({ x: typed(type) }, {}, { a: { key: 'x', value } })).toEqual({
      code: 'TYPE_MISMATCH',
      node: 'a',
      message: `A value written to "x" must be ${said}.`,
    }),
  )

  test('either side of a reducer', () => {
    const fields = { x: { type: 'any', reducer: 'add' } }
    expect(committed(fields, { x: true }, { a: { key: 'x', value: 1 } }).message).toMatch(/^The present value of "x"/)
    expect(committed(fields, { x: 1 }, { a: { key: 'x', value: true } }).message).toMatch(/^A value written to "x"/)
  })

  test('an unknown field', () =>
    expect(committed({ total: added }, {}, { a: { key: 'totl', value: 1 } })).toEqual({
      code: 'FIELD_UNKNOWN',
      node: 'a',
      message: expect.stringMatching(/"totl".*Did you mean "total"/),
    }))

  test('a conflict', () =>
    expect(committed({ x: typed('any') }, {}, { a: { key: 'x', value: 1 }, b: { key: 'x', value: 1 } })).toEqual({
      code: 'WRITE_CONFLICT',
      node: 'b',
      message: expect.stringMatching(/"a" and "b" both write "x".*reducer/),
    }))

  test.each([1e308, -1e308])('a sum beyond %d', (value) =>
    expect(committed({ x: added }, { x: value }, { a: { key: 'x', value } })).toEqual({
      code: 'LIMIT_EXCEEDED',
      node: 'a',
      message: expect.stringContaining('sum in "x"'),
    }),
  )

  test('a value that is too large, though another node wrote later', () => {
    const writes = { a: { key: 'x', value: 'long' }, b: { key: 'n', value: 1 } }
    expect(committed({ x: typed('any'), n: added }, {}, writes, { maxSize: 3 })).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      node: 'a',
    })
  })
})

test('a commit gives a new frozen state, which shares with the old one all that did not change', () => {
  const before = { l: [1], kept: {} }
  const after = committed({ l: appended, kept: typed('any') }, before, { a: { key: 'l', value: [{}] } })
  expect([before.l, after.l]).toEqual([[1], [1, {}]])
  expect(after.kept).toBe(before.kept)
  expect([after, after.l, after.l[1]].map(Object.isFrozen)).not.toContain(false)
})

test('a field may be named __proto__', () => {
  const { right } = commit({ fields: new Map(), open: true }, { a: 1 }, [{ key: '__proto__', value: { b: 2 } }])
  expect(JSON.stringify(right)).toBe('{"a":1,"__proto__":{"b":2}}')
})

test.each([
  [{ type: 'string', reducer: 'add' }, 'a', 'REDUCER_INVALID', /"add".*"string"/],
  [typed('string'), 1, 'TYPE_MISMATCH', /present value of "field" must be text/],
])('one write to a field %j that holds %j is refused', (field, current, code, message) =>
  expect(reduceChecked(field, current, 'b').left).toEqual({ code, message: expect.stringMatching(message) }),
)
