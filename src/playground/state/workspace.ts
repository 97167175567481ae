// The open workflow, kept in the browser as it changes, and its analysis.
import { batch, computed, signal } from '@preact/signals'
import { messageOf } from '../../value/fault.js'
import { analyse, type Analysis } from '../model/analysis.js'
import {
  readMetadata,
  type Draft,
  createDraft,
  type Example,
  chooseFileName,
  type WorkflowFiles,
  parse,
  stripExtension,
} from '../model/draft.js'
import { type Edit, rewrite } from '../model/rewrite.js'
import {
  listDrafts,
  removeDraft,
  readDraft,
  writeDraft,
  computeDraftKey,
  type KeyValueStore,
} from '../model/draft-storage.js'
import { storePreference, openStorage } from './storage.js'

/** Put in by the build. */
declare const EXAMPLES: readonly Example[]

/** A workflow that the page came with. */
export interface Entry {
  readonly title: string
  readonly draft: Draft
  readonly example?: Example
}

function toEntry(example: Example): [string, Entry] {
  const given = { name: example.name, text: example.text, children: [] }
  const title = readMetadata(parse(example.name, example.text).value).name ?? stripExtension(example.name)
  return [computeDraftKey(given), { title, example, draft: createDraft(given, example.input) }]
}

const localStore: KeyValueStore = openStorage('localStorage')
const tabStore: KeyValueStore = openStorage('sessionStorage')
const LAST = 'stepfold:last'
const SERVED = 'stepfold:served'

export const entries = new Map(EXAMPLES.map(toEntry))
/** The open workflow's key, in `entries` and in storage. */
export const key = signal('')
export const draft = signal(createDraft({ name: '', text: '', children: [] }))
export const analysis = signal<Analysis>(analyse(draft.value))
/** The latest analysis that had a graph, so that half an edit does not blank the page. */
export const drawn = signal<Analysis | undefined>(undefined)
export const isStale = computed(() => drawn.value !== analysis.value)
/** The names of the drafts in storage, by key. */
export const storedNames = signal<ReadonlyMap<string, string>>(new Map())
export const notice = signal('')

/** Drafts that the storage would not take. They last until the page is closed. */
export const unstored = new Map<string, Draft>()

let timer: ReturnType<typeof setTimeout> | undefined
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

function store(): void {
  if (writeDraft(localStore, key.value, draft.value)) unstored.delete(key.value)
  else {
    unstored.set(key.value, draft.value)
    notice.value = 'The browser will not store this workflow, so a reload would lose your edits. Save it to a file.'
  }
  if (!storedNames.value.has(key.value))
    storedNames.value = new Map([...storedNames.value, [key.value, draft.value.name]])
}

export function change(parts: Partial<Draft>): void {
  draft.value = { ...draft.value, ...parts }
  store()
  if (!('message' in parts || 'input' in parts)) refreshSoon()
}

/** Writes an edit into the text. False, with a notice, if it cannot be made. */
export function edit(made: Edit): boolean {
  try {
    const { source, text: analysed } = analysis.value
    const current = analysed === draft.value.text ? source : undefined
    const text = rewrite(current ?? parse(chooseFileName(draft.value), draft.value.text), made)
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
  const found = unstored.get(wanted) ?? readDraft(localStore, wanted) ?? entries.get(wanted)?.draft ?? fresh
  if (!found) return false
  batch(() => {
    key.value = wanted
    draft.value = found
    drawn.value = undefined
    refresh(true)
  })
  for (const where of [tabStore, localStore]) storePreference(where, LAST, wanted)
  return true
}

export function open(given: WorkflowFiles): void {
  show(computeDraftKey(given), createDraft(given))
  if (draft.value.text !== draft.value.original)
    notice.value = 'This file is shown with your earlier edits. Revert undoes them.'
  store()
}

const showFirst = (keys: readonly (string | null | undefined)[]): boolean => keys.some((one) => one && show(one))

export function forget(): void {
  removeDraft(localStore, key.value)
  unstored.delete(key.value)
  storedNames.value = new Map([...storedNames.value].filter(([one]) => one !== key.value))
  showFirst([...entries.keys()])
}

/** Takes up what another tab did to the open workflow, which the next edit here would otherwise overwrite. */
export function syncFromStorage(): void {
  const stored = readDraft(localStore, key.value)
  if (stored && !unstored.has(key.value) && JSON.stringify(stored) !== JSON.stringify(draft.value)) {
    draft.value = stored
    refreshSoon()
  }
}

/** A tab keeps its workflow across a reload, unless the command line's file has changed meanwhile. */
export function restore(given: WorkflowFiles | undefined): void {
  const served = given ? computeDraftKey(given) : ''
  if (given) entries.set(served, { title: given.name, draft: createDraft(given) })
  storedNames.value = new Map([...listDrafts(localStore)].map(([one, { name }]) => [one, name]))
  const own = tabStore.getItem(SERVED) === served ? tabStore.getItem(LAST) : undefined
  const opening = [...entries].find(([, { example }]) => example?.name.startsWith('draft-and-critique'))?.[0]
  showFirst([own, served, localStore.getItem(LAST), opening, ...entries.keys()])
  storePreference(tabStore, SERVED, served)
}
