// The one place where state changes in place. It is here for speed alone: `commit` copies the state and each list that
// grows, which makes a long loop quadratic. The law `working-copy-equals-commit` holds this file to `commit`.
//
// What is frozen may be shared. What is not belongs to the one frame that is being advanced, which may change it.
import * as E from 'fp-ts/lib/Either.js'
import {
  freezeDeeply,
  getOwn,
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  type MaybeJson,
  setOwn,
} from '../value/json.js'
import {
  freezeAndMeasure,
  knownMeasure,
  MAX_NESTING,
  type Measure,
  memberSize,
  rememberMeasure,
} from '../value/measure.js'
import { type Change, checkChanges, commit, type Folding, foldWrite, foldWrites, type NodeWrite } from './commit.js'
import { ANY_FIELD, type Field, fieldOf, type Schema, type State } from './field.js'
import { reduce } from './reduce.js'

type Container = JsonList | JsonObject

/** False of all that is frozen, and of what is no list or object. */
const isMutable = (value: MaybeJson): boolean => Object.isExtensible(value)

/** Adds items to a list, or members to an object. It copies one that is frozen, and changes one that is not. */
function extend(base: Container, more: Container): Container {
  const target = isMutable(base) ? base : isList(base) ? [...base] : { ...base }
  if (isList(more)) for (const item of more) (target as Json[]).push(item)
  else for (const key of Object.keys(more)) setOwn(target as Record<string, Json>, key, more[key] ?? null)
  return target
}

/** The field's value, if it is a large one that its reducer adds to, and that need not be validated whole. */
function findGrowing(state: State, key: string, { reducer, validate, isItemwise }: Field): Container | undefined {
  if (reducer !== 'append' && reducer !== 'merge') return undefined
  const value = getOwn(state, key)
  const grows = reducer === 'append' ? isList(value) && (!validate || isItemwise) : isObject(value) && !validate
  return grows && knownMeasure(value as Container) ? (value as Container) : undefined
}

/**
 * Adding writes one by one or together gives the same value. So those to a large value are folded into an empty one,
 * which is added to it afterwards. What an earlier write of the same step made is added to in place.
 */
const IN_PLACE: Folding = {
  read(state, key, field) {
    const growing = findGrowing(state, key, field)
    return growing ? (isList(growing) ? [] : {}) : getOwn(state, key)
  },
  reduce(field, current, write, key) {
    if (field.reducer === 'replace') return reduce(field, current, freezeDeeply(write), key)
    if (typeof current !== 'object' || !isMutable(current)) return reduce(field, current, write, key)
    const more = reduce(field, undefined, write, key)
    return E.isLeft(more) ? more : E.right(extend(current as Container, more.right as Container))
  },
}

/** The changes, unless one is refused. A sole write, which is what most steps have, needs no grouping by field. */
function findChanges(schema: Schema, state: State, writes: readonly NodeWrite[]): Change[] | undefined {
  if (writes.length === 1 && writes[0]) {
    const change = foldWrite(schema, state, undefined, writes[0], IN_PLACE)
    return E.isRight(change) ? [change.right] : undefined
  }
  const changes = foldWrites(schema, state, writes, IN_PLACE)
  return E.isRight(changes) ? changes.right : undefined
}

/** The measure of `base` extended by `more`, at the cost of `more` alone. Undefined if it may lose its deepest member. */
function measureExtended(base: Container, more: Container): Measure | undefined {
  const before = knownMeasure(base) ?? freezeAndMeasure(base)
  const added = freezeAndMeasure(more)
  let size = before.size + added.size - (added.size === 2 ? 2 : 1)
  for (const key of isList(base) ? [] : Object.keys(more)) {
    const overwritten = getOwn(base as JsonObject, key)
    if (overwritten === undefined) continue
    const lost = freezeAndMeasure(overwritten)
    if (lost.depth >= added.depth && lost.depth + 1 === before.depth) return undefined
    size -= memberSize(key, lost.size) + 1
  }
  return { size, depth: Math.max(before.depth, added.depth) }
}

