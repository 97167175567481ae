// What there is to reach in a workflow and its children, and what lies ahead of each node of the main one.
import { reachable } from '../../graph/adjacency.js'
import type { Visit } from '../../machine/model/event.js'
import { buildFlow } from '../../graph/control-flow.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import { BROKEN, toConditionNode } from '../trace/invariant-nodes.js'

/** A node, one way out of it, or the breaking of an invariant. */
export interface Goal {
  readonly kind: 'node' | 'edge' | 'breach'
  readonly node: string
  readonly label?: string
  readonly caught?: boolean
  /** The nodes of the main workflow at or beneath which it lies. */
  readonly beneath: Set<string>
}

export interface Goals {
  /** By their marks, in the document's order. */
  readonly goals: ReadonlyMap<string, Goal>
  /** There are too many children to list them all. */
  readonly partial: boolean
  /** The nodes of the main workflow from which a run can go on to one of these, they included. */
  readonly leadingTo: (ids: Iterable<string>) => Set<string>
}

// A mark is a text that stands for one node, edge or fault, so that a set can hold those that a run met.
export const nodeMark = (node: string): string => JSON.stringify([node])

export const edgeMark = ({ node, label, caught }: Omit<Visit, 'writes'>): string =>
  JSON.stringify([node, caught ? true : (label ?? null)])

export const faultMark = (node: string, code: string): string => JSON.stringify([node, null, code])

const MOST_GOALS = 100_000
/** A workflow that calls itself is listed once more beneath itself. */
const MOST_REPEATS = 2

function goalsAt({ labels, next, onError }: CoreNode, node: string): [string, Omit<Goal, 'beneath'>][] {
  const exits = [
    ...[...labels.keys()].map((label) => ({ node, label })),
    ...(labels.size === 0 && next.length > 0 ? [{ node }] : []),
    ...(onError.length > 0 ? [{ node, caught: true }] : []),
  ]

  return [
    [nodeMark(node), { kind: 'node', node }],
    ...exits.map((exit): [string, Omit<Goal, 'beneath'>] => [edgeMark(exit), { kind: 'edge', ...exit }]),
  ]
}

export function listGoals(main: Graph): Goals {
  const goals = new Map<string, Goal>()
  let listed = 0

  function list(graph: Graph, prefix: string, callers: readonly Graph[], top?: string): void {
    for (const invariant of graph.invariants) {
      const { before } = invariant
      const node = prefix + toConditionNode(invariant).id
      const beneath = new Set(top !== undefined ? [top] : before !== undefined ? [before] : graph.nodes.keys())
      goals.set(edgeMark({ node, label: BROKEN }), { kind: 'breach', node, beneath })
    }
    for (const node of graph.nodes.values()) {
      if (top !== undefined && listed++ > MOST_GOALS) return
      const [name, root] = [prefix + (node.name ?? node.id), top ?? node.id]
      for (const [mark, goal] of node.name === null ? [] : goalsAt(node, name))
        goals.set(mark, { ...goal, beneath: (goals.get(mark)?.beneath ?? new Set<string>()).add(root) })
      const { children } = node.executor
      const child = children?.graph()
      const repeats = callers.filter((caller) => caller === child).length
      if (child && repeats < (node.facts.forks ? 1 : MOST_REPEATS))
        list(child, node.facts.forks ? prefix : `${name}/`, [...callers, child], root)
    }
  }
  list(main, '', [main])

  const { ids, numberOf, predecessors } = buildFlow([...main.nodes.values()], main.start)
  // Inline children may begin at any node.
  const forks = [...main.nodes.values()].flatMap(({ id, facts }) => (facts.forks ? [id] : []))
  return {
    goals,
    partial: listed > MOST_GOALS,
    leadingTo(targets) {
      const from = [...targets]
      const numbers = (from.length > 0 ? [...from, ...forks] : []).map(numberOf)
      const found = reachable(
        numbers,
        (vertex) => predecessors[vertex] ?? [],
        () => true,
      )
      return new Set([...found].flatMap((vertex) => ids[vertex] ?? []))
    },
  }
}
