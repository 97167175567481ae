// SCHEMA_SUSPECT: the JSON Schema of a field or of an answer is usable, but probably a mistake.
import { findSchemaWarnings } from '../../json-schema/warnings.js'
import type { CoreNode } from '../../machine/model/graph.js'
import type { DocumentPath, Finding } from '../../value/finding.js'
import type { MaybeJson } from '../../value/json.js'
import { createWarning, type IndexedGraph, MOST_FINDINGS } from '../indexed-graph.js'

export function findSuspectSchemas({ graph, nodes }: IndexedGraph): Finding[] {
  const examine = (schema: MaybeJson, at: DocumentPath, node?: CoreNode): Finding[] =>
    (schema === undefined ? [] : findSchemaWarnings(schema)).map((message) =>
      createWarning(graph, node, 'SCHEMA_SUSPECT', message, { at: [...at, 'schema'] }),
    )
  // A node's path is its document's, then `nodes` and an index.
  const document = nodes[0]?.facts.at.slice(0, -2) ?? []
  return [
    ...[...graph.schema.fields].flatMap(([key, { schema }]) => examine(schema, [...document, 'state', key])),
    ...nodes.flatMap((node) => examine(node.facts.settings?.['schema'], node.facts.at, node)),
  ].slice(0, MOST_FINDINGS)
}
