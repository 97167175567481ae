// Writes that are known to come before a read without solving the dataflow equations.
import { at } from '../../graph/adjacency.js'
import { addTo } from '../../value/lists.js'
import type { IndexedGraph } from '../indexed-graph.js'

/** A quick test that clears most reads: whether a node that dominates the reader always writes the field. */
export function createDominatingWriteTest({
  flow,
  edgeGroups,
  writesByField,
  isLive,
}: IndexedGraph): (key: string, vertex: number) => boolean {
  const outermost = new Map<string, number[]>()
  for (const [key, all] of writesByField) {
    const writers = all
      .filter(({ node, write }) => isLive(node) && !write.caught && !at(edgeGroups, node).some(({ caught }) => caught))
      .map(({ node }) => node)
    let last = -1
    for (const writer of writers.sort((a, b) => at(flow.rank, a) - at(flow.rank, b)))
      if (last < 0 || !flow.dominates(last, writer)) addTo(outermost, key, (last = writer))
  }
  return (key, vertex) => {
    const writers = outermost.get(key) ?? []
    let [low, high] = [0, writers.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (at(flow.rank, at(writers, middle)) < at(flow.rank, vertex)) low = middle + 1
      else high = middle
    }
    return low > 0 && flow.dominates(at(writers, low - 1), vertex)
  }
}

/**
 * Where branches do not meet by themselves, a reader sees writes that are on no path to it: past a join those of all the
 * branches, and where they go in step, those of a branch that is further back. `onPath` says that it may see others.
 */
export function createParallelWriteTest({
  graph,
  flow,
  nodes,
  fanOuts,
}: IndexedGraph): (writer: number, reader: number, onPath: boolean) => boolean {
  if (graph.flow || fanOuts.length === 0) return () => false
  const depths = new Map([[flow.root, 0]])
  for (const [vertex, depth] of depths)
    for (const target of at(flow.successors, vertex)) if (!depths.has(target)) depths.set(target, depth + 1)
  const forks = new Set(fanOuts.map(({ source }) => source))
  return (writer, reader, onPath) => {
    let [top, joined] = [reader, false]
    for (; top !== flow.root && !flow.dominates(top, writer); top = at(flow.immediate, top))
      joined ||= at(nodes, top).facts.waits === true
    if (!forks.has(top) || top === reader || !depths.has(writer)) return false
    if (joined) return !onPath
    return !nodes[top]?.facts.forks && (depths.get(writer) ?? 0) < (depths.get(reader) ?? 0)
  }
}
