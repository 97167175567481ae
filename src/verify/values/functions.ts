// The solver's view of JSON values: their kinds, and the functions that describe texts, lists and objects.
// Every axiom here is true of real values. That is why "no model" means "no run".
import { asInstant, asNumber, compare } from '../../condition/order.js'
import { filtered, fixed } from '../../symbolic/provenance.js'
import { getOwn, isList, isObject, type MaybeJson } from '../../value/json.js'
import { print } from '../../value/print.js'
import { countPoints } from '../../value/text.js'
import * as S from '../smt/expression.js'
import { call, type Expr, type Knowledge, RANK } from '../smt/expression.js'
import { nextDown, nextUp } from '../smt/rational.js'

export const KINDS = ['missing', 'null', 'boolean', 'number', 'text', 'list', 'object'] as const
export type Kind = (typeof KINDS)[number]

export function kindOf(value: MaybeJson): Kind {
  if (value === undefined || value === null) return value === null ? 'null' : 'missing'
  if (typeof value === 'object') return isList(value) ? 'list' : 'object'
  return typeof value === 'string' ? 'text' : typeof value === 'number' ? 'number' : 'boolean'
}

export const hasKind = (term: Expr, kind: Kind): Expr =>
  term.kind === 'literal' ? S.truth(kindOf(term.value) === kind) : S.operator(`(_ is ${kind})`, 'Bool', term)

export const wrapNumber = (number: Expr): Expr => S.operator('number', 'Value', number)

/** It means nothing unless the term is a number, so an arm of a choice that is none is left out. */
export function unwrapNumber(term: Expr): Expr {
  const arms = term.kind === 'operator' && term.name === 'ite' ? term.args.slice(1) : []
  const [only, ...others] = arms.filter((arm) => hasKind(arm, 'number') !== S.FALSE)
  if (only && others.length === 0) return unwrapNumber(only)
  if (term.kind === 'literal') return S.numeral(typeof term.value === 'number' ? term.value : 0)
  const wrapped = term.kind === 'operator' && term.name === 'number' ? term.args[0] : undefined
  return wrapped ?? S.operator('number-of', 'Real', term)
}

/** Numbers that read well in a counterexample, and that doubles hold exactly. */
export const preferRoundNumber = (number: Expr): S.Preference[] => [
  { holds: S.makeInteger(number), rank: RANK.tidy },
  { holds: S.between(-1e6, number, 1e6), rank: RANK.plain },
]

function measure(value: MaybeJson): number {
  if (typeof value === 'string') return countPoints(value)
  return isList(value) || isObject(value) ? Object.keys(value).length : 0
}

/** The code points of a text, the items of a list or the members of an object; 0 for anything else. */
export const sizeOf = (term: Expr): Expr =>
  call('size', 'Int', [term], {
    evaluate: ([value]) => measure(value),
    trace: ([value]) => filtered(value ?? fixed(null), 'length'),
    axioms(size) {
      const isSized = S.or(hasKind(term, 'text'), hasKind(term, 'list'), hasKind(term, 'object'))
      const isBlank = S.some(['', [], {}].map((blank) => S.eq(term, toTerm(blank))))
      return [S.lte(S.ZERO, size), S.eq(S.eq(size, S.ZERO), S.or(S.not(isSized), isBlank))]
    },
    preferences: (size) => [{ holds: S.lte(size, S.numeral(1000)), rank: RANK.realisable }],
  })

/** A member of an object, which may be missing. */
export const memberOf = (term: Expr, key: Expr): Expr =>
  call('member', 'Value', [term, key], {
    evaluate: ([object, name]) => (isObject(object) && typeof name === 'string' ? getOwn(object, name) : undefined),
    axioms: (found) => [S.or(hasKind(found, 'missing'), S.and(hasKind(term, 'object'), S.lt(S.ZERO, sizeOf(term))))],
    preferences: (found) => preferRoundNumber(unwrapNumber(found)),
  })

/** An item of a list. Where there is none, it is null. */
export const itemOf = (term: Expr, index: Expr, axioms: Knowledge['axioms'] = () => []): Expr =>
  call('item', 'Value', [term, index], {
    evaluate: ([list, at]) => (isList(list) && typeof at === 'number' ? list[at] : null) ?? null,
    axioms: (item) => [S.not(hasKind(item, 'missing')), ...axioms(item)],
    preferences: (item) => preferRoundNumber(unwrapNumber(item)),
  })

export const isDecimal = (term: Expr): Expr =>
  call('is decimal', 'Bool', [term], {
    evaluate: ([value]) => typeof value === 'string' && asNumber(value) !== undefined,
    axioms: (self) => [S.implies(self, S.and(hasKind(term, 'text'), S.lt(S.ZERO, sizeOf(term))))],
    preferences: (self) => [{ holds: S.not(self), rank: RANK.plain }],
  })

