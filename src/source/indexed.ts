/** Finds a member of a parsed object by key. The parsers search a list, which is quadratic for a finding on each member. */
export function indexed<Parent extends object, Member>(
  entriesOf: (parent: Parent) => readonly (readonly [unknown, Member])[],
): (parent: Parent, key: unknown) => Member | undefined {
  const indexes = new WeakMap<Parent, ReadonlyMap<unknown, Member>>()
  return (parent, key) => {
    const index = indexes.get(parent) ?? new Map(entriesOf(parent))
    indexes.set(parent, index)
    return index.get(key)
  }
}
