// What the user says has changed, and what that means for the names and the state of one frame.
import type { Graph } from '../machine/model/graph.js'
import { type NewNames, renameKeys } from '../machine/model/notes.js'
import { LOOP_COUNTS } from '../nodes/types/loop.js'
import type { State } from '../state/field.js'
import { isObject, type Json } from '../value/json.js'

/** What was renamed. Inside a child workflow, write the old name as `caller/name`, and the new one bare. */
export interface Renames<Value = unknown> {
  /** Old node id to new. */
  readonly nodes?: Readonly<Record<string, string>>
  /** Old field to new, or to null to drop its value. */
  readonly fields?: Readonly<Record<string, string | null>>
  /** Values for fields that are unset, by their new names. One that is set keeps its value. */
  readonly fill?: Readonly<Record<string, Value>>
}

export type Changes = { readonly [K in keyof Renames]-?: ReadonlyMap<string, NonNullable<Renames<Json>[K]>[string]> }

export const toChanges = ({ nodes = {}, fields = {}, fill = {} }: Renames<Json>): Changes => ({
  nodes: new Map(Object.entries(nodes)),
  fields: new Map(Object.entries(fields)),
  fill: new Map(Object.entries(fill)),
})

/** The changes whose names begin with a caller's, less that. */
export function changesBeneath({ nodes, fields, fill }: Changes, prefix: string): Changes {
  const beneath = <A>(names: ReadonlyMap<string, A>): Map<string, A> =>
    new Map([...names].flatMap(([name, to]) => (name.startsWith(prefix) ? [[name.slice(prefix.length), to]] : [])))
  return { nodes: beneath(nodes), fields: beneath(fields), fill: beneath(fill) }
}

export function toNewNames({ fieldsNamedAfter }: Graph, changes: Changes): NewNames {
  const withNodes = [...changes.nodes].flatMap(([from, to]) => {
    const renamed = fieldsNamedAfter(to)
    return fieldsNamedAfter(from).map((key, index) => [key, renamed[index] ?? key] as const)
  })
  const fields = new Map([...withNodes, ...changes.fields])
  return {
    node: (id) => changes.nodes.get(id) ?? id,
    field: (key) => (fields.has(key) ? (fields.get(key) ?? null) : key),
  }
}

/** The loops' counts are kept by node id. */
export const moveValue = (names: NewNames, key: string, value: Json): Json =>
  key === LOOP_COUNTS && isObject(value) ? renameKeys(value, names.node) : value

/** A state under its new names. Fields that it lacks get what the user fills in, or else their defaults. */
export function moveState(
  { graph, changes, names }: { readonly graph: Graph; readonly changes: Changes; readonly names: NewNames },
  state: State,
): State {
  const moved = new Map(Object.entries(renameKeys(state, names.field)))
  const defaults = [...graph.schema.fields].map(([key, field]) => [key, field.default] as const)
  const filled = [...changes.fill].filter(([key]) => !key.includes('/') || graph.schema.fields.has(key))
  for (const [key, value] of [...filled, ...defaults]) if (value !== undefined && !moved.has(key)) moved.set(key, value)
  return Object.fromEntries([...moved].map(([key, value]) => [key, moveValue(names, key, value)]))
}
