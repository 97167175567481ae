// READ_BEFORE_WRITE and READ_MAYBE_UNSET: reads of a field that no path has written, or only some.
import { at, components, reachable } from '../../graph/strong-components.js'
import type { ReadFact } from '../../analysis/facts.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import { fieldOf, isReserved } from '../../state/field.js'
import type { Finding } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import { getFieldName, MOST_FINDINGS, describeVertex, describeVertices, type IndexedGraph, createWarning, type EdgeGroup } from '../indexed-graph.js'
import { type WrittenFields, findWrittenFields } from '../dataflow/definite-writes.js'

/** A read that takes place at `vertex`. It is written in `node` of `graph`: for a child's `result`, in the caller. */
export interface NodeRead {
  readonly vertex: number
  readonly read: ReadFact
  readonly node: CoreNode
  readonly graph: Graph
}

/** The reads of a graph's own nodes. */
export const listReads = ({ graph, nodes }: IndexedGraph): NodeRead[] =>
  nodes.flatMap((node, vertex) => node.facts.reads.map((read) => ({ vertex, read, node, graph })))

/** Tells in a few steps whether a node that dominates a vertex always writes a field, which settles most reads. */
function createDominatingWriteTest({ flow, ways, writings, isLive }: IndexedGraph): (key: string, vertex: number) => boolean {
  const outermost = new Map<string, number[]>()
  for (const [key, all] of writings) {
    const writers = all
      .filter(({ node, write }) => isLive(node) && !write.caught && !at(ways, node).some(({ caught }) => caught))
      .map(({ node }) => node)
    let last = -1
    for (const writer of writers.sort((a, b) => at(flow.rank, a) - at(flow.rank, b)))
      if (last < 0 || !flow.dominates(last, writer)) addTo(outermost, key, (last = writer))
  }
  return (key, vertex) => {
    const writers = outermost.get(key) ?? []
    let [low, high] = [0, writers.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (at(flow.rank, at(writers, middle)) < at(flow.rank, vertex)) low = middle + 1
      else high = middle
    }
    return low > 0 && flow.dominates(at(writers, low - 1), vertex)
  }
}

