import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nearest } from '../../src/value/suggest.js'

function edits(a, b) {
  if (a === '' || b === '') return a.length + b.length
  if (a[0] === b[0]) return edits(a.slice(1), b.slice(1))
  const swapped = a[0] === b[1] && a[1] === b[0] ? edits(a.slice(2), b.slice(2)) : Infinity
  return 1 + Math.min(edits(a.slice(1), b), edits(a, b.slice(1)), edits(a.slice(1), b.slice(1)), swapped)
}

test('the nearest name is the first with the fewest edits, if they are few', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'b', 'c'), maxLength: 7 })
  fc.assert(
    fc.property(word, fc.array(word), (name, known) => {
      const close = known.filter((one) => edits(name, one) <= Math.min(Math.ceil(name.length / 3), name.length - 1))
      expect(nearest(name, known)).toBe(close.sort((a, b) => edits(name, a) - edits(name, b))[0])
    }),
    { numRuns: 1000 },
  )
})
