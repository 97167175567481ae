import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nearest } from '../../src/value/suggest.js'

function changes(a, b) {
  if (a === '' || b === '') return a.length + b.length
  if (a[0] === b[0]) return changes(a.slice(1), b.slice(1))
  return 1 + Math.min(changes(a.slice(1), b), changes(a, b.slice(1)), changes(a.slice(1), b.slice(1)))
}

/** Letters that only changed places are one edit. */
const edits = (a, b) => (changes(a, b) === 2 && [...a].sort().join() === [...b].sort().join() ? 1 : changes(a, b))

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