/** The state after the writes. Undefined if anything stands in the way, and nothing has changed then. */
function tryInPlace(schema: Schema, state: State, writes: readonly NodeWrite[], maxSize: number): State | undefined {
  const changes = findChanges(schema, state, writes)
  if (!changes || E.isLeft(checkChanges(changes, maxSize))) return undefined
  const growths: (readonly [key: string, base: Container, more: Container, measure: Measure])[] = []
  for (const { key, field, value, replaced } of changes) {
    const base = replaced ? undefined : findGrowing(state, key, field)
    if (!base) continue
    const measure = measureExtended(base, value as Container)
    if (!measure || measure.size > maxSize || measure.depth > MAX_NESTING) return undefined
    growths.push([key, base, value as Container, measure])
  }
  // A written value may be one of the state's own, and must not grow with it.
  if (growths.length > 0) for (const { value } of writes) freezeDeeply(value)

  const copy: Record<string, Json> = toWorkingCopy(state)
  for (const { key, value } of changes) if (value !== undefined) setOwn(copy, key, value)
  for (const [key, base, more, measure] of growths) {
    const grown = extend(base, more)
    rememberMeasure(grown, measure)
    setOwn(copy, key, grown)
  }
  return copy
}

/** `commit`, but a state that is not frozen is changed in place, so the caller must use only the result. */
export const commitInPlace: typeof commit = (schema, state, writes, maxSize = Infinity) => {
  if (writes.length === 0) return E.right(state)
  const changed =
    isMutable(state) || isGrown(schema, state, writes) ? tryInPlace(schema, state, writes, maxSize) : undefined
  // Whatever goes wrong is left to `commit`, so the faults are its own.
  return changed ? E.right(changed) : commit(schema, takeSnapshot(state), writes, maxSize)
}

const isGrown = (schema: Schema, state: State, writes: readonly NodeWrite[]): boolean =>
  writes.some(({ key }) => findGrowing(state, key, fieldOf(schema, key) ?? ANY_FIELD))

/** A state that `commitInPlace` may change. */
export const toWorkingCopy = (state: State): State => (isMutable(state) ? state : { ...state })

/** A shorter list is quick enough to copy. */
const LONG_LIST = 256

const isLongAndMutable = (value: Json): value is JsonList =>
  isList(value) && isMutable(value) && value.length >= LONG_LIST

/** A property that holds the items which a growing list has now. They are copied only if it is ever read. */
function lazyCopy(list: JsonList): PropertyDescriptor {
  const { length } = list
  const measure = knownMeasure(list)
  let items: Json[] | undefined
  function get(): JsonList {
    if (items) return items
    items = [...list]
    items.length = length
    if (measure) rememberMeasure(items, measure)
    return Object.freeze(items)
  }
  return { get, enumerable: true }
}

/** The state as it is now, frozen for good. Later commits to the working copy do not show in it. */
export function takeSnapshot(state: State): State {
  if (!isMutable(state)) return state
  const snapshot: Record<string, Json> = {}
  for (const key of Object.keys(state)) {
    const value = state[key] ?? null
    if (isLongAndMutable(value)) Object.defineProperty(snapshot, key, lazyCopy(value))
    else setOwn(snapshot, key, Object.freeze(value))
  }
  return Object.freeze(snapshot)
}

const suspended = new WeakMap<State, State>()

/** The snapshot of a frame that pauses. Its long lists are kept, so that a resumed run can go on growing them. */
export function suspend(state: State): State {
  const snapshot = takeSnapshot(state)
  if (snapshot !== state && Object.values(state).some(isLongAndMutable)) suspended.set(snapshot, state)
  return snapshot
}

/** Undoes `suspend`, once. If the same run is resumed again, it goes on from the snapshot. */
export function takeBackWorkingCopy(snapshot: State): State {
  const state = suspended.get(snapshot)
  if (state) suspended.delete(snapshot)
  return state ?? snapshot
}
