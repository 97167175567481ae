// A symbolic value: what a field or a template holds, for every input and every answer at once.
import type { Range } from '../../symbolic/shape.js'
import { getOwn, isList, isObject, type MaybeJson } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr, Knowledge } from '../smt/expression.js'
import * as F from './functions.js'
import type { Kind } from './functions.js'

export interface Case {
  readonly when: Expr
  readonly value: MaybeJson
}

export const ANY_NUMBER: Range = { least: -Infinity, most: Infinity, isWhole: false }

/** `term` is the value itself. The rest is what is known of it without a solver. */
export interface Value {
  readonly term: Expr
  /** The kinds that it may have. */
  readonly kinds: readonly Kind[]
  /** Where it is one of a few constants. Exactly one case holds, so the interpreter's own code can work on each. */
  readonly cases?: readonly Case[]
  /** A member, supposing that it is an object. */
  readonly member?: (key: string) => Value
  /** An item, supposing that it is a list that has one there. */
  readonly item?: (index: Expr) => Value
  /** Whether a test holds of one of the lists that it was joined from. */
  readonly search?: (test: (part: Value) => Expr) => Expr
  /** Where it lies, supposing that it is a number. */
  readonly range?: Range
  /** Its size, where that follows from the sizes of what it was made of. */
  readonly size?: Expr
  /** The most items that it can have as a list. */
  readonly maxItems?: number
  /** How many values `member` and `item` may have to go through. */
  readonly depth?: number
}

const MOST_CASES = 128
/** The solver's arithmetic is exact on whole numbers, and far quicker than many cases. */
const MOST_WHOLE_CASES = 20
/** Beyond this, members and items are left to the solver, so that a look-up stays within the stack. */
const MOST_DEPTH = 400

export const JSON_KINDS = F.KINDS.filter((kind) => kind !== 'missing')

export const constant = (value: MaybeJson): Value => ({
  term: F.toTerm(value),
  kinds: [F.kindOf(value)],
  cases: [{ when: S.TRUE, value }],
  maxItems: isList(value) ? value.length : 0,
})

export const MISSING = constant(undefined)
export const NULL = constant(null)

export const opaque = (term: Expr, kinds: readonly Kind[] = F.KINDS): Value => ({ term, kinds })

export const fromNumber = (number: Expr): Value => {
  const known = S.asNumeral(number)
  const range = { ...ANY_NUMBER, isWhole: number.sort === 'Int' }
  return known === undefined ? { ...opaque(F.wrapNumber(number), ['number']), range } : constant(known)
}

/** A value of one of these kinds, of which nothing else is known. */
export function anyValue(kinds: readonly Kind[] = JSON_KINDS, knowledge?: Knowledge): Value {
  const term = S.variable('Value', {
    axioms: (self) => [S.some(kinds.map((kind) => F.hasKind(self, kind)))],
    preferences: (self) => (kinds.includes('number') ? F.preferRoundNumber(F.unwrapNumber(self)) : []),
    ...knowledge,
  })
  return opaque(term, kinds)
}

const TOO_LARGE = 'it depends on a value that grows too large to follow. Test a smaller part of it'

/** A loop can double a constant, or wrap it, on each pass. What is below these bounds is far within every limit. */
const isTooLarge = (json = ''): boolean => json.length > 20_000 || (json.length > 400 && measureNesting(json) > 100)

function measureNesting(json: string): number {
  let [depth, deepest] = [0, 0]
  for (const [token] of json.matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g))
    if (token.length === 1) deepest = Math.max(deepest, (depth += '[{'.includes(token) ? 1 : -1))
  return deepest
}

