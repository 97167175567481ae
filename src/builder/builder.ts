// The builder only writes a document down. The compiler checks it as it is written, and `load` checks it again.
import type { Limits } from '../machine/model/graph.js'
import { BUILT_IN_NODES } from '../nodes/builtin.js'
import type { Predicate } from '../nodes/define.js'
import { isList, isObject, type Json } from '../value/json.js'
import type { Declarations } from './fields.js'
import type { Builder, Built, FirstState } from './methods.js'

export type { Built }

/** The rest of a document. */
export interface WorkflowOptions<Field, Start> {
  readonly name?: string
  readonly description?: string
  /** The fields that the caller must give. */
  readonly inputs?: readonly Field[]
  /** Default: the first node. */
  readonly start?: Start | readonly Start[]
  readonly limits?: Partial<Limits>
}

type Settings = Readonly<Record<string, unknown>>

/** The nodes so far, newest first, so that adding one copies nothing. */
interface Added {
  readonly node: Settings & { readonly id: string }
  readonly earlier: Added | undefined
}

/** A child's predicates are named after its caller, so that those of two children cannot collide. */
function underCaller(document: Json, prefix: string): Json {
  if (!isObject(document) || !isList(document['nodes'])) return document
  const nodes = document['nodes'].map((node) => {
    if (!isObject(node)) return node
    const { type, predicate, workflow } = node
    if (type === 'route' && typeof predicate === 'string') return { ...node, predicate: prefix + predicate }
    return (type === 'call' || type === 'map') && workflow ? { ...node, workflow: underCaller(workflow, prefix) } : node
  })
  return { ...document, nodes }
}

const isBuilt = (value: unknown): value is Built => isObject(value) && 'document' in value && 'predicates' in value

function build(head: Settings, last: Added | undefined): Built {
  const nodes: Settings[] = []
  const predicates = new Map<string, Predicate>()
  for (let added = last; added; added = added.earlier) {
    const { node } = added
    const { id, predicate, workflow } = node
    if (typeof predicate === 'function') {
      predicates.set(id, predicate as Predicate)
      nodes.push({ ...node, predicate: id })
    } else if (isBuilt(workflow)) {
      for (const [name, inner] of Object.entries(workflow.predicates)) predicates.set(`${id}/${name}`, inner)
      nodes.push({ ...node, workflow: underCaller(workflow.document, `${id}/`) })
    } else nodes.push(node)
  }
  return {
    document: { ...head, nodes: nodes.reverse() } as unknown as Built['document'],
    predicates: Object.fromEntries(predicates),
  }
}

function builderOf(head: Settings, last: Added | undefined): object {
  const node = (id: string, settings?: Settings): object =>
    builderOf(head, { node: { id, ...settings }, earlier: last })
  const methods = [...BUILT_IN_NODES.keys()].map(
    (type) => [type, (id: string, settings?: Settings) => node(id, { type, ...settings })] as const,
  )
  return { ...Object.fromEntries(methods), node, build: () => build(head, last) }
}

/** Begins a workflow with these fields. There is a method for each node type, which gives a new builder. */
export const workflow = <const F extends Declarations, const Start extends string = never>(
  state: F,
  options?: WorkflowOptions<NoInfer<keyof F>, Start>,
): Builder<F, FirstState<F>, never, Start> =>
  builderOf({ stepfold: 1, ...options, state }, undefined) as Builder<F, FirstState<F>, never, Start>
