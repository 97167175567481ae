// The shape of a Superstep document, saved or exported.
import * as C from '../../value/codec.js'
import { canonical, describe, isList, isObject, type Json, type JsonObject, type MaybeJson } from '../../value/json.js'
import { createMemberReader, type Members } from './lenient-decode.js'
import type { Origin, Report } from './report.js'

export interface Declared extends Origin {
  readonly name: string
  readonly type: string
  readonly reducer: string
}

export interface ParsedNode extends Origin {
  readonly id: string
  readonly type: string
  readonly data: JsonObject
}

export interface Edge extends Origin {
  /** Its id as JSON text. All edges without one have the same. */
  readonly id: string
  readonly source: string
  readonly target: string
  readonly label?: string
}

export interface Workflow extends Origin {
  readonly fields: readonly Declared[]
  readonly nodes: readonly ParsedNode[]
  readonly edges: readonly Edge[]
}

const FORMATS: readonly MaybeJson[] = ['superstep/template', 'langgraph-studio/template']

const isExport = (document: JsonObject): boolean => FORMATS.includes(document['format'])

const OWN_TYPES: readonly MaybeJson[] = ['end', 'foreach', 'retriever', 'subgraph', 'decision', 'email', 'dataset']
const OWN_SETTINGS = ['output_field', 'field', 'input_fields']

const isOwnNode = ({ type, data }: JsonObject): boolean =>
  OWN_TYPES.includes(type) || (isObject(data) && OWN_SETTINGS.some((key) => Object.hasOwn(data, key)))

/** A Studio graph has `nodes` and `edges` too, but no list of fields, and it ends in `stop`. */
export function recognises(document: JsonObject): boolean {
  const { nodes, state } = document
  if (isExport(document)) return true
  if (!isList(nodes)) return false
  const objects = nodes.filter(isObject)
  return isList(state) || (objects.some(isOwnNode) && !objects.some(({ type }) => type === 'stop'))
}

/** Reads what can be read of a document, so that all its faults are told at once. */
export function readWorkflow(document: Json, workflow: string | undefined, report: Report): Workflow | undefined {
  const exported = isObject(document) && isExport(document)
  const body = exported ? document['workflow'] : document
  const origin = { at: exported ? ['workflow'] : [], workflow }
  if (!isObject(body)) {
    const message = `Expected a workflow, an object with "state", "nodes" and "edges"; found ${describe(body)}.`
    return void report('WORKFLOW_INVALID', message, origin)
  }
  const membersAt = (object: JsonObject, code: string, where: Origin): Members =>
    createMemberReader(object, (message, key) => report(code, message, where, { key }))

  const section = <A>(
    name: string,
    code: string,
    read: (members: Members, where: Origin, entry: JsonObject) => A | undefined,
  ): A[] =>
    (membersAt(body, 'WORKFLOW_INVALID', origin).optional(name, C.list(C.json)) ?? []).flatMap((entry, index) => {
      const where = { at: [...origin.at, name, index], workflow }
      if (isObject(entry)) return read(membersAt(entry, code, where), where, entry) ?? []
      report(code, `Expected an object, found ${describe(entry)}.`, where)
      return []
    })

  return {
    ...origin,
    fields: section('state', 'WORKFLOW_INVALID', ({ optional }, where, { reducer }) => {
      const name = optional('name', C.name)
      const type = optional('type', C.text) ?? 'string'
      const named = !reducer ? 'replace' : C.text.is(reducer) ? reducer : canonical(reducer)
      return name === undefined ? undefined : { ...where, name, type, reducer: named }
    }),
    nodes: section('nodes', 'NODE_INVALID', ({ optional, required }, where) => {
      const [id, type = '', data = {}] = [required('id', C.name), required('type', C.name), optional('data', C.object)]
      return id === undefined ? undefined : { ...where, node: id, id, type, data }
    }),
    edges: section('edges', 'EDGE_INVALID', ({ required }, where, { id = null, label }) => {
      const [source, target] = [required('source', C.name), required('target', C.name)]
      if (source === undefined || target === undefined) return undefined
      return { ...where, id: canonical(id), source, target, label: C.name.is(label) ? label : undefined }
    }),
  }
}
