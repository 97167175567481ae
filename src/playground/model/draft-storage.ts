// Drafts in a browser's storage, each under a key of its own, so that two tabs do not overwrite each other's.
import { fingerprint } from '../../value/fingerprint.js'
import { Draft, type WorkflowFiles } from './draft.js'
import { NO_HISTORY, type Undoable, UndoHistory } from './undo.js'

export type KeyValueStore = Pick<Storage, 'getItem' | 'setItem' | 'removeItem' | 'key' | 'length'>

const PREFIX = 'stepfold:draft:'

/**
 * A file that has changed gets a new key, so that its new text and the edits to its old text are both kept. A change
 * to a child leaves the key as it is.
 */
export const computeDraftKey = (files: WorkflowFiles): string => fingerprint({ ...files, children: [] })

/** The first release's key, which depended on the children. */
export const computeLegacyKey = (files: WorkflowFiles): string => fingerprint({ ...files })

export function readDraft(store: KeyValueStore, key: string): Undoable | undefined {
  try {
    const { history, ...draft } = JSON.parse(store.getItem(PREFIX + key) ?? '') as Record<string, unknown>
    return Draft.is(draft) ? { draft, history: UndoHistory.is(history) ? history : NO_HISTORY } : undefined
  } catch {
    return undefined
  }
}

function tryWrite(store: KeyValueStore, key: string, value: object): boolean {
  try {
    store.setItem(PREFIX + key, JSON.stringify(value))
    return true
  } catch {
    return false
  }
}

/** False if the storage is full or forbidden. Where room is short, the draft is stored without its history. */
export const writeDraft = (store: KeyValueStore, key: string, { draft, history }: Undoable): boolean =>
  tryWrite(store, key, { ...draft, history }) || tryWrite(store, key, draft)

export const removeDraft = (store: KeyValueStore, key: string): void => store.removeItem(PREFIX + key)

export function listDrafts(store: KeyValueStore): Map<string, Draft> {
  const drafts = new Map<string, Draft>()
  for (let index = 0; index < store.length; index++) {
    const stored = store.key(index)
    const key = stored?.startsWith(PREFIX) ? stored.slice(PREFIX.length) : undefined
    const draft = key === undefined ? undefined : readDraft(store, key)?.draft
    if (key !== undefined && draft) drafts.set(key, draft)
  }
  return drafts
}

export function moveDraft(store: KeyValueStore, from: string, to: string): void {
  const found = readDraft(store, from)
  if (found && writeDraft(store, to, found)) removeDraft(store, from)
}