/** The value that has these cases, of which exactly one must hold. */
export function fromCases(cases: readonly Case[]): Value {
  const groups = new Map<string | undefined, { value: MaybeJson; conditions: Expr[] }>()
  for (const { when, value } of cases) {
    const key = JSON.stringify(value)
    if (isTooLarge(key)) return anyValue([...new Set(cases.map((one) => F.kindOf(one.value)))], { obstacle: TOO_LARGE })
    if (when !== S.FALSE && !groups.get(key)?.conditions.push(when)) groups.set(key, { value, conditions: [when] })
  }
  const distinct = [...groups.values()].map(({ value, conditions }) => ({ when: S.some(conditions), value }))
  const last = constant(distinct.at(-1)?.value)
  if (distinct.length <= 1) return last
  const range = rangeOf({ ...last, cases: distinct })
  if (distinct.length > MOST_WHOLE_CASES && distinct.every(({ value }) => Number.isSafeInteger(value)))
    return { ...fromNumber(numberOf({ ...last, cases: distinct })), range }
  return {
    term: distinct.slice(0, -1).reduce((rest, { when, value }) => S.ite(when, F.toTerm(value), rest), last.term),
    kinds: [...new Set(distinct.map(({ value }) => F.kindOf(value)))],
    ...(distinct.length <= MOST_CASES ? { cases: distinct } : { range }),
    maxItems: Math.max(...distinct.map(({ value }) => (isList(value) ? value.length : 0))),
  }
}

/** Each way in which the values can be constants together, unless there are too many. */
export function combineCases(values: readonly Value[]): { when: Expr; values: MaybeJson[] }[] | undefined {
  if (values.reduce((product, { cases }) => product * (cases?.length ?? Infinity), 1) > 4 * MOST_CASES) return undefined
  return values.reduce(
    (combinations, { cases = [] }) =>
      combinations.flatMap(({ when, values }) =>
        cases.map((one) => ({ when: S.and(when, one.when), values: [...values, one.value] })),
      ),
    [{ when: S.TRUE, values: [] as MaybeJson[] }],
  )
}

/** Applies a function of the interpreter to each case, if the values have cases. */
export function mapCases(values: readonly Value[], apply: (...args: MaybeJson[]) => MaybeJson): Value | undefined {
  const combinations = combineCases(values)
  return combinations && fromCases(combinations.map(({ when, values }) => ({ when, value: apply(...values) })))
}

/** As `mapCases`, for a test. */
export function testCases(values: readonly Value[], test: (...args: MaybeJson[]) => boolean): Expr | undefined {
  const combinations = combineCases(values)
  if (!combinations) return undefined
  const [passing, failing]: [Expr[], Expr[]] = [[], []]
  for (const { when, values } of combinations) (test(...values) ? passing : failing).push(when)
  // Exactly one holds, so either list says it. The shorter is far easier for the solver.
  return passing.length <= failing.length ? S.some(passing) : S.not(S.some(failing))
}

export function is(value: Value, ...kinds: Kind[]): Expr {
  const possible = kinds.filter((kind) => value.kinds.includes(kind))
  if (possible.length === 0 || possible.length === value.kinds.length) return S.truth(possible.length > 0)
  return (
    testCases([value], (one) => kinds.includes(F.kindOf(one))) ??
    S.some(possible.map((kind) => F.hasKind(value.term, kind)))
  )
}

export const isNull = (value: Value): Expr => is(value, 'missing', 'null')

/** One real number for each case, as one expression. */
export const selectNumber = (cases: readonly Case[], read: (value: MaybeJson) => Expr): Expr =>
  cases.slice(1).reduce((rest, { when, value }) => S.ite(when, read(value), rest), read(cases[0]?.value))

/** Its number, supposing that it is one. */
export const numberOf = ({ term, cases }: Value): Expr =>
  cases ? selectNumber(cases, (value) => F.unwrapNumber(F.toTerm(value))) : F.unwrapNumber(term)

export function sizeOf(value: Value): Expr {
  if (value.size) return value.size
  const size = F.sizeOf(value.term)
  return value.cases ? selectNumber(value.cases, (one) => S.numeral(Number(size.evaluate?.([one])))) : size
}

export function rangeOf({ cases, range, kinds }: Value): Range {
  if (!cases && kinds.includes('number')) return range ?? ANY_NUMBER
  const numbers = (cases ?? []).flatMap(({ value }) => (typeof value === 'number' ? [value] : []))
  return { least: Math.min(...numbers), most: Math.max(...numbers), isWhole: numbers.every(Number.isInteger) }
}

