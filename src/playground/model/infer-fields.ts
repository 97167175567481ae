// What a workflow says of its fields' values: by their own schemas, and by the schemas of the answers written to them.
import type { Call, Lookup, Term } from '../../analysis/facts.js'
import { STEP } from '../../analysis/terms.js'
import { segment, toSegment } from '../../value/path.js'
import { fromSchema } from '../editor/from-schema.js'
import {
  applyFilter,
  followPath,
  fromItem,
  fromSample,
  fromType,
  type InferredType,
  stepInto,
  unite,
  UNKNOWN,
} from '../editor/inferred-type.js'
import type { DrawnNode, Outline } from './outline.js'

/** Where a term is written, and the fields that are being inferred around it: a field may be written from itself. */
export interface TermContext {
  readonly outline: Outline
  readonly node: DrawnNode
  /** The item of the `each` that the term is in. */
  readonly item?: InferredType
  readonly visiting?: readonly string[]
}

/** A field is followed through so many of its writes, and through so many other fields. */
const [MOST_WRITES, DEEPEST] = [8, 4]

function inferCall(value: InferredType, { name, args, body, filter }: Call, context: TermContext): InferredType {
  const constant = args[0]?.kind === 'constant' ? args[0].value : undefined
  if (name === STEP) return stepInto(value, toSegment(constant))
  return applyFilter(value, {
    name,
    filter,
    args: args.map((argument) => inferTerm(argument, context)),
    path: typeof constant === 'string' ? constant.split('.').map(segment) : [],
    body: body && ((item) => inferTerm(body, { ...context, item })),
  })
}

function inferLookup({ kind, bound, path: [first, ...path], filters }: Lookup, context: TermContext): InferredType {
  const name = first?.key ?? ''
  const root =
    kind === 'state' ? inferField(name, context) : bound && name === 'item' ? context.item : inferLocal(name, context)
  return filters.reduce((value, call) => inferCall(value, call, context), followPath(root ?? UNKNOWN, path))
}

function inferTerm(term: Term, context: TermContext): InferredType {
  switch (term.kind) {
    case 'state':
    case 'local':
      return inferLookup(term, context)
    case 'constant':
      return fromSample(term.value)
    case 'text':
      return fromType('string')
    case 'list':
      return fromItem(() => unite(term.items.map((item) => inferTerm(item, context))))
    case 'object':
      return {
        ...fromType('object'),
        members: () => new Map(term.members.map(([key, one]) => [key, inferTerm(one, context)])),
      }
    case 'unknown':
      return fromType(term.type)
  }
}

/** The context of the first node of the workflow that a node calls. */
export function enterChild(context: TermContext): TermContext | undefined {
  const node = [...context.outline.nodes.values()].find(({ prefix }) => prefix === `${context.node.name}/`)
  return node && { ...context, node }
}

function inferAnswer(context: TermContext): InferredType {
  const { schema, answer, child } = context.node.facts
  const inner = child?.result && enterChild(context)
  if (inner && child.result) {
    const result = inferTerm(child.result, inner)
    return child.over ? fromItem(() => result) : result
  }
  return unite([fromSchema(schema), ...(answer ? [inferTerm(answer, context)] : [])])
}

/** A name that is in scope in some of a node's settings. */
export function inferLocal(name: string, context: TermContext): InferredType {
  const over = context.node.facts.child?.over
  if (name === 'item' && over) return inferTerm(over, context).item()
  return name === 'answer' ? inferAnswer(context) : name === 'index' ? fromType('integer') : UNKNOWN
}

/** The fields that a child workflow is given by its caller. */
export function inferGiven(context: TermContext): ReadonlyMap<string, InferredType> {
  const node = context.outline.nodes.get(context.node.prefix.slice(0, -1))
  const child = node?.facts.child
  if (!child) return new Map()
  const caller = { ...context, node }
  const locals = child.over ? ['item', 'index'].map((name) => [name, inferLocal(name, caller)] as const) : []
  return new Map([...locals, ...inferTerm(child.input, caller).members()])
}

export function inferField(name: string, { outline, node, visiting = [] }: TermContext): InferredType {
  const { graph, prefix } = node
  const field = (graph.declared ?? graph.schema).fields.get(name)
  const declared = unite([fromSchema(field?.schema), fromType(field?.type ?? 'any'), fromSample(field?.default)])
  if (visiting.length >= DEEPEST || visiting.includes(prefix + name)) return declared
  const context = { outline, node, visiting: [...visiting, prefix + name] }
  const written = [...outline.nodes.values()].flatMap((writer) =>
    (writer.prefix === prefix ? writer.facts.writes : [])
      .filter(({ key }) => key === name)
      .map(({ term }) => ({ term, writer })),
  )
  const values = written.slice(0, MOST_WRITES).map(({ term, writer }) => inferTerm(term, { ...context, node: writer }))
  const appended = (value: InferredType): InferredType => (value.type === 'list' ? value : fromItem(() => value))
  return unite([
    declared,
    inferGiven(context).get(name) ?? UNKNOWN,
    ...(field?.reducer === 'append' ? values.map(appended) : values),
  ])
}
