// The findings that come from a graph's flow, in whatever dialect it was written. Only the nodes' facts are read.
//
//   indexed-graph.ts      the graph by number, with its fan-outs and the writers of each field
//   error-suppression.ts  what the document's errors leave unknown, so that one mistake gives one finding
//   dataflow/             what is known at each node: which fields are set, what a value may be, what runs beside it
//   rules/                the findings; each file begins with the codes that it gives
import type { Graph } from '../machine/model/graph.js'
import { type Finding, isError } from '../value/finding.js'
import { type Caller, indexCallers, createInputTest, addResultReads } from './dataflow/calls.js'
import { findConflicts, findUnreadReceipts } from './rules/conflicts.js'
import { createSuppressionByGraph } from './error-suppression.js'
import { findCycleEscapes } from './rules/cycle-escapes.js'
import { findUnreachable } from './rules/unreachable.js'
import { findUnsetReads } from './rules/unset-reads.js'
import { listReads } from './indexed-graph.js'
import { findNeverSet } from './rules/never-set.js'
import { findSuspectWrites } from './rules/suspect-writes.js'
import { createShapeFinder, type ShapeFinder } from './dataflow/abstract-values.js'
import { MOST_FINDINGS, type IndexedGraph, indexGraph } from './indexed-graph.js'
import { findUnsatisfiableRules, findTypeMismatches } from './rules/type-errors.js'

export interface AnalysisOptions {
  /** The document is native. In another dialect its product decides what is valid, so all findings here are warnings. */
  readonly own: boolean
}

/** These are errors in a native document. Every analysis gives warnings. */
const REFUSED = ['WRITE_CONFLICT', 'READ_BEFORE_WRITE']

const noteIfTruncated = (findings: readonly Finding[]): Finding[] =>
  findings.map((finding, index) =>
    index === MOST_FINDINGS - 1
      ? { ...finding, message: `${finding.message} There may be more of this kind than are listed.` }
      : finding,
  )

/** These rest on the native meaning of paths, operators and reducers. */
function findNativeMistakes(indexed: IndexedGraph, shapes: ShapeFinder, given: (key: string) => boolean): Finding[][] {
  const unsatisfiable = findUnsatisfiableRules(indexed, shapes)
  return [
    [...unsatisfiable.values()],
    findNeverSet(indexed, shapes, given, [...unsatisfiable.keys()]),
    findSuspectWrites(indexed, given),
  ]
}

function analyseGraph(indexed: IndexedGraph, callers: readonly Caller[], { own }: AnalysisOptions): Finding[] {
  const { graph } = indexed
  const given = createInputTest(graph, callers)
  const shapes = createShapeFinder(indexed, given)
  // `input` is the field that a rule reads by default, and it needs no declaration as an input.
  const mayBeGiven = (key: string): boolean =>
    given(key) || (own && key === 'input' && callers.length === 0 && !graph.schema.fields.get(key)?.private)
  const results = addResultReads(indexed, callers)
  const advice = own
    ? ', list it in "inputs", give it a default, or read it with the filter default.'
    : ", unless the run's input gives it."
  return [
    findConflicts(indexed, findUnreadReceipts(indexed, callers)),
    findUnsetReads(indexed, listReads(indexed), mayBeGiven, advice),
    results ? findUnsetReads(...results, given, ', or read it with the filter default.') : [],
    findUnreachable(indexed),
    findCycleEscapes(indexed),
    findTypeMismatches(indexed, shapes),
    ...(own ? findNativeMistakes(indexed, shapes, given) : []),
  ].flatMap(noteIfTruncated)
}

/** A dialect may blame a conflict on either writer, or on the node where the branches part. */
const toDuplicateKey = ({ code, workflow, node, path, span }: Finding): string =>
  JSON.stringify(
    code === 'WRITE_CONFLICT'
      ? [code]
      : code.startsWith('READ_')
        ? [workflow, code, path, span?.start]
        : [workflow, code, node],
  )

/** `known` is what reading the document has found. Nothing is given that repeats it, or follows from it. */
export function analyse(graphs: readonly Graph[], known: readonly Finding[], rules: AnalysisOptions): Finding[] {
  const suppressionFor = createSuppressionByGraph(known.filter(isError))
  const callers = indexCallers(graphs)
  const found = graphs.flatMap((graph) => {
    const indexed = indexGraph(graph, suppressionFor(graph), graph.flow)
    return analyseGraph(indexed, callers.get(graph) ?? [], rules)
  })
  if (rules.own)
    return found.map((finding) => (REFUSED.includes(finding.code) ? { ...finding, severity: 'error' } : finding))
  const reported = new Set(known.map(toDuplicateKey))
  return found.filter((finding) => !reported.has(toDuplicateKey(finding)))
}
