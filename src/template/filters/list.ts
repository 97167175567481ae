import { holds, type Operator } from '../../condition/operators.js'
import { canonical, isList, isObject, type JsonList, type JsonObject, type MaybeJson } from '../../value/json.js'
import { follow, type Segment } from '../../value/path.js'
import { comparePoints, slicePoints } from '../../value/text.js'
import { mapUntilFailure } from '../failure.js'
import { type Definition, defineFilter, type Filter, type Parameter } from '../filter.js'
import { MAX_WORK, searchFactor, VALUE_WORK, weigh, weighItems, weighSurface } from '../work.js'

type Path = readonly Segment[]

/** A filter that makes a list of a list, and null of anything else. */
const defineListFilter = <const P extends readonly Parameter[]>(
  parameters: P,
  definition: Omit<Definition<P, JsonList>, 'takes' | 'gives'>,
): Filter =>
  defineFilter(parameters, {
    takes: ['list'],
    gives: 'list',
    ...definition,
    apply: (value, ...args) => (isList(value) ? definition.apply(value, ...args) : null),
  })

const defineMembers = (list: (object: JsonObject) => JsonList): Filter =>
  defineFilter([], {
    takes: ['object'],
    gives: 'list',
    work: weighSurface,
    apply: (value) => (isObject(value) ? list(value) : null),
  })

/** The work of reading the value at a path in each item, and of doing `extra` work with it. */
function weighAt(value: MaybeJson, path: Path = [], extra = 0): number {
  let work = extra
  for (const item of isList(value) ? value : []) {
    if (work > MAX_WORK) break
    work += path.length + weigh(follow(item, path)) + extra
  }
  return work
}

/** Comparing and hashing an item take far longer than copying it. */
const weighOrdering = (value: MaybeJson, path?: Path): number => weighAt(value, path, 4 * VALUE_WORK)

const rank = (key: MaybeJson): number => (typeof key === 'number' ? 0 : typeof key === 'string' ? 1 : 2)

function compareKeys(a: MaybeJson, b: MaybeJson): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b
  return typeof a === 'string' && typeof b === 'string' ? comparePoints(a, b) : rank(a) - rank(b)
}

const where = (items: JsonList, path: Path, operator: Operator, wanted: MaybeJson): JsonList =>
  items.filter((item) => holds(operator, follow(item, path), wanted))

export const listFilters = {
  slice: defineFilter(['integer', 'integer?'], {
    takes: ['list', 'string'],
    from: 'value',
    work: (value) => (isList(value) ? value.length : weighSurface(value)),
    apply: (value, from, to) =>
      typeof value === 'string' ? slicePoints(value, from, to) : isList(value) ? value.slice(from, to) : null,
  }),
  pluck: defineListFilter(['path'], {
    work: (value, path) => weighItems(value) * path.length,
    apply: (items, path) => items.map((item) => follow(item, path) ?? null),
  }),
  where: defineListFilter(['path', 'value?'], {
    from: 'value',
    work: (value, path, wanted) => weighAt(value, path, weigh(wanted)),
    apply: (items, path, wanted) => where(items, path, wanted === undefined ? 'not_empty' : 'equals', wanted),
    overload: defineListFilter(['path', 'operator', 'value'], {
      from: 'value',
      work: (value, path, operator, wanted) =>
        weighAt(value, path, weigh(wanted)) * (operator === 'contains' ? searchFactor(wanted) : 1),
      apply: where,
    }),
  }),
  sort: defineListFilter(['path?'], {
    from: 'value',
    work: weighOrdering,
    apply: (items, path = []) =>
      items
        .map((item) => ({ item, key: follow(item, path) }))
        .sort((a, b) => compareKeys(a.key, b.key))
        .map(({ item }) => item),
  }),
  unique: defineListFilter(['path?'], {
    from: 'value',
    work: weighOrdering,
    apply(items, path = []) {
      const seen = new Set<string>()
      return items.filter((item) => seen.size < seen.add(canonical(follow(item, path) ?? null)).size)
    },
  }),
  reverse: defineListFilter([], { from: 'value', work: weighItems, apply: (items) => items.toReversed() }),
  flatten: defineListFilter([], { work: weigh, apply: (items) => items.flatMap((item) => item) }),
  concat: defineListFilter(['list'], {
    from: 'value or argument',
    grows: true,
    work: (value, more) => weighItems(value) + weigh(more),
    apply: (items, more) => items.concat(more),
  }),
  chunk: defineListFilter(['count'], {
    grows: true,
    work: (value) => weigh(value) + weighItems(value),
    apply: (items, size) =>
      Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size)),
  }),
  each: defineListFilter(['template'], { grows: true, apply: mapUntilFailure }),
  keys: defineMembers(Object.keys),
  values: defineMembers(Object.values),
}
