// The one place where state changes in place. It is here for speed alone: `commit` copies the state and each list that
// grows, which makes a long loop quadratic. The law `working-copy-equals-commit` holds this file to `commit`.
//
// What is frozen may be shared. What is not belongs to the one frame that is being advanced, which may change it.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import { flatMap } from '../value/fault.js'
import {
  getOwn,
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  type MaybeJson,
  overlay,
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
import { checkChanges, commit, foldWrites } from './commit.js'
import { fieldOf, type Schema, type State } from './field.js'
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

/** `reduce`, which adds to a list or an object that an earlier write of the same step made. */
const reduceInPlace: typeof reduce = (field, current, write, key) =>
  field.reducer !== 'replace' && isMutable(current)
    ? E.map((more: Json) => extend(current as Container, more as Container))(reduce(field, undefined, write, key))
    : reduce(field, current, write, key)

/** The field's value, if it is a large one that its reducer adds to, and that need not be validated whole. */
function findGrowing(schema: Schema, state: State, key: string): Container | undefined {
  const { reducer, validate, isItemwise } = fieldOf(schema, key) ?? {}
  if (reducer !== 'append' && reducer !== 'merge') return undefined
  const value = getOwn(state, key)
  const grows = reducer === 'append' ? isList(value) && (!validate || isItemwise) : isObject(value) && !validate
  return grows && knownMeasure(value as Container) ? (value as Container) : undefined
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

/** `commit`, but a state that is not frozen is changed in place, so the caller must use only the result. */
export const commitInPlace: typeof commit = (schema, state, writes, maxSize = Infinity) => {
  const commitPlainly = (): ReturnType<typeof commit> => commit(schema, takeSnapshot(state), writes, maxSize)
  if (!isMutable(state) && !writes.some(({ key }) => findGrowing(schema, state, key))) return commitPlainly()
  // A written value may be one of the state's own, and must not grow with it.
  for (const { value } of writes) if (typeof value === 'object') freezeAndMeasure(value)

  // Adding writes one by one or together gives the same value. So those to a large value are folded into an empty
  // one, which is then added to it.
  function read(key: string): Json | undefined {
    const growing = findGrowing(schema, state, key)
    return growing ? (isList(growing) ? [] : {}) : getOwn(state, key)
  }
  const changes = pipe(
    foldWrites(schema, read, writes, reduceInPlace),
    flatMap((changes) => checkChanges(changes, maxSize)),
  )
  // Whatever goes wrong is left to `commit`, so the faults are its own.
  if (E.isLeft(changes)) return commitPlainly()

  const growths: {
    readonly key: string
    readonly base: Container
    readonly more: Container
    readonly measure: Measure
  }[] = []
  for (const { key, value, replaced } of changes.right) {
    const base = replaced ? undefined : findGrowing(schema, state, key)
    if (!base) continue
    const measure = measureExtended(base, value as Container)
    if (!measure || measure.size > maxSize || measure.depth > MAX_NESTING) return commitPlainly()
    growths.push({ key, base, more: value as Container, measure })
  }

  const copy: Record<string, Json> = toWorkingCopy(state)
  for (const { key, value } of changes.right) if (value !== undefined) setOwn(copy, key, value)
  for (const { key, base, more, measure } of growths) {
    const grown = extend(base, more)
    rememberMeasure(grown, measure)
    setOwn(copy, key, grown)
  }
  return E.right(copy)
}

/** A state that `commitInPlace` may change. */
export const toWorkingCopy = (state: State): State => (isMutable(state) ? state : overlay(state, {}))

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
