// States that no later rule can tell apart get the same key, so that only one of them is followed.
// This is what keeps 30 conditions in a row from being 2^30 routes.
import type { Lookup } from '../../analysis/facts.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import { LOOP_COUNTS } from '../../nodes/types/loop.js'
import { isExternal } from '../../nodes/is-external.js'
import { lookupsIn } from '../../analysis/terms.js'
import type { Json } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import type { Segment } from '../../value/path.js'
import { INPUT, type Source } from '../../symbolic/variable.js'
import { type Decision, findDependent, isOpaque } from './decision.js'
import { toConditionNode } from '../trace/invariant-nodes.js'
import type { ProvenanceTable } from '../trace/track-provenance.js'
import { listVariables, type Provenance, pick } from '../../symbolic/provenance.js'
import type { Goals } from './goals.js'
import { standsAt, type TracedRun } from '../trace/traced-run.js'

/** A run, with what has been worked out about it. */
export interface AnalysedRun {
  readonly traced: TracedRun
  readonly provenance: ProvenanceTable
  readonly decisions: readonly Decision[]
}

/** A path of the state on which some label depends, and the nodes at which it is still to be read. */
interface LivePath {
  readonly path: readonly Segment[]
  readonly liveAt: ReadonlySet<string>
}

/** What a node reads to pick its way. `seen` has the graphs of the inline branches that it is inside. */
function listDecidingReads(node: CoreNode, seen: readonly Graph[] = []): readonly Lookup[] {
  const { tests, reads } = node.facts
  const { children } = node.executor
  const branches = node.facts.forks ? children?.graph() : undefined
  if (branches && !seen.includes(branches)) {
    const members = [...branches.nodes.values()]
    return [
      ...reads,
      ...members.flatMap((member) => [...member.facts.reads, ...listDecidingReads(member, [...seen, branches])]),
    ]
  }
  if (children) return reads
  if (!isOpaque(node)) return tests.flatMap(({ subject, value }) => [...lookupsIn(subject), ...lookupsIn(value)])
  return node.executor.asks?.some(isExternal) ? [] : reads
}

function findLivePaths(graph: Graph, { leadingTo }: Goals): LivePath[] {
  const readers = new Map<string, { path: readonly Segment[]; nodes: Set<string> }>()
  const keys = new Set<string>()
  function note(node: CoreNode, { path }: Lookup): void {
    const id = JSON.stringify(path)
    readers.set(id, { path, nodes: (readers.get(id)?.nodes ?? new Set<string>()).add(node.id) })
    keys.add(path[0]?.key ?? '')
  }
  const writers = new Map<string, CoreNode[]>()
  for (const node of graph.nodes.values()) {
    for (const lookup of listDecidingReads(node)) note(node, lookup)
    for (const { key } of node.facts.writes) addTo(writers, key, node)
  }
  for (const invariant of graph.invariants) {
    const { before } = invariant
    const testedAt = [...graph.nodes.values()].filter(({ id }) => before === undefined || id === before)
    for (const lookup of listDecidingReads(toConditionNode(invariant))) for (const node of testedAt) note(node, lookup)
  }
  // What is copied into a live field is live too, so `keys` grows as it is walked.
  for (const key of keys)
    for (const node of writers.get(key) ?? [])
      for (const { term } of node.facts.writes.filter((write) => write.key === key))
        for (const lookup of term.kind === 'unknown' ? node.facts.reads : lookupsIn(term))
          if (lookup.kind === 'state') note(node, lookup)
  return [...readers.values()].map(({ path, nodes }) => ({ path, liveAt: leadingTo(nodes) }))
}

/** Writes provenances and decisions as JSON. Answers are numbered as they come, so that one pass of a loop reads like another. */
function createDescriber(): { origin: (origin: Provenance) => Json; decision: (decision: Decision) => Json } {
  const numbers = new Map<Source, string>([[INPUT, INPUT]])
  function origin(one: Provenance): Json {
    if (one.kind === 'given') {
      const { source, path } = one.variable
      if (!numbers.has(source)) numbers.set(source, source.replace(/^\d+/, String(numbers.size)))
      return [numbers.get(source) ?? '', ...path.map(({ key }) => key)]
    }
    const { parts, value, ...making } = one
    const how = one.kind === 'list' ? (one.spine ? origin(one.spine) : null) : JSON.stringify(making)
    return [how, one.kind === 'fixed' || one.kind === 'blend' ? [value ?? null] : null, parts.map(origin)]
  }
  return {
    origin,
    decision: ({ call, comparisons }) => [
      call.name,
      call.outcome,
      comparisons.map(({ subject, value }) => [origin(subject), origin(value)]),
    ],
  }
}

/** The same for two attempts to flip a decision that must come out the same. */
export function describeProblem(decision: Decision, bound: readonly Decision[]): string {
  return JSON.stringify([decision, ...bound].map(createDescriber().decision))
}

/** Gives the text that stands for all that matters of a run up to a decision. */
export function createStateKeyer(graph: Graph, allGoals: Goals): (analysed: AnalysedRun, decision: Decision) => string {
  const livePaths = findLivePaths(graph, allGoals)
  const ahead = new Map<string, ReadonlySet<string>>()
  /** What a node keeps in a reserved key may matter whenever that node can run again. */
  function keptBy(key: string, id: string): LivePath {
    const liveAt = ahead.get(id) ?? allGoals.leadingTo([id])
    ahead.set(id, liveAt)
    return { path: [{ key }], liveAt }
  }
  return ({ traced, provenance, decisions }, { call: { stage, name }, index }) => {
    const { go, held, notes, step, from } = stage
    const fields = provenance.fieldsAt(0, step)
    const kept = [...provenance.hidden].flatMap(([key, ids]) =>
      key === LOOP_COUNTS ? [] : [...ids].map((id) => keptBy(key, id)),
    )
    const origins = [...livePaths, ...kept]
      .filter(({ liveAt }) => standsAt(stage, liveAt))
      .map(({ path: [first, ...rest] }) => pick(fields(first?.key ?? ''), rest))
    const variables = origins.flatMap(listVariables)
    const earlier = decisions.filter((decision) => decision.index < from)
    const describe = createDescriber()
    // An answer's label ties down what the answer is.
    const assignment = new Set(variables.map(({ source }) => source))
    const labels = earlier.flatMap(({ call }) =>
      call.reply && assignment.has(call.reply.source) ? [call.outcome] : [],
    )
    return JSON.stringify([
      [name, go, held, notes],
      origins.map(describe.origin),
      [...new Set(findDependent(variables, earlier).map((decision) => JSON.stringify(describe.decision(decision))))],
      labels,
      traced.calls.slice(from, index).map(({ outcome }) => outcome),
    ])
  }
}
