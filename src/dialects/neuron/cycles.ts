// Studio's test of cycles. It is weaker than it looks: a cycle need only lie after a loop's `continue`, not pass it.
import { components } from '../../graph/strong-components.js'
import { type Adjacency, at, depthFirst, reachable } from '../../graph/adjacency.js'
import type { StudioNode } from './document.js'
import { asInteger } from './values.js'
import type { Numbered } from './wiring.js'

/** The targets of the edges that close a cycle, searching depth first in the file's order. */
function closingTargets(successors: Adjacency): Set<number> {
  const [seen, onPath, targets] = [new Set<number>(), new Set<number>(), new Set<number>()]
  function enter(vertex: number): boolean {
    if (onPath.has(vertex)) targets.add(vertex)
    if (seen.has(vertex)) return false
    seen.add(vertex)
    onPath.add(vertex)
    return true
  }
  successors.forEach((_, root) => depthFirst(successors, root, enter, (vertex) => onPath.delete(vertex)))
  return targets
}

const guards = ({ type, settings }: StudioNode): boolean => type === 'loop' && asInteger(settings['max_steps'] ?? 1) > 0

/** The nodes at which a cycle closes that no loop guards. */
export function unguardedTargets({ nodes, numbersOf, successors }: Numbered): StudioNode[] {
  const open = new Set([...closingTargets(successors)].filter((vertex) => !guards(at(nodes, vertex))))
  const component = open.size > 0 ? components(successors) : []
  // A search that has left its loop's component cannot meet that loop again, so no other need repeat that part.
  const searched = new Set<number>()
  nodes.forEach((node, loop) => {
    if (open.size === 0 || !guards(node)) return
    const guarded = reachable(
      numbersOf(node.exits.filter(({ handle }) => handle === 'continue')),
      (vertex) => at(successors, vertex),
      (vertex) => vertex !== loop && !searched.has(vertex),
    )
    for (const vertex of guarded) {
      open.delete(vertex)
      if (component[vertex] !== component[loop]) searched.add(vertex)
    }
  })
  return [...open].map((vertex) => at(nodes, vertex))
}
