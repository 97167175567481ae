// READ_BEFORE_WRITE: reads of a field that no path has written.
import { fieldOf } from '../../state/field.js'
import type { Finding } from '../../value/finding.js'
import { reportReads, type UnsetReads } from '../dataflow/unset-reads.js'
import { describeVertices, getFieldName, type NodeRead } from '../indexed-graph.js'

/** Whether a node writes a field from its own filtered value, as one does to tidy an input. */
const rewrites = ({ read, node: { facts } }: NodeRead): boolean =>
  read.filters.length > 0 &&
  facts.writes.some(({ key, term }) => key === getFieldName(read) && term.kind === 'state' && term.at === read.at)

export function findReadsBeforeWrite(unset: UnsetReads): Finding[] {
  const { indexed } = unset
  const { flow, schema } = indexed.graph
  return reportReads(unset, false, (nodeRead, key, writers) => {
    if (flow && rewrites(nodeRead) && !fieldOf(schema, key)?.private)
      return ['READ_MAYBE_UNSET', () => ' to rewrite it, but it is unset unless the input gives it. Write it earlier']
    const cause = (): string =>
      writers.every((writer) => writer === nodeRead.vertex)
        ? 'its own write comes after the read'
        : `it is written by ${describeVertices(indexed, writers)}, and no path leads from such a write to here`
    return ['READ_BEFORE_WRITE', () => `, which nothing has written by then: ${cause()}. Write it earlier`]
  })
}
