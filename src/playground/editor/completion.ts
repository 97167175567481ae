// Puts the offers in CodeMirror's list.
import { autocompletion, type Completion, type CompletionSource, pickedCompletion } from '@codemirror/autocomplete'
import { EditorState, type Extension, Prec } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { type Suggestion, suggestAt } from './suggestions.js'
import { partsField, scopeFacet } from './parts.js'

/** Closes the reference if that is still to do, and leaves the cursor inside it, ready for a filter. */
const applying =
  ({ insert, back }: Suggestion, lead: number): Completion['apply'] =>
  (view, completion, word, to) => {
    const from = word - lead
    const text = view.state.sliceDoc(0, from) + insert + view.state.sliceDoc(to)
    const { language } = view.state.facet(scopeFacet)
    const closed = language
      .parse(text)
      .some(({ kind, start, end }) => kind === 'reference' && start < from && from < end)
    const followed = /^[^{\n]{0,200}?\}\}/.test(view.state.sliceDoc(to))
    view.dispatch({
      changes: { from, to, insert: closed || followed ? insert : `${insert}}}` },
      selection: { anchor: from + insert.length - back },
      annotations: pickedCompletion.of(completion),
      userEvent: 'input.complete',
    })
  }

const source: CompletionSource = ({ state, pos }) => {
  const found = suggestAt(state.sliceDoc(0, pos), state.facet(scopeFacet))
  if (!found) return null
  const options = found.offers.map((offer, index) => ({
    label: offer.label,
    detail: offer.help,
    sortText: String(index).padStart(6, '0'),
    apply: applying(offer, found.word - found.from),
  }))
  return { from: found.word, options }
}

/** Typing the closing braces steps over those that an offer added. */
const stepOver = EditorView.inputHandler.of((view, from, to, text) => {
  const tag = view.state.field(partsField).open
  if (text !== '}' || from !== to || tag?.part.kind !== 'reference' || from < tag.end - 2) return false
  view.dispatch({ selection: { anchor: from + 1 } })
  return true
})

export const completion: Extension = [
  autocompletion({ icons: false }),
  EditorState.languageData.of(() => [{ autocomplete: source }]),
  Prec.high(stepOver),
]
