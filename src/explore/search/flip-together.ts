// A quick first pass over a large workflow. One run flips every decision that has an edge still to take, as long as
// they depend on different variables. A thousand conditions in a row then take two runs, and not a thousand.
import type { Graph } from '../../machine/model/graph.js'
import type { MaybeJson } from '../../value/json.js'
import { type Variable, toVariableId } from '../../symbolic/variable.js'
import type { Coverage } from './coverage.js'
import type { Decision } from './decision.js'
import { guessAlone } from './solve.js'
import { labelled } from '../trace/outcome-key.js'
import { readAssignment } from './assignments.js'
import type { Setup, TracedRun } from '../trace/traced-run.js'
import { applyChanges } from './flip-decision.js'

/** Undefined if no decision of the run has an edge left. */
export function flipTogether(
  graph: Graph,
  traced: TracedRun,
  decisions: readonly Decision[],
  coverage: Coverage,
): Setup | undefined {
  const assignment = readAssignment(graph, traced)
  const values = new Map<string, readonly [Variable, MaybeJson]>()
  // The last of several on one variable goes first: of rising thresholds, it flips them all.
  for (const decision of decisions.toReversed()) {
    const { kind, call, comparisons, variables } = decision
    const label = kind === 'rules' ? coverage.findOpenLabel(call) : undefined
    if (label === undefined || variables.some((variable) => values.has(toVariableId(variable)))) continue
    const wished = comparisons.find(({ outcome }) => outcome === labelled(label))?.outcome
    for (const entry of guessAlone(assignment, decision, wished)) values.set(toVariableId(entry[0]), entry)
  }
  return values.size === 0
    ? undefined
    : applyChanges(traced, traced.replies.length, assignment.changed([...values.values()]))
}
