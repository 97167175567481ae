// Where a value of a run came from: which parts of the input and the answers made it, and how.
import * as E from 'fp-ts/lib/Either.js'
import { applyCall, STEP } from '../analysis/terms.js'
import { findFilter } from '../template/filter.js'
import { nativeFilters } from '../template/filters/native.js'
import { equal } from '../value/equality.js'
import { type MaybeJson, isList, isObject } from '../value/json.js'
import { follow, type Segment, segment, toSegment } from '../value/path.js'
import { print } from '../value/print.js'
import type { Variable } from './variable.js'
import { type Domain, isUsersFilter } from './interpret-term.js'

export interface Filtering {
  readonly name: string
  readonly args: readonly MaybeJson[]
}

type Making =
  /** Neither the input nor an answer bears on it. */
  | { readonly kind: 'fixed' }
  | { readonly kind: 'given'; readonly variable: Variable }
  | { readonly kind: 'text' }
  /** A list that a map or an `each` made is as long as its `spine`. `makeItem` is the template of the `each`. */
  | { readonly kind: 'list'; readonly spine?: Provenance; readonly makeItem?: (item: Provenance) => Provenance }
  | { readonly kind: 'object'; readonly keys: readonly string[] }
  | { readonly kind: 'filtered'; readonly call: Filtering }
  | { readonly kind: 'picked'; readonly path: readonly Segment[] }
  /** Made in a way that cannot be followed. Its parts are a guess at what bears on it. */
  | { readonly kind: 'blend' }

export type Provenance = Making & {
  /** What it came to in the run. */
  readonly value: MaybeJson
  readonly parts: readonly Provenance[]
  readonly size: number
}

/** A loop can feed a value back into itself. A provenance larger than this is cut down to the variables in it. */
const LARGEST = 200
const MOST_BLENDED = 12

export const fixed = (value: MaybeJson): Provenance => ({ kind: 'fixed', value, parts: [], size: 1 })

export const given = (variable: Variable, value: MaybeJson): Provenance => ({
  kind: 'given',
  variable,
  value,
  parts: [],
  size: 1,
})

export const isFixed = ({ kind }: Provenance): boolean => kind === 'fixed'

const sizeOf = (parts: readonly Provenance[]): number => parts.reduce((sum, { size }) => sum + size, 1)

const leavesOf = (origin: Provenance): Provenance[] =>
  origin.kind === 'given' ? [origin] : origin.parts.flatMap(leavesOf)

export const listVariables = (origin: Provenance): Variable[] =>
  leavesOf(origin).flatMap((leaf) => (leaf.kind === 'given' ? [leaf.variable] : []))

export function blend(value: MaybeJson, from: readonly Provenance[]): Provenance {
  const flat = from.flatMap((part) => (part.kind === 'blend' ? part.parts : isFixed(part) ? [] : [part]))
  const parts = [...new Set(sizeOf(flat) > LARGEST ? flat.flatMap(leavesOf) : flat)].slice(-MOST_BLENDED)
  return { kind: 'blend', value, parts, size: sizeOf(parts) }
}

function made(making: Making, value: MaybeJson, parts: readonly Provenance[]): Provenance {
  if (parts.every(isFixed) && !(making.kind === 'list' && making.spine)) return fixed(value)
  const size = sizeOf(parts)
  return size > LARGEST ? blend(value, parts) : { ...making, value, parts, size }
}

export const text = (parts: readonly Provenance[]): Provenance =>
  made(
    { kind: 'text' },
    parts.reduce((joined, { value }) => joined + print(value), ''),
    parts,
  )

export const list = (items: readonly Provenance[], spine?: Provenance): Provenance =>
  made(
    { kind: 'list', spine: spine && !isFixed(spine) ? spine : undefined },
    items.map(({ value }) => value ?? null),
    items,
  )

export const object = (members: readonly (readonly [string, Provenance])[]): Provenance =>
  made(
    { kind: 'object', keys: members.map(([key]) => key) },
    Object.fromEntries(members.flatMap(([key, { value }]) => (value === undefined ? [] : [[key, value]]))),
    members.map(([, member]) => member),
  )

