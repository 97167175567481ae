// The shape of a native document.
import { JsonSchema } from '../../nodes/compile/answer-schema.js'
import type { NodeDefinition } from '../../nodes/define.js'
import { Test } from '../../nodes/types/branch.js'
import { sharedSettings, Targets } from '../../nodes/wrappers/effect.js'
import { FIELD_TYPES, REDUCERS } from '../../state/field.js'
import * as C from '../../value/codec.js'

export const Field = C.shape(
  {},
  {
    type: C.oneOf('type', FIELD_TYPES),
    reducer: C.oneOf('reducer', REDUCERS),
    default: C.json,
    schema: JsonSchema,
    private: C.flag,
  },
)

export const Limits = C.shape(
  {},
  { max_steps: C.integer(1), max_items: C.integer(0), max_depth: C.integer(0), max_value_size: C.integer(1) },
)

export const Invariant = C.shape(
  { id: C.name },
  { before: C.name, at_end: C.flag, max_visits: C.integer(0), ...Test.optional },
)

/** Each node and each invariant is decoded on its own. A child may leave out `stepfold`. */
export const Document = C.shape(
  { nodes: C.list(C.json, 1) },
  {
    stepfold: C.exactly(1),
    $schema: C.text,
    name: C.text,
    description: C.text,
    state: C.record(Field),
    inputs: C.list(C.name),
    start: Targets,
    invariants: C.list(C.json),
    limits: Limits,
  },
)

export const Labelled = C.record(Targets)

/** What every node has, whatever its type. */
const NodeHead = { id: C.name, type: C.name }

const shapes = new WeakMap<NodeDefinition, C.Shape<C.Members, C.Members>>()

/** A node of one type. Its `next` is read apart, so that a fault there is told in terms of edges. */
export function shapeOfNode(definition: NodeDefinition): C.Shape<C.Members, C.Members> {
  const { required, optional } = definition.settings
  const shape =
    shapes.get(definition) ??
    C.shape<C.Members, C.Members>(
      { ...NodeHead, ...required },
      { ...optional, ...sharedSettings(definition), next: C.json },
    )
  shapes.set(definition, shape)
  return shape
}
