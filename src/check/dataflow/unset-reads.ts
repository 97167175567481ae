// The reads that may find their field unset. Two rules judge them: reads-before-write.ts and maybe-unset-reads.ts.
import { at, reachable } from '../../graph/adjacency.js'
import { fieldOf, isReserved } from '../../state/field.js'
import type { Finding } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { createWarning, getFieldName, type IndexedGraph, MOST_FINDINGS, type NodeRead } from '../indexed-graph.js'
import { findPossibleWrites, type PossibleWrites } from './possible-writes.js'
import { createDominatingWriteTest, createParallelWriteTest } from './prior-writes.js'

/** Some reads of a graph. `given` says which fields its caller supplies, and `advice` how to give one a first value. */
export interface ReadSet {
  readonly indexed: IndexedGraph
  readonly reads: readonly NodeRead[]
  readonly given: (key: string) => boolean
  readonly advice: string
}

/** Those of the reads whose field starts unset, and is written somewhere but not surely before. */
export interface UnsetReads extends ReadSet {
  readonly possible: PossibleWrites
}

export function findUnsetReads(readSet: ReadSet): UnsetReads | undefined {
  const { indexed, given } = readSet
  const { graph, writesByField, isLive, suppression } = indexed
  const isAbove = createDominatingWriteTest(indexed)
  const startsUnset = (key: string): boolean => {
    const field = fieldOf(graph.schema, key)
    return field?.reducer === 'replace' && field.default === undefined && !given(key) && !suppression.hidesField(key)
  }
  const reads = readSet.reads.filter(({ vertex, read }) => {
    const key = getFieldName(read)
    if (read.optional || !isLive(vertex) || !writesByField.has(key) || isReserved(key)) return false
    return startsUnset(key) && !isAbove(key, vertex)
  })
  const keys = [...new Set(reads.map(({ read }) => getFieldName(read)))]
  return reads.length === 0 ? undefined : { ...readSet, reads, possible: findPossibleWrites(indexed, keys) }
}

/** A finding's code, and its message from after "X reads Y" up to the advice. */
export type Verdict = readonly [code: string, message: () => string]

/** The findings on the reads that some path leads to from a write, or on the others: one for each node and field. */
export function reportReads(
  { indexed, reads, possible, advice }: UnsetReads,
  mayBeSet: boolean,
  judge: (nodeRead: NodeRead, key: string, writers: readonly number[]) => Verdict | undefined,
): Finding[] {
  const { flow, nodes, writesByField, isLive, suppression } = indexed
  const isAlongside = createParallelWriteTest(indexed)
  const withLostEdges = [...nodes.keys()].filter((vertex) => suppression.hidesEdges(at(nodes, vertex)))
  const leadToLostEdges = reachable(
    withLostEdges,
    (vertex) => at(flow.predecessors, vertex),
    () => true,
  )
  const hasErrors = withLostEdges.length > 0 || suppression.hidesStart
  const writersOf = new Map([...writesByField].map(([key, all]) => [key, all.map(({ node }) => node)]))

  /** A write may reach the reader all the same: from a parallel branch, or by an edge that an error has lost. */
  const isExcused = (reader: number, writers: readonly number[]): boolean =>
    (hasErrors && writers.some((one) => !isLive(one) || (leadToLostEdges.has(one) && !flow.dominates(reader, one)))) ||
    writers.slice(0, MOST_FINDINGS).some((one) => isAlongside(one, reader, mayBeSet))

  const findings = new Map<string, Finding>()
  for (const nodeRead of reads) {
    const { graph, vertex, read, node } = nodeRead
    const key = getFieldName(read)
    const identity = JSON.stringify([vertex, node.facts.at, key])
    if (((possible.maybe(vertex) & possible.bitOf(key)) !== 0n) !== mayBeSet || findings.has(identity)) continue
    const writers = writersOf.get(key) ?? []
    const verdict = judge(nodeRead, key, writers)
    if (!verdict || isExcused(vertex, writers)) continue
    const message = `${quote(node.name ?? node.id)} reads ${quote(key)}${verdict[1]()}${advice}`
    if (findings.set(identity, createWarning(graph, node, verdict[0], message, read)).size === MOST_FINDINGS) break
  }
  return [...findings.values()]
}
