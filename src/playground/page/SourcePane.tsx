import { json } from '@codemirror/lang-json'
import { yaml } from '@codemirror/lang-yaml'
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { setDiagnostics } from '@codemirror/lint'
import { searchKeymap } from '@codemirror/search'
import { Compartment, EditorState } from '@codemirror/state'
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { effect } from '@preact/signals'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { isYaml } from '../../source/source.js'
import { chooseFileName } from '../model/draft.js'
import { wantedRange } from '../state/selection.js'
import { analysis, change, draft, key } from '../state/workspace.js'
import { createBaseExtensions, styleNonce, setText } from './codemirror.js'

const MOST_UNDERLINED = 500

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: 'syntax-key' },
  { tag: [tags.string, tags.special(tags.string)], class: 'syntax-text' },
  { tag: [tags.number, tags.bool, tags.null], class: 'syntax-atom' },
  { tag: [tags.comment, tags.punctuation, tags.separator], class: 'syntax-faint' },
])

const [YAML, JSON_SYNTAX] = [yaml(), json()]
const language = new Compartment()

const view = new EditorView({ extensions: styleNonce })

const createEditorState = (doc: string): EditorState =>
  EditorState.create({
    doc,
    extensions: [
      createBaseExtensions('Workflow source', (text) => change({ text }, 'source')),
      lineNumbers(),
      highlightActiveLineGutter(),
      bracketMatching(),
      syntaxHighlighting(colours),
      keymap.of(searchKeymap),
      language.of([]),
    ],
  })

function followDraft(): () => void {
  let shown: string | undefined
  return effect(() => {
    if (shown !== key.value) view.setState(createEditorState(draft.value.text))
    shown = key.value
    setText(view, draft.value.text)
  })
}

function underline(): void {
  const { text, findings } = analysis.value
  const current = draft.value
  if (text !== view.state.doc.toString()) return
  const diagnostics = findings
    .slice(0, MOST_UNDERLINED)
    .flatMap(({ range, severity, message }) => (range ? { from: range.start, to: range.end, severity, message } : []))
  const effects = language.reconfigure(isYaml(chooseFileName(current)) ? YAML : JSON_SYNTAX)
  view.dispatch(setDiagnostics(view.state, diagnostics), { effects })
}

export function SourcePane(): VNode {
  const host = useRef<HTMLDivElement>(null)
  const [range, analysed] = [wantedRange.value, analysis.value]
  useLayoutEffect(() => {
    host.current?.append(view.dom)
    return followDraft()
  }, [])
  useLayoutEffect(underline, [analysed])
  useLayoutEffect(() => {
    if (!range) return
    const anchor = Math.min(range.start, view.state.doc.length)
    // The tab is shown, and a dialog has given up the focus, by the next frame.
    requestAnimationFrame(() => {
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) })
      view.focus()
    })
    wantedRange.value = undefined
  }, [range])
  return <div class="source" ref={host} />
}
