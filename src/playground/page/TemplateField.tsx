import { Compartment } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Finding } from '../../value/finding.js'
import { type EditorOptions, templateEditor } from '../editor/index.js'
import { report, reportedField } from '../editor/problems.js'
import { createBaseExtensions, setText } from './codemirror.js'

interface Props {
  readonly label: string
  readonly value: string
  readonly options: EditorOptions
  /** What `check` found in this very text. Absent until it has looked. */
  readonly reported: readonly Finding[] | undefined
  /** Absent for a template that cannot be edited here. */
  readonly onChange?: (text: string) => void
}

const template = new Compartment()

export function TemplateField({ label, value, options, reported, onChange }: Props): VNode {
  const host = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView | null>(null)
  const latestOnChange = useRef(onChange)
  latestOnChange.current = onChange

  useLayoutEffect(() => {
    const extensions = [
      createBaseExtensions(label, (text) => latestOnChange.current?.(text)),
      reportedField,
      template.of([]),
      EditorView.editable.of(onChange !== undefined),
    ]
    view.current = new EditorView({ doc: value, extensions, parent: host.current ?? undefined })
    return () => view.current?.destroy()
  }, [])

  // After every render, so that a keystroke which the document refused is taken back.
  useLayoutEffect(() => void (view.current && setText(view.current, value)))

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: template.reconfigure(templateEditor(options)) })
  }, [options])

  useLayoutEffect(() => void (reported && view.current?.dispatch({ effects: report.of(reported) })), [reported])

  return <div class="template" ref={host} />
}
