// READ_NEVER_SET: reads that find nothing in any run.
import type { Lookup, Term } from '../../analysis/facts.js'
import { lookupsIn } from '../../analysis/terms.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { fieldOf } from '../../state/field.js'
import type { Finding } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import type { ShapeFinder, TermScope } from '../dataflow/abstract-values.js'
import { stepInto } from '../dataflow/shapes.js'
import { getFieldName, MOST_FINDINGS, type IndexedGraph, createWarning } from '../indexed-graph.js'
import { findMissingPaths, type MissingPath } from './missing-paths.js'

/** A field that no node writes is taken to come from the input, but for these. */
function explainUnwritten({ graph, writesByField }: IndexedGraph, key: string): string | undefined {
  if (writesByField.has(key)) return undefined
  const field = fieldOf(graph.schema, key)
  if (field?.private && field.default === undefined)
    return `${quote(key)} is private and no node writes it, so it is always unset. Write it, or give it a default.`
  if (key === 'state' && !graph.schema.fields.has(key))
    return (
      '"state" alone reads a field of that name, not the whole state. Name each field, as in {a: "{{a}}"}. ' +
      'If there is such a field, list it in "inputs".'
    )
  return undefined
}

/** `named` holds the references that another finding is about. */
export function findNeverSet(
  indexed: IndexedGraph,
  shapes: ShapeFinder,
  given: (key: string) => boolean,
  named: readonly Term[],
): Finding[] {
  const { graph, nodes, isLive, suppression } = indexed
  const hasErrors = nodes.some(suppression.hidesWrites)
  const findings: Finding[] = []
  const placeOf = ({ at, span }: Lookup): string => JSON.stringify([at, span])
  const reported = new Set(named.flatMap(lookupsIn).map(placeOf))

  function examine(terms: readonly Term[], scope: TermScope, node?: CoreNode): void {
    const unwritten = (lookup: Lookup): MissingPath[] => {
      const isOurs = lookup.kind === 'state' && !hasErrors && !given(getFieldName(lookup))
      const message = isOurs ? explainUnwritten(indexed, getFieldName(lookup)) : undefined
      return message === undefined ? [] : [{ lookup, message }]
    }
    for (const term of terms)
      for (const { lookup, message } of [
        ...lookupsIn(term).flatMap(unwritten),
        ...findMissingPaths(term, scope, shapes),
      ])
        if (findings.length < MOST_FINDINGS && reported.size < reported.add(placeOf(lookup)).size)
          findings.push(createWarning(graph, node, 'READ_NEVER_SET', message, lookup))
  }

  nodes.forEach((node, vertex) => {
    const { reads, writes, child } = node.facts
    if (!isLive(vertex)) return
    // `reads` has only the fields. What is read of an answer is in the terms that are written.
    examine([...reads, ...writes.map(({ term }) => term)], node, node)
    if (child?.over) examine([child.input], { item: stepInto(shapes.ofTerm(child.over, node)) }, node)
  })
  for (const { tests } of graph.invariants)
    examine(
      tests.flatMap(({ subject, value }) => [subject, value]),
      {},
    )
  return findings
}
