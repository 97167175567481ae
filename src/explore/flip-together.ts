// A quick first pass over a large workflow. One run flips every decision that has an edge still to take, as long as
// they depend on different variables. A thousand conditions in a row then take two runs, and not a thousand.
import type { Graph } from '../machine/model/graph.js'
import type { MaybeJson } from '../value/json.js'
import { type Cell, idOfCell } from './cell.js'
import type { Coverage } from './coverage.js'
import type { Decision } from './decision.js'
import { guessAlone } from './guess.js'
import { labelled } from './outcome.js'
import { sourcesOf } from './sources.js'
import type { Setup, Trial } from './trial.js'
import { applyChanges } from './turn.js'

/** Undefined if no decision of the run has an edge left. */
export function flipTogether(
  graph: Graph,
  trial: Trial,
  decisions: readonly Decision[],
  coverage: Coverage,
): Setup | undefined {
  const sources = sourcesOf(graph, trial)
  const values = new Map<string, readonly [Cell, MaybeJson]>()
  // The last of several on one variable goes first: of rising thresholds, it flips them all.
  for (const decision of decisions.toReversed()) {
    const { kind, moment, comparisons, cells } = decision
    const label = kind === 'rules' ? coverage.findOpenLabel(moment) : undefined
    if (label === undefined || cells.some((cell) => values.has(idOfCell(cell)))) continue
    const wished = comparisons.find(({ outcome }) => outcome === labelled(label))?.outcome
    for (const entry of guessAlone(sources, decision, wished)) values.set(idOfCell(entry[0]), entry)
  }
  return values.size === 0
    ? undefined
    : applyChanges(trial, trial.replies.length, sources.changed([...values.values()]))
}
