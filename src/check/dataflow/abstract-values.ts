// What is known of a value before it is made: the constants and the types that it may be.
import type { Lookup, Term } from '../../analysis/facts.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { fieldOf, type FieldType } from '../../state/field.js'
import { type MaybeJson, isList, isObject, type Json, getOwn } from '../../value/json.js'
import { follow, type Segment } from '../../value/path.js'
import type { Survey } from '../indexed-graph.js'

export type Option = { readonly value: Json } | { readonly type: FieldType }

/** One of these, or else null. */
export type Shape = readonly Option[]

/** The shape of a term in a node's settings. */
export type ShapeOf = (term: Term, node: CoreNode) => Shape

const ANY: Shape = [{ type: 'any' }]

/** A value is followed through so many copies and writers. Beyond that only its declared type is known. */
const MOST_COPIES = 2
const MOST_WRITERS = 8

const FILTER_TYPES: Readonly<Record<string, FieldType>> = {
  ...Object.fromEntries(['upper', 'lower', 'trim', 'json', 'join', 'truncate', 'url'].map((name) => [name, 'string'])),
  length: 'integer',
  plus: 'number',
  pluck: 'list',
  where: 'list',
}

const SCHEMA_TYPES: Readonly<Record<string, FieldType>> = {
  string: 'string',
  number: 'number',
  integer: 'integer',
  boolean: 'boolean',
  object: 'object',
  array: 'list',
}

/** Only a list or an object has anything inside it. */
const inType = (type: FieldType, path: readonly Segment[]): Shape =>
  path.length === 0 ? [{ type }] : type === 'any' || type === 'list' || type === 'object' ? ANY : []

function inSchema(schema: MaybeJson, path: readonly Segment[]): Shape {
  if (!isObject(schema)) return ANY
  const { type, properties } = schema
  const listed = schema['enum']
  if (isList(listed)) return listed.map((value) => ({ value: follow(value, path) ?? null }))
  const [step] = path
  if (step && type === 'object' && isObject(properties)) return inSchema(getOwn(properties, step.key), path.slice(1))
  return (isList(type) ? type : [type]).flatMap((name) =>
    name === 'null' ? [] : inType((typeof name === 'string' ? getOwn(SCHEMA_TYPES, name) : undefined) ?? 'any', path),
  )
}

/** `given` says which fields a caller supplies, and `redefined` which filters are the user's own. */
export function shapesIn(
  { graph, nodes, writings, damage }: Survey,
  given: (key: string) => boolean,
  redefined: (filter: string) => boolean,
): ShapeOf {
  const isDamaged = nodes.some(damage.hidesWrites)

  function ofField(key: string, path: readonly Segment[], copies: number): Shape {
    const { type = 'any', reducer, default: first } = fieldOf(graph.declared ?? graph.schema, key) ?? {}
    const all = writings.get(key) ?? []
    const isOpen = given(key) || first !== undefined || reducer !== 'replace' || isDamaged
    if (isOpen || copies === MOST_COPIES || all.length === 0 || all.length > MOST_WRITERS) return inType(type, path)
    const shape = all.flatMap(({ node, write }) =>
      nodes[node] ? ofTerm(write.term, path, nodes[node], copies + 1) : ANY,
    )
    // A write that misses the declared type has a finding of its own.
    const isTyped = path.length === 0 && type !== 'any'
    return isTyped && shape.some((option) => 'type' in option) ? [{ type }] : shape
  }

  function ofLookup(
    { kind, path: [head, ...rest], filters }: Lookup,
    inside: readonly Segment[],
    node: CoreNode,
    copies: number,
  ): Shape {
    const filter = filters.at(-1)?.name
    if (filter !== undefined) return redefined(filter) ? ANY : inType(getOwn(FILTER_TYPES, filter) ?? 'any', inside)
    const path = [...rest, ...inside]
    if (kind === 'state') return ofField(head?.key ?? '', path, copies)
    const { schema, answer } = node.facts
    if (head?.key !== 'answer') return ANY
    return schema !== undefined ? inSchema(schema, path) : answer ? ofTerm(answer, path, node, copies) : ANY
  }

  function ofTerm(term: Term, path: readonly Segment[], node: CoreNode, copies: number): Shape {
    switch (term.kind) {
      case 'constant':
        return [{ value: follow(term.value, path) ?? null }]
      case 'text':
        return inType('string', path)
      case 'list':
        return inType('list', path)
      case 'unknown':
        return inType(term.type, path)
      case 'object': {
        const member = term.members.find(([key]) => key === path[0]?.key)
        return member ? ofTerm(member[1], path.slice(1), node, copies) : inType('object', path)
      }
      case 'state':
      case 'local':
        return ofLookup(term, path, node, copies)
    }
  }

  return (term, node) => ofTerm(term, [], node, 0).filter((option) => !('value' in option) || option.value !== null)
}
