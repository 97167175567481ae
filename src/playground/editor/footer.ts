// Beneath the text: its problems, or else the preview.
import type { EditorState, Extension } from '@codemirror/state'
import { showPanel } from '@codemirror/view'
import * as E from 'fp-ts/lib/Either.js'
import { compileTemplate, render } from '../../api/template.js'
import { createElement } from './element.js'
import { partsField, scopeFacet } from './parts.js'

const LONGEST_PREVIEW = 5000
const MOST_PROBLEMS = 20

const problem = (message: string): HTMLElement => createElement('div', 'cm-template-problem', message)

function renderLines(state: EditorState): HTMLElement[] {
  const { tags } = state.field(partsField)
  const problems = tags.flatMap((tag) => tag.problems)
  if (problems.length > 0) return problems.slice(0, MOST_PROBLEMS).map(({ message }) => problem(message))
  const { options, fields } = state.facet(scopeFacet)
  const values = options.state
  if (!values || tags.length === 0) return []
  // A local such as `answer` has no value yet, and a preview without it would mislead.
  const keys = tags.flatMap(({ part }) => (part.kind === 'reference' ? (part.path[0]?.key ?? []) : []))
  if (keys.some((key) => fields.get(key)?.local && !Object.hasOwn(values, key))) return []
  const text = E.flatMap(compileTemplate(state.doc.toString(), options), (template) => render(template, values))
  if (E.isLeft(text)) return [problem(text.left.message)]
  const shown = text.right.length > LONGEST_PREVIEW ? `${text.right.slice(0, LONGEST_PREVIEW)}…` : text.right
  return [createElement('span', 'cm-template-caption', 'Preview'), createElement('span', 'cm-template-preview', shown)]
}

export const footer: Extension = showPanel.of((view) => {
  const dom = createElement('div', 'cm-template-footer')
  dom.append(...renderLines(view.state))
  return {
    dom,
    update({ state, startState }) {
      if (state.field(partsField).tags !== startState.field(partsField).tags) dom.replaceChildren(...renderLines(state))
    },
  }
})
