// WRITE_CONFLICT: two nodes that can be active in one step, and write one field that either of them replaces.
import { at } from '../../graph/adjacency.js'
import type { WriteFact } from '../../analysis/facts.js'
import { readsIn } from '../../analysis/terms.js'
import type { Caller } from '../dataflow/calls.js'
import { createMeeting } from '../../graph/meeting.js'
import { fieldOf } from '../../state/field.js'
import type { Finding } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import { KEEP_ALL, type StepRule, type Pair, listConcurrentPairs, type Pruning } from '../dataflow/concurrent-pairs.js'
import { type FieldWriters, createPruning } from './conflict-pruning.js'
import {
  getFieldName,
  MOST_FINDINGS,
  describeVertex,
  describeEdgeGroup,
  type IndexedGraph,
  createWarning,
} from '../indexed-graph.js'

/** The tries that a search may make for each node before pruning is worth its cost, and in all after that. */
const PLAIN_TRIES = 8
const MOST_TRIES = 4_000_000

/** The fields such as `email_result` that only get the default output of nodes, and that nothing reads (FIND-7). */
export function findUnreadReceipts(
  { graph, nodes, writesByField }: IndexedGraph,
  callers: readonly Caller[],
): Set<string> {
  const receipts = [...(graph.schema.lastWriteWins ?? [])].filter((key) =>
    writesByField.get(key)?.every(({ write }) => write.at.at(-1) === 'type' && write.term.kind === 'local'),
  )
  if (receipts.length === 0) return new Set()
  const terms = [
    ...nodes.flatMap(({ facts }) => facts.reads),
    ...graph.invariants.flatMap(({ tests }) => tests.flatMap(({ subject, value }) => [subject, value])),
    ...callers.flatMap(({ node }) => node.facts.child?.result ?? []),
  ]
  const read = new Set(terms.flatMap(readsIn).map(getFieldName))
  return new Set(receipts.filter((key) => !read.has(key)))
}

function findSharedFields(
  { graph, nodes, writesByField, isLive, suppression }: IndexedGraph,
  exempt: ReadonlySet<string>,
): FieldWriters[] {
  return [...writesByField].flatMap(([key, all]) => {
    if (all.length < 2 || exempt.has(key) || suppression.hidesField(key)) return []
    const sure = all.filter(({ node }) => isLive(node) && !suppression.hidesWrites(at(nodes, node)))
    const replaced = fieldOf(graph.schema, key)?.reducer === 'replace'
    const writers = [...new Set(sure.map(({ node }) => node))]
    const replacers = new Set(sure.filter(({ write }) => replaced || write.reset).map(({ node }) => node))
    return writers.length > 1 && replacers.size > 0 ? [{ key, writers, replacers }] : []
  })
}

interface MeteredStepRule extends StepRule {
  /** Whether the two nodes of a pair run in one step. */
  readonly together: (a: number, b: number) => boolean
  /** The nodes visited so far by `holds`, which count towards the limit on the search. */
  readonly effort: () => number
}

function createStepRule({ graph, flow, nodes }: IndexedGraph): MeteredStepRule {
  if (!graph.flow) {
    // Branches that do not meet go in step with each other, until one waits.
    const goes = (node: number): boolean => !at(nodes, node).facts.waits
    return { alone: false, moves: goes, together: (a, b) => goes(a) && goes(b), effort: () => 0 }
  }
  let effort = 0
  const { holds } = createMeeting(flow, (searched) => (effort += searched))
  return {
    effort: () => effort,
    alone: true,
    // Of two that hold each other, the first listed goes.
    moves: (node, other) => !holds(other, node) || (node < other && holds(node, other)),
    together: (a, b) => !holds(a, b) && !holds(b, a),
  }
}

