// The state of one frame during one call. Copying it at each step would make a growing list quadratic, so steps are
// committed to a working copy, which is published as a snapshot when the call leaves the frame.
//
// One rule keeps that safe: what is frozen may be shared, and what is not belongs to the store alone. A value is
// frozen when it is written elsewhere or shown to anyone, and the store copies what is frozen before changing it.
import { freeze, produce } from 'immer'
import { isList, type Json, type JsonList, type JsonObject, getOwn, setOwn } from '../value/json.js'
import { type Measure, memberSize, freezeAndMeasure, sealAs } from '../value/measure.js'
import type { State } from './field.js'

export type Container = JsonList | JsonObject

export interface Store {
  /** The last snapshot. */
  published: State
  /** The state now. */
  current: State
  /** The keys written since the last snapshot, each with its measure if the store has grown it in place. */
  readonly changed: Map<string, Measure | undefined>
}

export function openStore(state: State): Store {
  const published = freeze(state, true)
  return { published, current: published, changed: new Map() }
}

export function replace(store: Store, key: string, value: Json, measure?: Measure): void {
  const state: Record<string, Json> = Object.isFrozen(store.current) ? { ...store.current } : store.current
  setOwn(state, key, value)
  store.current = state
  store.changed.set(key, measure)
}

/** Adds items to a list, or members to an object, in place. */
export function extend(target: Container, more: Container): Container {
  if (isList(more)) for (const item of more) (target as Json[]).push(item)
  else for (const [key, member] of Object.entries(more)) setOwn(target as Record<string, Json>, key, member)
  return target
}

/** The measure that `base`, the value of `key`, will have when extended. It costs the size of `more`, not of `base`. */
export function measureGrown(store: Store, key: string, base: Container, more: Container): Measure {
  const before = (Object.isFrozen(base) ? undefined : store.changed.get(key)) ?? freezeAndMeasure(base)
  const added = freezeAndMeasure(more)
  if (added.size === 2 || before.size === 2) return added.size === 2 ? before : added
  let size = before.size + added.size - 1
  if (!isList(base)) {
    for (const name of Object.keys(more)) {
      const lost = getOwn(base, name)
      if (lost !== undefined) size -= memberSize(name, freezeAndMeasure(lost).size) + 1
    }
  }
  return { size, depth: Math.max(before.depth, added.depth) }
}

export function grow(store: Store, key: string, base: Container, more: Container, measure: Measure): void {
  if (!Object.isFrozen(base)) return replace(store, key, extend(base, more), measure)
  // `concat` allocates once, where pushing would leave several copies of a long list behind.
  replace(store, key, isList(base) ? base.concat(more) : extend({ ...base }, more), measure)
}

/** The state as an immutable snapshot, which shares with the last one all that did not change. */
export function publish(store: Store): State {
  const { published, current, changed } = store
  if (changed.size === 0) return published
  // immer can edit a member named __proto__, but cannot add one.
  const base = changed.has('__proto__') ? { ...current } : published
  store.published = store.current = produce<Record<string, unknown>>(base, (draft) => {
    for (const [key, measure] of changed) {
      const value = getOwn(current, key) ?? null
      // An object is measured anew when it is next needed: a merge may have removed its deepest member.
      if (measure && isList(value)) sealAs(value, measure)
      draft[key] = freeze(value, true)
    }
  }) as State
  changed.clear()
  return store.published
}
