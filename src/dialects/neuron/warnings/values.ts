// Reads and rules that what is known of the state's values rules out, by Studio's meaning of the operators.
import type { TestFact } from '../../../analysis/facts.js'
import { createShapeFinder } from '../../../check/dataflow/abstract-values.js'
import type { Shape } from '../../../check/dataflow/shapes.js'
import { createSuppression } from '../../../check/error-suppression.js'
import { type IndexedGraph, indexGraph } from '../../../check/indexed-graph.js'
import type { Graph } from '../../../machine/model/graph.js'
import { isReserved } from '../../../state/field.js'
import { describe, type Json, quote } from '../../../value/json.js'
import { suggest } from '../../../value/suggest.js'
import type { Report } from '../../native/report.js'
import type { Canvas } from '../document.js'
import { asInstant } from '../instant.js'
import { anyText } from '../print.js'
import { findCastFault, holdsFor, readOperand } from '../rule.js'
import { asNumber, isContainer, lookUp } from '../values.js'

/** The default output keys. Unlike other keys that no node writes, they are hardly meant to come from the input. */
const OUTPUT_KEY =
  /^(?:(?:agent|llm|human)_response|(?:tool|mcp|invoke)_result|rag_context|child_output|parallel_results)$/

function warnOfUnwritten(
  { graph, nodes, writesByField, isLive }: IndexedGraph,
  given: (key: string) => boolean,
  report: Report,
): void {
  const isChild = graph.workflow !== undefined
  const advice = (key: string): string => suggest(key, writesByField.keys()).replace(' Known:', ' The nodes write')
  nodes.forEach(({ id, facts }, vertex) => {
    for (const { path, optional, at, span } of isLive(vertex) ? facts.reads : []) {
      const key = path[0]?.key ?? ''
      if (optional || writesByField.has(key) || given(key) || isReserved(key) || !(isChild || OUTPUT_KEY.test(key)))
        continue
      const message = `${quote(id)} reads ${quote(key)}, which no node writes${isChild ? ' and no state_map gives' : ''}.`
      report('READ_BEFORE_WRITE', message + advice(key), at, { node: id, span })
    }
  })
}

function whyNever({ subject, operator }: TestFact, rule: Json, shape: Shape): string | undefined {
  const holds = (found: Json): boolean => findCastFault(rule, found) !== undefined || holdsFor(rule, found)
  const { value, date } = readOperand(rule)
  if (/^[gl]te?$/.test(operator) && (date ? asInstant : asNumber)(value) === undefined)
    return date
      ? `${describe(value)} is no absolute date, and there is no clock here.`
      : `${describe(value)} is no number. To compare dates, set value_type to "date".`
  if (subject.kind !== 'state' || holds(null)) return undefined
  const path = quote(subject.path.map(({ key }) => key).join('.'))
  if (shape.length === 0 && subject.path.length > 1)
    return `${path} is always null. Text is never parsed: a model's answer has members only with "structured".`
  const values = shape.flatMap((option) => ('value' in option ? [option.value] : []))
  // A rule on one constant that the document sets itself is a setting, not a mistake.
  if (values.length > 1 && values.length === shape.length && !values.some(holds))
    return `${path} never has such a value.${suggest(anyText(value), values.map(anyText))}`
  const neverText = shape.every((option) =>
    'value' in option ? isContainer(option.value) : option.type === 'list' || option.type === 'object',
  )
  return operator === 'contains' && shape.length > 0 && neverText
    ? `${path} is a list or an object, and "contains" looks only in text.`
    : undefined
}

/** `given` says which keys a caller supplies. */
export function warnOfValues(canvas: Canvas, graph: Graph, given: (key: string) => boolean, report: Report): void {
  const survey = indexGraph(graph, createSuppression([]))
  warnOfUnwritten(survey, given, report)
  const shapes = createShapeFinder(survey, given)
  for (const node of survey.nodes)
    for (const test of node.facts.tests) {
      const inSettings = test.at.slice(node.facts.at.length + 1).map(String)
      const why = whyNever(
        test,
        lookUp(canvas.nodes.get(node.id)?.settings, inSettings),
        shapes.ofTerm(test.subject, node),
      )
      if (why)
        report('RULE_NEVER_HOLDS', `This rule of ${quote(node.id)} can never hold: ${why}`, test.at, { node: node.id })
    }
}
