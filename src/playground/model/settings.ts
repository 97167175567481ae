// A node's settings as the rows of a form, and what its templates may refer to.
import { providedTo } from '../../dialects/native/fields.js'
import type { Graph } from '../../machine/model/graph.js'
import { isReserved, type State } from '../../state/field.js'
import type { DocumentPath } from '../../value/finding.js'
import { type MaybeJson, isList, isObject, type Json } from '../../value/json.js'
import type { EditorField, EditorOptions } from '../editor/scope.js'
import type { DrawnNode } from './outline.js'
import { listUsedFields } from './schema.js'

export type SettingRow = {
  /** The place inside the node. */
  readonly at: DocumentPath
  readonly label: string
} & (
  | { readonly kind: 'template'; readonly value: string }
  | { readonly kind: 'scalar'; readonly value: string | number | boolean }
  | { readonly kind: 'fixed'; readonly value: Json }
)

/** Settings that are templates, or hold them, even while they have no reference yet. */
const TEMPLATED = new Set(
  'prompt system message messages reply fail query url headers body to cc bcc subject text set value arguments input result'.split(
    ' ',
  ),
)
const NEVER_TEMPLATED = new Set(['schema', 'workflow', 'next', 'on_error'])
const UNSHOWN = new Set(['id', 'type', 'position'])

function flattenSetting(value: Json, at: DocumentPath, label: string, templated: boolean): SettingRow[] {
  const referring = templated || JSON.stringify(value).includes('{{')
  if (typeof value === 'string' && referring) return [{ at, label, kind: 'template', value }]
  if (typeof value !== 'object') return [{ at, label, kind: 'scalar', value }]
  const members = isList(value) ? [...value.entries()] : Object.entries(value ?? {})
  if (!referring || members.length === 0) return [{ at, label, kind: 'fixed', value }]
  return members.flatMap(([step, member]) => flattenSetting(member, [...at, step], `${label}.${step}`, templated))
}

/** The other dialects keep a node's settings in `data`. */
export function listSettings(node: MaybeJson, at: DocumentPath = []): SettingRow[] {
  return Object.entries(isObject(node) ? node : {}).flatMap(([key, value]): SettingRow[] => {
    if (at.length === 0 && UNSHOWN.has(key)) return []
    if (at.length === 0 && key === 'data') return listSettings(value, [key])
    if (NEVER_TEMPLATED.has(key)) return [{ at: [...at, key], label: key, kind: 'fixed', value }]
    return flattenSetting(value, [...at, key], key, TEMPLATED.has(key))
  })
}

function listFields(graph: Graph, state: State): EditorField[] {
  const { fields, open } = graph.schema
  const declared = [...fields].map(([name, { type, reducer }]) => ({
    name,
    help: reducer === 'replace' ? type : `${type}, ${reducer}`,
  }))
  const others = open ? new Set([...listUsedFields(graph), ...Object.keys(state)]) : []
  return [...declared, ...[...others].filter((name) => !fields.has(name)).map((name) => ({ name }))]
}

function listLocals({ facts }: DrawnNode, [setting]: DocumentPath): EditorField[] {
  const local = (name: string, help: string): EditorField => ({ name, help, local: true })
  const answering = setting === 'set' && facts.type !== 'set_state'
  return [
    ...(answering ? [local('answer', "the node's result"), local('meta', 'what came with the answer')] : []),
    ...(setting === 'input' && facts.child?.over ? [local('item', 'the item'), local('index', 'its index')] : []),
  ]
}

/** Rare names are allowed but not offered, as they would crowd the list: reserved keys, and unused `error_` fields. */
export function listNamesInScope(
  node: DrawnNode,
  at: DocumentPath,
  dialect: string | undefined,
  state: State = {},
): Pick<EditorOptions, 'fields' | 'open'> {
  const graph = at[0] === 'result' ? (node.child ?? node.graph) : node.graph
  const inUse = new Set(listUsedFields(graph))
  const isRare = (name: string): boolean => isReserved(name) || (/^(decision|error)_/.test(name) && !inUse.has(name))
  const own = dialect === 'native' ? [...providedTo(node.name).keys()].map((name) => ({ name })) : []
  const fields = [...listFields(graph, state), ...own].map((field) => ({ ...field, hidden: isRare(field.name) }))
  return { fields: [...(dialect === 'native' ? listLocals(node, at) : []), ...fields], open: graph.schema.open }
}
