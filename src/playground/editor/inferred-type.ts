// What the editor knows of a value, from a sample of it or from a schema, so that it can suggest the value's members.
import { brief } from '../../source/brief.js'
import type { Filter, ValueType } from '../../template/filter.js'
import { isList, isObject, type Json, type MaybeJson } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import type { Segment } from '../../value/path.js'

/** The parts are functions, since a schema may refer to itself. */
export interface InferredType {
  readonly type: ValueType
  readonly help: string
  readonly members: () => ReadonlyMap<string, InferredType>
  readonly item: () => InferredType
}

const MOST_SAMPLED_ITEMS = 20

export const UNKNOWN: InferredType = { type: 'any', help: '', members: () => new Map(), item: () => UNKNOWN }

export const fromType = (type: ValueType): InferredType => ({ ...UNKNOWN, type, help: type === 'any' ? '' : type })

export const fromItem = (item: () => InferredType): InferredType => ({ ...fromType('list'), item })

/** A value that may be any of these. The first that has a type, or help, gives it. */
export function unite(options: readonly InferredType[]): InferredType {
  if (options.length <= 1) return options[0] ?? UNKNOWN
  return {
    type: options.find(({ type }) => type !== 'any')?.type ?? 'any',
    help: options.find(({ help }) => help !== '')?.help ?? '',
    members() {
      const byKey = new Map<string, InferredType[]>()
      for (const option of options) for (const [key, member] of option.members()) addTo(byKey, key, member)
      return new Map([...byKey].map(([key, members]) => [key, unite(members)]))
    },
    item: () => unite(options.map((option) => option.item())),
  }
}

function classify(value: Json): ValueType {
  const type = typeof value
  return type === 'string' || type === 'number' || type === 'boolean' ? type : isList(value) ? 'list' : 'object'
}

export function fromSample(value: MaybeJson): InferredType {
  if (value === undefined || value === null) return UNKNOWN
  return {
    type: classify(value),
    help: brief(value, 48),
    members: () => new Map(Object.entries(isObject(value) ? value : {}).map(([key, one]) => [key, fromSample(one)])),
    item: () => unite(isList(value) ? value.slice(0, MOST_SAMPLED_ITEMS).map(fromSample) : []),
  }
}

/** After one step of a path. Without a segment the key is computed, so it may be any member or item. */
export function stepInto(outer: InferredType, segment?: Segment): InferredType {
  if (!segment) return unite([outer.item(), ...outer.members().values()])
  return outer.members().get(segment.key) ?? (segment.index === undefined ? UNKNOWN : outer.item())
}

export const followPath = (outer: InferredType, path: readonly Segment[]): InferredType =>
  path.reduce((inner, segment) => stepInto(inner, segment), outer)

/** A call of a filter, with its first argument as a path, if it is a text, and what its template gives for an item. */
export interface InferredCall {
  readonly name: string
  readonly filter: Filter | undefined
  readonly args: readonly InferredType[]
  readonly path: readonly Segment[]
  readonly body?: (item: InferredType) => InferredType
}

/** The filters whose definition does not say what the items of their result are. */
const RESULT_ITEMS = new Map<string, (value: InferredType, call: InferredCall) => InferredType>([
  ['pluck', (value, { path }) => followPath(value.item(), path)],
  ['each', (value, { body }) => body?.(value.item()) ?? UNKNOWN],
  ['flatten', (value) => unite([value.item().item(), value.item()])],
  ['chunk', (value) => value],
  ['values', (value) => stepInto(value)],
])

export function applyFilter(value: InferredType, call: InferredCall): InferredType {
  const { name, filter, args } = call
  const findItem = filter?.gives === 'list' ? RESULT_ITEMS.get(name) : undefined
  if (findItem) return fromItem(() => findItem(value, call))
  switch (filter?.from) {
    case 'value':
      return value
    case 'item':
      return value.item()
    case 'argument':
      return unite(args)
    case 'value or argument':
      return unite([value, ...args])
    case undefined:
      return fromType(filter?.gives ?? 'any')
  }
}
