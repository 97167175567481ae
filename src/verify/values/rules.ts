// The operators of rules (spec/rules.md), on symbolic values.
import { holds, type Operator } from '../../condition/operators.js'
import { asInstant, asNumber } from '../../condition/order.js'
import { equal, equalAsText, isBlank, isEmpty } from '../../value/equality.js'
import { isList, isObject, type Json } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { preferComplete, unfold } from './containers.js'
import * as F from './functions.js'
import { includes, printValue } from './text.js'
import * as V from './value.js'
import type { Value } from './value.js'

export const testBlank = (value: Value): Expr =>
  V.testCases([value], isBlank) ??
  S.or(V.isNull(value), S.and(V.is(value, 'text', 'list', 'object'), S.eq(V.sizeOf(value), S.ZERO)))

export const testEmpty = (value: Value): Expr =>
  V.testCases([value], isEmpty) ?? S.or(testBlank(value), isExactly(value, false), isExactly(value, 0))

const isExactly = (value: Value, scalar: Json): Expr =>
  value.kinds.includes(F.kindOf(scalar)) ? S.eq(value.term, F.toTerm(scalar)) : S.FALSE

/** The scalars that are equal to this one once numbers and booleans are replaced by their text. */
function listSpellings(scalar: string | number | boolean): Json[] {
  const text = String(scalar)
  const other = text === 'true' ? true : text === 'false' ? false : F.readPrinted(text)
  return other === undefined ? [text] : [text, other]
}

export function equalsConstant(value: Value, wanted: Json, strict: boolean): Expr {
  const known = V.testCases([value], (found) => (strict ? equal : equalAsText)(found, wanted))
  if (known) return known
  if (wanted === null) return V.isNull(value)
  if (typeof wanted !== 'object')
    return S.some((strict ? [wanted] : listSpellings(wanted)).map((scalar) => isExactly(value, scalar)))
  const parts = Object.entries(wanted).map(([key, part]) => {
    const found = isList(wanted) ? V.getItem(value, S.numeral(Number(key))) : V.getMember(value, key)
    return S.and(S.not(V.is(found, 'missing')), equalsConstant(found, part, strict))
  })
  return S.all([
    V.is(value, isObject(wanted) ? 'object' : 'list'),
    S.eq(V.sizeOf(value), S.numeral(parts.length)),
    ...parts,
  ])
}

/** One chosen value of all that are equal to a list or an object. They may differ in key order, or in spelling. */
const representativeOf = (term: Expr, strict: boolean): Expr =>
  S.call(strict ? 'strict representative' : 'representative', 'Value', [term], {
    axioms: (chosen) => [
      S.eq(F.sizeOf(chosen), F.sizeOf(term)),
      ...(['list', 'object'] as const).map((kind) => S.eq(F.hasKind(chosen, kind), F.hasKind(term, kind))),
    ],
    preferences: (chosen) => [{ holds: S.eq(chosen, term), rank: S.RANK.realisable }],
    obstacle: 'it compares two lists or objects as wholes. Compare the members that matter',
  })

function equals(a: Value, b: Value, strict: boolean): Expr {
  const [other, cases] = b.cases ? [a, b.cases] : [b, a.cases]
  if (cases) return S.some(cases.map(({ when, value = null }) => S.and(when, equalsConstant(other, value, strict))))
  const spells = (text: Value, scalar: Value): Expr =>
    S.and(V.is(text, 'text'), V.is(scalar, 'number', 'boolean'), S.eq(text.term, printValue(scalar).term))
  const areContainers = S.and(V.is(a, 'list', 'object'), V.is(b, 'list', 'object'))
  return S.or(
    S.eq(a.term, b.term),
    S.and(V.isNull(a), V.isNull(b)),
    S.and(areContainers, S.eq(representativeOf(a.term, strict), representativeOf(b.term, strict))),
    strict ? S.FALSE : S.or(spells(a, b), spells(b, a)),
  )
}

