import type { DocumentPath } from '../value/finding.js'
import { isList, isObject, type Json, type MaybeJson } from '../value/json.js'
import type { Part } from './syntax.js'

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
