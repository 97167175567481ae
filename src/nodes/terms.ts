// From syntax trees to the terms that the analyses read.
import type { Lookup, Term } from '../machine/facts.js'
import type { Tree } from '../template/compile.js'
import type { Language } from '../template/language.js'
import type { Part, Reference } from '../template/syntax.js'
import type { Place } from '../value/finding.js'

export const UNKNOWN: Term = { kind: 'unknown', type: 'any' }

/** The local `answer`. */
export const answerAt = (at: Place): Lookup => ({ kind: 'local', path: [{ key: 'answer' }], filters: [], at })

export const lookupOf = (
  { path, filters, start, end }: Reference,
  at: Place,
  locals?: ReadonlySet<string>,
): Lookup => ({
  kind: locals?.has(path[0]?.key ?? '') ? 'local' : 'state',
  path,
  filters,
  at,
  span: { start, end },
})

export const termOfText = (parts: readonly Part[], at: Place, locals?: ReadonlySet<string>): Term => ({
  kind: 'text',
  parts: parts.map((part) =>
    part.kind === 'literal'
      ? { kind: 'constant', value: part.text }
      : part.kind === 'reference'
        ? lookupOf(part, at, locals)
        : UNKNOWN,
  ),
})

export function termOfTree(tree: Tree, language: Language, locals?: ReadonlySet<string>): Term {
  switch (tree.kind) {
    case 'constant':
      return tree
    case 'text': {
      const lone = language.lone(tree.parts)
      return lone ? lookupOf(lone, tree.at, locals) : termOfText(tree.parts, tree.at, locals)
    }
    case 'list':
      return { kind: 'list', items: tree.items.map((item) => termOfTree(item, language, locals)) }
    case 'object':
      return {
        kind: 'object',
        members: tree.members.map(([key, member]) => [key, termOfTree(member, language, locals)]),
      }
  }
}

/** Every reference in a term. */
export function lookupsIn(term: Term): Lookup[] {
  switch (term.kind) {
    case 'state':
    case 'local':
      return [term]
    case 'text':
      return term.parts.flatMap(lookupsIn)
    case 'list':
      return term.items.flatMap(lookupsIn)
    case 'object':
      return term.members.flatMap(([, member]) => lookupsIn(member))
    case 'constant':
    case 'unknown':
      return []
  }
}
