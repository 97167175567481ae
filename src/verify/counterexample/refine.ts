// Finds where a model differs from real doubles and real functions, and gives lemmas that rule it out. Each lemma is
// true of real values, whatever the model, so adding one never hides a run.
import { equal } from '../../value/equality.js'
import type { MaybeJson } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { type Model, readRational } from '../smt/model.js'
import { compareRationals, nextDown, nextUp, type Rational, toDouble, toRational, winsTies } from '../smt/rational.js'
import type { Script } from '../smt/script.js'
import { ROUND } from '../values/arithmetic.js'
import { toTerm } from '../values/functions.js'
import { INCLUDES } from '../values/text.js'
import type { Decoder } from './decode.js'

/** A real expression, and its value in the model. */
interface Point {
  readonly expr: Expr
  readonly at: Rational
}

const pointOf = (double: number): Point => ({ expr: S.numeral(double), at: toRational(double) })

function readPoint(model: Model, expr: Expr | undefined): Point | undefined {
  const at = expr && readRational(model.valueOf(expr))
  return expr && at && { expr, at }
}

/** No double lies between two neighbours, or beyond the largest. */
function excludeGap({ expr, at }: Point): Expr[] {
  const nearest = toDouble(at)
  const side = compareRationals(at, toRational(nearest))
  if (!Number.isFinite(nearest))
    return expr.name === 'number-of' ? [S.between(-Number.MAX_VALUE, expr, Number.MAX_VALUE)] : []
  if (side === 0) return []
  const [low, high] = side < 0 ? [nextDown(nearest), nearest] : [nearest, nextUp(nearest)]
  return [S.or(S.lte(expr, S.numeral(low)), S.lte(S.numeral(high), expr))]
}

/** A monotone function keeps the order of two arguments. Each pair is an argument and its result. */
function keepOrder([x, fx]: readonly [Point, Point], [y, fy]: readonly [Point, Point]): Expr[] {
  const [before, after] = [compareRationals(x.at, y.at), compareRationals(fx.at, fy.at)]
  return [
    ...(before <= 0 && after > 0 ? [S.implies(S.lte(x.expr, y.expr), S.lte(fx.expr, fy.expr))] : []),
    ...(before >= 0 && after < 0 ? [S.implies(S.lte(y.expr, x.expr), S.lte(fy.expr, fx.expr))] : []),
  ]
}

/** What is nearer to a double than to its neighbours rounds to it. */
function roundToNearest(exact: Point, rounded: Point): Expr[] {
  const nearest = toDouble(exact.at)
  if (!Number.isFinite(nearest) || compareRationals(rounded.at, toRational(nearest)) === 0) return []
  const double = S.numeral(nearest)
  const halfwayTo = (neighbour: number): Expr => S.divide(S.add(double, S.numeral(neighbour)), S.numeral(2))
  const precedes = winsTies(nearest) ? S.lte : S.lt
  return [
    S.implies(precedes(exact.expr, halfwayTo(nextUp(nearest))), S.lte(rounded.expr, double)),
    S.implies(precedes(halfwayTo(nextDown(nearest)), exact.expr), S.lte(double, rounded.expr)),
  ]
}

export function refineNumbers(model: Model, script: Script): Expr[] {
  const isNumber = ({ name, args: [of] }: Expr): boolean =>
    name === 'number-of' && of !== undefined && model.valueOf(of)?.[0] === 'number'
  const doubles = model.expressions
    .filter((expr) => isNumber(expr) || expr.monotone)
    .flatMap((expr) => readPoint(model, expr) ?? [])
  const constants = script.expressions.flatMap(({ value }) => (typeof value === 'number' ? [value] : []))
  const roundings = doubles.flatMap((result) => {
    const argument = result.expr.monotone ? readPoint(model, result.expr.args[0]) : undefined
    return argument ? [[argument, result] as const] : []
  })
  const ofRoundings = roundings.flatMap((pair) => {
    const [argument, result] = pair
    const { name, evaluate } = result.expr
    const near = toDouble(argument.at)
    const isExact = compareRationals(argument.at, result.at) === 0
    const landmarks = [near, Math.floor(near), Math.ceil(near), ...(isExact ? [] : constants)].filter(Number.isFinite)
    const others = [
      ...[...new Set(landmarks)].map((double) => [pointOf(double), pointOf(Number(evaluate?.([double])))] as const),
      ...(isExact ? [] : roundings.filter(([, other]) => other.expr.name === name)),
      ...(isExact || name !== ROUND ? [] : doubles.map((double) => [double, double] as const)),
    ]
    return [...others.flatMap((other) => keepOrder(pair, other)), ...(name === ROUND ? roundToNearest(...pair) : [])]
  })
  return [...doubles.flatMap(excludeGap), ...ofRoundings]
}

const toLiteral = ({ sort }: Expr, value: MaybeJson): Expr =>
  sort === 'Value' ? toTerm(value) : sort === 'Bool' ? S.truth(value === true) : S.numeral(Number(value))

/** What a function really gives, where the model has it give something else for arguments that are constants. */
function refineCalls({ expressions }: Model, { decode, isGround }: Decoder): Expr[] {
  return expressions.flatMap((call) => {
    if (!call.evaluate || call.monotone || !call.args.every(isGround)) return []
    const args = call.args.map(decode)
    const [real, modelled] = [call.evaluate(args), isGround(call) ? decode(call) : NaN]
    const agrees =
      real === undefined
        ? call.sort !== 'Value' || modelled === undefined
        : modelled !== undefined && equal(real, modelled)
    if (agrees) return []
    const onConstants = S.call(
      call.name,
      call.sort,
      call.args.map((arg, at) => toLiteral(arg, args[at])),
    )
    return [S.eq(onConstants, toLiteral(call, real))]
  })
}

/** A text that holds "NOT OK" holds "OK". */
function refineSearches(model: Model, { decode }: Decoder): Expr[] {
  const byText = new Map<string, { call: Expr; text: Expr; needle: string }[]>()
  for (const call of model.expressions) {
    const [text, part] = call.args
    if (call.name === INCLUDES && text && typeof part?.value === 'string')
      addTo(byText, JSON.stringify(model.valueOf(text)), { call, text, needle: part.value })
  }
  return [...byText.values()].flatMap((searches) =>
    searches.flatMap((long) =>
      searches
        .filter((short) => long.needle.includes(short.needle) && decode(long.call) && !decode(short.call))
        .map((short) => S.implies(S.and(long.call, S.eq(long.text, short.text)), short.call)),
    ),
  )
}

export const findLemmas = (model: Model, script: Script, decoder: Decoder): Expr[] => [
  ...refineNumbers(model, script),
  ...refineCalls(model, decoder),
  ...refineSearches(model, decoder),
]
