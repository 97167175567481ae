import { isList, isObject, type Json } from '../../value/json.js'

/** A value whose JSON begins with the same `most` characters, and is quick to print however large the value is. */
export function clipped(whole: Json, most: number): Json {
  let left = most + 1
  function members<Key>(entries: Iterable<[Key, Json]>): [Key, Json][] {
    const taken: [Key, Json][] = []
    for (const [key, member] of entries) {
      if (left <= 0) break
      taken.push([key, clip(member)])
    }
    return taken
  }
  function clip(value: Json): Json {
    const kept = typeof value === 'string' ? value.slice(0, left) : value
    left -= typeof kept === 'string' ? kept.length + 1 : 1
    if (isList(kept)) return members(kept.entries()).map(([, item]) => item)
    return isObject(kept) ? Object.fromEntries(members(Object.entries(kept))) : kept
  }
  return clip(whole)
}
