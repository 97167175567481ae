// What can be inferred about the state from the label that a rule gave.
import { holds, Rule } from '../../condition/rule.js'
import type { TestFact } from '../../analysis/facts.js'
import { isReserved, type State } from '../../state/field.js'
import { addTo } from '../../value/lists.js'
import { follow } from '../../value/path.js'
import { unionOver } from './solver.js'
import { getFieldName, type IndexedGraph, type EdgeGroup } from '../indexed-graph.js'

/** What a rule gives in a state, if it compares a plain path with a constant. */
function evaluateTest(state: State, { subject, operator, value, strict }: TestFact): boolean | undefined {
  if (subject.kind !== 'state' || subject.filters.length > 0 || value.kind !== 'constant') return undefined
  return Rule.optional.operator.is(operator)
    ? holds(operator, follow(state, subject.path), value.value, strict)
    : undefined
}

const testedKey = ({ subject }: TestFact): string => (subject.kind === 'state' ? getFieldName(subject) : '')

/** The fields that must be set when an edge group is taken, because a rule would have given another label without them. */
export function findGuardedFields(
  { nodes }: IndexedGraph,
  bitOf: (key: string) => bigint,
): (edgeGroup: EdgeGroup) => bigint {
  const tested = (tests: readonly TestFact[] = []): bigint => unionOver(tests, (test) => bitOf(testedKey(test)))
  const guards = nodes.map(({ facts: { tests } }) => {
    const needing = new Map<string, TestFact[]>()
    for (const test of tests) if (evaluateTest({}, test) === false) addTo(needing, test.label, test)
    // Where several labels would be taken on an unset field, the first of them wins.
    const lacking = tests.filter((test) => evaluateTest({}, test) === true)
    return { needing, unsetLabel: lacking[0]?.label, otherwise: tested(lacking) }
  })
  return ({ source, label }) => {
    const guard = guards[source]
    if (!guard || label === undefined) return 0n
    return tested(guard.needing.get(label)) | (label === guard.unsetLabel ? 0n : guard.otherwise)
  }
}

/** Whether a loop's rule may hold before the first pass. One about a field that the workflow writes is taken not to. */
export function mayHoldAtOnce(
  { graph, writesByField }: IndexedGraph,
  test: TestFact,
  given: (key: string) => boolean,
): boolean {
  const key = testedKey(test)
  if (given(key) || !(writesByField.has(key) || isReserved(key))) return true
  const first = graph.schema.fields.get(key)?.default
  return evaluateTest(first === undefined ? {} : { [key]: first }, test) === true
}