export const uniteRanges = (a: Range, b: Range): Range => ({
  least: Math.min(a.least, b.least),
  most: Math.max(a.most, b.most),
  isWhole: a.isWhole && b.isWhole,
})

export function memoise<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>()
  return (key) => {
    const result = results.get(key) ?? compute(key)
    results.set(key, result)
    return result
  }
}

export function memoiseItems(compute: (index: Expr) => Value): (index: Expr) => Value {
  const lookUp = memoise((index: Expr | number) => compute(typeof index === 'number' ? S.numeral(index) : index))
  return (index) => lookUp(S.asNumeral(index) ?? index)
}

/** A member, or missing if the value is no object or lacks it. */
export function getMember(value: Value, key: string): Value {
  if (!value.kinds.includes('object')) return MISSING
  return (
    mapCases([value], (one) => (isObject(one) ? getOwn(one, key) : undefined)) ??
    (value.member
      ? choose(is(value, 'object'), value.member(key), MISSING)
      : opaque(F.memberOf(value.term, F.toKey(key))))
  )
}

/** An item, supposing that the value is a list that has one there. */
export function getItem(value: Value, index: Expr): Value {
  const at = S.asNumeral(index)
  const known = at === undefined ? undefined : mapCases([value], (one) => (isList(one) ? one[at] : null) ?? null)
  return known ?? value.item?.(index) ?? opaque(F.itemOf(value.term, index), JSON_KINDS)
}

export const searchParts = (value: Value, test: (part: Value) => Expr): Expr => value.search?.(test) ?? test(value)

export const maxItemsOf = (value: Value): number => (value.kinds.includes('list') ? (value.maxItems ?? Infinity) : 0)

/** The depth of a value that is made from these, or `undefined` if it would be too deep to look into. */
export function depthAbove(values: readonly Value[]): number | undefined {
  const depth = 1 + Math.max(...values.map((value) => value.depth ?? 0))
  return depth > MOST_DEPTH ? undefined : depth
}

export function choose(condition: Expr, a: Value, b: Value): Value {
  if (condition === S.TRUE || a === b) return a
  if (condition === S.FALSE) return b
  const under = (guard: Expr, cases: readonly Case[]): Case[] =>
    cases.map(({ when, value }) => ({ when: S.and(guard, when), value }))
  const kinds = [...new Set([...a.kinds, ...b.kinds])]
  const mayBeContainer = kinds.includes('object') || kinds.includes('list')
  const known = a.cases && b.cases && fromCases([...under(condition, a.cases), ...under(S.not(condition), b.cases)])
  if (known && (known.cases || !mayBeContainer)) return known

  const range = uniteRanges(rangeOf(a), rangeOf(b))
  const isNumber = kinds.every((kind) => kind === 'number')
  const chosen = {
    term: isNumber ? F.wrapNumber(S.ite(condition, numberOf(a), numberOf(b))) : S.ite(condition, a.term, b.term),
    kinds,
    range,
    size: (known ?? a.size ?? b.size) && S.ite(condition, sizeOf(a), sizeOf(b)),
    maxItems: Math.max(maxItemsOf(a), maxItemsOf(b)),
  }
  const depth = depthAbove([a, b])
  if (depth === undefined || !mayBeContainer) return chosen
  const inside = (kind: Kind, get: (side: Value) => Value): Value =>
    !a.kinds.includes(kind) ? get(b) : !b.kinds.includes(kind) ? get(a) : choose(condition, get(a), get(b))
  return {
    ...chosen,
    depth,
    member: memoise((key) => inside('object', (side) => side.member?.(key) ?? getMember(side, key))),
    item: memoiseItems((index) => inside('list', (side) => getItem(side, index))),
    search: memoise((test) => S.ite(condition, searchParts(a, test), searchParts(b, test))),
  }
}

/** Missing is stored, filtered and compared as null. */
export function orNull(value: Value): Value {
  if (!value.kinds.includes('missing')) return value
  const stored = mapCases([value], (one) => one ?? null) ?? choose(is(value, 'missing'), NULL, value)
  return { ...stored, kinds: stored.kinds.filter((kind) => kind !== 'missing') }
}
