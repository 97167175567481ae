import fc from 'fast-check'
import { expect, test } from 'vitest'
import { clipped } from '../../src/playground/model/clip.js'

test('a clipped value prints the same beginning', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(60), (value, most) => {
      expect(JSON.stringify(clipped(value, most)).slice(0, most)).toBe(JSON.stringify(value).slice(0, most))
    }),
  )
})

test('a value that has doubled fifty times is clipped', () => {
  const huge = Array.from({ length: 50 }).reduce((half) => [half, half], 'x')
  expect(JSON.stringify(clipped(huge, 100)).length).toBeLessThan(400)
})
