import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { DialectName } from '../../api/dialects.js'
import type { DocumentPath } from '../../value/finding.js'
import type { Json } from '../../value/json.js'
import { listFindingsAt } from '../model/analysis.js'
import { type DrawnNode, isWithin, type Outline } from '../model/outline.js'
import { formatScalar, parseScalar } from '../model/scalar-text.js'
import { listNamesInScope, type SettingRow, takesNumber } from '../model/settings.js'
import { edit } from '../state/editing.js'
import { wantedPlace } from '../state/selection.js'
import { findNodeState } from '../state/inspection.js'
import { analysis } from '../state/workspace.js'
import { TemplateField } from './TemplateField.js'
import { ValueView } from './ValueView.js'

interface Props {
  readonly outline: Outline
  readonly node: DrawnNode
  readonly dialect: DialectName | undefined
  readonly row: SettingRow
}

type Control = 'template' | 'lines' | 'line'

/** One setting of a node, with its findings. Each keystroke is written to the draft. */
export function Setting({ outline, node, dialect, row }: Props): VNode {
  const { label, value } = row
  const at: DocumentPath = [...node.facts.at, ...row.at]
  const isEditable = node.workflow === undefined
  const set = (to: Json, box?: string): boolean => edit(() => ({ op: 'set', at, value: to }), box)

  const element = useRef<HTMLDivElement>(null)
  const wanted = wantedPlace.value
  useLayoutEffect(() => {
    if (!wanted || !isWithin(wanted, at)) return
    requestAnimationFrame(() => element.current?.querySelector<HTMLElement>('.cm-content, input')?.focus())
    element.current?.scrollIntoView({ block: 'nearest' })
    wantedPlace.value = undefined
  }, [wanted])

  // The kind of box is chosen once, so that it does not change under the cursor.
  const [control] = useState<Control>(
    row.kind === 'template' ? 'template' : typeof value === 'string' && value.includes('\n') ? 'lines' : 'line',
  )
  const isScalar = control === 'line' || (control === 'template' && takesNumber(row, dialect))
  const read = (text: string): string | number => (isScalar ? parseScalar(text) : text)
  // "1.50" stays in the box while the document holds 1.5.
  const [typed, setTyped] = useState<string | undefined>(undefined)
  const hasText = row.kind !== 'fixed' && (typeof value === 'string' || typeof value === 'number')
  const written = !hasText ? '' : isScalar ? formatScalar(value) : String(value)
  const text = typed !== undefined && read(typed) === value ? typed : written
  function type(next: string): void {
    setTyped(next)
    set(read(next), JSON.stringify(at))
  }

  const reported = useMemo(() => listFindingsAt(analysis.value, node.workflow, at), [analysis.value])
  // A `result` reads the child's last state, which the run does not keep.
  const state = row.at[0] === 'result' ? undefined : findNodeState(node)
  const options = useMemo(
    () => control === 'template' && { dialect, state, ...listNamesInScope({ outline, node }, row.at, dialect, state) },
    [outline, state],
  )
  if (hasText && options) {
    return (
      <div class="setting" ref={element}>
        <span class="caption">{label}</span>
        <TemplateField
          label={label}
          value={text}
          options={options}
          reported={reported.value === value ? reported.findings : undefined}
          onChange={isEditable ? type : undefined}
        />
      </div>
    )
  }
  const [finding] = reported.findings
  return (
    <div class={`setting inline ${finding?.severity ?? ''}`} ref={element}>
      <span class="caption">{label}</span>
      {isEditable && row.kind === 'scalar' && typeof value === 'boolean' ? (
        <input type="checkbox" aria-label={label} checked={value} onChange={() => set(!value)} />
      ) : !isEditable || !hasText ? (
        <ValueView value={value} />
      ) : control === 'lines' ? (
        <textarea aria-label={label} rows={4} value={text} onInput={(event) => type(event.currentTarget.value)} />
      ) : (
        <input class="code" aria-label={label} value={text} onInput={(event) => type(event.currentTarget.value)} />
      )}
      {finding && <p class="complaint">{finding.message}</p>}
    </div>
  )
}
