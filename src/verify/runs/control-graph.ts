// Where a frame can stand between steps, and an order in which to visit those places.
import { components } from '../../graph/strong-components.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import * as E from 'fp-ts/lib/Either.js'
import { addTo } from '../../value/lists.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import type { Execution } from './context.js'
import { createHolding, type Holding, listWaiting } from './holding.js'

/** A set of reached nodes. With none, the frame is done. */
export interface Position {
  readonly active: readonly CoreNode[]
  readonly held: readonly string[]
  /**
   * Parallel branches that each choose their way have too many combinations. A merged position stands for every set
   * of its nodes that has a leader in it, and the state says which are reached. `active` has all that may be active.
   */
  readonly merged?: Holding
}

/** Where a frame stands after a step. */
export interface Way {
  readonly to: Position
  readonly when: Expr
  /** For a merged position: when each of its nodes is reached. */
  readonly reached?: ReadonlyMap<string, Expr>
}

/** A way out of a node. */
export interface Exit {
  readonly when: Expr
  readonly targets: readonly string[]
}

/** Every cycle through the body passes the head, unless it lies in an inner `Cycle`. */
export interface Cycle {
  readonly head: Position
  readonly body: readonly (Position | Cycle)[]
}

export interface ControlGraph {
  readonly start: Position
  /** A step that ends takes one exit of each choice. There are choices for the nodes that run, and for those that wait. */
  readonly successors: (from: Position, choices: readonly (readonly Exit[])[]) => Way[]
  /** A weak topological order (Bourdoncle): every edge leads forwards, or back to the head of a cycle around it. */
  readonly order: readonly (Position | Cycle)[]
}

export const catchesFaults = ({ facts }: CoreNode): boolean => facts.writes.some(({ caught }) => caught)

export const listTargets = (node: CoreNode): (readonly string[])[] => [
  ...node.labels.values(),
  ...(node.labels.size === 0 ? [node.next] : []),
  ...(catchesFaults(node) ? [node.onError] : []),
]

/** The choice of a node that is reached afterwards only if the condition holds. */
export const stayIf = (when: Expr, id: string): Exit[] => [
  { when, targets: [id] },
  { when: S.not(when), targets: [] },
]

const keyOf = (ids: readonly string[]): string => JSON.stringify([...new Set(ids)].sort())

function sortWeakly(
  positions: readonly Position[],
  edges: ReadonlyMap<Position, readonly Position[]>,
): (Position | Cycle)[] {
  const numbers = new Map(positions.map((position, at) => [position, at]))
  const inside = (position: Position): number[] => (edges.get(position) ?? []).flatMap((to) => numbers.get(to) ?? [])
  const component = components(positions.map(inside))
  const groups = new Map<number | undefined, Position[]>()
  positions.forEach((position, at) => addTo(groups, component[at], position))
  return [...groups]
    .sort(([a = 0], [b = 0]) => a - b)
    .flatMap(([, [head, ...rest]]): (Position | Cycle)[] => {
      if (!head) return []
      return rest.length > 0 || edges.get(head)?.includes(head) ? [{ head, body: sortWeakly(rest, edges) }] : [head]
    })
}

/** A graph with so many more positions than nodes gets merged ones, wherever more than a few nodes may be reached. */
const MOST_EXTRA_POSITIONS = 300
const FEW_NODES = 3

export function buildControlGraph(graph: Graph, { bounds, mayGoOn }: Execution): ControlGraph {
  function build(mostNodes: number, mostPositions: number): ControlGraph {
    const { start, successors } = createPositions(graph, mostNodes, mayGoOn)
    const edges = new Map<Position, Position[]>([[start, []]])
    for (const [position, targets] of edges) {
      const choices = listChoices(position)
      if (edges.size + choices.reduce((ways, { length }) => ways * length, 1) > mostPositions)
        return build(FEW_NODES, Infinity)
      for (const { to } of position.active.length > 0 ? successors(position, choices) : []) {
        targets.push(to)
        if (!edges.has(to)) edges.set(to, [])
      }
    }
    return { start, successors, order: sortWeakly([...edges.keys()], edges) }
  }
  return bounds.nodes ? build(bounds.nodes, Infinity) : build(Infinity, graph.nodes.size + MOST_EXTRA_POSITIONS)
}

