// Beneath the text: its problems and, unless one is an error, the preview.
import type { EditorState, Extension } from '@codemirror/state'
import { showPanel } from '@codemirror/view'
import * as E from 'fp-ts/lib/Either.js'
import { compileTemplate, render } from '../../api/template.js'
import { findReads } from '../../template/problems.js'
import { rootName } from '../../template/syntax.js'
import { createElement } from './element.js'
import { partsField, scopeFacet } from './parts.js'
import { isWarning, type MarkedProblem } from './problems.js'

const LONGEST_PREVIEW = 5000
const MOST_PROBLEMS = 20

const renderProblem = (problem: Pick<MarkedProblem, 'message' | 'severity'>): HTMLElement =>
  createElement('div', problem.severity === 'warning' ? 'cm-template-caution' : 'cm-template-problem', problem.message)

function renderPreview(state: EditorState): HTMLElement[] {
  const { tags } = state.field(partsField)
  const { options, fields, language } = state.facet(scopeFacet)
  const values = options.state
  if (!values || tags.length === 0) return []
  // A local such as `answer` has no value yet, and a preview without it would mislead.
  const keys = tags.flatMap(({ part }) => findReads([part], language.filters).map(rootName))
  if (keys.some((key) => fields.get(key)?.local && !Object.hasOwn(values, key))) return []
  const template = compileTemplate(state.doc.toString(), options)
  if (E.isLeft(template)) return []
  const text = render(template.right, values)
  if (E.isLeft(text)) return [renderProblem(text.left)]
  const shown = text.right.length > LONGEST_PREVIEW ? `${text.right.slice(0, LONGEST_PREVIEW)}…` : text.right
  return [createElement('span', 'cm-template-caption', 'Preview'), createElement('span', 'cm-template-preview', shown)]
}

function renderLines(state: EditorState): HTMLElement[] {
  const { problems } = state.field(partsField)
  const listed = problems.slice(0, MOST_PROBLEMS).map(renderProblem)
  return problems.every(isWarning) ? [...listed, ...renderPreview(state)] : listed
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
