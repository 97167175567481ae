/** A memo is emptied when its results hold this many vertices in all, so a large graph cannot exhaust memory. */
const MOST_VERTICES = 1_000_000

/** Remembers the results of searches by key. Nothing but speed depends on it. */
export function createMemo<A extends { readonly size: number }>(): (key: number | string, search: () => A) => A {
  const results = new Map<number | string, A>()
  let vertices = 0
  return (key, search) => {
    const known = results.get(key)
    if (known) return known
    const result = search()
    vertices += result.size
    if (vertices > MOST_VERTICES) {
      results.clear()
      vertices = result.size
    }
    results.set(key, result)
    return result
  }
}
