// The workflows that can be opened: the examples, the command line's file, and the drafts in storage.
import { equal } from '../../value/equality.js'
import {
  computeDraftKey,
  computeLegacyKey,
  listDrafts,
  moveDraft,
  readDraft,
  removeDraft,
} from '../model/draft-storage.js'
import {
  createDraft,
  type Draft,
  type Example,
  mergeChildren,
  parse,
  readMetadata,
  stripExtension,
  type WorkflowFiles,
} from '../model/draft.js'
import { NO_HISTORY } from '../model/undo.js'
import { openStorage, storePreference } from './storage.js'
import { change, draft, key, localStore, notice, store, storedNames, switchTo, unstored } from './workspace.js'

/** Put in by the build. */
declare const EXAMPLES: readonly Example[]

/** A workflow that the page came with. */
export interface Entry {
  readonly title: string
  readonly draft: Draft
  readonly example?: Example
}

function toEntry(example: Example): [string, Entry] {
  const files = { name: example.name, text: example.text, children: [] }
  const title = readMetadata(parse(example.name, example.text).value).name ?? stripExtension(example.name)
  return [computeDraftKey(files), { title, example, draft: createDraft(files, example.input) }]
}

const tabStore = openStorage('sessionStorage')
const LAST = 'stepfold:last'
const SERVED = 'stepfold:served'

export const entries = new Map(EXAMPLES.map(toEntry))

/** Opens a draft with whatever edits it had, and with the command line's children as they are now. False if there is none. */
export function show(wanted: string, fresh = entries.get(wanted)?.draft): boolean {
  const found =
    unstored.get(wanted) ?? readDraft(localStore, wanted) ?? (fresh && { draft: fresh, history: NO_HISTORY })
  if (!found) return false
  switchTo(wanted, found)
  const children = mergeChildren(found.draft.children, fresh?.children ?? [])
  if (!equal(children, found.draft.children)) change({ children })
  for (const where of [tabStore, localStore]) storePreference(where, LAST, wanted)
  return true
}

export function open(files: WorkflowFiles): void {
  show(computeDraftKey(files), createDraft(files))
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

/** Lists the command line's file, and gives its key. A draft that the first release stored is moved to that key. */
function addServed(files: WorkflowFiles): string {
  const [usual, legacy] = [computeDraftKey(files), computeLegacyKey(files)]
  if (!readDraft(localStore, usual)) moveDraft(localStore, legacy, usual)
  entries.set(usual, { title: files.name, draft: createDraft(files) })
  return usual
}

/** A tab keeps its workflow across a reload, unless the command line's file has changed meanwhile. */
export function restore(files: WorkflowFiles | undefined): void {
  const served = files ? addServed(files) : ''
  const drafts = listDrafts(localStore)
  storedNames.value = new Map([...drafts].map(([one, { name }]) => [one, name]))
  const servedBefore = tabStore.getItem(SERVED)
  const own = servedBefore === served ? tabStore.getItem(LAST) : undefined
  const opening = [...entries].find(([, { example }]) => example?.name.startsWith('draft-and-critique'))?.[0]
  showFirst([own, served, localStore.getItem(LAST), opening, ...entries.keys()])
  storePreference(tabStore, SERVED, served)
  const left = servedBefore === served ? undefined : drafts.get(servedBefore ?? '')
  if (left && left.name === files?.name && left.text !== left.original)
    notice.value = `${left.name} has changed on disk. Your edits to its old text are under “Kept in this browser”.`
}
