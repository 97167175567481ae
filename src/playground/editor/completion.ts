// Puts the suggestions in CodeMirror's list, and writes the one that is picked.
import { autocompletion, type Completion, type CompletionSource, pickedCompletion } from '@codemirror/autocomplete'
import { EditorState, type Extension, type TransactionSpec } from '@codemirror/state'
import { autoClose, isClosed, setAdded } from './auto-close.js'
import { WORD_CHARACTER } from './cursor-context.js'
import { scopeFacet } from './parts.js'
import { type Suggestion, type Suggestions, suggestAt } from './suggestions.js'

/**
 * Replaces the whole word, also its part after the cursor, and closes whatever is still open. The cursor stays inside the
 * reference, ready for a filter.
 */
function writeSuggestion(state: EditorState, found: Suggestions, picked: Suggestion, cursor: number): TransactionSpec {
  const { opening, word, closers, quote = '' } = found
  let to = cursor
  while (WORD_CHARACTER.test(state.sliceDoc(to, to + 1))) to++
  // A filter that already has its arguments keeps them.
  const keepsArguments = state.sliceDoc(to, to + 1) === '(' && picked.back
  const { insert, lead = 0, back = 0 } = keepsArguments ? { ...picked, insert: picked.label, back: 0 } : picked
  const hasQuote = state.sliceDoc(to, to + quote.length) === quote
  const closing = isClosed(state, opening, to + (hasQuote ? quote.length : 0)) ? '' : `${closers}}}`
  const from = word - lead
  const text = insert + (hasQuote && closing === '' ? '' : quote) + closing
  const anchor = from + insert.length - back
  const firstAdded = insert.endsWith('("")') ? anchor - 1 : anchor
  const offsets = Array.from({ length: from + text.length - firstAdded }, (_, index) => firstAdded + index)
  return {
    changes: { from, to, insert: text },
    selection: { anchor },
    effects: setAdded.of({ offsets, added: true }),
    userEvent: 'input.complete',
  }
}

const source: CompletionSource = ({ state, pos }) => {
  const found = suggestAt(state.sliceDoc(0, pos), state.facet(scopeFacet))
  if (!found) return null
  const options = found.options.map((option, index): Completion => ({
    label: option.label,
    detail: option.help,
    sortText: String(index).padStart(6, '0'),
    apply: (view, completion, word, cursor) =>
      view.dispatch(writeSuggestion(view.state, { ...found, word }, option, cursor), {
        annotations: pickedCompletion.of(completion),
      }),
  }))
  return { from: found.word, options }
}

export const completion: Extension = [
  autocompletion({ icons: false }),
  EditorState.languageData.of(() => [{ autocomplete: source }]),
  autoClose,
]
