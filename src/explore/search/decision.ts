// The calls of a run that another input or other answers might have made go another way.
import * as E from 'fp-ts/lib/Either.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { isReserved } from '../../state/field.js'
import type { MaybeJson } from '../../value/json.js'
import { type Comparison, holdsNatively, MATTERS } from '../../symbolic/constraint.js'
import { type Variable, toVariableId, overlap } from '../../symbolic/variable.js'
import { type ProvenanceTable, traceTerm } from '../trace/track-provenance.js'
import { blend, listVariables, filtered, fixed, isFixed, type Provenance } from '../../symbolic/provenance.js'
import { isFault, labelled, MISFIT, misfits } from '../trace/outcome-key.js'
import type { TraceEntry, TracedRun } from '../trace/traced-run.js'

export interface LabelledComparison extends Comparison {
  /** The outcome that it speaks for. */
  readonly outcome: string
}

export interface Decision {
  readonly call: TraceEntry
  readonly index: number
  /**
   * `answer`: the outcome is the answer's own doing. `rules`: the comparisons say all that it depends on.
   * `opaque`: they only point at what it may depend on. `fault`: some value made the node fail. `fixed`: only the
   * way by which the run came bears on it.
   */
  readonly kind: 'answer' | 'rules' | 'opaque' | 'fault' | 'fixed'
  readonly comparisons: readonly LabelledComparison[]
  readonly variables: readonly Variable[]
}

/** Whether it held in the run that it comes from. */
export const wasTrue = ({ subject, operator, value, strict }: Comparison): boolean =>
  holdsNatively(operator, subject.value, value.value, strict)

/** Whether the node picks among labels by code that no fact describes. */
export const isOpaque = ({ labels, facts }: CoreNode): boolean => labels.size > 1 && facts.tests.length === 0

/** Whether the outcome is one that these comparisons account for. */
function accountsFor(comparisons: readonly LabelledComparison[], outcome: string): boolean {
  const of = (wanted: string): LabelledComparison[] => comparisons.filter((comparison) => comparison.outcome === wanted)
  if (of(outcome).length > 0) return of(outcome).some(wasTrue)
  return comparisons.every((comparison) => !of(comparison.outcome).every(wasTrue))
}

const guessing = (subject: Provenance, operator: string, value: MaybeJson, outcome: string): LabelledComparison => ({
  subject,
  operator,
  value: fixed(value),
  strict: false,
  outcome,
})

/** The lengths that a map's list is tried with. One over the limit is tried too, if that is low. */
const COUNTS = [0, 1, 2, 3]
const MOST_ITEMS = 1000

function comparisonsAt(
  call: TraceEntry,
  provenance: ProvenanceTable,
): Pick<Decision, 'kind' | 'comparisons'> | undefined {
  const { node, graph, frame, snapshot, phase, outcome, result, request } = call
  const { tests, reads, child } = node.facts
  const fields = provenance.fieldsAt(frame, snapshot.step)
  const mattering = (origins: readonly Provenance[]): LabelledComparison[] =>
    origins.map((origin) => guessing(origin, MATTERS, undefined, ''))
  const read = (): Provenance[] => reads.map((lookup) => traceTerm(lookup, fields))

  if (outcome === MISFIT && E.isRight(result) && result.right.kind === 'done') {
    const { writes } = result.right
    const wrong = provenance.written(call).filter((_, at) => writes[at] && misfits(graph.schema, writes[at]))
    return { kind: 'fault', comparisons: mattering([blend(undefined, wrong)]) }
  }
  if (call.reply) return { kind: 'answer', comparisons: [] }
  if ((phase !== 'run' && request?.kind !== 'cache') || node.facts.fails) return undefined
  if (call.invariant?.maxVisits !== undefined) return undefined
  if (tests.length > 0) {
    const comparisons = tests.map(({ subject, operator, value, strict, label }) => ({
      subject: subject.kind === 'unknown' ? blend(undefined, read()) : traceTerm(subject, fields),
      operator,
      value: traceTerm(value, fields),
      strict,
      outcome: labelled(label),
    }))
    return { kind: accountsFor(comparisons, outcome) ? 'rules' : 'opaque', comparisons }
  }
  if (child?.over) {
    const length = filtered(traceTerm(child.over, fields), 'length')
    const { max_items } = snapshot.limits
    const counts = max_items < MOST_ITEMS ? [...COUNTS, max_items + 1] : COUNTS
    return { kind: 'opaque', comparisons: counts.map((count) => guessing(length, 'equals', count, `spawn ${count}`)) }
  }
  if (isOpaque(node) && outcome !== 'ask' && !node.executor.children) {
    const keys = new Set([...graph.schema.fields.keys(), ...Object.keys(snapshot.state), 'input'])
    const seen = reads.length > 0 ? read() : [...keys].filter((key) => !isReserved(key)).map(fields)
    const byName = [...node.labels.keys()].flatMap((label) =>
      seen.map((origin) => guessing(origin, 'equals', label, labelled(label))),
    )
    return { kind: 'opaque', comparisons: [...byName, ...mattering([...seen, blend(undefined, [])])] }
  }
  if (isFault(outcome)) return { kind: 'fault', comparisons: mattering([blend(undefined, read())]) }
  return undefined
}

export function listDecisions({ calls }: TracedRun, provenance: ProvenanceTable): Decision[] {
  return calls.flatMap((call, index) => {
    const found = comparisonsAt(call, provenance)
    if (!found) return []
    const sides = found.comparisons.flatMap(({ subject, value }) => [subject, value])
    const kind = found.kind !== 'answer' && sides.every(isFixed) ? 'fixed' : found.kind
    return [{ call, index, ...found, kind, variables: sides.flatMap(listVariables) }]
  })
}

/** The earlier decisions that share a variable with these, or with one another. */
export function findDependent(variables: readonly Variable[], earlier: readonly Decision[]): Decision[] {
  const found = new Set<Decision>()
  const pending = new Map(variables.map((variable) => [toVariableId(variable), variable]))
  const open = earlier.filter((decision) => decision.variables.length > 0)
  for (const variable of pending.values())
    for (const decision of open) {
      if (found.has(decision) || !decision.variables.some((other) => overlap(variable, other))) continue
      found.add(decision)
      for (const other of decision.variables) pending.set(toVariableId(other), other)
    }
  return open.filter((decision) => found.has(decision))
}
