// The filters that go through a list. They are exact for a short list. Of a longer one, they still say what holds of
// its length and of every item.
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { calculate } from './arithmetic.js'
import { construct, preferComplete, unfold } from './containers.js'
import * as F from './functions.js'
import * as V from './value.js'
import type { Value } from './value.js'

/** One use of a filter on a list. */
export interface ListCall {
  /** Tells this use from every other that might give another result on the same `list` and `args`. */
  readonly name: string
  readonly list: Value
  readonly args: readonly Value[]
  readonly unfoldedItems: number
}

const TOO_LONG = 'it goes through a list of any length. Give the list a schema with a maxItems of at most 32'

const ifList = ({ list }: ListCall, result: Value): Value => V.choose(V.is(list, 'list'), result, V.NULL)

/** `pluck` and `each`. */
export function mapItems(use: ListCall, change: (item: Value, index: Expr) => Value): Value {
  const { name, list, args } = use
  const mapped = construct(name, 'list', [list, ...args], (term) => [S.eq(F.sizeOf(term), V.sizeOf(list))])
  const item = V.memoiseItems((index) => V.orNull(change(V.getItem(list, index), index)))
  return ifList(use, { ...mapped, item, maxItems: V.maxItemsOf(list) })
}

/** A list whose items are some of those of another. `describe` tells more of where in that one an item comes from. */
function selectItems(
  use: ListCall,
  describeSize: (size: Expr) => Expr[],
  describe: (index: Expr, source: Expr) => Expr[],
): Value {
  const { name, list, args } = use
  const unfolded = unfold(list, use.unfoldedItems)
  const term = S.call(name, 'Value', [list.term, ...args.map((arg) => arg.term)], {
    axioms: (self) => [
      F.hasKind(self, 'list'),
      S.implies(V.is(list, 'list'), S.all([S.lte(F.sizeOf(self), V.sizeOf(list)), ...describeSize(F.sizeOf(self))])),
    ],
    preferences: () => preferComplete(unfolded),
    obstacle: TOO_LONG,
  })
  const item = V.memoiseItems((index) => {
    const exists = S.and(V.is(list, 'list'), S.isInteger(index), S.lte(S.ZERO, index), S.lt(index, F.sizeOf(term)))
    const source = S.call(`source of ${name}`, 'Int', [...term.args, index], {
      axioms: (at) => [S.implies(exists, S.all([S.lte(S.ZERO, at), S.lt(at, V.sizeOf(list)), ...describe(index, at)]))],
    })
    return V.getItem(list, source)
  })
  return ifList(use, { ...V.opaque(term, ['list']), item, maxItems: V.maxItemsOf(list) })
}

/** `where`. */
export function keepItems(use: ListCall, keeps: (item: Value) => Expr): Value {
  const { items, complete } = unfold(use.list, use.unfoldedItems)
  const kept = items.map(({ present, item }) => S.and(present, keeps(item)))
  const unseen = S.subtract(V.sizeOf(use.list), S.numeral(items.length))
  return selectItems(
    use,
    (size) => [S.lte(S.count(kept), size), S.lte(size, S.add(S.count(kept), S.ite(complete, S.ZERO, unseen)))],
    (index, source) => [
      keeps(V.getItem(use.list, source)),
      ...kept.map((isKept, at) =>
        S.implies(S.and(isKept, S.eq(S.count(kept.slice(0, at)), index)), S.eq(source, S.numeral(at))),
      ),
    ],
  )
}

export function reverseItems(use: ListCall): Value {
  const length = V.sizeOf(use.list)
  return selectItems(
    use,
    (size) => [S.eq(size, length)],
    (index, source) => [S.eq(S.add(S.add(index, source), S.ONE), length)],
  )
}

/** `sort`, which keeps all the items, and `unique`, which keeps at least one. The order is left open. */
export function rearrangeItems(use: ListCall, keepsAll: boolean): Value {
  const length = V.sizeOf(use.list)
  return selectItems(
    use,
    (size) => [keepsAll ? S.eq(size, length) : S.implies(S.lt(S.ZERO, length), S.lt(S.ZERO, size))],
    () => [],
  )
}

export function sliceItems(use: ListCall, from: number, to: number | undefined): Value {
  const length = V.sizeOf(use.list)
  function clamp(position: number): Expr {
    const at = position < 0 ? S.add(length, S.numeral(position)) : S.numeral(position)
    return S.ite(S.lt(at, S.ZERO), S.ZERO, S.ite(S.lt(length, at), length, at))
  }
  const [start, end] = [clamp(from), to === undefined ? length : clamp(to)]
  const sliced = selectItems(
    use,
    (size) => [S.eq(size, S.ite(S.lt(start, end), S.subtract(end, start), S.ZERO))],
    (index, source) => [S.eq(source, S.add(start, index))],
  )
  return to !== undefined && to >= 0 ? { ...sliced, maxItems: Math.min(V.maxItemsOf(sliced), to) } : sliced
}

function pickExtreme(name: string, best: Value, item: Value): Value {
  const [a, b] = [V.numberOf(best), V.numberOf(item)]
  const picked = V.choose(name === 'min' ? S.lt(b, a) : S.lt(a, b), item, best)
  return V.choose(S.and(V.is(best, 'number'), V.is(item, 'number')), V.fromNumber(V.numberOf(picked)), V.NULL)
}

/** `sum`, `min` and `max`. */
export function aggregateItems(use: ListCall, how: 'sum' | 'min' | 'max'): Value {
  const unfolded = unfold(use.list, use.unfoldedItems)
  const ofUnfolded = unfolded.items.reduce(
    (total, { present, item }, at) => {
      const next = how === 'sum' ? calculate('plus', total, item) : pickExtreme(how, at === 0 ? item : total, item)
      return V.choose(present, next, total)
    },
    how === 'sum' ? V.constant(0) : V.NULL,
  )
  if (unfolded.complete === S.TRUE) return ifList(use, ofUnfolded)
  const term = S.call(use.name, 'Value', [use.list.term], {
    axioms: (self) => [
      S.or(F.hasKind(self, 'number'), F.hasKind(self, 'null')),
      S.implies(S.and(V.is(use.list, 'list'), unfolded.complete), S.eq(self, ofUnfolded.term)),
    ],
    preferences: () => preferComplete(unfolded),
    obstacle: TOO_LONG,
  })
  return ifList(use, V.opaque(term, ['number', 'null']))
}
