// The builder only writes a document down. The compiler checks it as it is written, and `load` checks it again.
import type { Rule } from '../condition/rule.js'
import type { Limits } from '../machine/model/limits.js'
import { BUILT_IN_NODES } from '../nodes/builtin.js'
import type { Checked } from './checked-settings.js'
import { type NodeSettings, type Settings, writeDocument } from './document.js'
import type { Declarations } from './fields.js'
import { FUNCTION_PREFIX } from './function-node.js'
import type { Builder, Built, FirstState } from './methods.js'

export type { Built }

/** A rule that every run must keep. Its test is written as a `condition`'s is. */
export type Invariant<Before> = Rule & {
  readonly id: string
  readonly before?: Before
  readonly at_end?: boolean
  readonly max_visits?: number
  readonly rules?: readonly Rule[]
  readonly logic?: 'all' | 'any'
}

/** The rest of a document. */
export interface WorkflowOptions<Field, Start, Before = never> {
  readonly name?: string
  readonly description?: string
  /** The fields that the caller must give. */
  readonly inputs?: readonly Field[]
  /** Default: the first node. */
  readonly start?: Start | readonly Start[]
  readonly limits?: Partial<Limits>
  readonly invariants?: readonly Invariant<Before>[]
}

/** The nodes so far, newest first, so that adding one copies nothing. */
interface Added {
  readonly node: NodeSettings
  readonly earlier: Added | undefined
}

function inOrder(last: Added | undefined): NodeSettings[] {
  const nodes: NodeSettings[] = []
  for (let added = last; added; added = added.earlier) nodes.push(added.node)
  return nodes.reverse()
}

function createBuilder(head: Settings, state: Settings, last: Added | undefined): object {
  const node = (id: string, settings?: Settings): object =>
    createBuilder(head, state, { node: { id, ...settings }, earlier: last })
  const adding = (type: string) => (id: string, settings?: Settings) => node(id, { type, ...settings })
  return {
    ...Object.fromEntries([...BUILT_IN_NODES.keys()].map((type) => [type, adding(type)])),
    function: adding(FUNCTION_PREFIX),
    node,
    build: () => writeDocument(head, state, inOrder(last)),
  }
}

type InputsOf<Options> = Options extends { readonly inputs: readonly (infer Field)[] } ? Field : never

/** Begins a workflow with these fields. There is a method for each node type, which gives a new builder. */
export function workflow<
  const F extends Declarations,
  const Start extends string = never,
  const Before extends string = never,
  const Given = unknown,
>(
  state: F,
  options?: Checked<Given, WorkflowOptions<NoInfer<keyof F>, Start, Before>, NoInfer<FirstState<F>>>,
): Builder<F, FirstState<F, InputsOf<Given>>, never, Start | Before>
export function workflow(state: Settings, options?: object): object {
  return createBuilder({ stepfold: 1, ...options }, state, undefined)
}
