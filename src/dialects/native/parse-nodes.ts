// The first reading of a document's nodes: their ids, types and settings.
import * as E from 'fp-ts/lib/Either.js'
import type { NodeDefinition } from '../../nodes/define.js'
import * as C from '../../value/codec.js'
import { messageOf } from '../../value/fault.js'
import type { DocumentPath } from '../../value/finding.js'
import { describe, isObject, type Json, type JsonList, type JsonObject, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import { shapeOfNode } from './document.js'
import type { Report } from './report.js'

export interface ParsedNode {
  readonly id: string
  readonly type: string
  readonly at: DocumentPath
  readonly written: JsonObject
  readonly definition?: NodeDefinition
  /** The settings that can be compiled: those written, less any with an unknown name. Absent if they do not fit. */
  readonly settings?: JsonObject
  /** The labels that must be wired, if the node has labels and they are known. */
  readonly labels?: readonly string[]
}

export const aboutNode =
  (report: Report, node: string): Report =>
  (code, message, path, more) =>
    report(code, message, path, { node, ...more })

function readSettings(
  definition: NodeDefinition,
  written: JsonObject,
  at: DocumentPath,
  report: Report,
): Pick<ParsedNode, 'settings' | 'labels'> {
  const shape = shapeOfNode(definition)
  const decoded = C.decode(shape, written)
  let settings = written
  if (E.isLeft(decoded)) {
    for (const { path, message } of decoded.left) report('NODE_INVALID', message, [...at, ...path])
    // A misspelt setting does not hide the node's other faults.
    settings = Object.fromEntries(
      Object.entries(written).filter(
        ([key]) => Object.hasOwn(shape.required, key) || Object.hasOwn(shape.optional, key),
      ),
    )
    if (!shape.is(settings)) return {}
  }
  return { settings, labels: definition.labels && [...definition.labels(settings)] }
}

function parseNode(
  written: Json,
  at: DocumentPath,
  types: ReadonlyMap<string, NodeDefinition>,
  report: Report,
): ParsedNode | undefined {
  if (!isObject(written))
    return void report(
      'NODE_INVALID',
      `Expected a node, an object with "id" and "type"; found ${describe(written)}.`,
      at,
    )
  const { id, type } = written
  if (!C.name.is(id))
    return void report('NODE_INVALID', `A node needs an "id": text that is not empty. Found ${describe(id)}.`, [
      ...at,
      'id',
    ])
  const reportHere = aboutNode(report, id)
  const draft = { id, type: typeof type === 'string' ? type : '', at, written }
  const definition = types.get(draft.type)
  if (!definition) {
    const problem =
      typeof type === 'string' ? `Unknown node type ${quote(type)}.` : `A node needs a "type"; found ${describe(type)}.`
    reportHere('NODE_INVALID', problem + suggest(draft.type, types.keys()), [...at, 'type'])
    return draft
  }
  try {
    return { ...draft, definition, ...readSettings(definition, written, at, reportHere) }
  } catch (thrown) {
    reportHere('NODE_INVALID', `The definition of the type ${quote(draft.type)} is unusable: ${messageOf(thrown)}`, at)
    return draft
  }
}

/** The nodes that have an id of their own. The others are only reported. */
export function parseNodes(
  nodes: JsonList,
  at: DocumentPath,
  types: ReadonlyMap<string, NodeDefinition>,
  report: Report,
): ParsedNode[] {
  const drafts = new Map<string, ParsedNode>()
  nodes.forEach((written, index) => {
    const draft = parseNode(written, [...at, index], types, report)
    if (!draft) return
    if (!drafts.has(draft.id)) drafts.set(draft.id, draft)
    else
      report('DUPLICATE_ID', `Two nodes have the id ${quote(draft.id)}. Rename one.`, [...draft.at, 'id'], {
        node: draft.id,
      })
  })
  return [...drafts.values()]
}
