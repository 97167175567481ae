import { holds, type Operator } from '../../condition/operators.js'
import { canonical, isList, isObject, type Json, type JsonList, type MaybeJson } from '../../value/json.js'
import { follow, type Segment } from '../../value/path.js'
import { comparePoints, slicePoints } from '../../value/text.js'
import { defineFilter } from '../filter.js'
import { MAX_WORK, searchFactor, VALUE_WORK, weigh, weighSurface } from '../work.js'

type Path = readonly Segment[]

/** The work of visiting each item without looking into it. */
export const weighItems = (value: MaybeJson): number =>
  isList(value) ? VALUE_WORK * value.length : weighSurface(value)

/** The work of reading the value at a path in each item, and of doing `extra` work with it. */
function weighAt(value: MaybeJson, path: Path = [], extra = 0): number {
  let work = 0
  for (const item of isList(value) ? value : []) {
    if (work > MAX_WORK) break
    work += path.length + weigh(follow(item, path)) + extra
  }
  return work
}

const rank = (key: MaybeJson): number => (typeof key === 'number' ? 0 : typeof key === 'string' ? 1 : 2)

function compareKeys(a: MaybeJson, b: MaybeJson): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b
  return typeof a === 'string' && typeof b === 'string' ? comparePoints(a, b) : rank(a) - rank(b)
}

const sort = (items: JsonList, path: Path): Json =>
  items
    .map((item) => ({ item, key: follow(item, path) }))
    .sort((a, b) => compareKeys(a.key, b.key))
    .map(({ item }) => item)

function unique(items: JsonList, path: Path): Json {
  const seen = new Set<string>()
  return items.filter((item) => seen.size < seen.add(canonical(follow(item, path) ?? null)).size)
}

const chunk = (items: JsonList, size: number): Json =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size))

const where = (value: MaybeJson, path: Path, operator: Operator, wanted: MaybeJson): Json =>
  isList(value) ? value.filter((item) => holds(operator, follow(item, path), wanted)) : null

/** Comparing and hashing an item take far longer than copying it. */
const weighOrdering = (value: MaybeJson, path?: Path): number => weighAt(value, path, 4 * VALUE_WORK)

export const listFilters = {
  slice: defineFilter(['integer', 'integer?'], {
    help: 'Part of a list or text; a negative position counts from the end.',
    takes: ['list', 'string'],
    gives: 'any',
    from: 'value',
    work: (value) => (isList(value) ? value.length : weighSurface(value)),
    apply: (value, from, to) =>
      typeof value === 'string' ? slicePoints(value, from, to) : isList(value) ? value.slice(from, to) : null,
  }),
  pluck: defineFilter(['path'], {
    help: "The value at this path in each of a list's items.",
    takes: ['list'],
    gives: 'list',
    work: (value, path) => weighItems(value) * path.length,
    apply: (value, path) => (isList(value) ? value.map((item) => follow(item, path) ?? null) : null),
  }),
  where: defineFilter(['path', 'value?'], {
    help: 'The items whose path equals the value, or is not empty.',
    takes: ['list'],
    gives: 'list',
    from: 'value',
    work: (value, path, wanted) => weighAt(value, path, weigh(wanted)),
    apply: (value, path, wanted) => where(value, path, wanted === undefined ? 'not_empty' : 'equals', wanted),
    overload: defineFilter(['path', 'operator', 'value'], {
      help: 'The items for which that rule holds.',
      takes: ['list'],
      gives: 'list',
      from: 'value',
      work: (value, path, operator, wanted) =>
        weighAt(value, path, weigh(wanted)) * (operator === 'contains' ? searchFactor(wanted) : 1),
      apply: where,
    }),
  }),
  sort: defineFilter(['path?'], {
    help: 'The list in ascending order of its items, or of this path in them: numbers, then texts, then the rest.',
    takes: ['list'],
    gives: 'list',
    from: 'value',
    work: weighOrdering,
    apply: (value, path = []) => (isList(value) ? sort(value, path) : null),
  }),
  unique: defineFilter(['path?'], {
    help: 'The list with only the first of the items that are equal, or equal at this path.',
    takes: ['list'],
    gives: 'list',
    from: 'value',
    work: weighOrdering,
    apply: (value, path = []) => (isList(value) ? unique(value, path) : null),
  }),
  reverse: defineFilter([], {
    help: 'The list backwards.',
    takes: ['list'],
    gives: 'list',
    from: 'value',
    work: weighItems,
    apply: (value) => (isList(value) ? value.toReversed() : null),
  }),
  flatten: defineFilter([], {
    help: 'The list with the lists in it spread, one level deep.',
    takes: ['list'],
    gives: 'list',
    work: weigh,
    apply: (value) => (isList(value) ? value.flatMap((item) => item) : null),
  }),
  concat: defineFilter(['list'], {
    help: "The list, followed by the argument's items.",
    takes: ['list'],
    gives: 'list',
    from: 'value or argument',
    grows: true,
    work: (value, more) => weighItems(value) + weigh(more),
    apply: (value, more) => (isList(value) ? value.concat(more) : null),
  }),
  chunk: defineFilter(['count'], {
    help: 'The list in lists of this many items; the last may have fewer.',
    takes: ['list'],
    gives: 'list',
    grows: true,
    work: (value) => weigh(value) + weighItems(value),
    apply: (value, size) => (isList(value) ? chunk(value, size) : null),
  }),
  each: defineFilter(['template'], {
    help: 'A list of the template resolved for each item, with item and index in scope.',
    takes: ['list'],
    gives: 'list',
    grows: true,
    apply: (value, resolve) => (isList(value) ? value.map(resolve) : null),
  }),
  keys: defineFilter([], {
    help: "An object's keys.",
    takes: ['object'],
    gives: 'list',
    work: weighSurface,
    apply: (value) => (isObject(value) ? Object.keys(value) : null),
  }),
  values: defineFilter([], {
    help: "An object's values.",
    takes: ['object'],
    gives: 'list',
    work: weighSurface,
    apply: (value) => (isObject(value) ? Object.values(value) : null),
  }),
}