export function pick(origin: Provenance, path: readonly Segment[]): Provenance {
  const [first, ...rest] = path
  if (!first) return origin
  const value = follow(origin.value, path)
  switch (origin.kind) {
    case 'given':
      return given({ source: origin.variable.source, path: [...origin.variable.path, ...path] }, value)
    case 'object':
      return pick(origin.parts[origin.keys.indexOf(first.key)] ?? fixed(undefined), rest)
    case 'list': {
      const item = first.index === undefined ? undefined : origin.parts.at(first.index)
      if (item || !origin.spine) return item ? pick(item, rest) : fixed(undefined)
      const source = pick(origin.spine, [first])
      return blend(value, [origin.makeItem?.(source) ?? source])
    }
    case 'blend': {
      // What is appended to a list may be its item, or a list of items.
      const asItem = first.index === undefined ? [] : origin.parts.map((part) => pick(part, rest))
      return blend(value, [...origin.parts.map((part) => pick(part, path)), ...asItem])
    }
    case 'filtered': {
      const [inner = origin] = origin.parts
      const { name } = origin.call
      if (name === 'first' || name === 'last') return blend(value, [pick(inner, [endOf(name), ...path])])
      return made({ kind: 'picked', path }, value, [origin])
    }
    default:
      return made({ kind: 'picked', path }, value, [origin])
  }
}

export const endOf = (name: 'first' | 'last'): Segment => segment(name === 'first' ? '0' : '-1')

/** Its first part is the value, and the others are the arguments. The native filter of that name works it out. */
export function filtered(origin: Provenance, name: string, given: readonly Provenance[] = []): Provenance {
  const args = given.map(({ value }) => value)
  const result = applyCall({ name, filter: findFilter(nativeFilters, name, args.length) }, origin.value, args)
  if (E.isLeft(result)) return blend(origin.value, [origin, ...given])
  const of = name === 'length' && origin.kind === 'list' && origin.spine ? origin.spine : origin
  if (name === 'length' && of.kind === 'list' && !of.spine) return fixed(of.parts.length)
  return made({ kind: 'filtered', call: { name, args } }, result.right, [of, ...given])
}

function takeComputedStep(origin: Provenance, key: Provenance): Provenance {
  const step = toSegment(key.value)
  const found = step ? pick(origin, [step]) : fixed(undefined)
  const call = { name: STEP, args: isObject(origin.value) ? Object.keys(origin.value) : [0, 1] }
  return isFixed(key) ? found : made({ kind: 'filtered', call }, found.value, [found, key, origin])
}

const MOST_ITEMS_FOLLOWED = 20

export const PROVENANCE: Domain<Provenance> = {
  constant: fixed,
  unknown: () => blend(undefined, []),
  text,
  list,
  object,
  follow: pick,
  filter(origin, call, args) {
    if (call.name === STEP) return takeComputedStep(origin, args[0] ?? fixed(null))
    return isUsersFilter(call) ? blend(origin.value, [origin, ...args]) : filtered(origin, call.name, args)
  },
  each(origin, { reads, resolve }) {
    const items = isList(origin.value) ? origin.value : []
    if (items.length > MOST_ITEMS_FOLLOWED) return blend(origin.value, [origin, ...reads])
    const resolved = list(
      items.map((_, at) => resolve(pick(origin, [segment(String(at))]), fixed(at))),
      origin,
    )
    const makeItem = (item: Provenance): Provenance => resolve(item, fixed(0))
    return { ...resolved, ...(resolved.kind === 'list' && { makeItem }), ...(!isList(origin.value) && { value: null }) }
  },
}

/** A provenance and those of the values inside it, outermost first, up to a bound. */
function insides(origins: readonly Provenance[]): Provenance[] {
  const found = origins.filter((origin) => !isFixed(origin))
  for (const origin of found) {
    const { value } = origin
    if (!isList(value) && !isObject(value)) continue
    for (const key of Object.keys(value).slice(0, Math.max(LARGEST - found.length, 0)))
      found.push(pick(origin, [segment(key)]))
  }
  return found
}

/** A guess at how a value was made where no fact says: each part of it is looked for in what its node had at hand. */
export function recognise(value: MaybeJson, atHand: readonly Provenance[]): Provenance {
  const pool = insides(atHand)
  function find(sought: MaybeJson, depth: number): Provenance {
    const same = pool.filter((origin) => origin.value !== undefined && equal(origin.value, sought))
    if (same.length > 0) return blend(sought, same.slice(0, 4))
    if (depth === 0 || !isObject(sought)) return blend(sought, atHand)
    return blend(sought, [object(Object.entries(sought).map(([key, member]) => [key, find(member, depth - 1)]))])
  }
  return find(value, 3)
}
