// The JSON Schema of the native format, made of the schemas that its codecs carry. It is written in the part of
// JSON Schema that draft 7 and 2020-12 share, as editors support the later draft only in part.
import { BUILT_IN_NODES } from '../../nodes/builtin.js'
import type { NodeDefinition } from '../../nodes/define.js'
import { Targets } from '../../nodes/wrappers/effect.js'
import type { Members } from '../../value/codec.js'
import { getOwn, isObject, type JsonObject, pickKeys } from '../../value/json.js'
import { Document, Invariant, shapeOfNode } from './document.js'
import { DOCUMENT_HELP, EFFECT_HELP, type Help, INVARIANT_HELP, NODE_HELP } from './help.js'

const ref = (name: string): JsonObject => ({ $ref: `#/definitions/${name}` })

/** The schema with a description on each property, at any depth, that has none of its own. */
function addHelp(schema: JsonObject, help: Help): JsonObject {
  const { properties, items, additionalProperties } = schema
  const describe = (key: string, member: JsonObject): JsonObject => {
    const description = member['description'] ?? getOwn(help, key)
    return { ...addHelp(member, help), ...(description !== undefined && { description }) }
  }
  return {
    ...schema,
    ...(isObject(items) && { items: addHelp(items, help) }),
    ...(isObject(additionalProperties) && { additionalProperties: addHelp(additionalProperties, help) }),
    ...(isObject(properties) && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, member]) => [key, isObject(member) ? describe(key, member) : member]),
      ),
    }),
  }
}

const collectSchemas = (members: Members): Record<string, JsonObject> =>
  Object.fromEntries(Object.entries(members).map(([key, { schema }]) => [key, schema]))

/** The labels of a type, if they are the same whatever its settings: its function takes none. */
function fixedLabels({ labels }: NodeDefinition): readonly string[] | undefined {
  return labels?.length === 0 ? labels({}) : undefined
}

function describeNext(definition: NodeDefinition): JsonObject {
  if (definition.ends) return { description: 'This node ends its branch.', type: 'array', maxItems: 0 }
  if (!definition.labels)
    return {
      description: 'The next node, or several that run in parallel. Without it the branch ends.',
      ...Targets.schema,
    }
  const needed = fixedLabels(definition)
  const known = [...(needed ?? []), ...(definition.optionalLabels ?? [])]
  return {
    description: 'For each label, the next node, or several that run in parallel. [] ends the branch.',
    type: 'object',
    properties: Object.fromEntries(known.map((label) => [label, ref('targets')])),
    ...(needed && { required: needed }),
    additionalProperties: needed ? false : ref('targets'),
  }
}

function describeNode(type: string, definition: NodeDefinition): JsonObject {
  const { required, optional, schema } = shapeOfNode(definition)
  const settings = collectSchemas({ ...required, ...optional })
  const ownHelp = BUILT_IN_NODES.get(type) === definition ? getOwn<Help>(NODE_HELP, type) : undefined
  const child = ownHelp && getOwn(settings, 'workflow')
  const described = {
    ...schema,
    properties: {
      ...settings,
      type: { const: type },
      next: describeNext(definition),
      ...(child && {
        workflow: {
          ...pickKeys(child, (key) => key !== 'anyOf'),
          if: { type: 'object' },
          then: ref('workflow'),
          else: required['id']?.schema ?? {},
        },
      }),
    },
    required: [...Object.keys(required), ...(definition.labels ? ['next'] : [])],
  }
  return addHelp(described, { type: definition.help, ...(definition.effect && EFFECT_HELP), ...ownHelp })
}

/** `added` holds node types of the user's own. */
export function nativeSchema(added: Readonly<Record<string, NodeDefinition>> = {}): JsonObject {
  const types = [...new Map([...BUILT_IN_NODES, ...Object.entries(added)])]
  const members = collectSchemas({ ...Document.optional, ...Document.required })
  const properties = {
    ...members,
    nodes: { ...members['nodes'], items: ref('node') },
    invariants: { ...members['invariants'], items: addHelp(Invariant.schema, INVARIANT_HELP) },
  }
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'stepfold workflow',
    description: 'A workflow in the native format. `stepfold check` also finds what a schema cannot.',
    allOf: [ref('workflow')],
    required: ['stepfold'],
    definitions: {
      workflow: addHelp({ ...Document.schema, properties }, DOCUMENT_HELP),
      targets: Targets.schema,
      node: {
        type: 'object',
        required: ['id', 'type'],
        properties: {
          id: { description: 'The name by which edges, answers and findings refer to the node.' },
          type: { description: 'What the node does.', enum: types.map(([type]) => type) },
        },
        // Unlike `oneOf`, this lets an editor tell the faults of the one type that is meant.
        allOf: types.map(([type, definition]) => ({
          if: { required: ['type'], properties: { type: { const: type } } },
          then: describeNode(type, definition),
        })),
      },
    },
  }
}
