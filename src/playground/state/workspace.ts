// The open draft. All that is typed goes into it at once, and so into its undo history and the browser's storage.
import { batch, computed, signal } from '@preact/signals'
import { analyse, type Analysis } from '../model/analysis.js'
import { readDraft, writeDraft } from '../model/draft-storage.js'
import { createDraft, type Draft } from '../model/draft.js'
import { NO_HISTORY, recordChange, travel, type Undoable, type UndoHistory } from '../model/undo.js'
import { openStorage } from './storage.js'

/** Keystrokes that follow each other more closely than this are undone together. */
const TYPING_PAUSE_MS = 1000

export const localStore = openStorage('localStorage')

const current = signal<Undoable>({ draft: createDraft({ name: '', text: '', children: [] }), history: NO_HISTORY })

/** The open draft's key in storage. */
export const key = signal('')
export const draft = computed(() => current.value.draft)
export const history = computed(() => current.value.history)
export const analysis = signal<Analysis>(analyse(draft.value))
/** The latest analysis that had a graph, so that half an edit does not blank the page. */
export const drawn = signal<Analysis | undefined>(undefined)
export const isStale = computed(() => drawn.value !== analysis.value)
/** The names of the drafts in storage, by key. */
export const storedNames = signal<ReadonlyMap<string, string>>(new Map())
export const notice = signal('')

/** Drafts that the storage would not take. They last until the page is closed. */
export const unstored = new Map<string, Undoable>()

let timer: ReturnType<typeof setTimeout> | undefined
let lastCost = 0

function analyseNow(): void {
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

/** Brings the analysis up to date now, if an edit is waiting for it. */
export function refresh(): void {
  if (timer !== undefined) analyseNow()
}

/** A big document is analysed less often, so that typing stays smooth. */
function setCurrent(next: Undoable): void {
  const before = draft.value
  current.value = next
  if ((['text', 'children', 'dialect'] as const).every((part) => before[part] === next.draft[part])) return
  clearTimeout(timer)
  timer = setTimeout(analyseNow, Math.min(2000, 150 + 3 * lastCost))
}

export function store(): void {
  if (writeDraft(localStore, key.value, current.value)) unstored.delete(key.value)
  else {
    unstored.set(key.value, current.value)
    notice.value = 'The browser will not store this workflow, so a reload would lose your edits. Save it to a file.'
  }
  if (!storedNames.value.has(key.value))
    storedNames.value = new Map([...storedNames.value, [key.value, draft.value.name]])
}

/** The last keystroke: its box, its time, and the draft before its undo step and after it. */
let typing: { box: string; time: number; before: Undoable; after: Undoable } | undefined

/** Changes the draft. `box` names the box that was typed in; without it, the change is an undo step of its own. */
export function change(parts: Partial<Draft>, box?: string): void {
  const time = performance.now()
  const last = typing?.box === box && typing?.after === current.value ? typing : undefined
  const before = last && time - last.time < TYPING_PAUSE_MS ? last.before : current.value
  const after = recordChange(before, { ...draft.value, ...parts })
  typing = box === undefined ? undefined : { box, time, before, after }
  setCurrent(after)
  store()
  if (box === undefined) refresh()
}

export function undoOrRedo(direction: keyof UndoHistory): void {
  if (history.value[direction].length === 0) return
  setCurrent(travel(current.value, direction))
  store()
  refresh()
}

export function switchTo(wanted: string, found: Undoable): void {
  batch(() => {
    key.value = wanted
    current.value = found
    drawn.value = undefined
    analyseNow()
  })
}

/** Takes in what another tab did to the open draft, which the next edit here would otherwise overwrite. */
export function syncFromStorage(): void {
  const stored = readDraft(localStore, key.value)
  if (stored && !unstored.has(key.value) && JSON.stringify(stored.draft) !== JSON.stringify(draft.value))
    setCurrent(stored)
}
