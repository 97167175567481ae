// TYPE_MISMATCH and RULE_NEVER_HOLDS: values that cannot fit where they go, and comparisons that nothing satisfies.
import { holds, type Operator, Rule } from '../../condition/rule.js'
import type { Term, TestFact } from '../../analysis/facts.js'
import { listMembers } from '../../analysis/terms.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { type Field, fieldOf, type FieldType, fits, REDUCED_TYPE, TYPE_NAMES } from '../../state/field.js'
import type { Finding, DocumentPath } from '../../value/finding.js'
import { describe, type Json, quote } from '../../value/json.js'
import { print } from '../../value/print.js'
import { nearest } from '../../value/suggest.js'
import { getChildGraph } from '../dataflow/calls.js'
import type { ShapeFinder } from '../dataflow/abstract-values.js'
import { describeShape, type Option, type Shape } from '../dataflow/shapes.js'
import { findMissingPaths } from './missing-paths.js'
import { MOST_FINDINGS, type IndexedGraph, createWarning } from '../indexed-graph.js'

const isNumeric = (type: FieldType): boolean => type === 'number' || type === 'integer'

const mayFit = (wanted: FieldType, option: Option): boolean =>
  'value' in option
    ? fits(wanted, option.value)
    : wanted === 'any' ||
      option.type === 'any' ||
      option.type === wanted ||
      (isNumeric(wanted) && isNumeric(option.type))

/** The type that a write must have. Anything can be appended. */
export function typeWritten({ type, reducer }: Field, reset = false): FieldType {
  if (reset || reducer === 'replace') return type
  return reducer === 'append' ? 'any' : type === 'any' ? REDUCED_TYPE[reducer] : type
}

function chooseAdvice(term: Term, { facts }: CoreNode): string {
  const isPlainAnswer = term.kind === 'local' && facts.schema === undefined && facts.answer?.kind === 'unknown'
  if (isPlainAnswer && facts.answer.type === 'string')
    return "Text is never parsed: ask for structured output, or change the field's type."
  if (term.kind === 'text') return 'Only a reference that stands alone keeps the type of its value.'
  return 'Nothing is converted: change the value, or the type.'
}

export function findTypeMismatches(
  { graph, nodes, isLive, suppression }: IndexedGraph,
  shapes: ShapeFinder,
): Finding[] {
  const findings: Finding[] = []
  function expect(node: CoreNode, term: Term, type: FieldType, what: string, at: DocumentPath): void {
    const shape = type === 'any' || findings.length === MOST_FINDINGS ? [] : shapes.ofTerm(term, node)
    if (shape.length === 0 || shape.some((option) => mayFit(type, option))) return
    const message = `${what} must be ${TYPE_NAMES[type]}, but ${quote(node.name ?? node.id)} gives ${describeShape(shape)}.`
    findings.push(createWarning(graph, node, 'TYPE_MISMATCH', `${message} ${chooseAdvice(term, node)}`, { at }))
  }
  nodes.forEach((node, vertex) => {
    if (!isLive(vertex) || suppression.hidesWrites(node)) return
    const { writes, child, at } = node.facts
    for (const write of writes) {
      const field = suppression.hidesField(write.key) ? undefined : fieldOf(graph.declared ?? graph.schema, write.key)
      if (field)
        expect(node, write.term, typeWritten(field, write.reset), `A value written to ${quote(write.key)}`, write.at)
    }
    if (child?.over) expect(node, child.over, 'list', 'What is mapped over', 'at' in child.over ? child.over.at : at)
    for (const [key, term] of listMembers(child?.input) ?? []) {
      const type = getChildGraph(node)?.schema.fields.get(key)?.type ?? 'any'
      expect(node, term, type, `The child's input ${quote(key)}`, [...at, 'input', key])
    }
  })
  return findings
}

const EXTREMES: readonly Json[] = [
  true,
  false,
  'true',
  'false',
  1,
  Number.MAX_VALUE,
  -Number.MAX_VALUE,
  `-${'9'.repeat(309)}`,
  '9'.repeat(309),
  '0000-01-01',
  '9999-12-31T23:59:59.999',
  [0],
  { a: 0 },
]

/** If any value of a type satisfies a comparison with `value`, one of these does. */
function listTrialValues(option: Option, value: Json): readonly Json[] {
  if ('value' in option) return [option.value]
  const number = typeof value === 'string' && Number.isFinite(Number(value)) ? [Number(value)] : []
  return [value, print(value), [value], ...number, ...EXTREMES].filter((trial) => fits(option.type, trial))
}

function explainNeverHolds({ subject, value, strict }: TestFact, operator: Operator, shape: Shape): string | undefined {
  if (value.kind !== 'constant' || subject.kind !== 'state') return undefined
  const mayHold = (options: Shape): boolean =>
    [null, ...options.flatMap((option) => listTrialValues(option, value.value))].some((trial) =>
      holds(operator, trial, value.value, strict),
    )
  // A rule on a flag or a switch that the document sets itself is a setting, not a mistake.
  const isSetting =
    shape.length === 0
      ? subject.path.length === 1 && subject.filters.length === 0
      : shape.length === 1 && shape.every((option) => 'value' in option)
  if (isSetting || mayHold(shape)) return undefined
  if (!mayHold([{ type: 'any' }]))
    return `${quote(operator)} compares numbers or ISO dates, and its value is ${describe(value.value)}.`
  const path = quote(subject.path.map(({ key }) => key).join('.'))
  if (shape.length === 0) return `${path} is always missing or null.`
  const texts = shape.flatMap((option) => ('value' in option && typeof option.value === 'string' ? [option.value] : []))
  const meant = typeof value.value === 'string' ? nearest(value.value, texts) : undefined
  const test = quote(operator) + (value.value === null ? '' : ` ${describe(value.value)}`)
  const advice = meant === undefined ? 'Change the operator or the value.' : `Did you mean ${quote(meant)}?`
  return `${path}${subject.filters.length > 0 ? ', filtered,' : ''} is ${describeShape(shape)}, and the test is ${test}. ${advice}`
}

/** By the native meaning of the operators. Each finding comes with the subject of its rule. */
export function findUnsatisfiableRules(indexed: IndexedGraph, shapes: ShapeFinder): Map<Term, Finding> {
  const { graph, nodes, isLive, suppression } = indexed
  const findings = new Map<Term, Finding>()
  function examine(test: TestFact, owner: string, node?: CoreNode): void {
    const { operator, subject } = test
    if (findings.size === MOST_FINDINGS || !Rule.optional.operator.is(operator)) return
    const reason = explainNeverHolds(test, operator, shapes.ofTerm(subject, {}))
    if (reason === undefined) return
    const [missing] = findMissingPaths(subject, {}, shapes)
    const message = `This rule of ${quote(owner)} can never hold: ${missing?.message ?? reason}`
    findings.set(subject, createWarning(graph, node, 'RULE_NEVER_HOLDS', message, test))
  }
  nodes.forEach((node, vertex) => {
    if (isLive(vertex) && !suppression.hidesWrites(node))
      for (const test of node.facts.tests) examine(test, node.name ?? node.id, node)
  })
  for (const { id, tests } of graph.invariants) for (const test of tests) examine(test, id)
  return findings
}
