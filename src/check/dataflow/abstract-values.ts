// Works out the shape of a term, from declared types, schemas, filters' definitions and what the nodes write.
import type { Call, Facts, Lookup, Term } from '../../analysis/facts.js'
import { acceptsType, resultType, STEP } from '../../analysis/terms.js'
import { outlineSchema } from '../../json-schema/outline.js'
import { fieldOf } from '../../state/field.js'
import type { Json } from '../../value/json.js'
import { type Segment, segment, toSegment } from '../../value/path.js'
import type { IndexedGraph } from '../indexed-graph.js'
import {
  ANY,
  constant,
  followShape,
  fromOutlines,
  listOf,
  type Shape,
  stepInto,
  typeOfOption,
  unite,
} from './shapes.js'

/** Where a term stands. */
export interface TermScope {
  /** What `answer` is. */
  readonly facts?: Pick<Facts, 'answer' | 'schema'>
  /** Inside an `each`, or a map's `input`: the shape of `item`. */
  readonly item?: Shape
  /** How many writes have been followed to come here. */
  readonly copies?: number
}

export interface ShapeFinder {
  readonly ofTerm: (term: Term, scope: TermScope) => Shape
  /** The shape of the name that a reference begins with. */
  readonly ofRoot: (lookup: Lookup, scope: TermScope) => Shape
  /** The shape of a call's result on a value of this shape. */
  readonly ofCall: (call: Call, value: Shape, scope: TermScope) => Shape
}

/** A value is followed through so many copies and writers. Beyond that only its declared type is known. */
const MOST_COPIES = 3
const MOST_WRITERS = 8

/** The path in an item that a filter such as `pluck` or `sort` is given, if it is a constant. */
export function findItemPath({ filter, args: [path] }: Call): Segment[] | undefined {
  if (!filter?.parameters?.[0]?.startsWith('path') || path?.kind !== 'constant') return undefined
  return typeof path.value === 'string' ? path.value.split('.').map(segment) : undefined
}

/** The step that a pair of brackets takes, if it is a constant. */
export const findConstantStep = ({ name, args: [key] }: Call): Segment | undefined =>
  name === STEP && key?.kind === 'constant' ? toSegment(key.value) : undefined

/** `given` says which fields a caller supplies. */
export function createShapeFinder(
  { graph, nodes, writesByField, suppression }: IndexedGraph,
  given: (key: string) => boolean,
): ShapeFinder {
  const hasErrors = nodes.some(suppression.hidesWrites)
  const known = new Map<unknown, Shape>()
  function remember(key: unknown, find: () => Shape): Shape {
    const shape = known.get(key) ?? find()
    known.set(key, shape)
    return shape
  }
  const ofSchema = (schema: Json): Shape => remember(schema, () => fromOutlines(outlineSchema(schema)))

  function ofField(key: string, copies: number): Shape {
    const { type = 'any', reducer, default: first, schema } = fieldOf(graph.declared ?? graph.schema, key) ?? {}
    if (schema !== undefined) return ofSchema(schema)
    const all = writesByField.get(key) ?? []
    if (given(key) || hasErrors || copies === MOST_COPIES || all.length === 0 || all.length > MOST_WRITERS)
      return [{ type }]
    const written = unite([
      constant(first),
      ...all.map(({ node, write }) => ofTerm(write.term, { facts: nodes[node]?.facts, copies: copies + 1 })),
    ])
    // An appended list is spread, and anything else is one item.
    const asItems = (option: Shape[number]): Shape =>
      typeOfOption(option) === 'list' ? stepInto([option]) : typeOfOption(option) === 'any' ? ANY : [option]
    if (reducer === 'append') return listOf(() => unite(written.map(asItems)))
    if (reducer !== 'replace' || (first ?? null) !== null) return [{ type }]
    // A write that misses the declared type has a finding of its own.
    return written.map((option) => ('type' in option && type !== 'any' && type !== option.type ? { type } : option))
  }

  function ofRoot({ kind, path: [root] }: Lookup, scope: TermScope): Shape {
    const { facts, item = ANY, copies = 0 } = scope
    const name = root?.key ?? ''
    if (kind === 'state') return remember(`${copies} ${name}`, () => ofField(name, copies))
    if (name === 'item') return item
    if (name === 'index') return [{ type: 'integer' }]
    if (name !== 'answer' || !facts) return ANY
    return facts.schema !== undefined ? ofSchema(facts.schema) : facts.answer ? ofTerm(facts.answer, scope) : ANY
  }

  function ofCall(call: Call, value: Shape, scope: TermScope): Shape {
    const { name, filter, body, args } = call
    const [step, itemPath] = [findConstantStep(call), findItemPath(call)]
    if (step) return stepInto(value, step)
    if (body) return listOf(() => ofTerm(body, { ...scope, item: stepInto(value) }))
    if (itemPath && name === 'pluck') return listOf(() => followShape(stepInto(value), itemPath))
    const accepted = value.map(typeOfOption).filter((type) => acceptsType(call, type))
    const isOfLists = accepted.length > 0 && accepted.every((type) => type === 'list')
    if (isOfLists && filter?.from === 'value') return listOf(() => stepInto(value))
    if (isOfLists && filter?.from === 'item') return stepInto(value)
    if (filter?.from === 'argument') return unite(args.map((argument) => ofTerm(argument, scope)))
    if (filter?.from === 'value or argument' && filter.gives === 'any')
      return unite([value, ...args.map((argument) => ofTerm(argument, scope))])
    const types = accepted.length > 0 ? accepted : (['any'] as const)
    return [...new Set(types.map((type) => resultType(call, type, ['any'])))].map((type) => ({ type }))
  }

  function ofTerm(term: Term, scope: TermScope): Shape {
    switch (term.kind) {
      case 'constant':
        return constant(term.value)
      case 'text':
        return [{ type: 'string' }]
      case 'unknown':
        return [{ type: term.type }]
      case 'list':
        return listOf(() => unite(term.items.map((item) => ofTerm(item, scope))))
      case 'object': {
        const members = new Map(term.members)
        const step = (at?: Segment): Shape => {
          const member = at && members.get(at.key)
          return member ? ofTerm(member, scope) : ANY
        }
        return [{ type: 'object', step }]
      }
      case 'state':
      case 'local':
        return term.filters.reduce(
          (value, call) => ofCall(call, value, scope),
          followShape(ofRoot(term, scope), term.path.slice(1)),
        )
    }
  }

  return { ofTerm, ofRoot, ofCall }
}
