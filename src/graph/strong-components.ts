import { addTo } from '../value/lists.js'
import { type Adjacency, at, depthFirst, reverse } from './adjacency.js'

/** Numbers the strongly connected components so that no edge leads to a lower one (Kosaraju). */
export function components(successors: Adjacency): number[] {
  const seen = new Set<number>()
  const finished: number[] = []
  const isNew = (vertex: number): boolean => seen.size < seen.add(vertex).size
  successors.forEach((_, root) => depthFirst(successors, root, isNew, (vertex) => finished.push(vertex)))

  const predecessors = reverse(successors)
  const component = successors.map(() => -1)
  let count = 0
  for (const root of finished.reverse()) {
    if (component[root] !== -1) continue
    depthFirst(predecessors, root, (vertex) => {
      if (component[vertex] !== -1) return false
      component[vertex] = count
      return true
    })
    count++
  }
  return component
}

/** The groups of vertices that lie on cycles together, each in rising order. */
export function cyclicGroups(successors: Adjacency): number[][] {
  const component = components(successors)
  const groups = new Map<number, number[]>()
  successors.forEach((targets, vertex) => {
    const own = at(component, vertex)
    if (!targets.some((target) => component[target] === own)) return
    addTo(groups, own, vertex)
  })
  return [...groups.values()]
}
