// Turns syntax trees that have no problems into closures. The closures may `abort`, so call them beneath an `attempt`.
import { abort } from '../value/fault.js'
import { type MaybeJson, isList, isObject, type Json, type JsonObject, setOwn } from '../value/json.js'
import type { DocumentPath } from '../value/finding.js'
import { compilePath } from '../value/path.js'
import { type Budgets, withinBudget } from './budget.js'
import type { Transform } from './filters.js'
import type { Language } from './language.js'
import type { Part, Reference } from './syntax.js'

/** `locals` holds the names that are in scope beside the state's fields. */
export type Compiled<A> = (state: JsonObject, locals: JsonObject) => A

export type Insert = (value: MaybeJson) => string

export interface CompileOptions {
  readonly language: Language
  /** The names that are read from `locals`. They hide fields. */
  readonly locals?: ReadonlySet<string>
  readonly budgets?: Budgets
  /** Changes how a reference's value is put into the text, to encode it or to refuse it. */
  readonly insert?: (reference: Reference, print: Insert) => Insert
}

export const NO_LOCALS: JsonObject = Object.freeze({})

// Filters such as `json` can double a text each time. This stops a chain of them long before memory runs out.
const LONGEST_TEXT = 2 ** 27

const bounded = (value: MaybeJson): MaybeJson =>
  typeof value === 'string' && value.length > LONGEST_TEXT
    ? abort('LIMIT_EXCEEDED', `A filter made a text of over ${LONGEST_TEXT} characters.`)
    : value

/** A reference's filters, in order. */
export const transformsOf = ({ filters }: Reference, { language }: CompileOptions): Transform[] =>
  filters.map(({ name, args }, index) => {
    const transform = language.filters.get(name)?.bind(args) ?? bounded
    return index === 0 ? transform : (value) => transform(bounded(value))
  })

/** The value of a reference, after its filters. */
export function compileReference(reference: Reference, style: CompileOptions): Compiled<MaybeJson> {
  const find = compilePath(reference.path)
  const read: Compiled<MaybeJson> = style.locals?.has(reference.path[0]?.key ?? '') ? (_, locals) => find(locals) : find
  if (reference.filters.length === 0) return read
  const transforms = transformsOf(reference, style)
  return (state, locals) => {
    let value = read(state, locals)
    for (const transform of transforms) value = transform(value)
    return value
  }
}

export function insertOf(reference: Reference, { language, budgets, insert }: CompileOptions): Insert {
  const print = budgets ? withinBudget(reference, budgets, language.print) : language.print
  return insert ? insert(reference, print) : print
}

/** Rendering: the text with each reference replaced, in one pass. */
export function compileText(parts: readonly Part[], style: CompileOptions): Compiled<string> {
  const slots: { readonly before: string; readonly read: Compiled<MaybeJson>; readonly insert: Insert }[] = []
  const { print } = style.language
  let tail = ''
  for (const part of parts) {
    if (part.kind === 'literal') tail += part.text
    if (part.kind !== 'reference') continue
    slots.push({ before: tail, read: compileReference(part, style), insert: insertOf(part, style) })
    tail = ''
  }
  return (state, locals) => {
    let text = ''
    for (const { before, read, insert } of slots) {
      const value = read(state, locals)
      text = text + before + (typeof value === 'string' && insert === print ? value : insert(value))
    }
    return text + tail
  }
}

/** A JSON value whose strings have been parsed. What holds no reference is a constant. */
export type Tree =
  | { readonly kind: 'constant'; readonly value: Json }
  | { readonly kind: 'text'; readonly parts: readonly Part[]; readonly at: DocumentPath }
  | { readonly kind: 'list'; readonly items: readonly Tree[] }
  | { readonly kind: 'object'; readonly members: readonly (readonly [string, Tree])[] }

const isSame = (tree: Tree, value: MaybeJson): boolean => tree.kind === 'constant' && tree.value === value

/** `parse` is given each string and its place, so that a caller can check it on the way. */
export function parseTree(
  value: Json,
  at: DocumentPath,
  parse: (source: string, at: DocumentPath) => readonly Part[],
): Tree {
  if (typeof value === 'string') {
    const parts = parse(value, at)
    const texts = parts.flatMap((part) => (part.kind === 'literal' ? [part.text] : []))
    return texts.length === parts.length ? { kind: 'constant', value: texts.join('') } : { kind: 'text', parts, at }
  }
  if (isList(value)) {
    const items = value.map((item, index) => parseTree(item, [...at, index], parse))
    if (!items.every((item, index) => isSame(item, value[index]))) return { kind: 'list', items }
  } else if (isObject(value)) {
    const members = Object.entries(value).map(([key, inner]) => [key, parseTree(inner, [...at, key], parse)] as const)
    if (!members.every(([key, member]) => isSame(member, value[key]))) return { kind: 'object', members }
  }
  return { kind: 'constant', value }
}

function compileLone(reference: Reference, style: CompileOptions): Compiled<Json> {
  const read = compileReference(reference, style)
  const cut = style.budgets && withinBudget(reference, style.budgets, style.language.print)
  return (state, locals) => {
    const value = read(state, locals) ?? null
    return cut && typeof value === 'string' ? cut(value) : value
  }
}

/** Resolving: each string is rendered, but one that is a lone reference keeps its value's type. */
export function compileTree(tree: Tree, style: CompileOptions): Compiled<Json> {
  switch (tree.kind) {
    case 'constant':
      return () => tree.value
    case 'text': {
      const lone = style.language.lone(tree.parts)
      return lone ? compileLone(lone, style) : compileText(tree.parts, style)
    }
    case 'list': {
      const items = tree.items.map((item) => compileTree(item, style))
      return (state, locals) => items.map((item) => item(state, locals))
    }
    case 'object': {
      const members = tree.members.map(([key, member]) => [key, compileTree(member, style)] as const)
      return (state, locals) => {
        const object: Record<string, Json> = {}
        for (const [key, member] of members) setOwn(object, key, member(state, locals))
        return object
      }
    }
  }
}