function reportConflict(indexed: IndexedGraph, { a, b, origin }: Pair, key: string): Finding {
  const [first, second] = [Math.min(a, b), Math.max(a, b)]
  const writeOf = (node: number): WriteFact | undefined =>
    at(indexed.nodes, node).facts.writes.find((write) => write.key === key)
  const resetter = [first, second].find((node) => writeOf(node)?.reset)
  const advice =
    resetter !== undefined && fieldOf(indexed.graph.schema, key)?.reducer !== 'replace'
      ? `${describeVertex(indexed, resetter)} resets it: do that before the branches part, or after they meet.`
      : [first, second].every((node) => at(indexed.nodes, node).facts.type === 'stop')
        ? 'Both can run. Lead the branches to one stop node, which runs once and can read each error_<id> with the filter default; or declare "reply" with the reducer "append".'
        : 'Write two fields, give this one a reducer, or lead one node to the other.'
  const message =
    `${describeVertex(indexed, first)} and ${describeVertex(indexed, second)} both write ${quote(key)}, ` +
    `on parallel branches from ${describeEdgeGroup(indexed, origin)}. ${advice}`
  return createWarning(indexed.graph, at(indexed.nodes, second), 'WRITE_CONFLICT', message, writeOf(second))
}

/** Names each writer of a field in one finding at least. `plainTries` is there for the tests of the pruning. */
export function findConflicts(
  indexed: IndexedGraph,
  exempt: ReadonlySet<string>,
  plainTries = 2000 + PLAIN_TRIES * indexed.nodes.length,
): Finding[] {
  const sharedFields = indexed.fanOuts.length === 0 ? [] : findSharedFields(indexed, exempt)
  if (sharedFields.length === 0) return []
  const stepRule = createStepRule(indexed)
  const entries = sharedFields.map((field) => ({
    ...field,
    // The writers that no finding on this field names yet.
    unnamed: new Set(field.writers),
    all: new Set(field.writers),
  }))
  const entriesAt = new Map<number, typeof entries>()
  for (const entry of entries) for (const writer of entry.writers) addTo(entriesAt, writer, entry)
  const isNamed = (writer: number): boolean =>
    (entriesAt.get(writer) ?? []).every(({ unnamed }) => !unnamed.has(writer))
  const findings: Finding[] = []

  function examine(pair: Pair, close?: (writer: number) => void): void {
    const { a, b } = pair
    const [ofA = [], ofB = []] = [entriesAt.get(a), entriesAt.get(b)]
    for (const { key, all, replacers, unnamed } of ofA.length < ofB.length ? ofA : ofB) {
      const clash = all.has(a) && all.has(b) && (replacers.has(a) || replacers.has(b))
      if (!clash || !(unnamed.has(a) || unnamed.has(b)) || !stepRule.together(a, b)) continue
      if (findings.push(reportConflict(indexed, pair, key)) === MOST_FINDINGS) return
      for (const writer of [a, b]) if (unnamed.delete(writer) && isNamed(writer)) close?.(writer)
    }
  }

  /** Gives false if it ran out of tries. */
  function search(pruning: Pruning, tries: number, close?: (writer: number) => void): boolean {
    for (const pair of listConcurrentPairs(indexed, stepRule, pruning)) {
      if (tries-- <= stepRule.effort()) return false
      if (pair) examine(pair, close)
      if (findings.length === MOST_FINDINGS) break
    }
    return true
  }

  if (search(KEEP_ALL, plainTries)) return findings
  // The pruning rests on the rule by which branches meet.
  const pruning = indexed.graph.flow && createPruning(indexed, sharedFields, stepRule.together)
  for (const writer of entriesAt.keys()) if (isNamed(writer)) pruning?.close(writer)
  if (search(pruning ?? KEEP_ALL, MOST_TRIES, pruning?.close) || findings.length > 0) return findings
  const { key, writers } = at(sharedFields, 0)
  const message =
    `The parallel branches have too many combinations to rule out a conflict on fields such as ${quote(key)}. ` +
    'A run that meets one fails there. Moving branches into child workflows keeps their fields apart.'
  return [createWarning(indexed.graph, at(indexed.nodes, at(writers, 0)), 'LIMIT_EXCEEDED', message)]
}
