// The shape of a graph: its edges by number, its dominators and its loops.
import { type Adjacency, at, reachable, reverse } from './strong-components.js'
import { type Dominance, dominance } from './dominators.js'
import { allTargets, type Wiring } from './wiring.js'

/** Nodes are numbered in the document's order. One more vertex, `root`, leads to the start nodes. */
export interface Flow extends Dominance {
  readonly ids: readonly string[]
  readonly numberOf: (id: string) => number
  readonly root: number
  readonly successors: Adjacency
  readonly predecessors: Adjacency
  /** The successors without going round a loop: less the edges that only a loop's `continue` has. */
  readonly onward: Adjacency
  /** Each loop's body: the cycles through its `continue`, the loop itself included. */
  readonly bodies: ReadonlyMap<number, ReadonlySet<number>>
  /** For each node, the loops whose bodies hold it. */
  readonly loopsAround: Adjacency
}

/** The body stays under the nearest common dominator of the loop and its `continue` targets. */
function bodyOf(
  loop: number,
  targets: readonly number[],
  edges: Pick<Flow, 'successors' | 'predecessors'>,
  { immediate, dominates }: Dominance,
): Set<number> {
  if (immediate[loop] === -1) return new Set()
  let top = loop
  for (const target of targets) while (!dominates(top, target)) top = at(immediate, top)
  const leadBack = reachable(
    [loop],
    (vertex) => at(edges.predecessors, vertex),
    (vertex) => dominates(top, vertex),
  )
  return reachable(
    targets,
    (vertex) => (vertex === loop ? [] : at(edges.successors, vertex)),
    (vertex) => leadBack.has(vertex),
  )
}

/** Edges to ids that no node has are left out. */
export function buildFlow(nodes: readonly Wiring[], start: readonly string[]): Flow {
  const ids = nodes.map(({ id }) => id)
  const numbers = new Map(ids.map((id, number) => [id, number]))
  const numbered = (targets: readonly string[]): number[] => [
    ...new Set(targets.flatMap((id) => numbers.get(id) ?? [])),
  ]
  const root = nodes.length
  const successors = [...nodes.map((node) => numbered(allTargets(node))), numbered(start)]
  const predecessors = reverse(successors)
  const dominators = dominance(successors, predecessors, root)

  const onward = [...successors]
  const bodies = new Map<number, Set<number>>()
  const loopsAround = successors.map((): number[] => [])
  nodes.forEach((node, loop) => {
    if (node.repeats === undefined) return
    onward[loop] = numbered(
      allTargets({ ...node, labels: new Map([...node.labels].filter(([label]) => label !== node.repeats)) }),
    )
    const body = bodyOf(loop, numbered(node.labels.get(node.repeats) ?? []), { successors, predecessors }, dominators)
    bodies.set(loop, body)
    for (const member of body) at(loopsAround, member).push(loop)
  })
  return {
    ...dominators,
    ids,
    numberOf: (id) => numbers.get(id) ?? -1,
    root,
    successors,
    predecessors,
    onward,
    bodies,
    loopsAround,
  }
}

/** The loops that a loop encloses: its body holds them, and not conversely. */
export function enclosedBy({ bodies }: Flow, loop: number): number[] {
  return [...(bodies.get(loop) ?? [])].filter((inner) => bodies.get(inner)?.has(loop) === false)
}
