// Directed graphs as tables of numbers, and the walks over them.

/** A directed graph over the numbers from 0: each one's successors. */
export type Adjacency = readonly (readonly number[])[]

/** Reads a table at an index that is known to be inside it. */
export const at = <A>(table: ArrayLike<A>, index: number): A => table[index] as A

export function reverse(successors: Adjacency): number[][] {
  const predecessors = successors.map((): number[] => [])
  successors.forEach((targets, source) => targets.forEach((target) => at(predecessors, target).push(source)))
  return predecessors
}

/** Walks depth first without recursion, so that a long chain cannot overflow the stack. `enter` says whether to. */
export function depthFirst(
  successors: Adjacency,
  root: number,
  enter: (vertex: number, parent: number) => boolean,
  leave?: (vertex: number) => void,
): void {
  if (!enter(root, -1)) return
  const path = [{ vertex: root, edge: 0 }]
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const target = at(successors, top.vertex)[top.edge++]
    if (target === undefined) {
      path.pop()
      leave?.(top.vertex)
    } else if (enter(target, top.vertex)) path.push({ vertex: target, edge: 0 })
  }
}

/** All that `from` leads to through vertices that pass the test, which `from` must pass too. */
export function reachable(
  from: Iterable<number>,
  next: (vertex: number) => Iterable<number>,
  passes: (vertex: number) => boolean,
): Set<number> {
  const found = new Set([...from].filter(passes))
  for (const vertex of found) for (const target of next(vertex)) if (passes(target)) found.add(target)
  return found
}
