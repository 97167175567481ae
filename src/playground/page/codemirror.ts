// What the page's editors have in common.
import { defaultKeymap } from '@codemirror/commands'
import { Annotation, type Extension } from '@codemirror/state'
import { EditorView, keymap, tooltips } from '@codemirror/view'
import { diffTexts } from '../model/splice.js'

/** Lets CodeMirror's style element past the content security policy. */
export const styleNonce = EditorView.cspNonce.of(
  document.querySelector<HTMLMetaElement>('meta[name=style-nonce]')?.content ?? '',
)

/** Marks a change that came from the document, and so is not written back to it. */
const fromOutside = Annotation.define<true>()

/** Tab is left alone, so that it moves the focus. There is no undo history here: the draft has the only one. */
export const createBaseExtensions = (label: string, onChange: (text: string) => void): Extension => [
  styleNonce,
  EditorView.contentAttributes.of({ 'aria-label': label }),
  EditorView.lineWrapping,
  tooltips({ parent: document.body }),
  keymap.of(defaultKeymap),
  EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) onChange(state.doc.toString())
  }),
]

/** Changes only the part that differs. In the editor that has the focus, the cursor goes there, as after an undo. */
export function setText(view: EditorView, wanted: string): void {
  // CodeMirror holds each kind of line end as `\n`.
  const [old, text] = [view.state.doc.toString(), view.state.toText(wanted).toString()]
  if (old === text) return
  const changes = diffTexts(old, text)
  const follow = view.hasFocus && { selection: { anchor: changes.from + changes.insert.length }, scrollIntoView: true }
  view.dispatch({ changes, annotations: fromOutside.of(true), ...follow })
}
