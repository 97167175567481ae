// Where a frame can stand between steps, and an order in which to visit those places.
import { components } from '../../graph/strong-components.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import * as E from 'fp-ts/lib/Either.js'
import { addTo } from '../../value/lists.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'

/** A set of reached nodes. With none, the frame is done. */
export interface Position {
  readonly active: readonly CoreNode[]
  readonly held: readonly string[]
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
  /** Where the frame stands after a step, for each way in which its nodes can leave. */
  readonly successors: (from: Position, exits: readonly (readonly Exit[])[]) => Map<Position, Expr>
  /** A weak topological order (Bourdoncle): every edge leads forwards, or back to the head of a cycle around it. */
  readonly order: readonly (Position | Cycle)[]
}

export const catchesFaults = ({ facts }: CoreNode): boolean => facts.writes.some(({ caught }) => caught)

export const listTargets = (node: CoreNode): (readonly string[])[] => [
  ...node.labels.values(),
  ...(node.labels.size === 0 ? [node.next] : []),
  ...(catchesFaults(node) ? [node.onError] : []),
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

export function buildControlGraph(graph: Graph, mayGoOn: (work: number) => boolean): ControlGraph {
  const positions = new Map<string, Position>()
  function locate(reached: readonly string[]): Position {
    const key = keyOf(reached)
    const known = positions.get(key)
    if (known) return known
    const plan = graph.schedule([...new Set(reached)], {})
    const { go, held } = E.isRight(plan) ? plan.right : { go: [], held: [] }
    const position = { active: go.flatMap((id) => graph.nodes.get(id) ?? []), held }
    positions.set(key, position)
    return position
  }

  function successors(from: Position, exits: readonly (readonly Exit[])[]): Map<Position, Expr> {
    let ways: readonly Exit[] = [{ when: S.TRUE, targets: from.held }]
    for (const ofNode of exits) {
      if (!mayGoOn((ways.length * ofNode.length) / 8)) return new Map()
      const alike = new Map<string, Exit[]>()
      for (const way of ways)
        for (const exit of ofNode.filter(({ when }) => when !== S.FALSE)) {
          const targets = [...new Set([...way.targets, ...exit.targets])]
          addTo(alike, keyOf(targets), { when: S.and(way.when, exit.when), targets })
        }
      ways = [...alike.values()].map((same) => ({
        when: S.some(same.map(({ when }) => when)),
        targets: same[0]?.targets ?? [],
      }))
    }
    return new Map(ways.map(({ when, targets }) => [locate(targets), when]))
  }

  const start = locate(graph.start)
  const edges = new Map<Position, Position[]>()
  for (const position of positions.values()) {
    const exits = position.active.map((node) => listTargets(node).map((targets) => ({ when: S.TRUE, targets })))
    edges.set(position, position.active.length > 0 ? [...successors(position, exits).keys()] : [])
  }
  return { start, successors, order: sortWeakly([...positions.values()], edges) }
}

export const positionsIn = (part: Position | Cycle): Position[] =>
  'head' in part ? [part.head, ...part.body.flatMap(positionsIn)] : [part]
