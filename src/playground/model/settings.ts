// A node's settings as the rows of a form, and what its templates may refer to.
import { providedTo } from '../../dialects/native/fields.js'
import type { Graph } from '../../machine/model/graph.js'
import { isReserved, type State } from '../../state/field.js'
import type { DocumentPath } from '../../value/finding.js'
import { type MaybeJson, isList, isObject, type Json } from '../../value/json.js'
import type { EditorField, TypedField } from '../editor/scope.js'
import { enterChild, inferField, inferGiven, inferLocal, type TermContext } from './infer-fields.js'
import { isWithin } from './outline.js'
import { isBuiltIn, listUsedFields } from './schema.js'

export type SettingRow = {
  /** The place inside the node. */
  readonly at: DocumentPath
  readonly label: string
} & (
  | { readonly kind: 'template'; readonly value: string }
  | { readonly kind: 'scalar'; readonly value: string | number | boolean }
  | { readonly kind: 'fixed'; readonly value: Json }
)

const TEXT_SETTINGS = new Set(
  'prompt system message messages reply fail query url headers body to cc bcc subject text'.split(' '),
)
/** Settings that are templates, or hold them, even while they have no reference yet. */
const TEMPLATED = new Set([...TEXT_SETTINGS, 'set', 'value', 'arguments', 'input', 'result'])
const NEVER_TEMPLATED = new Set(['schema', 'workflow', 'next', 'on_error'])
const UNSHOWN = new Set(['id', 'type', 'position'])

/**
 * A list or an object has a row for each member only if it holds a template. `shown` is the rows of the last call: one
 * of those stays while its last reference is retyped.
 */
export function listSettings(node: MaybeJson, shown: readonly SettingRow[] = []): SettingRow[] {
  function flatten(value: Json, at: DocumentPath, label: string, templated: boolean): SettingRow[] {
    const referring = templated || JSON.stringify(value).includes('{{')
    if (typeof value === 'string' && referring) return [{ at, label, kind: 'template', value }]
    if (typeof value !== 'object') return [{ at, label, kind: 'scalar', value }]
    const members = isList(value) ? [...value.entries()] : Object.entries(value ?? {})
    const wasOpen = shown.some((row) => row.at.length > at.length && isWithin(row.at, at))
    if (!(referring || wasOpen) || members.length === 0) return [{ at, label, kind: 'fixed', value }]
    return members.flatMap(([step, member]) => flatten(member, [...at, step], `${label}.${step}`, templated))
  }
  const listRows = (settings: MaybeJson, at: DocumentPath): SettingRow[] =>
    Object.entries(isObject(settings) ? settings : {}).flatMap(([key, value]): SettingRow[] => {
      if (at.length === 0 && UNSHOWN.has(key)) return []
      // The other dialects keep a node's settings in `data`.
      if (at.length === 0 && key === 'data') return listRows(value, [key])
      if (NEVER_TEMPLATED.has(key)) return [{ at: [...at, key], label: key, kind: 'fixed', value }]
      return flatten(value, [...at, key], key, TEMPLATED.has(key))
    })
  return listRows(node, [])
}

/** Whether a template's box may also hold a number, as `value` and `timeout` may. */
export const takesNumber = ({ at: [setting] }: SettingRow, dialect: string | undefined): boolean =>
  dialect === 'native' && !TEXT_SETTINGS.has(String(setting))

/** `more` names what an open state is known to hold, beside the fields that its workflow uses. */
function listFields(graph: Graph, more: readonly string[]): EditorField[] {
  const { fields, open } = graph.declared ?? graph.schema
  const declared = [...fields].map(([name, { type, reducer }]) => ({
    name,
    help: reducer === 'replace' ? type : `${type}, ${reducer}`,
  }))
  const others = open ? new Set([...listUsedFields(graph), ...more]) : []
  return [...declared, ...[...others].filter((name) => !fields.has(name)).map((name) => ({ name }))]
}

function listLocals(context: TermContext, [setting]: DocumentPath): TypedField[] {
  const { facts } = context.node
  const local = (name: string, help: string): TypedField => ({
    name,
    help,
    local: true,
    inferred: () => inferLocal(name, context),
  })
  const answering = setting === 'set' && facts.type !== 'set_state'
  return [
    ...(answering ? [local('answer', "the node's result"), local('meta', 'what came with the answer')] : []),
    ...(setting === 'input' && facts.child?.over ? [local('item', 'the item'), local('index', 'its index')] : []),
  ]
}

/** Reserved keys, and fields that no node writes, are allowed but not offered: they would crowd the list. */
export function listNamesInScope(
  context: TermContext,
  at: DocumentPath,
  dialect: string | undefined,
  state: State = {},
): { readonly fields: readonly TypedField[]; readonly open: boolean } {
  const { node } = context
  const readsChild = at[0] === 'result'
  const reader = (readsChild ? enterChild(context) : undefined) ?? context
  const graph = readsChild ? (node.child ?? node.graph) : node.graph
  const isRare = (name: string): boolean => isReserved(name) || graph.schema.unlisted?.has(name) === true
  const own = dialect === 'native' ? [...providedTo(node.name).keys()].map((name) => ({ name })) : []
  const fields = [...listFields(graph, [...inferGiven(reader).keys(), ...Object.keys(state)]), ...own].map((field) => ({
    ...field,
    ...(isBuiltIn(field.name, graph.nodes) && { help: 'kept by stepfold' }),
    hidden: isRare(field.name),
    inferred: () => inferField(field.name, reader),
  }))
  return { fields: [...(dialect === 'native' ? listLocals(context, at) : []), ...fields], open: graph.schema.open }
}
