// What a moment of a run marks in the graph.
import type { Graph } from '../../machine/model/graph.js'
import type { Frame } from '../../machine/model/run.js'
import { type DrawnEdge, drawnAs, type Outline } from './outline.js'
import { isInstant, pastOf, type Timeline } from './timeline.js'

type Mark = 'visited' | 'active' | 'waiting' | 'failed'

export interface Marks {
  readonly nodes: ReadonlyMap<string, Mark>
  readonly visits: ReadonlyMap<string, number>
  /** A node where the run now stands. */
  readonly current: string | undefined
  readonly isTaken: (edge: DrawnEdge) => boolean
}

/** A frame that is under way, with its graph and what the names of its nodes begin with. */
interface Sited extends Frame {
  readonly graph: Graph
  readonly prefix: string
}

function* framesFrom(sited: Sited): Iterable<Sited> {
  yield sited
  for (const task of sited.tasks) {
    const node = sited.graph.nodes.get(task.node)
    const children = node?.executor.children
    if (task.phase !== 'spawned' || !children) continue
    const prefix = children.inline ? sited.prefix : `${sited.prefix}${node.name ?? node.id}/`
    for (const { frame } of task.brood.live) yield* framesFrom({ ...frame, graph: children.graph(), prefix })
  }
}

export const framesOf = ({ program: { graph }, now: { run } }: Timeline): Iterable<Sited> =>
  framesFrom({ ...run.frame, state: run.state, graph, prefix: '' })

/** The nodes that are under way, or that branches have reached. */
function* activeIn(timeline: Timeline): Iterable<string> {
  for (const { graph, prefix, reached, tasks } of framesOf(timeline))
    for (const id of [...reached, ...tasks.map(({ node }) => node)]) {
      const name = graph.nodes.get(id)?.name
      if (typeof name === 'string') yield prefix + name
    }
}

export function marksOf(outline: Outline, timeline: Timeline | undefined): Marks {
  const nodes = new Map<string, Mark>()
  const visits = new Map<string, number>()
  const exits = new Set<string>()
  const exit = (node: string, label: string): string => JSON.stringify([node, label])
  const mark = (name: string | undefined, as: Mark): void => {
    const drawn = name === undefined ? undefined : drawnAs(outline, name)
    if (drawn !== undefined) nodes.set(drawn, as)
  }
  if (timeline) {
    const steps = pastOf(timeline).flatMap(({ events }) => events.filter((event) => event.type === 'step'))
    for (const { node, label = '', caught } of steps.flatMap((step) => step.visits)) {
      if (node === null) continue
      visits.set(node, (visits.get(node) ?? 0) + 1)
      exits.add(exit(node, caught ? 'on_error' : label))
      if (!caught) exits.add(exit(node, ''))
      nodes.set(node, 'visited')
    }
    const { run } = timeline.now
    if (run.status === 'running' || run.status === 'waiting')
      for (const name of activeIn(timeline)) mark(name, 'active')
    for (const request of run.pending) if (!isInstant(request)) mark(request.node, 'waiting')
    mark(run.fault?.node, 'failed')
  }
  const isTaken = ({ from, to, label, kind }: DrawnEdge): boolean =>
    nodes.has(to) && (kind === 'child' || exits.has(exit(from, label)))
  const current = ['failed', 'waiting', 'active'].flatMap(
    (wanted) => [...nodes].find(([, as]) => as === wanted)?.[0] ?? [],
  )[0]
  return { nodes, visits, current, isTaken }
}
