// Arithmetic on doubles: the exact result, rounded. The solver starts by knowing little of rounding, and is told more
// where a model gets it wrong (see `refine.ts`). Bounds that follow from schemas are worked out here, without it.
import type { Range } from '../../symbolic/shape.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import * as V from './value.js'
import type { Value } from './value.js'

export const ROUND = 'round to a double'

const SAFE = 2 ** 53

/** A function that moves a number to a double within `margin` of it, give or take the spacing of doubles. */
export function roundWith(name: string, exact: Expr, margin: number, knowledge: S.Knowledge): Expr {
  const error = S.add(S.multiply(S.abs(exact), S.numeral(2 ** -50)), S.numeral(margin + 2 ** -60))
  const within = (rounded: Expr, distance: Expr): Expr =>
    S.and(S.lte(S.subtract(exact, distance), rounded), S.lte(rounded, S.add(exact, distance)))
  return S.call(name, 'Real', [exact], {
    ...knowledge,
    monotone: true,
    preferences: (rounded) => [{ holds: S.eq(rounded, exact), rank: S.RANK.realisable }],
    costlyAxioms: (rounded) => [within(rounded, error)],
    axioms: (rounded) => [
      S.implies(S.lte(S.ZERO, exact), S.lte(S.ZERO, rounded)),
      S.implies(S.lte(exact, S.ZERO), S.lte(rounded, S.ZERO)),
      ...(knowledge.axioms?.(rounded) ?? []),
    ],
  })
}

const isFinite = (number: Expr): Expr =>
  S.call('is finite', 'Bool', [number], {
    axioms: (self) => [S.implies(S.between(-SAFE, number, SAFE), self)],
    costlyAxioms: (self) => [S.eq(self, S.between(-Number.MAX_VALUE, number, Number.MAX_VALUE))],
    preferences: (self) => [{ holds: self, rank: S.RANK.realisable }],
  })

/** A result that is not finite is null. */
export function finiteOrNull(number: Expr, isDefined: Expr, range?: Range): Value {
  const isBounded = range !== undefined && Number.isFinite(range.least) && Number.isFinite(range.most)
  return V.choose(S.and(isDefined, isBounded ? S.TRUE : isFinite(number)), { ...V.fromNumber(number), range }, V.NULL)
}

const OPERATIONS = {
  plus: [S.add, (a, b) => a + b],
  minus: [S.subtract, (a, b) => a - b],
  times: [S.multiply, (a, b) => a * b],
  divided_by: [S.divide, (a, b) => a / b],
} satisfies Record<string, [(a: Expr, b: Expr) => Expr, (a: number, b: number) => number]>

export type Operation = keyof typeof OPERATIONS

/** Rounding keeps order, so the extremes of a result are among the results of the extremes. */
function combineRanges(operation: Operation, a: Range, b: Range): Range {
  const corners = [a.least, a.most].flatMap((x) => [b.least, b.most].map((y) => OPERATIONS[operation][1](x, y)))
  const divides = operation === 'divided_by'
  const isWhole = a.isWhole && b.isWhole && !divides
  if (corners.some(Number.isNaN) || (divides && b.least <= 0 && b.most >= 0)) return { ...V.ANY_NUMBER, isWhole }
  return { least: Math.min(...corners), most: Math.max(...corners), isWhole }
}

export const isInRange = (number: Expr, { least, most }: Range): Expr =>
  S.and(
    Number.isFinite(least) ? S.lte(S.numeral(least), number) : S.TRUE,
    Number.isFinite(most) ? S.lte(number, S.numeral(most)) : S.TRUE,
  )

/** Null unless both are numbers and the result is finite. */
export function calculate(operation: Operation, a: Value, b: Value): Value {
  const [symbolic, concrete] = OPERATIONS[operation]
  const known = V.mapCases([a, b], (x, y) => {
    const result = typeof x === 'number' && typeof y === 'number' ? concrete(x, y) : NaN
    return Number.isFinite(result) ? result + 0 : null
  })
  if (known) return known
  if (!a.kinds.includes('number') || !b.kinds.includes('number')) return V.NULL
  const [x, y, ofX, ofY] = [V.numberOf(a), V.numberOf(b), V.rangeOf(a), V.rangeOf(b)]
  const [exact, range] = [symbolic(x, y), combineRanges(operation, ofX, ofY)]
  const divides = operation === 'divided_by'
  const isDefined = S.and(V.is(a, 'number'), V.is(b, 'number'), divides ? S.not(S.eq(y, S.ZERO)) : S.TRUE)
  if (range.isWhole && -SAFE < range.least && range.most < SAFE) return finiteOrNull(exact, isDefined, range)

  const axioms = (rounded: Expr): Expr[] => [
    S.implies(S.and(isInRange(x, ofX), isInRange(y, ofY)), isInRange(rounded, range)),
    S.implies(
      range.isWhole ? S.and(S.isInteger(x), S.isInteger(y), S.between(-SAFE, exact, SAFE)) : S.FALSE,
      S.eq(rounded, exact),
    ),
  ]
  return finiteOrNull(roundWith(ROUND, exact, 0, { evaluate: ([double]) => double, axioms }), isDefined, range)
}
