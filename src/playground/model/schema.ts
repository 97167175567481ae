// The state's fields as a document declares them, and the edits that change them.
import type { Graph } from '../../machine/model/graph.js'
import { decisionKey } from '../../nodes/types/route.js'
import { errorKey } from '../../nodes/wrappers/effect.js'
import { valueAt } from '../../source/locate.js'
import type { Source } from '../../source/source.js'
import { FIELD_TYPES, isReserved } from '../../state/field.js'
import type { DocumentPath } from '../../value/finding.js'
import { type MaybeJson, isList, isObject, type Json } from '../../value/json.js'
import type { Edit } from './rewrite.js'

export interface Row {
  readonly name: string
  readonly type: string
  readonly reducer: string
  readonly at: DocumentPath
}

/** The fields that a document declares, in its own dialect. */
export interface Declarations {
  readonly rows: readonly Row[]
  readonly types: readonly string[]
  readonly add: (name: string) => Edit
  readonly rename: (row: Row, name: string) => Edit
}

function readText(field: MaybeJson, key: string, fallback: string): string {
  const value = isObject(field) ? field[key] : undefined
  return typeof value === 'string' ? value : fallback
}

const toRow = (name: string, field: Json, at: DocumentPath, type: string): Row => ({
  name,
  type: readText(field, 'type', type),
  reducer: readText(field, 'reducer', 'replace'),
  at,
})

/** Whether stepfold itself keeps this field: a reserved one, or the decision or the error of one of the nodes. */
export function isBuiltIn(name: string, nodes: { has: (id: string) => boolean }): boolean {
  const id = name.slice(name.indexOf('_') + 1)
  return isReserved(name) || (nodes.has(id) && [decisionKey(id), errorKey(id)].includes(name))
}

/** The user's fields that a workflow names, declared or not. */
export function listUsedFields({ nodes, inputs }: Graph): string[] {
  const facts = [...nodes.values()].map((node) => node.facts)
  const written = facts.flatMap(({ writes }) => writes.map(({ key }) => key))
  const read = facts.flatMap(({ reads }) => reads.flatMap(({ path }) => path[0]?.key ?? []))
  return [...new Set([...inputs, ...written, ...read])].filter((name) => !isBuiltIn(name, nodes))
}

/** Declaring the first field closes the state, so those in use are declared with it. */
function readNative(source: Source, inUse: readonly string[]): Declarations {
  const state = valueAt(source, ['state'])
  // In the order of the text: an object lists a name such as "1" first.
  const offset = (name: string): number => source.locate(['state', name]).start
  const rows = Object.entries(isObject(state) ? state : {}).sort(([a], [b]) => offset(a) - offset(b))
  return {
    rows: rows.map(([name, field]) => toRow(name, field, ['state', name], 'any')),
    types: FIELD_TYPES,
    add(name) {
      if (isObject(state)) return { op: 'set', at: ['state', name], value: { type: 'string' } }
      const value = Object.fromEntries([...inUse, name].map((key) => [key, { type: key === name ? 'string' : 'any' }]))
      return { op: 'set', at: ['state'], value }
    },
    rename: ({ at }, key) => ({ op: 'rename', at, key }),
  }
}

function readSuperstep(source: Source): Declarations {
  const at = isObject(valueAt(source, ['workflow'])) ? ['workflow', 'state'] : ['state']
  const state = valueAt(source, at)
  const fields = isList(state) ? state : []
  return {
    rows: fields.map((field, index) => toRow(readText(field, 'name', ''), field, [...at, index], 'string')),
    types: FIELD_TYPES.filter((type) => type !== 'any'),
    add(name) {
      const value = { name, type: 'string', reducer: 'replace' }
      return isList(state) ? { op: 'set', at: [...at, fields.length], value } : { op: 'set', at, value: [value] }
    },
    rename: (row, value) => ({ op: 'set', at: [...row.at, 'name'], value }),
  }
}

/** Undefined for a dialect that declares no fields. */
export const readDeclarations = (source: Source, dialect?: string, graph?: Graph): Declarations | undefined =>
  dialect === 'native'
    ? readNative(source, graph ? listUsedFields(graph) : [])
    : dialect === 'superstep'
      ? readSuperstep(source)
      : undefined
