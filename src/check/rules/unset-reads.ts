// READ_BEFORE_WRITE and READ_MAYBE_UNSET: reads of a field that no path has written, or only some.
import { components } from '../../graph/strong-components.js'
import { at, reachable } from '../../graph/adjacency.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { fieldOf, isReserved } from '../../state/field.js'
import type { Finding } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import {
  getFieldName,
  MOST_FINDINGS,
  type NodeRead,
  describeVertex,
  describeVertices,
  type IndexedGraph,
  createWarning,
  type EdgeGroup,
} from '../indexed-graph.js'
import { type WrittenFields, findWrittenFields } from '../dataflow/definite-writes.js'
import { createDominatingWriteTest, createParallelWriteTest } from '../dataflow/prior-writes.js'

/** The shortest path to a reader that avoids the field's writers, from where it could still have met one. */
function describeUnsetPath(
  indexed: IndexedGraph,
  { bitOf, surelyAfter, groupsInto }: WrittenFields,
  reader: number,
  key: string,
  writer: number,
): string {
  const { dominates } = indexed.flow
  const onward = new Map<number, { edgeGroup: EdgeGroup; to: number } | undefined>([[reader, undefined]])
  const partings: number[] = []
  for (const from of onward.keys()) {
    const leadsToWriter = from !== reader && dominates(from, writer)
    if (leadsToWriter) partings.push(from)
    if (leadsToWriter && dominates(from, reader)) continue
    for (const edgeGroup of groupsInto(from))
      if (!onward.has(edgeGroup.source) && (surelyAfter(edgeGroup) & bitOf(key)) === 0n)
        onward.set(edgeGroup.source, { edgeGroup, to: from })
  }
  // Prefer a path that starts at a choice: it shows how the write is skipped.
  const from = partings.find((vertex) => at(indexed.edgeGroups, vertex).length > 1) ?? partings.at(-1) ?? reader
  const steps: string[] = []
  for (let step = onward.get(from); step; step = onward.get(step.to)) {
    const { source, label, caught } = step.edgeGroup
    if (indexed.nodes[source]?.name === null) continue
    steps.push(
      describeVertex(indexed, source) + (caught ? ' (fails)' : label === undefined ? '' : ` (takes ${quote(label)})`),
    )
  }
  if (steps.length > 6) steps.splice(3, steps.length - 5, '…')
  return [...steps, describeVertex(indexed, reader)].join(' → ')
}

/** A missing value prints as nothing and fails a comparison, but one that is copied or mapped over does harm. */
function isCopiedWhole({ read, node: { facts } }: NodeRead): boolean {
  const terms = [...facts.writes.map(({ term }) => term), facts.child?.over]
  return terms.some((term) => term?.kind === 'state' && term.at === read.at)
}

/** Whether a node writes a field from its own filtered value, as one does to tidy an input. */
const rewrites = ({ read, node: { facts } }: NodeRead): boolean =>
  read.filters.length > 0 &&
  facts.writes.some(({ key, term }) => key === getFieldName(read) && term.kind === 'state' && term.at === read.at)

