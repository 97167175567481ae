/** Adds an item to the list that a map has for a key, beginning one if there is none. */
export function addTo<K, A>(lists: Map<K, A[]>, key: K, item: A): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}
