/** Adds an item to the list that a map has for a key, beginning one if there is none. */
export function addTo<K, A>(lists: Map<K, A[]>, key: K, item: A): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}

/** `lists.flat()`, which is too slow for the hot path. A sole list is not copied. */
export function concatAll<A>(lists: readonly (readonly A[])[]): readonly A[] {
  if (lists.length === 1 && lists[0]) return lists[0]
  const all: A[] = []
  for (const list of lists) for (const item of list) all.push(item)
  return all
}
