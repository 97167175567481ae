// What the page's editors have in common.
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { Annotation, type Extension } from '@codemirror/state'
import { EditorView, keymap, tooltips } from '@codemirror/view'

/** Lets CodeMirror's style element past the content security policy. */
export const styleNonce = EditorView.cspNonce.of(
  document.querySelector<HTMLMetaElement>('meta[name=style-nonce]')?.content ?? '',
)

/** Marks a change that came from the document, and so is not written back to it. */
const fromOutside = Annotation.define<true>()

/** Tab is left alone, so that it moves the focus. */
export const createBaseExtensions = (label: string, onChange: (text: string) => void): Extension => [
  styleNonce,
  EditorView.contentAttributes.of({ 'aria-label': label }),
  EditorView.lineWrapping,
  tooltips({ parent: document.body }),
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) onChange(state.doc.toString())
  }),
]

/** Changes only the part that differs, so that the cursor and the scroll stay. */
export function setText(view: EditorView, text: string): void {
  const old = view.state.doc.toString()
  if (old === text) return
  const most = Math.min(old.length, text.length)
  let [head, tail] = [0, 0]
  while (head < most && old[head] === text[head]) head++
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++
  const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) }
  view.dispatch({ changes, annotations: fromOutside.of(true) })
}
