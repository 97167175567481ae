// Writes the document, and takes out of it all that is code: predicates, refinements and the functions of nodes.
import type { StandardSchemaV1 } from '@standard-schema/spec'
import * as E from 'fp-ts/lib/Either.js'
import type { Predicate } from '../nodes/define.js'
import { decisionKey } from '../nodes/types/route.js'
import { errorKey } from '../nodes/wrappers/effect.js'
import { describe, getOwn, isList, isObject, type Json, type JsonObject } from '../value/json.js'
import {
  type FieldTraits,
  FUNCTION_PREFIX,
  type FunctionSettings,
  type NodeFunction,
  toToolNode,
} from './function-node.js'
import { type ConvertedSchema, convertSchema, isStandardSchema, REFINEMENT } from './schemas.js'

export type Settings = Readonly<Record<string, unknown>>
export type NodeSettings = Settings & { readonly id: string }

export interface Parts {
  readonly document: JsonObject
  readonly predicates: Readonly<Record<string, Predicate>>
  readonly tools?: Readonly<Record<string, NodeFunction>>
}

/** A part of the document, and the code that it names. */
interface Written {
  readonly json: Settings
  readonly predicates?: Parts['predicates']
  readonly tools?: Parts['tools']
}

/** For what no document can say, and `load` therefore cannot refuse. */
function refuse(place: string, reason: string): never {
  throw Object.assign(new Error(`${place}: ${reason}`), { code: 'WORKFLOW_INVALID' })
}

const convertAt = (place: string, schema: StandardSchemaV1): ConvertedSchema =>
  E.getOrElse<string, ConvertedSchema>((reason) => refuse(place, reason))(convertSchema(schema))

/** Settings whose `schema` is JSON. `place` is also the name of its refinement. */
function withJsonSchema(settings: Settings, place: string): Written {
  if (!isStandardSchema(settings['schema'])) return { json: settings }
  const { jsonSchema, refinement } = convertAt(place, settings['schema'])
  if (!refinement) return { json: { ...settings, schema: jsonSchema } }
  return { json: { ...settings, schema: { ...jsonSchema, [REFINEMENT]: place } }, predicates: { [place]: refinement } }
}

const FIELD_TYPES: Readonly<Record<string, string>> = {
  string: 'string',
  number: 'number',
  integer: 'integer',
  boolean: 'boolean',
  object: 'object',
  array: 'list',
}

function writeField(key: string, declared: unknown): Written & FieldTraits {
  const field = (isStandardSchema(declared) ? { schema: declared } : declared) as Settings
  const isReduced = isObject(field) && (field['reducer'] ?? 'replace') !== 'replace'
  const typed = isObject(field) ? field['schema'] : undefined
  if (!isStandardSchema(typed)) return { json: field, isReduced, takesNull: true }
  const { json, predicates } = withJsonSchema(field, `state.${key}.schema`)
  const { type: named, default: first } = json['schema'] as JsonObject
  const type = (typeof named === 'string' && getOwn(FIELD_TYPES, named)) || 'any'
  const takesNull = type === 'any' && !('issues' in typed['~standard'].validate(null))
  return { json: { type, ...(first !== undefined && { default: first }), ...json }, predicates, isReduced, takesNull }
}

/** A handler checks a model's call against the JSON Schema alone, so a refinement would be lost. */
function writeOfferedTool(tool: unknown, place: string): unknown {
  if (!isObject(tool) || !isStandardSchema(tool['parameters'])) return tool
  const { jsonSchema, refinement } = convertAt(place, tool['parameters'])
  return refinement
    ? refuse(place, 'JSON Schema cannot say all of this schema. Give the tool to aiHandlers, and only its name here.')
    : { ...tool, parameters: jsonSchema }
}

const renameRefinement = (holder: JsonObject, prefix: string): JsonObject => {
  const { schema } = holder
  const name = isObject(schema) ? schema[REFINEMENT] : undefined
  return isObject(schema) && typeof name === 'string'
    ? { ...holder, schema: { ...schema, [REFINEMENT]: prefix + name } }
    : holder
}

