// Pruning for the search for conflicts. A wide fan-out, or two long branches, have too many pairs to visit, but few
// of them lead to two writers that could be active together.
import { components, cyclicGroups } from '../../graph/strong-components.js'
import { at, reverse } from '../../graph/adjacency.js'
import { addTo } from '../../value/lists.js'
import type { Pruning } from '../dataflow/concurrent-pairs.js'
import { bit, union, gather, unionOver, type Sets, solveDataflow } from '../dataflow/solver.js'
import { findSideEntries, withoutBackEdges } from '../dataflow/passes.js'
import type { IndexedGraph } from '../indexed-graph.js'

/** The nodes that write one field, and those of them that replace it. */
export interface FieldWriters {
  readonly key: string
  readonly writers: readonly number[]
  readonly replacers: ReadonlySet<number>
}

/** So many writers of one field can be tried pair by pair. */
const FEW = 8

/** Whether a node is on a cycle that has several entries. Only there can a node run ahead of one that leads to it. */
function createIrreducibleTest({ flow }: IndexedGraph): (vertex: number) => boolean {
  const component = components(flow.successors)
  const onIrreducibleCycles = cyclicGroups(withoutBackEdges(flow)).flat()
  for (const loop of flow.loops.keys()) if (findSideEntries(flow, loop).length > 0) onIrreducibleCycles.push(loop)
  const irreducible = new Set(onIrreducibleCycles.map((vertex) => component[vertex]))
  return (vertex) => irreducible.has(component[vertex])
}

/** Call `close` on a writer that is named in a finding, so that the search skips it. */
export function createPruning(
  indexed: IndexedGraph,
  sharedFields: readonly FieldWriters[],
  together: (a: number, b: number) => boolean,
): Pruning & { readonly close: (writer: number) => void } {
  const { flow, live } = indexed
  const { successors, immediate, rank } = flow
  const fieldsAt = new Map<number, FieldWriters[]>()
  for (const field of sharedFields) for (const writer of field.writers) addTo(fieldsAt, writer, field)
  const writers = [...fieldsAt.keys()].sort((a, b) => at(rank, a) - at(rank, b))
  const bits = new Map(writers.map((writer, index) => [writer, bit(index)]))
  const own: Sets = (vertex) => bits.get(vertex) ?? 0n
  const along = (edges: readonly (readonly number[])[], sets = own): Sets =>
    gather(live, (vertex) => at(edges, vertex), sets)

  const isIrreducible = createIrreducibleTest(indexed)
  const upward = successors.map((_, vertex) => (at(immediate, vertex) < 0 ? [] : [at(immediate, vertex)]))
  const forward = withoutBackEdges(flow)
  const [above, beneath] = [along(upward), along(reverse(upward))]
  const later = along(forward)
  const earlier = along(reverse(forward), (vertex) => (isIrreducible(vertex) ? 0n : own(vertex)))

  const members = new Map(
    sharedFields.map((field) => [
      field,
      [unionOver(field.writers, own), unionOver([...field.replacers], own)] as const,
    ]),
  )
  const opposing = (writer: number, field: FieldWriters): bigint => {
    const all = members.get(field)?.[field.replacers.has(writer) ? 0 : 1] ?? 0n
    if (!isIrreducible(writer) || field.writers.length > FEW) return all
    return all & unionOver(field.writers, (other) => (other !== writer && together(writer, other) ? own(other) : 0n))
  }
  // A writer's rivals are those that it would conflict with.
  // It is never active together with one that dominates it, or that leads to it within a pass.
  const findRivals = (writer: number): bigint =>
    unionOver(fieldsAt.get(writer) ?? [], (field) => opposing(writer, field)) &
    ~(above(writer) | beneath(writer) | earlier(writer) | (isIrreducible(writer) ? 0n : later(writer)))
  const rivals = new Map(writers.map((writer) => [writer, findRivals(writer)]))

  const ahead = along(successors, (vertex) => (rivals.get(vertex) ? own(vertex) : 0n))
  // A node waits for every branch at a node that it dominates (MEET-2), so past it those cannot be rivals.
  const rivalsAhead = solveDataflow(
    live,
    (vertex) => at(successors, vertex),
    0n,
    (vertex, sets) => {
      const further = unionOver(at(successors, vertex), sets)
      return union(
        rivals.get(vertex) ?? 0n,
        further === 0n || isIrreducible(vertex) ? further : further & ~beneath(vertex),
      )
    },
  )

  let open = unionOver(writers, own)
  const meet = (threatened: bigint, reached: bigint): boolean =>
    threatened !== 0n && reached !== 0n && (threatened & reached & open) !== 0n

  /** The targets that make a pair with one listed before them. */
  function pairedWithEarlier(targets: readonly number[]): number[] {
    let [threatened, reached] = [0n, 0n]
    return targets.filter((target) => {
      const paired = meet(rivalsAhead(target), reached) || meet(threatened, ahead(target))
      threatened = union(threatened, rivalsAhead(target))
      reached = union(reached, ahead(target))
      return paired
    })
  }

  return {
    keeps: (a, b) => meet(rivalsAhead(a), ahead(b)) || meet(rivalsAhead(b), ahead(a)),
    among: (targets) => [
      ...new Set([...pairedWithEarlier(targets.toReversed()).reverse(), ...pairedWithEarlier(targets)]),
    ],
    close: (writer) => void (open &= ~own(writer)),
  }
}
