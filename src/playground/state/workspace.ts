// The open workflow, kept in the browser as it changes, and its analysis.
import { batch, computed, signal } from '@preact/signals'
import { messageOf } from '../../value/fault.js'
import { analyse, type Analysis } from '../model/analysis.js'
import { aboutOf, type Draft, draftOf, type Example, fileNameOf, type Given, parse, stemOf } from '../model/draft.js'
import { type Edit, rewrite } from '../model/rewrite.js'
import { draftsIn, dropDraft, fetchDraft, keepDraft, keyOf, type Shelf } from '../model/draft-storage.js'
import { remember, storage } from './storage.js'

/** Put in by the build. */
declare const EXAMPLES: readonly Example[]

/** A workflow that the page came with. */
export interface Entry {
  readonly title: string
  readonly draft: Draft
  readonly example?: Example
}

function entryOf(example: Example): [string, Entry] {
  const given = { name: example.name, text: example.text, children: [] }
  const title = aboutOf(parse(example.name, example.text).value).name ?? stemOf(example.name)
  return [keyOf(given), { title, example, draft: draftOf(given, example.input) }]
}

const shelf: Shelf = storage('localStorage')
const tab: Shelf = storage('sessionStorage')
const LAST = 'stepfold:last'
const SERVED = 'stepfold:served'

export const entries = new Map(EXAMPLES.map(entryOf))
/** The open workflow's key, in `entries` and in storage. */
export const key = signal('')
export const draft = signal(draftOf({ name: '', text: '', children: [] }))
export const analysis = signal<Analysis>(analyse(draft.value))
/** The latest analysis that had a graph, so that half an edit does not blank the page. */
export const drawn = signal<Analysis | undefined>(undefined)
export const isStale = computed(() => drawn.value !== analysis.value)
/** The names of the drafts in storage, by key. */
export const kept = signal<ReadonlyMap<string, string>>(new Map())
export const notice = signal('')

/** Drafts that the storage would not take. They last until the page is closed. */
export const unkept = new Map<string, Draft>()

let timer: number | undefined
let lastCost = 0

/** Brings the analysis up to date now. Unless forced, it does nothing if no edit is waiting for it. */
export function refresh(force = false): void {
  if (timer === undefined && !force) return
  clearTimeout(timer)
  timer = undefined
  const began = performance.now()
  const fresh = analyse(draft.value)
  lastCost = performance.now() - began
  batch(() => {
    analysis.value = fresh
    if (fresh.outline) drawn.value = fresh
  })
}

/** A big document is looked at less often, so that typing stays smooth. */
function refreshSoon(): void {
  clearTimeout(timer)
  timer = setTimeout(() => refresh(), Math.min(2000, 150 + 3 * lastCost))
}

function keep(): void {
  if (keepDraft(shelf, key.value, draft.value)) unkept.delete(key.value)
  else {
    unkept.set(key.value, draft.value)
    notice.value = 'The browser will not store this workflow, so a reload would lose your edits. Save it to a file.'
  }
  if (!kept.value.has(key.value)) kept.value = new Map([...kept.value, [key.value, draft.value.name]])
}

export function change(parts: Partial<Draft>): void {
  draft.value = { ...draft.value, ...parts }
  keep()
  if (!('message' in parts || 'input' in parts)) refreshSoon()
}

/** Writes an edit into the text. False, with a notice, if it cannot be made. */
export function edit(made: Edit): boolean {
  try {
    const { source, text: analysed } = analysis.value
    const current = analysed === draft.value.text ? source : undefined
    const text = rewrite(current ?? parse(fileNameOf(draft.value), draft.value.text), made)
    if (text === undefined) throw new Error('it may lie behind a YAML alias')
    change({ text })
    refresh()
    return true
  } catch (thrown) {
    notice.value = `That cannot be changed from here: ${messageOf(thrown)}. Edit it under Source.`
    return false
  }
}

/** Opens a draft with whatever edits it had. False if there is no such draft. */
export function show(wanted: string, fresh?: Draft): boolean {
  const found = unkept.get(wanted) ?? fetchDraft(shelf, wanted) ?? entries.get(wanted)?.draft ?? fresh
  if (!found) return false
  batch(() => {
    key.value = wanted
    draft.value = found
    drawn.value = undefined
    refresh(true)
  })
  for (const where of [tab, shelf]) remember(where, LAST, wanted)
  return true
}

export function open(given: Given): void {
  show(keyOf(given), draftOf(given))
  if (draft.value.text !== draft.value.original)
    notice.value = 'This file is shown with your earlier edits. Revert undoes them.'
  keep()
}

const showFirst = (keys: readonly (string | null | undefined)[]): boolean => keys.some((one) => one && show(one))

export function forget(): void {
  dropDraft(shelf, key.value)
  unkept.delete(key.value)
  kept.value = new Map([...kept.value].filter(([one]) => one !== key.value))
  showFirst([...entries.keys()])
}

/** Takes up what another tab did to the open workflow, which the next edit here would otherwise overwrite. */
export function catchUp(): void {
  const stored = fetchDraft(shelf, key.value)
  if (stored && !unkept.has(key.value) && JSON.stringify(stored) !== JSON.stringify(draft.value)) {
    draft.value = stored
    refreshSoon()
  }
}

/** A tab keeps its workflow across a reload, unless the command line's file has changed meanwhile. */
export function restore(given: Given | undefined): void {
  const served = given ? keyOf(given) : ''
  if (given) entries.set(served, { title: given.name, draft: draftOf(given) })
  kept.value = new Map([...draftsIn(shelf)].map(([one, { name }]) => [one, name]))
  const own = tab.getItem(SERVED) === served ? tab.getItem(LAST) : undefined
  const opening = [...entries].find(([, { example }]) => example?.name.startsWith('draft-and-critique'))?.[0]
  showFirst([own, served, shelf.getItem(LAST), opening, ...entries.keys()])
  remember(tab, SERVED, served)
}
