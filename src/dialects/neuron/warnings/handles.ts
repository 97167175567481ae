// Handles without an edge, edges without a handle, and cycles that nothing counts.
import { at } from '../../../graph/adjacency.js'
import { cyclicGroups } from '../../../graph/strong-components.js'
import { quote, quoteAll } from '../../../value/json.js'
import { suggest } from '../../../value/suggest.js'
import type { Report } from '../../native/report.js'
import { about, type Canvas, type StudioNode } from '../document.js'
import { listHandles, numbered, takenFrom } from '../wiring.js'

function whyNeverTaken(node: StudioNode, handle: string): string {
  if (node.type === 'stop') return 'a stop ends the run.'
  if (node.type === 'fork') return `another edge also leaves on ${quote(handle)}. Give each branch its own handle.`
  return `it has no handle ${quote(handle)}.${suggest(handle, listHandles(node))}`
}

/** `inBranch` says that an end here is told as a branch that misses its join. */
export function warnOfHandles(node: StudioNode, inBranch: boolean, report: Report): void {
  const name = quote(node.id)
  const taken = new Set(takenFrom(node))
  for (const edge of node.exits) {
    // An agent takes this handle when a person rejects a call of a tool.
    if (taken.has(edge) || (node.type === 'agent' && edge.handle === 'rejected')) continue
    const message = `This edge from ${name} is never taken: ${whyNeverTaken(node, edge.handle)}`
    report('EDGE_INVALID', message, edge.at, { node: node.id })
  }
  const wired = new Set(node.exits.map(({ handle }) => handle))
  const handles = listHandles(node)
  const unwired = handles.filter((handle) => !wired.has(handle))
  if (unwired.length === 0 || node.type === 'fork') return
  const say = about(node, report)
  const ending = inBranch ? 'the branch ends there' : 'the run ends there, without a reply'
  if (handles.length > 1) say('CHOICE_UNWIRED', `${name} has no edge for ${quoteAll(unwired)}, so ${ending}. Add one.`)
  else if (!inBranch) say('DEAD_END', `${name} has no "default" edge, so ${ending}. Lead it to a stop.`)
}

export function warnOfUncountedCycles(canvas: Canvas, report: Report): void {
  const { nodes, successors } = numbered(canvas, (node) => (node.type === 'loop' ? [] : takenFrom(node)))
  for (const group of cyclicGroups(successors)) {
    const names = quoteAll(group.slice(0, 5).map((vertex) => at(nodes, vertex).id)) + (group.length > 5 ? ', …' : '')
    const message = `The cycle through ${names} never passes a loop, so no max_steps bounds it. Lead it back to its loop.`
    about(at(nodes, at(group, 0)), report)('UNGUARDED_CYCLE', message)
  }
}
