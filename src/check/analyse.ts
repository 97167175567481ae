// The findings that come from a graph's flow, in whatever dialect it was written. Only the nodes' facts are read.
//
//   indexed-graph.ts      the graph by number, with its fan-outs and the writers of each field
//   error-suppression.ts  what the document's errors leave unknown, so that one mistake gives one finding
//   dataflow/             what is known at each node: which fields are set, what a value may be, what runs beside it
//   rules/                the findings; each file begins with the codes that it gives
//   warnings.ts           the rules that never refuse a document, which `load` in stepfold/core leaves out
import type { Graph } from '../machine/model/graph.js'
import { type Finding, isError } from '../value/finding.js'
import { addResultReads, type Caller, createInputTest, indexCallers } from './dataflow/calls.js'
import { findUnsetReads, type UnsetReads } from './dataflow/unset-reads.js'
import { createSuppressionByGraph } from './error-suppression.js'
import { type IndexedGraph, indexGraph, listReads, MOST_FINDINGS } from './indexed-graph.js'
import { findConflicts, findUnreadReceipts } from './rules/conflicts.js'
import { findReadsBeforeWrite } from './rules/reads-before-write.js'

/** What is known of a graph once it has been searched for errors. */
export interface AnalysedGraph {
  readonly indexed: IndexedGraph
  /** Whether the graph's caller supplies a field. */
  readonly given: (key: string) => boolean
  readonly unsetReads: readonly UnsetReads[]
  readonly isNative: boolean
}

export interface AnalysisOptions {
  /** In another dialect its product decides what is valid, so all findings here are warnings. */
  readonly isNative: boolean
  /** More rules. Each gives a list of its own. */
  readonly findWarnings?: (analysed: AnalysedGraph) => Finding[][]
}

/** These are errors in a native document. Every rule gives warnings. */
const REFUSED = ['WRITE_CONFLICT', 'READ_BEFORE_WRITE']

const noteIfTruncated = (findings: readonly Finding[]): Finding[] =>
  findings.map((finding, index) =>
    index === MOST_FINDINGS - 1
      ? { ...finding, message: `${finding.message} There may be more of this kind than are listed.` }
      : finding,
  )

function analyseGraph(indexed: IndexedGraph, callers: readonly Caller[], options: AnalysisOptions): Finding[] {
  const { isNative, findWarnings } = options
  const given = createInputTest(indexed.graph, callers)
  // `input` is the field that a rule reads by default, and it needs no declaration as an input.
  const takesInput = isNative && callers.length === 0 && !indexed.graph.schema.fields.get('input')?.private
  const results = addResultReads(indexed, callers)
  const unsetReads = [
    findUnsetReads({
      indexed,
      reads: listReads(indexed),
      given: (key) => given(key) || (takesInput && key === 'input'),
      advice: isNative
        ? ', list it in "inputs", give it a default, or read it with the filter default.'
        : ", unless the run's input gives it.",
    }),
    results && findUnsetReads({ ...results, given, advice: ', or read it with the filter default.' }),
  ].filter((unset) => unset !== undefined)
  return [
    findConflicts(indexed, findUnreadReceipts(indexed, callers)),
    ...unsetReads.map(findReadsBeforeWrite),
    ...(findWarnings?.({ indexed, given, unsetReads, isNative }) ?? []),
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
export function analyse(graphs: readonly Graph[], known: readonly Finding[], options: AnalysisOptions): Finding[] {
  const suppressionFor = createSuppressionByGraph(known.filter(isError))
  const callers = indexCallers(graphs)
  const found = graphs.flatMap((graph) => {
    const indexed = indexGraph(graph, suppressionFor(graph), graph.flow)
    return analyseGraph(indexed, callers.get(graph) ?? [], options)
  })
  if (options.isNative)
    return found.map((finding) => (REFUSED.includes(finding.code) ? { ...finding, severity: 'error' } : finding))
  const reported = new Set(known.map(toDuplicateKey))
  return found.filter((finding) => !reported.has(toDuplicateKey(finding)))
}