function hasItem(found: Value, sought: Value, strict: boolean, unfoldedItems: number): Expr {
  if (!found.kinds.includes('list')) return S.FALSE
  const known = V.testCases([found, sought], (list, item) => isList(list) && holds('contains', list, item, strict))
  if (known) return known
  const unfolded = unfold(found, unfoldedItems)
  const seen = S.some(unfolded.items.map(({ present, item }) => S.and(present, equals(item, sought, strict))))
  const inList = S.call(strict ? 'strictly has item' : 'has item', 'Bool', [found.term, sought.term], {
    axioms: (has) => [
      S.implies(V.is(found, 'list'), S.and(S.implies(seen, has), S.implies(unfolded.complete, S.eq(has, seen)))),
    ],
    preferences: () => preferComplete(unfolded),
    obstacle: 'it searches a list of any length. Give the list a schema with maxItems',
  })
  return S.and(V.is(found, 'list'), unfolded.complete === S.TRUE ? seen : inList)
}

const contains = (found: Value, sought: Value, strict: boolean, unfoldedItems: number): Expr =>
  S.or(
    S.and(V.is(found, 'text'), includes(found.term, printValue(sought).term)),
    V.searchParts(found, (part) => hasItem(part, sought, strict, unfoldedItems)),
  )

/** Whether a value can be ordered in some way, and where it then lies. */
interface Position {
  readonly exists: Expr
  readonly at: Expr
}

export function placeAsNumber(value: Value): Position {
  const { term, cases } = value
  const exists = V.testCases([value], (one) => asNumber(one) !== undefined)
  if (exists && cases) {
    const at = V.selectNumber(cases, (one) => {
      const exact = asNumber(one) === undefined ? 0 : F.exactDecimal(one)
      return exact === undefined ? F.decimalOf(F.toTerm(one)) : S.numeral(exact)
    })
    return { exists, at }
  }
  const isNumber = V.is(value, 'number')
  if (!value.kinds.includes('text')) return { exists: isNumber, at: V.numberOf(value) }
  return { exists: S.or(isNumber, F.isDecimal(term)), at: S.ite(isNumber, V.numberOf(value), F.decimalOf(term)) }
}

const placeAsDate = (value: Value): Position => ({
  exists:
    V.testCases([value], (one) => asInstant(one) !== undefined) ?? S.and(V.is(value, 'text'), F.isDate(value.term)),
  at: F.instantOf(value.term),
})

/** Of two values that are no texts, where their ranges settle it. */
function orderByRange(orEqual: boolean, low: Value, high: Value): Expr | undefined {
  if (low.kinds.includes('text') || high.kinds.includes('text')) return undefined
  const [a, b] = [V.rangeOf(low), V.rangeOf(high)]
  if (orEqual ? a.most <= b.least : a.most < b.least) return S.and(V.is(low, 'number'), V.is(high, 'number'))
  return (orEqual ? a.least > b.most : a.least >= b.most) ? S.FALSE : undefined
}

const order = (precedes: typeof S.lt, low: Value, high: Value): Expr =>
  orderByRange(precedes === S.lte, low, high) ??
  S.some(
    [placeAsNumber, placeAsDate].map((place) => {
      const [a, b] = [place(low), place(high)]
      return S.and(a.exists, b.exists, precedes(a.at, b.at))
    }),
  )

export interface Comparison {
  readonly operator: Operator
  readonly strict: boolean
}

/** The formula that says that a rule holds. `unfoldedItems` is how far a list of unknown length is followed. */
export function testRule({ operator, strict }: Comparison, found: Value, value: Value, unfoldedItems: number): Expr {
  const known = V.testCases([found, value], (a, b) => holds(operator, a, b, strict))
  if (known) return known
  switch (operator) {
    case 'empty':
      return testEmpty(found)
    case 'not_empty':
      return S.not(testEmpty(found))
    case 'equals':
      return equals(found, value, strict)
    case 'not_equals':
      return S.not(equals(found, value, strict))
    case 'contains':
      return contains(found, value, strict, unfoldedItems)
    case 'gt':
      return order(S.lt, value, found)
    case 'gte':
      return order(S.lte, value, found)
    case 'lt':
      return order(S.lt, found, value)
    case 'lte':
      return order(S.lte, found, value)
    case 'is_true':
    case 'is_false':
      return equalsConstant(found, operator === 'is_true', strict)
    case 'is_null':
      return V.isNull(found)
    case 'is_not_null':
      return S.not(V.isNull(found))
  }
}
