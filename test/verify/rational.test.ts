import fc from 'fast-check'
import { expect, it } from 'vitest'
import { compareRationals, nextDown, nextUp, toDouble, toRational } from '../../src/verify/smt/rational.js'

const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).map((double) => double + 0)

it('gives back every double', () => fc.assert(fc.property(finite, (double) => toDouble(toRational(double)) === double)))

it('rounds a quotient as division does', () =>
  fc.assert(
    fc.property(fc.maxSafeInteger(), fc.integer({ min: 1 }), (a, b) => toDouble([BigInt(a), BigInt(b)]) === a / b),
  ))

it('finds neighbours with nothing between them', () =>
  fc.assert(
    fc.property(finite, (double) => {
      const above = nextUp(double)
      expect(compareRationals(toRational(double), toRational(above))).toBe(-1)
      expect([double, above + 0]).toContain(double + (above - double) / 2 + 0)
      expect(nextDown(above) + 0).toBe(double)
    }),
  ))
