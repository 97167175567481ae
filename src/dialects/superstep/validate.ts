// Superstep's rules on the shape of a graph.
import { components, cyclicGroups } from '../../graph/strong-components.js'
import { at, reachable } from '../../graph/adjacency.js'
import type { Graph } from '../../machine/model/graph.js'
import { quote, quoteAll } from '../../value/json.js'
import { isRouter, type Layout, type Link, repeated, type Vertex } from './layout.js'
import type { Origin, Report } from './report.js'

function checkEnds({ vertices, successors }: Layout, origin: Origin, report: Report): void {
  const [start, ...others] = vertices.filter(({ type }) => type === 'start')
  const nodes = { key: ['nodes'] }
  if (!start) report('WORKFLOW_INVALID', 'There is no Start. Add a node of the type "start".', origin, nodes)
  if (!vertices.some(({ type }) => type === 'end'))
    report('WORKFLOW_INVALID', 'There is no End. Add a node of the type "end".', origin, nodes)
  for (const other of others) report('WORKFLOW_INVALID', `${quote(other.id)} is a second Start. Keep one.`, other)
  if (!start || others.length > 0) return
  const reached = reachable(
    [start.number],
    (number) => at(successors, number),
    () => true,
  )
  for (const vertex of vertices.filter(({ number }) => !reached.has(number)))
    report('UNREACHABLE', `No path leads from Start to ${quote(vertex.id)}. Connect it, or remove it.`, vertex)
}

function checkLink(link: Link, report: Report): void {
  const { from, to } = link
  const refuse = (message: string, code = 'EDGE_INVALID'): void => report(code, message, link)
  if (to.type === 'start') refuse(`No edge may lead into the Start ${quote(to.id)}. Lead it to the node after that.`)
  if (from.type === 'end') refuse(`No edge may leave the End ${quote(from.id)}. Remove it.`)
  if (from.type !== 'condition') {
    if (from === to) refuse(`${quote(from.id)} leads to itself, which only a Condition may. Loop through one.`)
    return
  }
  if (link.label === undefined) refuse(`This edge of the Condition ${quote(from.id)} needs a "label", as text.`)
  if (to.type === 'join')
    refuse(
      `The Condition ${quote(from.id)} leads straight into the Join ${quote(to.id)}. Put a node between them.`,
      'JOIN_INVALID',
    )
}

function checkVertex(vertex: Vertex, component: readonly number[], report: Report): void {
  const { type, incoming, outgoing } = vertex
  const name = quote(vertex.id)
  if (type !== 'end' && outgoing.length === 0) report('DEAD_END', `${name} has no edge out. Lead it to an End.`, vertex)
  if (type === 'join' && incoming.length < 2)
    report('JOIN_INVALID', `The Join ${name} needs two or more edges in; it has ${incoming.length}.`, vertex)
  if (type === 'condition')
    for (const link of repeated(outgoing, ({ label }) => label))
      if (link.label !== undefined)
        report('EDGE_INVALID', `Two edges of ${name} have the label ${quote(link.label)}. Keep one.`, link)
  if (type !== 'foreach') return
  const each = outgoing.find(({ label }) => label === 'each')
  if (!each || outgoing.length !== 2 || !outgoing.some(({ label }) => label === 'done'))
    report('EDGE_INVALID', `The For each ${name} needs exactly two edges out, labelled "each" and "done".`, vertex)
  else if (component[each.to.number] !== component[vertex.number])
    report('EDGE_INVALID', `The "each" edge of ${name} never leads back. Connect the body's last node to it.`, each)
}

function checkCycles({ vertices, successors }: Layout, report: Report): void {
  const unguarded = successors.map((targets, number) =>
    isRouter(at(vertices, number)) ? [] : targets.filter((target) => target !== number),
  )
  for (const group of cyclicGroups(unguarded)) {
    const names = quoteAll(group.slice(0, 10).map((number) => at(vertices, number).id))
    const message = `The cycle through ${names} can never be left. Put a Condition or For each on it.`
    report('UNGUARDED_CYCLE', message, at(vertices, at(group, 0)))
  }
}

/** Superstep looks only at the first nodes of a fan-out. Writers that meet later fail the run instead. */
function checkFanOut(vertex: Vertex, { nodes, schema }: Graph, report: Report): void {
  if (isRouter(vertex) || vertex.outgoing.length < 2) return
  const writers = new Map<string, string>()
  for (const link of vertex.outgoing)
    for (const key of new Set(nodes.get(link.target)?.facts.writes.map(({ key }) => key))) {
      const first = writers.get(key)
      if (first === undefined) writers.set(key, link.target)
      else if ((schema.fields.get(key)?.reducer ?? 'replace') === 'replace') {
        const both = `${quote(first)} and ${quote(link.target)} run together after ${quote(vertex.id)}`
        const advice = 'Give the field a reducer, or write two fields.'
        report('WRITE_CONFLICT', `${both}, and both write ${quote(key)}. ${advice}`, link.to)
      }
    }
}

export function validate(layout: Layout, graph: Graph, origin: Origin, report: Report): void {
  const component = components(layout.successors)
  checkEnds(layout, origin, report)
  for (const vertex of layout.vertices) {
    for (const link of vertex.outgoing) checkLink(link, report)
    checkVertex(vertex, component, report)
    checkFanOut(vertex, graph, report)
  }
  checkCycles(layout, report)
}
