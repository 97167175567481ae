import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { counted } from '../../source/brief.js'
import { valueAt } from '../../source/locate.js'
import type { Source } from '../../source/source.js'
import type { MaybeJson } from '../../value/json.js'
import type { Analysis } from '../model/analysis.js'
import { readMetadata } from '../model/draft.js'
import type { DrawnNode, Outline } from '../model/outline.js'
import { listSettings, type SettingRow } from '../model/settings.js'
import { source as currentSource } from '../state/editing.js'
import { selected, showInSource } from '../state/selection.js'
import { draft, drawn, key } from '../state/workspace.js'
import { Button } from './Button.js'
import { TypeIcon } from './Icon.js'
import { Setting } from './Setting.js'

const MOST_SETTINGS = 100

interface Chosen {
  readonly node: DrawnNode
  readonly outline: Outline
  readonly shown: Analysis
}

function Settings({ node, outline, shown }: Chosen): VNode {
  const { name, facts, workflow } = node
  const analysed = workflow === undefined ? shown.source : shown.children.get(workflow)
  const current = workflow === undefined ? currentSource.value : analysed
  const readId = (source: Source | undefined): MaybeJson => source && valueAt(source, [...facts.at, 'id'])
  // An error may leave the document without a graph. The node can still be mended here, unless it has moved.
  const inPlace = current !== undefined && readId(current) === readId(analysed)
  const source = inPlace ? current : analysed
  const lastRows = useRef<readonly SettingRow[]>([])
  const settings = listSettings(source && valueAt(source, facts.at), lastRows.current)
  lastRows.current = settings.slice(0, MOST_SETTINGS)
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
      {lastRows.current.map((row) => (
        <Setting
          outline={outline}
          key={JSON.stringify([facts.at, row.at])}
          node={node}
          dialect={shown.options.dialect}
          row={row}
        />
      ))}
      {settings.length === 0 && <p class="hint">This node has no settings.</p>}
      {settings.length > MOST_SETTINGS && <p class="hint">The other settings are under Source.</p>}
      {settings.some(({ kind }) => kind === 'template') && (
        <p class="hint">
          <kbd>{'{{'}</kbd> offers the fields
          {!shown.options.dialect?.startsWith('neuron') && (
            <>
              {' '}
              and <kbd>|</kbd> the filters
            </>
          )}
          . Double-click a tag, or press <kbd>F2</kbd> beside it, to edit it.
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
  return shown?.outline && node ? (
    <Settings key={`${key.value} ${node.name}`} node={node} outline={shown.outline} shown={shown} />
  ) : (
    <Overview shown={shown} />
  )
}
