// The editor's text as the core's parser reads it, and the reference that is open for editing.
import { Facet, StateEffect, type StateEffectType, StateField, type Text, type Transaction } from '@codemirror/state'
import type { Part, Problem } from '../../template/syntax.js'
import type { Span } from '../../value/finding.js'
import { findProblems, type Scope, createScope } from './scope.js'

export const scopeFacet: Facet<Scope, Scope> = Facet.define({ combine: ([scope]) => scope ?? createScope({}) })

/** A reference, whole or broken. */
export interface Tag extends Span {
  readonly part: Part
  readonly problems: readonly Problem[]
}

interface Parts {
  readonly tags: readonly Tag[]
  /** The one that shows as text. */
  readonly open?: Tag
}

/** Opens the reference at an offset, or with null closes the open one. */
export const openAt: StateEffectType<number | null> = StateEffect.define()

const parseTags = (text: Text, scope: Scope): Tag[] =>
  scope.language
    .parse(text.toString())
    .filter(({ kind }) => kind !== 'literal')
    .map((part) => ({ part, start: part.start, end: part.end, problems: findProblems(part, scope) }))

function findOpenTag(tags: readonly Tag[], { effects, newSelection }: Transaction): Tag | undefined {
  const asked = effects.find((effect) => effect.is(openAt))
  const offset = asked ? asked.value : newSelection.main.head
  return offset === null ? undefined : tags.find(({ start, end }) => start < offset && offset < end)
}

/** Tags are atomic, so the cursor is inside one only when it was opened or is being typed. */
export const partsField: StateField<Parts> = StateField.define<Parts>({
  create: (state) => ({ tags: parseTags(state.doc, state.facet(scopeFacet)) }),
  update(parts, transaction) {
    const { docChanged, reconfigured, selection, effects, newDoc, state } = transaction
    const tags = docChanged || reconfigured ? parseTags(newDoc, state.facet(scopeFacet)) : parts.tags
    const moved = docChanged || selection !== undefined || effects.some((effect) => effect.is(openAt))
    if (!moved && tags === parts.tags) return parts
    return { tags, open: moved || parts.open ? findOpenTag(tags, transaction) : undefined }
  },
})
