// The findings that come from a graph's flow, in whatever dialect it was written. Only the nodes' facts are read.
//
// What all analyses start from:
//   survey     the graph by number: each node's ways on, the fan-outs, the writers of each field
//   damage     what the document's errors leave unknown, so that one fault is told once
//   calls      what passes between a graph and its callers
//   settle     the solver for sets that flow along edges
// The analyses, and what each alone uses:
//   conflicts  WRITE_CONFLICT. `pairs` finds the nodes that can be active together, and `rivals` prunes that search
//   reads      READ_BEFORE_WRITE, READ_MAYBE_UNSET. `written` says what is set at a node, `guards` what its rules show
//   reach      UNREACHABLE
//   leaving    JOIN_INVALID
//   values     TYPE_MISMATCH, RULE_NEVER_HOLDS. `shapes` says what a value may be
// `order` sorts a document's findings, these and the reader's.
import type { Graph } from '../machine/model/graph.js'
import { type Finding, isError } from '../value/finding.js'
import { type Caller, callersIn, givenTo, resultsOf } from './dataflow/calls.js'
import { findConflicts } from './rules/conflicts.js'
import { damagesBy } from './error-suppression.js'
import { findLeavingBranches } from './rules/cycle-escapes.js'
import { findUnreachable } from './rules/unreachable.js'
import { findUnsetReads, readingsIn } from './rules/unset-reads.js'
import { shapesIn } from './dataflow/abstract-values.js'
import { MOST_FINDINGS, type Survey, surveyOf } from './indexed-graph.js'
import { findHopelessRules, findMisfits } from './rules/type-errors.js'

export interface Rules {
  /** The document follows this project's own rules. If not, its product says what is valid, and the rest are warnings. */
  readonly own: boolean
  /** Whether a filter is the user's own, so that its name says nothing of its result. */
  readonly redefined: (filter: string) => boolean
}

/** These are errors in a native document. Every analysis gives warnings. */
const REFUSED = ['WRITE_CONFLICT', 'READ_BEFORE_WRITE']

const withLimitTold = (findings: readonly Finding[]): Finding[] =>
  findings.map((finding, index) =>
    index === MOST_FINDINGS - 1
      ? { ...finding, message: `${finding.message} There may be more of this kind than are listed.` }
      : finding,
  )

function findingsOf(survey: Survey, callers: readonly Caller[], { own, redefined }: Rules): Finding[] {
  const given = givenTo(survey.graph, callers)
  const shapeOf = shapesIn(survey, given, redefined)
  const results = resultsOf(survey, callers)
  const advice = own
    ? ', list it in "inputs", give it a default, or read it with the filter default.'
    : ", unless the run's input gives it."
  return [
    findConflicts(survey),
    findUnsetReads(survey, readingsIn(survey), given, advice),
    results ? findUnsetReads(...results, given, ', or read it with the filter default.') : [],
    findUnreachable(survey),
    findLeavingBranches(survey),
    findMisfits(survey, shapeOf),
    own ? findHopelessRules(survey, shapeOf) : [],
  ].flatMap(withLimitTold)
}

/** A dialect may blame a conflict on either writer, or on the node where the branches part. */
const identity = ({ code, workflow, node, path, span }: Finding): string =>
  JSON.stringify(
    code === 'WRITE_CONFLICT'
      ? [code]
      : code.startsWith('READ_')
        ? [workflow, code, path, span?.start]
        : [workflow, code, node],
  )

/** `known` is what reading the document has found. Nothing is given that repeats it, or follows from it. */
export function analyse(graphs: readonly Graph[], known: readonly Finding[], rules: Rules): Finding[] {
  const damageTo = damagesBy(known.filter(isError))
  const callers = callersIn(graphs)
  const found = graphs.flatMap((graph) => {
    const survey = surveyOf(graph, damageTo(graph), graph.flow)
    return findingsOf(survey, callers.get(graph) ?? [], rules)
  })
  if (rules.own)
    return found.map((finding) => (REFUSED.includes(finding.code) ? { ...finding, severity: 'error' } : finding))
  const told = new Set(known.map(identity))
  return found.filter((finding) => !told.has(identity(finding)))
}
