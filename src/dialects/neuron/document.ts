// Opening a Studio file: its envelope, then its nodes and edges. Unknown members are ignored, as Studio ignores them.
import * as C from '../../value/codec.js'
import type { DocumentPath } from '../../value/finding.js'
import {
  describe,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type MaybeJson,
  pickKeys,
  quote,
} from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import type { Report } from '../native/report.js'
import { anyText } from './print.js'
import { getMember, isContainer, isTruthy } from './values.js'

const NODE_TYPES = [
  'start',
  'stop',
  'set_state',
  'condition',
  'switch',
  'loop',
  'fork',
  'join',
  'delay',
  'human',
  'llm',
  'agent',
  'intent_classifier',
  'rag',
  'tool',
  'mcp',
  'invoke',
  'run_workflow',
] as const

export type NodeType = (typeof NODE_TYPES)[number]

const NodeType = C.oneOf('node type', NODE_TYPES)

/** Whatever PHP can turn into text. */
export const Scalar = C.leaf<string | number | boolean>(
  'text or a number',
  { type: ['string', 'number', 'boolean'] },
  (value) => ['string', 'number', 'boolean'].includes(typeof value),
)

export interface Edge {
  readonly source: string
  readonly target: string
  /** The handle on which it leaves its source. */
  readonly handle: string
  readonly intoTools: boolean
  readonly at: DocumentPath
}

export interface StudioNode {
  readonly id: string
  readonly type: NodeType
  readonly title: MaybeJson
  /** Its `data`, less the nulls, which count as absent. */
  readonly settings: JsonObject
  /** The id of its saved agent or its child workflow, and the setting that gives it. */
  readonly link?: { readonly id: Json; readonly setting: string; readonly installed: boolean }
  /** The control edges that leave it, in the file's order. */
  readonly exits: readonly Edge[]
  /** The bindings that offer it a tool. */
  readonly offers: readonly Edge[]
  readonly at: DocumentPath
}

/** One Studio graph, as far as it could be read. */
export interface Canvas {
  /** In the file's order. */
  readonly nodes: ReadonlyMap<string, StudioNode>
  readonly edges: readonly Edge[]
  readonly at: DocumentPath
}

export const isBinding = ({ intoTools, handle }: Edge): boolean => intoTools || handle === 'toolset'

/** The place of a node's setting. */
export const settingPath = ({ at }: StudioNode, ...setting: DocumentPath): DocumentPath => [...at, 'data', ...setting]

/** Reports about a node, at the node itself or at a place inside its settings. */
export const about =
  (node: StudioNode, report: Report) =>
  (code: string, message: string, ...setting: DocumentPath): void =>
    report(code, message, setting.length === 0 ? node.at : settingPath(node, ...setting), { node: node.id })

export const isAgentFile = (document: MaybeJson): boolean =>
  isObject(getMember(document, 'meta')) && isObject(getMember(document, 'definition'))

export const hasStudioShape = (document: JsonObject): boolean =>
  isList(getMember(document['graph'], 'nodes')) ||
  (isList(document['nodes']) && isList(document['edges'])) ||
  isAgentFile(document)

/** PHP takes 0 and "0" for no id at all. */
const readId = (value: MaybeJson): string | undefined =>
  Scalar.is(value) && isTruthy(value) ? anyText(value) : undefined

/** Installing a template turns each `_ref` that its `meta` lists into the `_id` of what it installed. */
function readLink(type: NodeType, settings: JsonObject, meta: MaybeJson): StudioNode['link'] {
  if (type !== 'agent' && type !== 'run_workflow') return undefined
  const kind = type === 'agent' ? type : 'workflow'
  const [ref, id, listed] = [settings[`${kind}_ref`], settings[`${kind}_id`], getMember(meta, `${kind}s`)]
  if (ref !== undefined && isList(listed) && listed.includes(ref))
    return { id: ref, setting: `${kind}_ref`, installed: true }
  return id === undefined || id === '' ? undefined : { id, setting: `${kind}_id`, installed: false }
}

