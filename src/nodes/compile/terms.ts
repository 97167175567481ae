// From syntax trees to the terms that the analyses read.
import type { Lookup, Term } from '../../analysis/facts.js'
import type { Tree } from '../../template/compile.js'
import type { Language } from '../../template/language.js'
import type { Part, Reference } from '../../template/syntax.js'
import type { DocumentPath } from '../../value/finding.js'

export const UNKNOWN: Term = { kind: 'unknown', type: 'any' }

/** The local `answer`. */
export const answerAt = (at: DocumentPath): Lookup => ({ kind: 'local', path: [{ key: 'answer' }], filters: [], at })

export const toLookup = (
  { path, filters, start, end }: Reference,
  at: DocumentPath,
  locals?: ReadonlySet<string>,
): Lookup => ({
  kind: locals?.has(path[0]?.key ?? '') ? 'local' : 'state',
  path,
  filters,
  at,
  span: { start, end },
})

export const textTerm = (parts: readonly Part[], at: DocumentPath, locals?: ReadonlySet<string>): Term => ({
  kind: 'text',
  parts: parts.map((part) =>
    part.kind === 'literal'
      ? { kind: 'constant', value: part.text }
      : part.kind === 'reference'
        ? toLookup(part, at, locals)
        : UNKNOWN,
  ),
})

export function treeTerm(tree: Tree, language: Language, locals?: ReadonlySet<string>): Term {
  switch (tree.kind) {
    case 'constant':
      return tree
    case 'text': {
      const lone = language.lone(tree.parts)
      return lone ? toLookup(lone, tree.at, locals) : textTerm(tree.parts, tree.at, locals)
    }
    case 'list':
      return { kind: 'list', items: tree.items.map((item) => treeTerm(item, language, locals)) }
    case 'object':
      return {
        kind: 'object',
        members: tree.members.map(([key, member]) => [key, treeTerm(member, language, locals)]),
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
