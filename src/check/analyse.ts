// The findings that come from a graph's flow, in whatever dialect it was written. Only the nodes' facts are read.
//
//   indexed-graph.ts      the graph by number, with its fan-outs and the writers of each field
//   error-suppression.ts  what the document's errors leave unknown, so that one mistake gives one finding
//   dataflow/             what is known at each node: which fields are set, what a value may be, what runs beside it
//   rules/                the findings; each file begins with the codes that it gives
import type { Graph } from '../machine/model/graph.js'
import { type Finding, isError } from '../value/finding.js'
import { type Caller, callersIn, givenTo, resultsOf } from './dataflow/calls.js'
import { findConflicts, findUnreadReceipts } from './rules/conflicts.js'
import { damagesBy } from './error-suppression.js'
import { findLeavingBranches } from './rules/cycle-escapes.js'
import { findUnreachable } from './rules/unreachable.js'
import { findUnsetReads, readingsIn } from './rules/unset-reads.js'
import { findNeverSet } from './rules/never-set.js'
import { findSuspectWrites } from './rules/suspect-writes.js'
import { createShapeFinder, type ShapeFinder } from './dataflow/abstract-values.js'
import { MOST_FINDINGS, type Survey, surveyOf } from './indexed-graph.js'
import { findHopelessRules, findMisfits } from './rules/type-errors.js'

export interface Rules {
  /** The document follows this project's own rules. If not, its product says what is valid, and the rest are warnings. */
  readonly own: boolean
}

/** These are errors in a native document. Every analysis gives warnings. */
const REFUSED = ['WRITE_CONFLICT', 'READ_BEFORE_WRITE']

const withLimitTold = (findings: readonly Finding[]): Finding[] =>
  findings.map((finding, index) =>
    index === MOST_FINDINGS - 1
      ? { ...finding, message: `${finding.message} There may be more of this kind than are listed.` }
      : finding,
  )

/** These rest on the native meaning of paths, operators and reducers. */
function findNativeMistakes(survey: Survey, shapes: ShapeFinder, given: (key: string) => boolean): Finding[][] {
  const hopeless = findHopelessRules(survey, shapes)
  return [
    [...hopeless.values()],
    findNeverSet(survey, shapes, given, [...hopeless.keys()]),
    findSuspectWrites(survey, given),
  ]
}

function findingsOf(survey: Survey, callers: readonly Caller[], { own }: Rules): Finding[] {
  const { graph } = survey
  const given = givenTo(graph, callers)
  const shapes = createShapeFinder(survey, given)
  // `input` is the field that a rule reads by default, and it needs no declaration as an input.
  const mayBeGiven = (key: string): boolean =>
    given(key) || (own && key === 'input' && callers.length === 0 && !graph.schema.fields.get(key)?.private)
  const results = resultsOf(survey, callers)
  const advice = own
    ? ', list it in "inputs", give it a default, or read it with the filter default.'
    : ", unless the run's input gives it."
  return [
    findConflicts(survey, findUnreadReceipts(survey, callers)),
    findUnsetReads(survey, readingsIn(survey), mayBeGiven, advice),
    results ? findUnsetReads(...results, given, ', or read it with the filter default.') : [],
    findUnreachable(survey),
    findLeavingBranches(survey),
    findMisfits(survey, shapes),
    ...(own ? findNativeMistakes(survey, shapes, given) : []),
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