/** The double that a decimal text compares equal to, if there is one. */
export function exactDecimal(value: MaybeJson): number | undefined {
  const nearest = asNumber(value)
  return nearest !== undefined && Number.isFinite(nearest) && compare(value, nearest) === 0 ? nearest : undefined
}

/** Where a decimal text lies among the numbers: at the double that it equals, or else between the two around it. */
export const decimalOf = (term: Expr): Expr =>
  call('decimal', 'Real', [term], {
    evaluate: ([value]) => (typeof value === 'string' ? exactDecimal(value) : undefined),
    preferences: preferRoundNumber,
  })

export const isDate = (term: Expr): Expr =>
  call('is date', 'Bool', [term], {
    evaluate: ([value]) => asInstant(value) !== undefined,
    axioms: (self) => [
      S.implies(self, S.and(hasKind(term, 'text'), S.not(isDecimal(term)), S.lte(S.numeral(10), sizeOf(term)))),
    ],
    preferences: (self) => [{ holds: S.not(self), rank: RANK.plain }],
  })

/** A date's milliseconds since 1970, if they are whole. */
export function exactInstant(value: MaybeJson): number | undefined {
  const instant = asInstant(value)
  return instant === undefined || /\.\d{3}\d*[1-9]/.test(print(value)) ? undefined : Math.round(instant)
}

const DAY = 86_400_000

export const instantOf = (term: Expr): Expr =>
  call('instant', 'Real', [term], {
    evaluate: ([value]) => exactInstant(value),
    preferences: (instant) => [
      { holds: S.makeInteger(S.divide(instant, S.numeral(DAY))), rank: RANK.tidy },
      { holds: S.and(S.makeInteger(instant), S.between(0, instant, Date.UTC(9999, 11, 31))), rank: RANK.realisable },
    ],
  })

/** The number that prints as exactly this text, if there is one. */
export function readPrinted(text: string): number | undefined {
  const number = Number(text)
  return Number.isFinite(number) && String(number) === text ? number : undefined
}

/** The inverse of `printNumber`. Having one is what makes different numbers print differently. */
const readNumber = (text: Expr): Expr =>
  call('read number', 'Value', [text], {
    evaluate: ([value]) => (typeof value === 'string' ? readPrinted(value) : null) ?? null,
  })

/** The printed text of a term that is a number. */
export const printNumber = (term: Expr): Expr =>
  call('print number', 'Value', [term], {
    evaluate: ([value]) => (typeof value === 'number' ? print(value) : ''),
    axioms(text) {
      const number = unwrapNumber(term)
      const size = S.abs(number)
      const isPlain = S.or(S.eq(size, S.ZERO), S.and(S.lte(S.numeral(1e-6), size), S.lt(size, S.numeral(1e21))))
      const known = S.and(
        S.eq(readNumber(text), term),
        S.eq(isDecimal(text), isPlain),
        S.implies(isPlain, S.eq(decimalOf(text), number)),
        S.not(isDate(text)),
        S.lt(S.ZERO, sizeOf(text)),
      )
      return [hasKind(text, 'text'), S.implies(hasKind(term, 'number'), known)]
    },
  })

function describeText(text: string, term: Expr): Expr[] {
  const [nearest, instant, printed] = [asNumber(text), asInstant(text), readPrinted(text)]
  const axioms = [
    S.eq(isDecimal(term), S.truth(nearest !== undefined)),
    S.eq(isDate(term), S.truth(instant !== undefined)),
    S.eq(readNumber(term), toTerm(printed ?? null)),
  ]
  if (printed !== undefined) axioms.push(S.eq(printNumber(toTerm(printed)), term))
  if (nearest !== undefined && Number.isFinite(nearest)) {
    const side = compare(text, nearest)
    const [low, high] = [side < 0 ? nextDown(nearest) : nearest, side > 0 ? nextUp(nearest) : nearest]
    axioms.push(S.between(low, decimalOf(term), high))
  }
  if (instant !== undefined) {
    const margin = exactInstant(text) === undefined ? 1 : 0
    axioms.push(S.between(Math.round(instant) - margin, instantOf(term), Math.round(instant) + margin))
  }
  return axioms
}

function describeConstant(value: MaybeJson, term: Expr): Expr[] {
  if (typeof value !== 'string' && !isList(value) && !isObject(value)) return []
  const inside =
    typeof value === 'string'
      ? describeText(value, term)
      : Object.entries(value).map(([key, part]) =>
          S.eq(isList(value) ? itemOf(term, S.numeral(Number(key))) : memberOf(term, toTerm(key)), toTerm(part)),
        )
  return [S.eq(sizeOf(term), S.numeral(measure(value))), ...inside]
}

export const toTerm = (value: MaybeJson): Expr =>
  S.literal('Value', value, { axioms: (term) => describeConstant(value, term) })

/** A text that only names a member. The solver is spared what is known of it as a text. */
export const toKey = (key: string): Expr => S.literal('Value', key)
