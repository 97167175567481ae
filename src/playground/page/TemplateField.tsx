import { Compartment } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { type EditorOptions, templateEditor } from '../editor/index.js'
import { createBaseExtensions, setText } from './codemirror.js'

interface Props {
  readonly label: string
  readonly value: string
  readonly options: EditorOptions
  /** Absent for a template that cannot be edited here. */
  readonly onChange?: (text: string) => void
}

const WRITE_AFTER_MS = 200
const template = new Compartment()

/** What is typed is written to the document once the typing pauses, and at once on leaving the box or the page. */
export function TemplateField({ label, value, options, onChange }: Props): VNode {
  const host = useRef<HTMLDivElement>(null)
  const editor = useRef<{ view: EditorView; unwritten?: string } | null>(null)

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    function write(): void {
      const text = own.unwritten
      own.unwritten = undefined
      if (text !== undefined) onChange?.(text)
    }
    function typed(text: string): void {
      own.unwritten = text
      clearTimeout(timer)
      timer = setTimeout(write, WRITE_AFTER_MS)
    }
    const extensions = [
      createBaseExtensions(label, typed),
      template.of([]),
      EditorView.editable.of(onChange !== undefined),
    ]
    const own: NonNullable<typeof editor.current> = { view: new EditorView({ doc: value, extensions }) }
    editor.current = own
    host.current?.append(own.view.dom)
    const listening = new AbortController()
    const { signal } = listening
    own.view.dom.addEventListener('focusout', write, { signal })
    addEventListener('pagehide', write, { signal })
    addEventListener('keydown', (event) => (event.ctrlKey || event.metaKey) && write(), { signal, capture: true })
    return () => {
      clearTimeout(timer)
      listening.abort()
      own.view.destroy()
    }
  }, [])

  useLayoutEffect(() => {
    if (editor.current && editor.current.unwritten === undefined) setText(editor.current.view, value)
  }, [value])

  useLayoutEffect(() => {
    editor.current?.view.dispatch({ effects: template.reconfigure(templateEditor(options)) })
  }, [JSON.stringify({ ...options, state: undefined }), options.state])

  return <div class="template" ref={host} />
}