/** The shortest path to a reader that avoids the field's writers, from where it could still have met one. */
function describeUnsetPath(
  survey: IndexedGraph,
  { bitOf, surelyAfter, waysInto }: WrittenFields,
  reader: number,
  key: string,
  writer: number,
): string {
  const { dominates } = survey.flow
  const onward = new Map<number, { way: EdgeGroup; to: number } | undefined>([[reader, undefined]])
  const partings: number[] = []
  for (const from of onward.keys()) {
    const leadsToWriter = from !== reader && dominates(from, writer)
    if (leadsToWriter) partings.push(from)
    if (leadsToWriter && dominates(from, reader)) continue
    for (const way of waysInto(from))
      if (!onward.has(way.source) && (surelyAfter(way) & bitOf(key)) === 0n) onward.set(way.source, { way, to: from })
  }
  // Beside a parallel branch, the path that tells most is the one with the choice on it.
  const from = partings.find((vertex) => at(survey.ways, vertex).length > 1) ?? partings.at(-1) ?? reader
  const steps: string[] = []
  for (let step = onward.get(from); step; step = onward.get(step.to)) {
    const { source, label, caught } = step.way
    if (survey.nodes[source]?.name === null) continue
    steps.push(describeVertex(survey, source) + (caught ? ' (fails)' : label === undefined ? '' : ` (takes ${quote(label)})`))
  }
  if (steps.length > 6) steps.splice(3, steps.length - 5, '…')
  return [...steps, describeVertex(survey, reader)].join(' → ')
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

/**
 * Where branches do not meet by themselves, a reader sees writes that are on no path to it: past a join those of all the
 * branches, and where they go in step, those of a branch that is further back. `onPath` says that it may see others.
 */
function createParallelWriteTest({
  graph,
  flow,
  nodes,
  fanOuts,
}: IndexedGraph): (writer: number, reader: number, onPath: boolean) => boolean {
  if (graph.flow || fanOuts.length === 0) return () => false
  const depths = new Map([[flow.root, 0]])
  for (const [vertex, depth] of depths)
    for (const target of at(flow.successors, vertex)) if (!depths.has(target)) depths.set(target, depth + 1)
  const forks = new Set(fanOuts.map(({ source }) => source))
  return (writer, reader, onPath) => {
    let [top, joined] = [reader, false]
    for (; top !== flow.root && !flow.dominates(top, writer); top = at(flow.immediate, top))
      joined ||= at(nodes, top).facts.waits === true
    if (!forks.has(top) || top === reader || !depths.has(writer)) return false
    if (joined) return !onPath
    return !nodes[top]?.facts.forks && (depths.get(writer) ?? 0) < (depths.get(reader) ?? 0)
  }
}

/** `given` says which fields the graph's caller supplies, and `advice` how to make a field one that starts with a value. */
export function findUnsetReads(
  survey: IndexedGraph,
  readings: readonly NodeRead[],
  given: (key: string) => boolean,
  advice: string,
): Finding[] {
  const { graph, flow, nodes, writings, isLive, damage } = survey
  const isAbove = createDominatingWriteTest(survey)
  const startsUnset = (key: string): boolean => {
    const field = fieldOf(graph.schema, key)
    return field?.reducer === 'replace' && field.default === undefined && !given(key) && !damage.hidesField(key)
  }
  const doubtful = readings.filter(({ vertex, read }) => {
    const key = getFieldName(read)
    if (read.optional || !isLive(vertex) || !writings.has(key) || isReserved(key)) return false
    return startsUnset(key) && !isAbove(key, vertex)
  })
  if (doubtful.length === 0) return []

  const written = findWrittenFields(survey, [...new Set(doubtful.map(({ read }) => getFieldName(read)))], given)
  const component = components(flow.successors)
  const isAlongside = createParallelWriteTest(survey)
  const loose = [...nodes.keys()].filter((vertex) => damage.hidesEdges(at(nodes, vertex)))
  const leaking = reachable(
    loose,
    (vertex) => at(flow.predecessors, vertex),
    () => true,
  )
  const isDamaged = loose.length > 0 || damage.hidesStart
  const allowed = new Map<CoreNode, Set<string>>()

  /** Whether the node also asks if the field is there, as in the rules "not empty" and "above 3". */
  function asksFirst(node: CoreNode, key: string): boolean {
    const { tests, reads } = node.facts
    if (!allowed.has(node))
      allowed.set(node, new Set(tests.length > 1 ? reads.filter((read) => read.optional).map(getFieldName) : []))
    return allowed.get(node)?.has(key) === true
  }

  function judge(reading: NodeRead): readonly [code: string, message: string] | undefined {
    const { vertex, read, node } = reading
    const key = getFieldName(read)
    const has = (set: bigint): boolean => (set & written.bitOf(key)) !== 0n
    const mayBeSet = has(written.maybe(vertex))
    if (mayBeSet && (has(written.surely(vertex)) || asksFirst(node, key))) return undefined
    const all = writings.get(key) ?? []
    const fromLastPass =
      mayBeSet && !has(written.thisPass(vertex)) && all.some((writing) => component[writing.node] === component[vertex])
    if (fromLastPass && !isCopiedWhole(reading)) return undefined
    const writers = all.map((writing) => writing.node)
    // An edge that an error has lost may be the one that leads from a writer to here.
    const mayBeCutOff = (writer: number): boolean =>
      !isLive(writer) || (leaking.has(writer) && !flow.dominates(vertex, writer))
    if (
      (isDamaged && writers.some(mayBeCutOff)) ||
      writers.slice(0, MOST_FINDINGS).some((writer) => isAlongside(writer, vertex, mayBeSet))
    )
      return undefined

    const opening = `${quote(node.name ?? node.id)} reads ${quote(key)}`
    const by = describeVertices(survey, writers)
    if (!mayBeSet && graph.flow && rewrites(reading) && !fieldOf(graph.schema, key)?.private)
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
    const path = describeUnsetPath(survey, written, vertex, key, writer)
    return [
      'READ_MAYBE_UNSET',
      `${opening}, which is unset on the path ${path}. It is written by ${by}. Write it on that path too${advice}`,
    ]
  }

  const findings = new Map<string, Finding[]>()
  const told = new Set<string>()
  for (const reading of doubtful) {
    const { vertex, read, node } = reading
    const identity = JSON.stringify([vertex, node.facts.at, getFieldName(read)])
    // Warnings have a bound of their own, so that they cannot crowd out an error.
    const kind = (written.maybe(vertex) & written.bitOf(getFieldName(read))) === 0n ? 'never' : 'maybe'
    const verdict = told.has(identity) || findings.get(kind)?.length === MOST_FINDINGS ? undefined : judge(reading)
    if (!verdict) continue
    told.add(identity)
    addTo(findings, kind, createWarning(reading.graph, node, ...verdict, read))
  }
  return [...findings.values()].flat()
}