function listAt(graph: JsonObject, key: string, at: DocumentPath, report: Report): [Json, DocumentPath][] {
  const items = graph[key] ?? []
  if (isList(items)) return items.map((item, index) => [item, [...at, key, index]])
  report('WORKFLOW_INVALID', `Expected a list of ${key}, found ${describe(items)}.`, [...at, key])
  return []
}

type Unwired = StudioNode & { readonly exits: Edge[]; readonly offers: Edge[] }

/** `ids` gains the id of each node, even of one whose type is wrong, so that its edges are not reported too. */
function readNode(
  written: Json,
  at: DocumentPath,
  meta: MaybeJson,
  ids: Set<string>,
  report: Report,
): Unwired | undefined {
  const [id, type, data] = [readId(getMember(written, 'id')), getMember(written, 'type'), getMember(written, 'data')]
  if (type === 'note') return undefined
  if (id === undefined) {
    const found = isObject(written) ? `its "id" is ${describe(written['id'])}` : `found ${describe(written)}`
    return void report('NODE_INVALID', `A node needs an "id" and a "type"; ${found}.`, at)
  }
  if (ids.has(id))
    return void report('DUPLICATE_ID', `Two nodes have the id ${quote(id)}. Rename one.`, [...at, 'id'], { node: id })
  ids.add(id)
  if (!NodeType.is(type)) {
    const advice = suggest(typeof type === 'string' ? type : '', NODE_TYPES)
    const message = `The type of ${quote(id)} is ${describe(type)}, which is no node type.${advice}`
    return void report('NODE_INVALID', message, [...at, 'type'], { node: id })
  }
  const settings = isObject(data) ? pickKeys(data, (key) => data[key] !== null) : {}
  const link = readLink(type, settings, meta)
  return { id, type, title: getMember(written, 'title'), settings, link, exits: [], offers: [], at }
}

function readEdge(written: Json, at: DocumentPath, ids: ReadonlySet<string>, report: Report): Edge[] {
  const [source, target] = ['source', 'target'].map((end) => {
    const id = readId(getMember(written, end))
    if (id !== undefined && ids.has(id)) return id
    const message =
      id === undefined
        ? `An edge needs the id of a node as its "${end}"; found ${describe(getMember(written, end))}.`
        : `The edge's ${end} ${quote(id)} is no node.${suggest(id, ids)}`
    return void report('EDGE_INVALID', message, isContainer(written) ? [...at, end] : at)
  })
  if (source === undefined || target === undefined) return []
  const handle = anyText(getMember(written, 'sourceHandle') ?? 'default')
  return [{ source, target, handle, intoTools: getMember(written, 'targetHandle') === 'tools', at }]
}

/** The graph of a bare graph, an export or a template. */
export const graphIn = (document: Json): Json => getMember(document, 'graph') ?? document

export function readCanvas(document: Json, report: Report): Canvas | undefined {
  const graph = graphIn(document)
  const at = graph === document ? [] : ['graph']
  if (!isObject(graph) || isAgentFile(graph)) {
    const found = isAgentFile(graph) ? "a saved agent's file, which is no workflow" : describe(graph)
    return void report('WORKFLOW_INVALID', `Expected a graph, with "nodes" and "edges"; found ${found}.`, at)
  }
  const meta = graph === document ? undefined : getMember(document, 'meta')
  const ids = new Set<string>()
  const nodes = new Map<string, Unwired>()
  for (const [written, place] of listAt(graph, 'nodes', at, report)) {
    const node = readNode(written, place, meta, ids, report)
    if (node) nodes.set(node.id, node)
  }
  const edges = listAt(graph, 'edges', at, report).flatMap(([written, place]) => readEdge(written, place, ids, report))
  for (const edge of edges) {
    if (edge.intoTools) nodes.get(edge.target)?.offers.push(edge)
    if (!isBinding(edge)) nodes.get(edge.source)?.exits.push(edge)
  }
  return { nodes, edges, at }
}