/** `given` says which fields the graph's caller supplies, and `advice` how to make a field one that starts with a value. */
export function findUnsetReads(
  indexed: IndexedGraph,
  nodeReads: readonly NodeRead[],
  given: (key: string) => boolean,
  advice: string,
): Finding[] {
  const { graph, flow, nodes, writesByField, isLive, suppression } = indexed
  const isAbove = createDominatingWriteTest(indexed)
  const startsUnset = (key: string): boolean => {
    const field = fieldOf(graph.schema, key)
    return field?.reducer === 'replace' && field.default === undefined && !given(key) && !suppression.hidesField(key)
  }
  const unsettled = nodeReads.filter(({ vertex, read }) => {
    const key = getFieldName(read)
    if (read.optional || !isLive(vertex) || !writesByField.has(key) || isReserved(key)) return false
    return startsUnset(key) && !isAbove(key, vertex)
  })
  if (unsettled.length === 0) return []

  const written = findWrittenFields(indexed, [...new Set(unsettled.map(({ read }) => getFieldName(read)))], given)
  const component = components(flow.successors)
  const isAlongside = createParallelWriteTest(indexed)
  const withLostEdges = [...nodes.keys()].filter((vertex) => suppression.hidesEdges(at(nodes, vertex)))
  const leadToLostEdges = reachable(
    withLostEdges,
    (vertex) => at(flow.predecessors, vertex),
    () => true,
  )
  const hasErrors = withLostEdges.length > 0 || suppression.hidesStart
  const allowed = new Map<CoreNode, Set<string>>()

  /** Whether the node also asks if the field is there, as in the rules "not empty" and "above 3". */
  function asksFirst(node: CoreNode, key: string): boolean {
    const { tests, reads } = node.facts
    if (!allowed.has(node))
      allowed.set(node, new Set(tests.length > 1 ? reads.filter((read) => read.optional).map(getFieldName) : []))
    return allowed.get(node)?.has(key) === true
  }

  function judge(nodeRead: NodeRead): readonly [code: string, message: string] | undefined {
    const { vertex, read, node } = nodeRead
    const key = getFieldName(read)
    const has = (set: bigint): boolean => (set & written.bitOf(key)) !== 0n
    const mayBeSet = has(written.maybe(vertex))
    if (mayBeSet && (has(written.surely(vertex)) || asksFirst(node, key))) return undefined
    const all = writesByField.get(key) ?? []
    const fromLastPass =
      mayBeSet &&
      !has(written.thisPass(vertex)) &&
      all.some((nodeWrite) => component[nodeWrite.node] === component[vertex])
    if (fromLastPass && !isCopiedWhole(nodeRead)) return undefined
    const writers = all.map((nodeWrite) => nodeWrite.node)
    // An edge that an error has lost may be the one that leads from a writer to here.
    const mayBeCutOff = (writer: number): boolean =>
      !isLive(writer) || (leadToLostEdges.has(writer) && !flow.dominates(vertex, writer))
    if (
      (hasErrors && writers.some(mayBeCutOff)) ||
      writers.slice(0, MOST_FINDINGS).some((writer) => isAlongside(writer, vertex, mayBeSet))
    )
      return undefined

    const opening = `${quote(node.name ?? node.id)} reads ${quote(key)}`
    const by = describeVertices(indexed, writers)
    if (!mayBeSet && graph.flow && rewrites(nodeRead) && !fieldOf(graph.schema, key)?.private)
      return [
        'READ_MAYBE_UNSET',
        `${opening} to rewrite it, but it is unset unless the input gives it. Write it earlier${advice}`,
      ]
    if (!mayBeSet) {
      const isOwn = writers.every((writer) => writer === vertex)
      const cause = isOwn
        ? 'its own write comes after the read'
        : `it is written by ${by}, and no path leads from such a write to here`
      return ['READ_BEFORE_WRITE', `${opening}, which nothing has written by then: ${cause}. Write it earlier${advice}`]
    }
    if (fromLastPass)
      return [
        'READ_MAYBE_UNSET',
        `${opening} and takes it as a value, but it is null on the first pass, before ${by} has written it. Write it before the loop${advice}`,
      ]
    const writer = writers.find((one) => isLive(one) && !flow.dominates(vertex, one)) ?? flow.root
    const path = describeUnsetPath(indexed, written, vertex, key, writer)
    return [
      'READ_MAYBE_UNSET',
      `${opening}, which is unset on the path ${path}. It is written by ${by}. Write it on that path too${advice}`,
    ]
  }

  const findings = new Map<string, Finding[]>()
  const reported = new Set<string>()
  for (const nodeRead of unsettled) {
    const { vertex, read, node } = nodeRead
    const identity = JSON.stringify([vertex, node.facts.at, getFieldName(read)])
    // Warnings have a bound of their own, so that they cannot crowd out an error.
    const kind = (written.maybe(vertex) & written.bitOf(getFieldName(read))) === 0n ? 'never' : 'maybe'
    const verdict = reported.has(identity) || findings.get(kind)?.length === MOST_FINDINGS ? undefined : judge(nodeRead)
    if (!verdict) continue
    reported.add(identity)
    addTo(findings, kind, createWarning(nodeRead.graph, node, ...verdict, read))
  }
  return [...findings.values()].flat()
}
