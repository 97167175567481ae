// The editor's text as the core's parser reads it, and the reference that is open for editing.
import {
  type EditorState,
  Facet,
  StateEffect,
  type StateEffectType,
  StateField,
  type Transaction,
} from '@codemirror/state'
import type { Part } from '../../template/syntax.js'
import type { Span } from '../../value/finding.js'
import { type MarkedProblem, report, reportedField } from './problems.js'
import { findProblems, type Scope, createScope } from './scope.js'

export const scopeFacet: Facet<Scope, Scope> = Facet.define({ combine: ([scope]) => scope ?? createScope({}) })

/** A reference, whole or broken. */
export interface Tag extends Span {
  readonly part: Part
  readonly problems: readonly MarkedProblem[]
}

interface Parts {
  readonly tags: readonly Tag[]
  /** The problems of the tags, and those of the text between them. */
  readonly problems: readonly MarkedProblem[]
  /** The one that shows as text. */
  readonly open?: Tag
}

/** Opens the reference at an offset, or with null closes the open one. */
export const openAt: StateEffectType<number | null> = StateEffect.define()

function parseTags(state: EditorState): Parts {
  const scope = state.facet(scopeFacet)
  const reported = state.field(reportedField, false)
  const tags = scope.language
    .parse(state.doc.toString())
    .filter(({ kind }) => kind !== 'literal')
    .map((part) => {
      const { start, end } = part
      const problems = reported?.filter((one) => one.start < end && start < one.end) ?? findProblems(part, scope)
      return { part, start, end, problems }
    })
  return { tags, problems: reported ?? tags.flatMap(({ problems }) => problems) }
}

function findOpenTag(tags: readonly Tag[], { effects, newSelection }: Transaction): Tag | undefined {
  const asked = effects.find((effect) => effect.is(openAt))
  const offset = asked ? asked.value : newSelection.main.head
  return offset === null ? undefined : tags.find(({ start, end }) => start < offset && offset < end)
}

/** Tags are atomic, so the cursor is inside one only when it was opened or is being typed. */
export const partsField: StateField<Parts> = StateField.define<Parts>({
  create: parseTags,
  update(parts, transaction) {
    const { docChanged, reconfigured, selection, effects, state } = transaction
    const isStale = docChanged || reconfigured || effects.some((effect) => effect.is(report))
    const moved = docChanged || selection !== undefined || effects.some((effect) => effect.is(openAt))
    if (!moved && !isStale) return parts
    const { tags, problems } = isStale ? parseTags(state) : parts
    return { tags, problems, open: moved || parts.open ? findOpenTag(tags, transaction) : undefined }
  },
})
