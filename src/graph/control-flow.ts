// The control-flow graph of a workflow: its edges by number, its dominators and its loops.
import { findDominators } from './dominators.js'
import { createLoopBodies, type LoopBodies, type LoopGraph } from './loop-bodies.js'
import { reverse } from './adjacency.js'
import { allTargets, type Wiring } from './wiring.js'

/** Nodes are numbered in the document's order. One more vertex, `root`, leads to the start nodes. */
export interface Flow extends LoopGraph, LoopBodies {
  readonly ids: readonly string[]
  /** -1 for an id that no node has. */
  readonly numberOf: (id: string) => number
  readonly root: number
}

const withoutContinue = (node: Wiring): Wiring => ({
  ...node,
  labels: new Map([...node.labels].filter(([label]) => label !== node.repeats)),
})

/** Edges to ids that no node has are left out. */
export function buildFlow(nodes: readonly Wiring[], start: readonly string[]): Flow {
  const ids = nodes.map(({ id }) => id)
  const numbers = new Map(ids.map((id, number) => [id, number]))
  const toNumbers = (targets: readonly string[]): number[] => [
    ...new Set(targets.flatMap((id) => numbers.get(id) ?? [])),
  ]
  const root = nodes.length
  const successors = [...nodes.map((node) => toNumbers(allTargets(node))), toNumbers(start)]
  const predecessors = reverse(successors)
  const dominators = findDominators(successors, predecessors, root)

  const onward = [...successors]
  const loops = new Map<number, number[]>()
  nodes.forEach((node, loop) => {
    if (node.repeats === undefined) return
    onward[loop] = toNumbers(allTargets(withoutContinue(node)))
    if (dominators.dominates(root, loop)) loops.set(loop, toNumbers(node.labels.get(node.repeats) ?? []))
  })
  const graph = { ...dominators, successors, predecessors, onward, loops }
  return { ...graph, ...createLoopBodies(graph), ids, numberOf: (id) => numbers.get(id) ?? -1, root }
}
