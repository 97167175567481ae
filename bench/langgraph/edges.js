// A document's edges, and how the branches that meet at a node are joined.
import { isObject } from './internals.js'

const withInline = (document) => [
  document,
  ...document.nodes.flatMap(({ workflow }) => (isObject(workflow) ? withInline(workflow) : [])),
]

/** A case's workflow and all its children. */
export const documentsOf = ({ workflow, workflows = {} }) => [workflow, ...Object.values(workflows)].flatMap(withInline)

export const listOf = (targets = []) => [...new Set([targets].flat())]

export const startOf = ({ start, nodes }) => listOf(start ?? nodes[0].id)

export const targetsOf = ({ next, on_error }) =>
  listOf([...(isObject(next) ? Object.values(next).flat() : listOf(next)), ...listOf(on_error)])

function closure(first, more) {
  const found = new Set(first)
  for (const id of found) for (const other of more(id)) found.add(other)
  return found
}

/**
 * LangGraph has two joins. A `barrier` waits for all of a node's predecessors, so it suits only a node that they all
 * surely reach. Any other node that several edges lead into, or several lead back to, is `deferred`. Each is given
 * by its id, a barrier with its predecessors.
 */
export function joinsOf(document) {
  const start = startOf(document)
  const nodes = new Map(document.nodes.map((node) => [node.id, node]))
  const before = new Map(document.nodes.map(({ id }) => [id, []]))
  for (const node of document.nodes) for (const target of targetsOf(node)) before.get(target).push(node.id)
  const chooses = (id) => isObject(nodes.get(id).next) || nodes.get(id).on_error !== undefined
  const repeats = (from, to) => nodes.get(from).type === 'loop' && listOf(nodes.get(from).next.continue).includes(to)

  const joins = { barriers: new Map(), deferred: new Set() }
  for (const [id, sources] of before) {
    const entries = start.includes(id) ? 1 : 0
    if (sources.length + entries < 2) continue
    const ancestors = closure(sources, (other) => before.get(other))
    if (entries === 0 && !ancestors.has(id) && ![...ancestors].some(chooses)) {
      joins.barriers.set(id, sources)
      continue
    }
    const around = closure(start, (other) => (other === id ? [] : targetsOf(nodes.get(other))))
    const counted = sources.filter((source) => !repeats(source, id))
    const into = counted.filter((source) => source !== id && around.has(source)).length
    if (into + entries > 1 || counted.length - into > 1) joins.deferred.add(id)
  }
  return joins
}
