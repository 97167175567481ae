import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { valueAt } from '../../source/locate.js'
import type { Source } from '../../source/source.js'
import type { DocumentPath } from '../../value/finding.js'
import type { MaybeJson, Json } from '../../value/json.js'
import { counted } from '../../source/brief.js'
import type { Analysis } from '../model/analysis.js'
import { readMetadata } from '../model/draft.js'
import { type DrawnNode, isWithin } from '../model/outline.js'
import { listNamesInScope, type SettingRow, listSettings } from '../model/settings.js'
import { selected, showInSource, wantedPlace } from '../state/selection.js'
import { findNodeState } from '../state/session.js'
import { analysis, draft, drawn, edit, key } from '../state/workspace.js'
import { Button } from './Button.js'
import { TypeIcon } from './Icon.js'
import { TemplateField } from './TemplateField.js'
import { ValueView } from './ValueView.js'

const MOST_SETTINGS = 100

interface Chosen {
  readonly node: DrawnNode
  readonly shown: Analysis
}

function Scalar({
  label,
  value,
  set,
}: {
  label: string
  value: string | number | boolean
  set: (value: Json) => void
}): VNode {
  // A number that was mistyped is text in the document, until it is mended.
  const isNumeric = useRef(typeof value === 'number').current
  if (typeof value === 'boolean')
    return <input type="checkbox" aria-label={label} checked={value} onChange={() => set(!value)} />
  const read = (text: string): Json => (isNumeric && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text)
  if (String(value).includes('\n'))
    return <textarea aria-label={label} rows={4} value={value} onChange={(event) => set(event.currentTarget.value)} />
  return (
    <input class="code" aria-label={label} value={value} onChange={(event) => set(read(event.currentTarget.value))} />
  )
}

function Row({ node, shown, setting }: Chosen & { readonly setting: SettingRow }): VNode {
  const { label, kind, value } = setting
  const at: DocumentPath = [...node.facts.at, ...setting.at]
  const set = node.workflow === undefined ? (to: Json): void => void edit({ op: 'set', at, value: to }) : undefined
  const row = useRef<HTMLDivElement>(null)
  const wanted = wantedPlace.value
  useLayoutEffect(() => {
    if (!wanted || !isWithin(wanted, at)) return
    requestAnimationFrame(() => row.current?.querySelector<HTMLElement>('.cm-content, input')?.focus())
    row.current?.scrollIntoView({ block: 'nearest' })
    wantedPlace.value = undefined
  }, [wanted])

  const { dialect } = shown.options
  // A `result` reads the child's last state, which the run does not keep.
  const state = kind === 'template' && setting.at[0] !== 'result' ? findNodeState(node) : undefined
  return (
    <div class={`setting ${kind === 'template' ? '' : 'inline'}`} ref={row}>
      <span class="caption">{label}</span>
      {kind === 'template' ? (
        <TemplateField
          label={label}
          value={value}
          options={{ dialect, state, ...listNamesInScope(node, setting.at, dialect, state) }}
          onChange={set}
        />
      ) : kind === 'scalar' && set ? (
        <Scalar label={label} value={value} set={set} />
      ) : (
        <ValueView value={value} />
      )}
    </div>
  )
}

function Settings({ node, shown }: Chosen): VNode {
  const { name, facts, workflow } = node
  const sourceIn = ({ source, children }: Analysis): Source | undefined =>
    workflow === undefined ? source : children.get(workflow)
  const idIn = (source: Source | undefined): MaybeJson => source && valueAt(source, [...facts.at, 'id'])
  // An error may leave the document without a graph. The node can still be mended here, unless it has moved.
  const inPlace = idIn(sourceIn(analysis.value)) === idIn(sourceIn(shown))
  const source = sourceIn(inPlace ? analysis.value : shown)
  const settings = listSettings(source && valueAt(source, facts.at))
  // A template stays one while its last reference is retyped.
  const templates = useRef(new Set<string>()).current
  const sticky = settings.slice(0, MOST_SETTINGS).map((setting): SettingRow => {
    if (setting.kind === 'template') templates.add(setting.label)
    const { value } = setting
    return templates.has(setting.label) && typeof value === 'string' ? { ...setting, kind: 'template', value } : setting
  })
  return (
    <div class="padded" inert={!inPlace}>
      <div class="node-head">
        <TypeIcon type={facts.type} />
        <h2>{name}</h2>
        <span class="chip">{facts.type}</span>
        {source && workflow === undefined && (
          <Button look="quiet" onClick={() => showInSource(source.locate(facts.at))}>
            Show in source
          </Button>
        )}
      </div>
      {workflow !== undefined && <p class="hint">This node is in {source?.name}, which is not edited here.</p>}
      {sticky.map((setting) => (
        <Row key={JSON.stringify([facts.at, setting.at])} node={node} shown={shown} setting={setting} />
      ))}
      {settings.length === 0 && <p class="hint">This node has no settings.</p>}
      {settings.length > MOST_SETTINGS && <p class="hint">The other settings are under Source.</p>}
      {templates.size > 0 && (
        <p class="hint">
          <kbd>{'{{'}</kbd> offers the fields and <kbd>|</kbd> the filters. Double-click a tag, or press <kbd>F2</kbd>{' '}
          beside it, to edit it.
        </p>
      )}
    </div>
  )
}

function Overview({ shown }: { readonly shown: Analysis | undefined }): VNode {
  const { name = draft.value.name, description } = readMetadata(shown?.source?.value)
  return (
    <div class="padded overview">
      <h2>{name}</h2>
      {description && <p>{description}</p>}
      {shown?.outline && (
        <p class="chips">
          <span class="chip">{shown.options.dialect}</span>
          <span class="chip">{counted(shown.outline.nodes.size, 'node')}</span>
        </p>
      )}
      <p class="hint">
        {shown
          ? 'Select a node in the graph to see its settings and edit its templates.'
          : 'Mend the text under Source.'}
      </p>
    </div>
  )
}

export function NodePane(): VNode {
  const shown = drawn.value
  const node = shown?.outline?.nodes.get(selected.value ?? '')
  return shown && node ? (
    <Settings key={`${key.value} ${node.name}`} node={node} shown={shown} />
  ) : (
    <Overview shown={shown} />
  )
}