const renameFunction = (name: string, prefix: string): string =>
  name.startsWith(FUNCTION_PREFIX) ? FUNCTION_PREFIX + prefix + name.slice(FUNCTION_PREFIX.length) : name

/** A child's code is named after its caller, so that the names of two children cannot collide. */
function prefixCodeNames(document: Json, prefix: string): Json {
  if (!isObject(document) || !isList(document['nodes'])) return document
  const nodes = document['nodes'].map((given) => {
    if (!isObject(given)) return given
    const node = renameRefinement(given, prefix)
    const { type, predicate, workflow, name } = node
    if (type === 'route' && typeof predicate === 'string') return { ...node, predicate: prefix + predicate }
    if (type === 'tool' && typeof name === 'string') return { ...node, name: renameFunction(name, prefix) }
    return (type === 'call' || type === 'map') && workflow
      ? { ...node, workflow: prefixCodeNames(workflow, prefix) }
      : node
  })
  if (!isObject(document['state'])) return { ...document, nodes }
  const fields = Object.entries(document['state']).map(
    ([key, field]) => [key, isObject(field) ? renameRefinement(field, prefix) : field] as const,
  )
  return { ...document, state: Object.fromEntries(fields), nodes }
}

const renameKeys = <A>(members: Readonly<Record<string, A>>, rename: (key: string) => string): Record<string, A> =>
  Object.fromEntries(Object.entries(members).map(([key, member]) => [rename(key), member]))

const isBuilt = (value: unknown): value is Parts => isObject(value) && 'document' in value && 'predicates' in value

function writeNode(node: NodeSettings, fields: ReadonlyMap<string, FieldTraits>): Written {
  const { id, type, predicate, workflow, tools } = node
  if (typeof predicate === 'function')
    return { json: { ...node, predicate: id }, predicates: { [id]: predicate as Predicate } }
  if (isBuilt(workflow))
    return {
      json: { ...node, workflow: prefixCodeNames(workflow.document, `${id}/`) },
      predicates: renameKeys(workflow.predicates, (name) => `${id}/${name}`),
      tools: renameKeys(workflow.tools ?? {}, (name) => renameFunction(name, `${id}/`)),
    }
  if (type === FUNCTION_PREFIX) {
    const { reads, writes, run, ...shared } = node as NodeSettings & FunctionSettings
    if (typeof run !== 'function') refuse(`nodes.${id}.run`, `Expected a function, found ${describe(run)}.`)
    const { settings, tool } = toToolNode(id, { reads, writes, run }, fields)
    return { json: { ...shared, ...settings }, tools: { [settings.name]: tool } }
  }
  const offered = isList(tools) && {
    tools: tools.map((tool, at) => writeOfferedTool(tool, `nodes.${id}.tools.${at}.parameters`)),
  }
  return withJsonSchema({ ...node, ...offered }, `nodes.${id}.schema`)
}

/** The fields that need no declaration, which a function node gets with the rest. */
function findImpliedFields(nodes: readonly NodeSettings[]): [string, FieldTraits][] {
  const keys = nodes.flatMap(({ id, type, on_error }) => [
    ...(type === 'route' || type === 'decide' ? [decisionKey(id)] : []),
    ...(on_error === undefined ? [] : [errorKey(id)]),
  ])
  return ['reply', ...keys].map((key) => [key, { isReduced: false, takesNull: false }])
}

export function writeDocument(head: Settings, state: Settings, nodes: readonly NodeSettings[]): Required<Parts> {
  const fields = Object.entries(state).map(([key, declared]) => [key, writeField(key, declared)] as const)
  const traits = new Map([...findImpliedFields(nodes), ...fields])
  const written = nodes.map((node) => writeNode(node, traits))
  const all = [...fields.map(([, field]) => field), ...written]
  const document = {
    ...head,
    state: Object.fromEntries(fields.map(([key, { json }]) => [key, json])),
    nodes: written.map(({ json }) => json),
  }
  return {
    document: document as JsonObject,
    predicates: Object.fromEntries(all.flatMap(({ predicates = {} }) => Object.entries(predicates))),
    tools: Object.fromEntries(all.flatMap(({ tools = {} }) => Object.entries(tools))),
  }
}
