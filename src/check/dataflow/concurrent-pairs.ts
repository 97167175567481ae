// The pairs of nodes that two branches can be at together, followed from each fan-out.
import { at } from '../../graph/adjacency.js'
import type { IndexedGraph, EdgeGroup } from '../indexed-graph.js'

export interface Pair {
  readonly a: number
  readonly b: number
  /** Where the two branches parted. */
  readonly origin: EdgeGroup
}

/** Which of two branches may take a step, given where they are. */
export interface StepRule {
  readonly moves: (node: number, other: number) => boolean
  /** Whether one may also take a step without the other. */
  readonly alone: boolean
}

/** Leaves out the pairs that lead to nothing of interest. */
export interface Pruning {
  readonly keeps: (a: number, b: number) => boolean
  /** The targets of a fan-out that may be in a pair that is kept. */
  readonly among: (targets: readonly number[]) => readonly number[]
}

export const KEEP_ALL: Pruning = { keeps: () => true, among: (targets) => targets }

/** Gives each pair once, and `undefined` for each that it tries in vain, so that the caller can bound the work. */
export function* listConcurrentPairs(
  { flow: { successors }, nodes, fanOuts }: IndexedGraph,
  { moves, alone }: StepRule,
  { keeps, among }: Pruning,
): Generator<Pair | undefined> {
  const seen = new Set<number>()
  const isNew = (a: number, b: number): boolean =>
    a !== b && keeps(a, b) && seen.size < seen.add(Math.min(a, b) * successors.length + Math.max(a, b)).size

  function* stepsFrom(a: number, b: number): Generator<readonly [number, number]> {
    const fromA = moves(a, b) ? at(successors, a) : []
    const fromB = moves(b, a) ? at(successors, b) : []
    // A step together is not two steps in turn: after the first, the other branch may be held.
    for (const nextA of fromA) for (const nextB of fromB) yield [nextA, nextB]
    if (!alone) return
    for (const nextA of fromA) yield [nextA, b]
    for (const nextB of fromB) yield [a, nextB]
  }

  function* partings(targets: readonly number[]): Generator<readonly [number, number]> {
    for (const [index, b] of targets.entries())
      for (let before = 0; before < index; before++) yield [at(targets, before), b]
  }

  for (const origin of fanOuts) {
    // Such branches are frames of their own, and share no step.
    if (nodes[origin.source]?.facts.forks) continue
    const trail = [partings(among(origin.targets))]
    for (let top = trail.at(-1); top; top = trail.at(-1)) {
      const step = top.next()
      if (step.done) trail.pop()
      else if (!isNew(...step.value)) yield undefined
      else {
        const [a, b] = step.value
        yield { a, b, origin }
        trail.push(stepsFrom(a, b))
      }
    }
  }
}
