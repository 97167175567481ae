// A condition that asks what has just been settled, so that one of its handles is dead.
import type { Graph } from '../../../machine/model/graph.js'
import { canonical, quote } from '../../../value/json.js'
import type { Report } from '../../native/report.js'
import type { Edge, StudioNode } from '../document.js'
import { takenFrom } from '../wiring.js'

const LONGEST_WALK = 20

/** Whether the rule held, by the handle that a condition or a loop took. */
const HELD: Readonly<Record<string, boolean>> = { true: true, exit: true, false: false, continue: false }

/** The one rule of a condition or a loop, as text that is equal for equal rules, and the key that it reads. */
function findSoleRule({ id, type, settings }: StudioNode, graph: Graph): { text: string; key: string } | undefined {
  const [test, another] = graph.nodes.get(id)?.facts.tests ?? []
  if ((type !== 'condition' && type !== 'loop') || another || test?.subject.kind !== 'state') return undefined
  if (type === 'condition' && test.at.at(-1) !== 'data') return undefined
  const { state_key = 'input', value = null, value_type = 'auto' } = settings
  const key = test.subject.path[0]?.key ?? ''
  const text = canonical([state_key, test.operator, value, value_type, test.strict])
  return key.startsWith('__') ? undefined : { text, key }
}

export function warnOfRepeatedTests(nodes: ReadonlyMap<string, StudioNode>, graph: Graph, report: Report): void {
  /** Undefined for a node that has several. */
  const soleEdgeInto = new Map<string, Edge | undefined>()
  for (const node of nodes.values())
    for (const edge of takenFrom(node)) soleEdgeInto.set(edge.target, soleEdgeInto.has(edge.target) ? undefined : edge)

  for (const node of nodes.values()) {
    const rule = node.type === 'condition' ? findSoleRule(node, graph) : undefined
    if (!rule) continue
    for (let edge = soleEdgeInto.get(node.id), left = LONGEST_WALK; edge && left > 0; left--) {
      const source = nodes.get(edge.source)
      const writes = graph.nodes.get(edge.source)?.facts.writes ?? []
      if (!source || source === node || source.type === 'join' || writes.some(({ key }) => key === rule.key)) break
      if (findSoleRule(source, graph)?.text === rule.text) {
        const dead = String(!HELD[edge.handle])
        const lost = node.exits.find(({ handle }) => handle === dead)
        const advice = source.type === 'loop' ? ' A loop that runs out of passes fails the run; it does not exit.' : ''
        const message = `${quote(node.id)} never takes ${quote(dead)}: it comes only after ${quote(source.id)} has taken ${quote(edge.handle)} on the same rule.${advice}`
        report('UNREACHABLE', message, lost?.at ?? node.at, { node: lost?.target ?? node.id })
        break
      }
      edge = soleEdgeInto.get(source.id)
    }
  }
}
