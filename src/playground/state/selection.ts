// What the user is looking at.
import { batch, effect, signal } from '@preact/signals'
import type { DocumentPath, Span } from '../../value/finding.js'
import type { PlacedFinding } from '../model/analysis.js'
import { drawn, key, refresh } from './workspace.js'

type EditTab = 'Node' | 'State schema' | 'Source'

export const editTab = signal<EditTab>('Node')
export const selected = signal<string | undefined>(undefined)
/** A range of the source, and a place in the selected node, that are waiting to be shown. */
export const wantedRange = signal<Span | undefined>(undefined)
export const wantedPlace = signal<DocumentPath | undefined>(undefined)

// Reading the key makes this run whenever another workflow is opened.
effect(() => {
  if (key.value) selected.value = undefined
})

export function showTab(tab: EditTab): void {
  refresh()
  editTab.value = tab
}

export function select(name: string): void {
  selected.value = name
  wantedPlace.value = undefined
  showTab('Node')
}

export function showInSource(range: Span): void {
  showTab('Source')
  wantedRange.value = range
}

/** Selects a finding's node. If the Source tab is open it stays open, and shows the finding's line. */
export function goToFinding({ node: named, path, range }: PlacedFinding): void {
  const node = drawn.value?.outline?.nodes.get(named ?? '')?.name
  batch(() => {
    if (node !== undefined) selected.value = node
    if (range && (node === undefined || editTab.value === 'Source')) showInSource(range)
    else if (node !== undefined) {
      showTab('Node')
      wantedPlace.value = path
    }
  })
}