/** Every exit that a step may take, whatever the state. */
function listChoices({ active, held, merged }: Position): Exit[][] {
  const ofHeld = merged ? listWaiting(merged).map((id) => [[id], []]) : [[held]]
  const ofActive = active.map((node) => [...listTargets(node), ...(merged ? [[]] : [])])
  return [...ofHeld, ...ofActive].map((choice) => choice.map((targets) => ({ when: S.variable('Bool'), targets })))
}

function createPositions(graph: Graph, mostNodes: number, mayGoOn: Execution['mayGoOn']): Omit<ControlGraph, 'order'> {
  const positions = new Map<string, Position>()
  const toNodes = (ids: readonly string[]): CoreNode[] => ids.flatMap((id) => graph.nodes.get(id) ?? [])
  const relate = createHolding(graph)

  function intern(key: string, create: () => Position): Position {
    const position = positions.get(key) ?? create()
    positions.set(key, position)
    return position
  }

  const locate = (reached: readonly string[]): Position =>
    intern(keyOf(reached), () => {
      const plan = graph.schedule([...new Set(reached)], {})
      const { go, held } = E.isRight(plan) ? plan.right : { go: [], held: [] }
      return { active: toNodes(go), held }
    })

  /** A position for each way in which the choices can fall together. */
  function combine(choices: readonly (readonly Exit[])[], when: Expr): Way[] {
    let ways: readonly Exit[] = [{ when, targets: [] }]
    for (const choice of choices) {
      if (ways.length > 1 && !mayGoOn((ways.length * choice.length) / 8)) return []
      const alike = new Map<string, Exit[]>()
      for (const way of ways)
        for (const exit of choice.filter(({ when }) => when !== S.FALSE)) {
          const targets = [...new Set([...way.targets, ...exit.targets])]
          addTo(alike, keyOf(targets), { when: S.and(way.when, exit.when), targets })
        }
      ways = [...alike.values()].map((same) => ({
        when: S.some(same.map(({ when }) => when)),
        targets: same[0]?.targets ?? [],
      }))
    }
    return ways.map(({ when, targets }) => ({ to: locate(targets), when }))
  }

  /** One position for all the runs in which a leading node is reached, and so on for the nodes that are left. */
  function merge(reached: ReadonlyMap<string, Expr>, when: Expr): Way[] {
    const merged = reached.size > mostNodes ? relate([...reached.keys()]) : undefined
    if (!merged?.leaders.length)
      return combine(
        [...reached].map(([id, is]) => stayIf(is, id)),
        when,
      )
    if (!mayGoOn(reached.size / 8)) return []
    const { holders, leaders } = merged
    const to = intern(`some of ${keyOf([...reached.keys()])}`, () => {
      const waits = (id: string): boolean => leaders.every((leader) => holders.get(id)?.includes(leader))
      const ids = [...holders.keys()]
      return { active: toNodes(ids.filter((id) => !waits(id))), held: ids.filter(waits), merged }
    })
    const isLed = S.some(leaders.flatMap((id) => reached.get(id) ?? []))
    const others = new Map([...reached].filter(([id]) => !leaders.includes(id)))
    return [{ to, when: S.and(when, isLed), reached }, ...merge(others, S.and(when, S.not(isLed)))]
  }

  function successors(from: Position, choices: readonly (readonly Exit[])[]): Way[] {
    const waiting = from.merged ? listWaiting(from.merged) : from.held
    const exits = from.active.map(listTargets)
    const possible = new Set([...waiting, ...exits.flat(2)])
    const hasChoices = from.merged ?? (from.active.length + from.held.length > 1 && exits.some((all) => all.length > 1))
    if (!hasChoices || possible.size <= mostNodes) return combine(choices, S.TRUE)
    const arrivals = new Map([...possible].map((id) => [id, [] as Expr[]]))
    for (const { when, targets } of choices.flat()) for (const id of targets) addTo(arrivals, id, when)
    const isOver = S.all(choices.map((choice) => S.some(choice.map(({ when }) => when))))
    return merge(new Map([...arrivals].map(([id, whens]) => [id, S.some(whens)])), isOver)
  }

  return { start: locate(graph.start), successors }
}

export const positionsIn = (part: Position | Cycle): Position[] =>
  'head' in part ? [part.head, ...part.body.flatMap(positionsIn)] : [part]
