// Symbolic lists and objects: making them, joining them, and looking into them.
import { isList, isObject } from '../../value/json.js'
import { follow, type Segment } from '../../value/path.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import * as F from './functions.js'
import * as V from './value.js'
import type { Value } from './value.js'

/** A list that is known to be no longer than this is followed to its end. */
const MOST_UNFOLDED = 32

export interface Unfolded {
  readonly items: readonly { readonly present: Expr; readonly item: Value }[]
  /** The list has no other items. */
  readonly complete: Expr
}

/** The first `count` items of a list, or all of a short one. */
export function unfold(list: Value, count: number, most = MOST_UNFOLDED): Unfolded {
  const [size, maxItems] = [V.sizeOf(list), V.maxItemsOf(list)]
  const length = maxItems <= Math.max(most, count) ? maxItems : count
  return {
    items: Array.from({ length }, (_, at) => ({
      present: S.lt(S.numeral(at), size),
      item: V.getItem(list, S.numeral(at)),
    })),
    complete: length === maxItems ? S.TRUE : S.lte(size, S.numeral(length)),
  }
}

/** A model is likeliest to be a real run if nothing in it lies past the items that were unfolded. */
export const preferComplete = ({ complete }: Unfolded): S.Preference[] => [
  { holds: complete, rank: S.RANK.realisable, isBound: true },
]

export const hasIndex = (list: Value, index: Expr): Expr =>
  S.and(V.is(list, 'list'), S.lte(S.ZERO, index), S.lt(index, V.sizeOf(list)))

/** One step of a path (PATH-3 to PATH-6). */
export function takeStep(value: Value, { key, index }: Segment): Value {
  const member = V.getMember(value, key)
  if (index === undefined || !value.kinds.includes('list')) return member
  const at = index < 0 ? S.add(V.sizeOf(value), S.numeral(index)) : S.numeral(index)
  return (
    V.mapCases([value], (one) => follow(one, [{ key, index }])) ??
    V.choose(hasIndex(value, at), V.getItem(value, at), member)
  )
}

export const followPath = (value: Value, path: readonly Segment[]): Value => path.reduce(takeStep, value)

/** The same arguments give the same term, so the solver sees that two such containers are one. */
export function construct(
  name: string,
  kind: 'list' | 'object',
  parts: readonly Value[],
  axioms: (term: Expr) => Expr[],
): Value {
  const terms = parts.map(({ term }) => term)
  const knowledge = { axioms: (term: Expr) => [F.hasKind(term, kind), ...axioms(term)] }
  return V.opaque(S.call(name, 'Value', terms, knowledge), [kind])
}

export function makeList(parts: readonly Value[]): Value {
  const items = parts.map(V.orNull)
  const axioms = (term: Expr): Expr[] => [
    S.eq(F.sizeOf(term), S.numeral(items.length)),
    ...items.map((item, at) => S.eq(F.itemOf(term, S.numeral(at)), item.term)),
  ]
  return (
    V.mapCases(items, (...values) => values.map((value) => value ?? null)) ?? {
      ...construct('list', 'list', items, axioms),
      size: S.numeral(items.length),
      maxItems: items.length,
      item: V.memoiseItems((index) =>
        items.reduce((rest, item, at) => V.choose(S.eq(index, S.numeral(at)), item, rest)),
      ),
    }
  )
}

/** A member that is missing is left out. */
export function makeObject(members: ReadonlyMap<string, Value>): Value {
  const [keys, values] = [[...members.keys()], [...members.values()]]
  const axioms = (term: Expr): Expr[] => [
    S.eq(F.sizeOf(term), S.count(values.map((value) => S.not(V.is(value, 'missing'))))),
    ...[...members].map(([key, value]) => S.eq(F.memberOf(term, F.toTerm(key)), value.term)),
  ]
  return (
    V.mapCases(values, (...found) =>
      Object.fromEntries(keys.flatMap((key, at) => (found[at] === undefined ? [] : [[key, found[at]]]))),
    ) ?? {
      ...construct(`object ${JSON.stringify(keys)}`, 'object', values, axioms),
      member: (key) => members.get(key) ?? V.MISSING,
    }
  )
}

/** The items of two lists. What is no list counts as an empty one. */
export function concatenate(a: Value, b: Value): Value {
  const known = V.mapCases([a, b], (...lists) => lists.flatMap((list) => (isList(list) ? list : [])))
  if (known) return known
  const [first, second] = [countItems(a), countItems(b)]
  const size = S.add(first, second)
  const joined = construct('concatenate', 'list', [a, b], (term) => [S.eq(F.sizeOf(term), size)])
  const depth = V.depthAbove([a, b])
  const item = V.memoiseItems((index) => {
    const inFirst = (S.asNumeral(index) ?? -1) >= V.maxItemsOf(a) ? S.FALSE : S.lt(index, first)
    return V.choose(inFirst, V.getItem(a, index), V.getItem(b, S.subtract(index, first)))
  })
  const search = V.memoise((test: (part: Value) => Expr) => S.or(V.searchParts(a, test), V.searchParts(b, test)))
  return { ...joined, size, maxItems: V.maxItemsOf(a) + V.maxItemsOf(b), ...(depth && { depth, item, search }) }
}

const countItems = (list: Value): Expr => S.ite(V.is(list, 'list'), V.sizeOf(list), S.ZERO)

/** The members of `over` laid over those of `base`. What is no object counts as an empty one. */
export function mergeObjects(base: Value, over: Value): Value {
  const known = V.mapCases([base, over], (a, b) => ({ ...(isObject(a) && a), ...(isObject(b) && b) }))
  if (known) return known
  const [a = S.ZERO, b = S.ZERO] = [base, over].map((side) => S.ite(V.is(side, 'object'), V.sizeOf(side), S.ZERO))
  const merged = construct('merge', 'object', [base, over], (term) => {
    const size = F.sizeOf(term)
    return [S.lte(a, size), S.lte(b, size), S.lte(size, S.add(a, b))]
  })
  const depth = V.depthAbove([base, over])
  const member = V.memoise((key: string) => {
    const written = V.getMember(over, key)
    return V.choose(V.is(written, 'missing'), V.getMember(base, key), written)
  })
  return { ...merged, ...(depth && { depth, member }) }
}
