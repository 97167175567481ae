// Fields that a migrated run would read though they are unset, as when a node that writes one was added behind it.
import { listMembers } from '../analysis/terms.js'
import { allTargets } from '../graph/wiring.js'
import { getNode, type Graph } from '../machine/model/graph.js'
import { childFrames, type Frame, getChildren, type MigrationWarning } from '../machine/model/run.js'
import { childNamespace } from '../machine/step/context.js'
import { fieldOf, isReserved } from '../state/field.js'
import { quote } from '../value/json.js'
import { addTo } from '../value/lists.js'

/** The nodes that `from` leads to, itself included. The search does not go on from a node at which it `stops`. */
function search(graph: Graph, from: Iterable<string>, stops?: ReadonlySet<string>): Set<string> {
  const found = new Set(from)
  for (const id of found) if (!stops?.has(id)) for (const target of allTargets(getNode(graph, id))) found.add(target)
  return found
}

/** Each unset field that is read ahead before anything can write it, with the first such reader. */
function findInFrame(
  graph: Graph,
  { state, tasks, reached }: Frame,
  given: readonly string[],
): (readonly [string, string])[] {
  const hasRead = (phase: string): boolean => phase !== 'ready' && phase !== 'failed'
  const next = [
    ...reached,
    ...tasks.flatMap(({ node, phase }) => (hasRead(phase) ? allTargets(getNode(graph, node)) : node)),
  ]
  const inputs = new Set([...graph.inputs, ...given])
  const writers = new Map<string, string[]>()
  const readers = new Map<string, string[]>()
  const ahead = search(graph, next)
  /** Whether the run could not be where it is without having been at this node, which does not come again. */
  function isPassed(id: string): boolean {
    if (ahead.has(id)) return false
    const without = search(graph, graph.start, new Set([id]))
    return next.some((one) => !without.has(one))
  }
  for (const { id, facts } of graph.nodes.values()) {
    for (const { key } of facts.writes) addTo(writers, key, id)
    for (const { path, optional } of ahead.has(id) ? facts.reads : [])
      if (!optional) addTo(readers, path[0]?.key ?? '', id)
  }
  return [...readers].flatMap(([key, reading]) => {
    if (Object.hasOwn(state, key) || isReserved(key)) return []
    const writing = new Set(writers.get(key))
    // A field that collects writes is often read while it is empty. Only a write that it must have had is missed.
    const collects = fieldOf(graph.schema, key)?.reducer !== 'replace'
    const isExpected = inputs.has(key) || [...writing].some((id) => !collects || isPassed(id))
    if (!isExpected) return []
    if (tasks.some(({ node, phase }) => hasRead(phase) && writing.has(node))) return []
    const unwritten = search(graph, next, writing)
    const reader = reading.find((id) => {
      // A writer that comes to the reader on another branch is waited for there.
      const earlier = [...search(graph, next, new Set([id]))].filter((other) => other !== id && writing.has(other))
      return unwritten.has(id) && !search(graph, earlier).has(id)
    })
    return reader === undefined ? [] : [[key, reader] as const]
  })
}

export function findUnsetReads(graph: Graph, root: Frame): MigrationWarning[] {
  const warnings = new Map<string, MigrationWarning>()
  const seen = new Set<string>()
  function visit(graph: Graph, frame: Frame, prefix: string, given: readonly string[]): void {
    // Most children of a map stand at the same place with the same fields.
    const place = JSON.stringify([
      prefix,
      frame.reached,
      frame.tasks.map(({ node, phase }) => [node, phase]),
      Object.keys(frame.state),
    ])
    for (const [key, reader] of seen.has(place) ? [] : findInFrame(graph, frame, given)) {
      const [field, node] = [prefix + key, prefix + (getNode(graph, reader).name ?? reader)]
      const message = `${quote(node)} may read ${quote(field)}, which this run has not set and will not by then. Give it a value in \`fill\`.`
      if (!warnings.has(field)) warnings.set(field, { code: 'READ_UNSET', message, node, field })
    }
    seen.add(place)
    for (const task of frame.tasks) {
      const [node, children] = [getNode(graph, task.node), getChildren(task)]
      const inner = node.executor.children?.graph()
      const passed = (listMembers(node.facts.child?.input) ?? []).map(([key]) => key)
      if (children && inner)
        for (const child of childFrames(children)) visit(inner, child.frame, prefix + childNamespace(node), passed)
    }
  }
  visit(graph, root, '', [])
  return [...warnings.values()]
}
