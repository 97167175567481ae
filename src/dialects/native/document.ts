// The shape of a native document.
import type { NodeDefinition } from '../../nodes/define.js'
import { sharedSettings, Targets } from '../../nodes/wrappers/effect.js'
import { FIELD_TYPES, REDUCERS } from '../../state/field.js'
import * as C from '../../value/codec.js'

export const Field = C.shape(
  {},
  {
    type: C.help(C.oneOf('type', FIELD_TYPES), 'Null fits every type. Default: any.'),
    reducer: C.help(C.oneOf('reducer', REDUCERS), 'How a write is combined with the present value. Default: replace.'),
    default: C.help(C.json, 'The value before any write.'),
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

const Version = C.help(C.exactly(1), 'The version of the format.')

/** Each node is decoded on its own, by its type. A child may leave out `stepfold`. */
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
