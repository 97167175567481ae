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
    type: C.help(C.oneOf('type', FIELD_TYPES), 'Null fits every type. Default: any.'),
    reducer: C.help(C.oneOf('reducer', REDUCERS), 'How a write is combined with the present value. Default: replace.'),
    default: C.help(C.json, 'The value before any write.'),
    schema: C.help(JsonSchema, 'A JSON Schema (2020-12) that the value must fit, in the input and after each step.'),
    private: C.help(C.flag, 'The input may not hold this field.'),
  },
)

export const Limits = C.shape(
  {},
  {
    max_steps: C.help(
      C.integer(1),
      'Steps of the whole run, children included. Setting it allows cycles without a loop.',
    ),
    max_items: C.help(C.integer(0), 'Items of one map.'),
    max_depth: C.help(C.integer(0), 'Nested workflows.'),
    max_value_size: C.help(C.integer(1), 'Printed characters of one value.'),
  },
)

export const Invariant = C.shape(
  { id: C.help(C.name, 'The name by which faults and verdicts refer to it.') },
  {
    before: C.help(C.name, 'Test it before each step in which this node runs. Default: test every state.'),
    at_end: C.help(C.flag, 'Test it on the final state.'),
    max_visits: C.help(C.integer(0), 'In place of a test: in how many steps the node in `before` may run.'),
    ...Test.optional,
  },
)

const Version = C.help(C.exactly(1), 'The version of the format.')

/** Each node and each invariant is decoded on its own. A child may leave out `stepfold`. */
export const Document = C.shape(
  { nodes: C.help(C.list(C.json, 1), 'Writes of one step are committed in this order.') },
  {
    stepfold: Version,
    $schema: C.text,
    name: C.text,
    description: C.text,
    state: C.help(C.record(Field), 'The fields. With it the state is closed and typed; without it, open.'),
    inputs: C.help(C.list(C.name), 'The fields that the caller must give.'),
    start: C.help(Targets, 'The first node, or several. Default: the first listed.'),
    invariants: C.help(C.list(C.json), 'Rules that every run must keep. One that would break any fails instead.'),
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
