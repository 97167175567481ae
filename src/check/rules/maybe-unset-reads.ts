// READ_MAYBE_UNSET: reads of a field that only some paths have written.
import { at } from '../../graph/adjacency.js'
import { components } from '../../graph/strong-components.js'
import type { CoreNode } from '../../machine/model/graph.js'
import type { Finding } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { type DefiniteWrites, findDefiniteWrites } from '../dataflow/definite-writes.js'
import { reportReads, type UnsetReads } from '../dataflow/unset-reads.js'
import { describeVertex, describeVertices, type EdgeGroup, getFieldName, type NodeRead } from '../indexed-graph.js'

/** The shortest path to a reader that avoids the field's writers, from where it could still have met one. */
function describeUnsetPath(
  { indexed, possible: { bitOf, groupsInto } }: UnsetReads,
  { surelyAfter }: DefiniteWrites,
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

export function findMaybeUnsetReads(unset: UnsetReads): Finding[] {
  const { indexed, possible, given } = unset
  const { flow, isLive } = indexed
  const written = findDefiniteWrites(indexed, possible, given)
  const component = components(flow.successors)
  const allowed = new Map<CoreNode, Set<string>>()

  /** Whether the node also asks if the field is there, as in the rules "not empty" and "above 3". */
  function asksFirst(node: CoreNode, key: string): boolean {
    const { tests, reads } = node.facts
    if (!allowed.has(node))
      allowed.set(node, new Set(tests.length > 1 ? reads.filter((read) => read.optional).map(getFieldName) : []))
    return allowed.get(node)?.has(key) === true
  }

  return reportReads(unset, true, (nodeRead, key, writers) => {
    const { vertex, node } = nodeRead
    const has = (set: bigint): boolean => (set & possible.bitOf(key)) !== 0n
    if (has(written.surely(vertex)) || asksFirst(node, key)) return undefined
    const fromLastPass = !has(written.thisPass(vertex)) && writers.some((one) => component[one] === component[vertex])
    if (fromLastPass && !isCopiedWhole(nodeRead)) return undefined

    function explain(): string {
      const by = describeVertices(indexed, writers)
      if (fromLastPass)
        return ` and takes it as a value, but it is null on the first pass, before ${by} has written it. Write it before the loop`
      const writer = writers.find((one) => isLive(one) && !flow.dominates(vertex, one)) ?? flow.root
      const path = describeUnsetPath(unset, written, vertex, key, writer)
      return `, which is unset on the path ${path}. It is written by ${by}. Write it on that path too`
    }
    return ['READ_MAYBE_UNSET', explain]
  })
}
