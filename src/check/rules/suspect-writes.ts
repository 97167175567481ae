// WRITE_SUSPECT: writes that do not do what they seem to, mostly because they go through the field's reducer.
import type { Term, WriteFact } from '../../analysis/facts.js'
import { listMembers } from '../../analysis/terms.js'
import { cyclicGroups } from '../../graph/strong-components.js'
import { at } from '../../graph/adjacency.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { fieldOf, type Reducer } from '../../state/field.js'
import { equal } from '../../value/equality.js'
import type { Finding } from '../../value/finding.js'
import { type Json, quote } from '../../value/json.js'
import { getChildGraph } from '../dataflow/calls.js'
import { getFieldName, MOST_FINDINGS, type IndexedGraph, createWarning } from '../indexed-graph.js'

/** The write that changes nothing, under each reducer. */
const NEUTRAL: Readonly<Record<Exclude<Reducer, 'replace'>, Json>> = { append: [], merge: {}, add: 0 }

/** The filters whose result still has their value in it, or items of it. */
const KEEPING = ['default', 'concat', 'plus', 'minus', 'slice', 'where', 'sort', 'unique', 'reverse']

/** The field whose value a term gives back, whole or in part, perhaps with more. */
const findKept = (term: Term | undefined): string | undefined =>
  term?.kind === 'state' && term.path.length === 1 && term.filters.every(({ name }) => KEEPING.includes(name))
    ? getFieldName(term)
    : undefined

/** The field of a node's child that a term gives back: in the child's `result`, or in its final state. */
function findReturned(term: Term, { facts: { child } }: CoreNode): string | undefined {
  if (!child || term.kind !== 'local' || getFieldName(term) !== 'answer' || term.filters.length > 0) return undefined
  const [, member, deeper] = term.path
  if (!member || deeper) return deeper ? undefined : findKept(child.result)
  return child.result ? findKept(new Map(listMembers(child.result)).get(member.key)) : member.key
}

/** Whether a child is given a field of its caller, and gives it back with all that it held. */
function comesBack({ key, term }: WriteFact, node: CoreNode): boolean {
  const [returned, child] = [findReturned(term, node), getChildGraph(node)]
  if (returned === undefined || !child) return false
  if (findKept(new Map(listMembers(node.facts.child?.input)).get(returned)) !== key) return false
  const isReplaced = fieldOf(child.schema, returned)?.reducer === 'replace'
  return [...child.nodes.values()].every(({ facts }) =>
    facts.writes.every(
      (write) => write.key !== returned || !(isReplaced || write.reset) || findKept(write.term) === returned,
    ),
  )
}

export function findSuspectWrites(indexed: IndexedGraph, given: (key: string) => boolean): Finding[] {
  const { graph, flow, writesByField, nodes, isLive, suppression } = indexed
  let cyclic: Set<number> | undefined

  /** Before all other writes, an empty value does have an effect: it sets a field that was unset (RED-6). */
  function initialises(vertex: number, key: string): boolean {
    const all = writesByField.get(key) ?? []
    if (given(key) || fieldOf(graph.schema, key)?.default !== undefined || all.length < 2) return false
    cyclic ??= new Set(cyclicGroups(flow.successors).flat())
    return !cyclic.has(vertex) && all.every(({ node }) => flow.dominates(vertex, node))
  }

  function explain(vertex: number, write: WriteFact, reducer: Reducer): string | undefined {
    const { key, term } = write
    if (/\{\{\s*[a-z_]/i.test(key))
      return `This writes a field that is named ${quote(key)}: a field's name is no template. Name the field itself.`
    if (write.reset || reducer === 'replace') return undefined
    const field = `${quote(key)} has the reducer ${quote(reducer)}`
    if (term.kind === 'constant' && (term.value === null || equal(term.value, NEUTRAL[reducer])))
      return initialises(vertex, key)
        ? undefined
        : `${field}, so writing ${JSON.stringify(term.value)} clears nothing. Clear it in a set_state with "reset": true.`
    if (reducer === 'merge') return undefined
    const twice = `${field}, so what it holds will be there twice:`
    if (findKept(term) === key) return `${twice} this value includes it. Write only what is new, or use "reset": true.`
    return comesBack(write, at(nodes, vertex))
      ? `${twice} the child is given it, and gives it back. Let the child collect what is new in another field, and make that the result.`
      : undefined
  }

  const findings: Finding[] = []
  for (const [key, all] of writesByField) {
    const reducer = fieldOf(graph.schema, key)?.reducer ?? 'replace'
    if (suppression.hidesField(key)) continue
    for (const { node, write } of all) {
      const isExamined = isLive(node) && findings.length < MOST_FINDINGS
      const message = isExamined ? explain(node, write, reducer) : undefined
      if (message !== undefined) findings.push(createWarning(graph, at(nodes, node), 'WRITE_SUSPECT', message, write))
    }
  }
  return findings
}
