// Which nodes and edges are highlighted at a moment of a run.
import type { Graph } from '../../machine/model/graph.js'
import type { Frame } from '../../machine/model/run.js'
import { type DrawnEdge, findDrawnName, type Outline } from './outline.js'
import { isInstant, listPast, type Timeline } from './timeline.js'

type NodeStatus = 'visited' | 'active' | 'waiting' | 'failed'

export interface Highlights {
  readonly nodes: ReadonlyMap<string, NodeStatus>
  readonly visits: ReadonlyMap<string, number>
  /** A node where the run now stands, or where it ended. */
  readonly current: string | undefined
  readonly isTaken: (edge: DrawnEdge) => boolean
}

/** A frame that is under way, with its graph and what the names of its nodes begin with. */
interface LiveFrame extends Frame {
  readonly graph: Graph
  readonly prefix: string
}

function* walkFrames(sited: LiveFrame): Iterable<LiveFrame> {
  yield sited
  for (const task of sited.tasks) {
    const node = sited.graph.nodes.get(task.node)
    const children = node?.executor.children
    if (task.phase !== 'spawned' || !children) continue
    const prefix = node.facts.forks ? sited.prefix : `${sited.prefix}${node.name ?? node.id}/`
    for (const { frame } of task.brood.live) yield* walkFrames({ ...frame, graph: children.graph(), prefix })
  }
}

export const listLiveFrames = ({ program: { graph }, now: { run } }: Timeline): Iterable<LiveFrame> =>
  walkFrames({ ...run.frame, state: run.state, graph, prefix: '' })

/** The nodes that are under way, or that branches have reached. */
function* listActiveNodes(timeline: Timeline): Iterable<string> {
  for (const { graph, prefix, reached, tasks } of listLiveFrames(timeline))
    for (const id of [...reached, ...tasks.map(({ node }) => node)]) {
      const name = graph.nodes.get(id)?.name
      if (typeof name === 'string') yield prefix + name
    }
}

export function highlightRun(outline: Outline, timeline: Timeline | undefined): Highlights {
  const nodes = new Map<string, NodeStatus>()
  const visits = new Map<string, number>()
  const exits = new Set<string>()
  let lastVisited: string | undefined
  const exit = (node: string, label: string): string => JSON.stringify([node, label])
  const mark = (name: string | undefined, as: NodeStatus): void => {
    const drawn = name === undefined ? undefined : findDrawnName(outline, name)
    if (drawn !== undefined) nodes.set(drawn, as)
  }
  if (timeline) {
    const steps = listPast(timeline).flatMap(({ events }) => events.filter((event) => event.type === 'step'))
    for (const { node, label = '', caught } of steps.flatMap((step) => step.visits)) {
      if (node === null) continue
      visits.set(node, (visits.get(node) ?? 0) + 1)
      exits.add(exit(node, caught ? 'on_error' : label))
      if (!caught) exits.add(exit(node, ''))
      nodes.set(node, 'visited')
      lastVisited = node
    }
    const { run } = timeline.now
    if (run.status === 'running' || run.status === 'waiting')
      for (const name of listActiveNodes(timeline)) mark(name, 'active')
    for (const request of run.pending) if (!isInstant(request)) mark(request.node, 'waiting')
    mark(run.fault?.node, 'failed')
  }
  const isTaken = ({ from, to, label, kind }: DrawnEdge): boolean =>
    nodes.has(to) && (kind === 'child' || exits.has(exit(from, label)))
  const [current = lastVisited] = ['failed', 'waiting', 'active'].flatMap(
    (wanted) => [...nodes].find(([, as]) => as === wanted)?.[0] ?? [],
  )
  return { nodes, visits, current, isTaken }
}
