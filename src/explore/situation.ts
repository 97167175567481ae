// Tells when two trials stand at the same point with the same future, so that only one of them need be followed.
// This is what keeps 30 conditions in a row from being 2^30 routes.
import type { Lookup } from '../analysis/facts.js'
import type { CoreNode, Graph } from '../machine/model/graph.js'
import { LOOP_COUNTS } from '../nodes/types/loop.js'
import { isExternal } from '../nodes/is-external.js'
import { lookupsIn } from '../analysis/terms.js'
import type { Json } from '../value/json.js'
import { addTo } from '../value/lists.js'
import type { Segment } from '../value/path.js'
import { INPUT, type Source } from './cell.js'
import { type Decision, entangled, isOpaque } from './decision.js'
import { toConditionNode } from './invariant-nodes.js'
import type { Lineage } from './lineage.js'
import { cellsOf, type Origin, pick } from './origin.js'
import type { Survey } from './survey.js'
import { standsAt, type Trial } from './trial.js'

/** A trial, with what has been worked out about it. */
export interface Study {
  readonly trial: Trial
  readonly lineage: Lineage
  readonly decisions: readonly Decision[]
}

/** A path of the state on which some label depends, and the nodes at which it is still to be read. */
interface Concern {
  readonly path: readonly Segment[]
  readonly liveAt: ReadonlySet<string>
}

/** What a node reads to pick its way. `seen` has the graphs of the inline branches that it is inside. */
function deciding(node: CoreNode, seen: readonly Graph[] = []): readonly Lookup[] {
  const { tests, reads } = node.facts
  const { children } = node.executor
  const branches = node.facts.forks ? children?.graph() : undefined
  if (branches && !seen.includes(branches)) {
    const members = [...branches.nodes.values()]
    return [...reads, ...members.flatMap((member) => [...member.facts.reads, ...deciding(member, [...seen, branches])])]
  }
  if (children) return reads
  if (!isOpaque(node)) return tests.flatMap(({ subject, value }) => [...lookupsIn(subject), ...lookupsIn(value)])
  return node.executor.asks?.some(isExternal) ? [] : reads
}

function concernsOf(graph: Graph, { leadingTo }: Survey): Concern[] {
  const readers = new Map<string, { path: readonly Segment[]; nodes: Set<string> }>()
  const keys = new Set<string>()
  function note(node: CoreNode, { path }: Lookup): void {
    const id = JSON.stringify(path)
    readers.set(id, { path, nodes: (readers.get(id)?.nodes ?? new Set<string>()).add(node.id) })
    keys.add(path[0]?.key ?? '')
  }
  const writers = new Map<string, CoreNode[]>()
  for (const node of graph.nodes.values()) {
    for (const lookup of deciding(node)) note(node, lookup)
    for (const { key } of node.facts.writes) addTo(writers, key, node)
  }
  for (const invariant of graph.invariants) {
    const { before } = invariant
    const testedAt = [...graph.nodes.values()].filter(({ id }) => before === undefined || id === before)
    for (const lookup of deciding(toConditionNode(invariant))) for (const node of testedAt) note(node, lookup)
  }
  // What is copied into a field of concern is of concern too, so `keys` grows as it is walked.
  for (const key of keys)
    for (const node of writers.get(key) ?? [])
      for (const { term } of node.facts.writes.filter((write) => write.key === key))
        for (const lookup of term.kind === 'unknown' ? node.facts.reads : lookupsIn(term))
          if (lookup.kind === 'state') note(node, lookup)
  return [...readers.values()].map(({ path, nodes }) => ({ path, liveAt: leadingTo(nodes) }))
}

/** Writes origins and decisions down. Answers are numbered as they come, so that one pass of a loop reads like another. */
function describer(): { origin: (origin: Origin) => Json; decision: (decision: Decision) => Json } {
  const numbers = new Map<Source, string>([[INPUT, INPUT]])
  function origin(one: Origin): Json {
    if (one.kind === 'given') {
      const { source, path } = one.cell
      if (!numbers.has(source)) numbers.set(source, source.replace(/^\d+/, String(numbers.size)))
      return [numbers.get(source) ?? '', ...path.map(({ key }) => key)]
    }
    const { parts, value, ...making } = one
    const how = one.kind === 'list' ? (one.spine ? origin(one.spine) : null) : JSON.stringify(making)
    return [how, one.kind === 'fixed' || one.kind === 'blend' ? [value ?? null] : null, parts.map(origin)]
  }
  return {
    origin,
    decision: ({ moment, comparisons }) => [
      moment.name,
      moment.outcome,
      comparisons.map(({ subject, value }) => [origin(subject), origin(value)]),
    ],
  }
}

/** The same for two attempts to turn a decision that must come out the same. */
export function problemOf(decision: Decision, bound: readonly Decision[]): string {
  return JSON.stringify([decision, ...bound].map(describer().decision))
}

/** Gives the text that stands for all that matters of a trial up to a decision. */
export function situationsIn(graph: Graph, survey: Survey): (study: Study, decision: Decision) => string {
  const concerns = concernsOf(graph, survey)
  const ahead = new Map<string, ReadonlySet<string>>()
  /** What a node keeps in a reserved key may matter whenever that node can run again. */
  function keptBy(key: string, id: string): Concern {
    const liveAt = ahead.get(id) ?? survey.leadingTo([id])
    ahead.set(id, liveAt)
    return { path: [{ key }], liveAt }
  }
  return ({ trial, lineage, decisions }, { moment: { stage, name }, index }) => {
    const { go, held, notes, step, from } = stage
    const fields = lineage.fieldsAt(0, step)
    const kept = [...lineage.hidden].flatMap(([key, ids]) =>
      key === LOOP_COUNTS ? [] : [...ids].map((id) => keptBy(key, id)),
    )
    const origins = [...concerns, ...kept]
      .filter(({ liveAt }) => standsAt(stage, liveAt))
      .map(({ path: [first, ...rest] }) => pick(fields(first?.key ?? ''), rest))
    const cells = origins.flatMap(cellsOf)
    const earlier = decisions.filter((decision) => decision.index < from)
    const describe = describer()
    // An answer's label ties down what the answer is.
    const sources = new Set(cells.map(({ source }) => source))
    const labels = earlier.flatMap(({ moment }) =>
      moment.reply && sources.has(moment.reply.source) ? [moment.outcome] : [],
    )
    return JSON.stringify([
      [name, go, held, notes],
      origins.map(describe.origin),
      [...new Set(entangled(cells, earlier).map((decision) => JSON.stringify(describe.decision(decision))))],
      labels,
      trial.moments.slice(from, index).map(({ outcome }) => outcome),
    ])
  }
}
