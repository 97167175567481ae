// Drafts in a browser's storage, each under a key of its own, so that two tabs do not overwrite each other's.
import { fingerprint } from '../../value/fingerprint.js'
import { Draft, type WorkflowFiles } from './draft.js'

export type KeyValueStore = Pick<Storage, 'getItem' | 'setItem' | 'removeItem' | 'key' | 'length'>

const PREFIX = 'stepfold:draft:'

/** A file that has changed gets a new key, so it hides no edits to its old text, nor they it. */
export const computeDraftKey = (given: WorkflowFiles): string => fingerprint({ ...given })

export function readDraft(store: KeyValueStore, key: string): Draft | undefined {
  try {
    const draft: unknown = JSON.parse(store.getItem(PREFIX + key) ?? '')
    return Draft.is(draft) ? draft : undefined
  } catch {
    return undefined
  }
}

/** False if the storage is full or forbidden. */
export function writeDraft(store: KeyValueStore, key: string, draft: Draft): boolean {
  try {
    store.setItem(PREFIX + key, JSON.stringify(draft))
    return true
  } catch {
    return false
  }
}

export const removeDraft = (store: KeyValueStore, key: string): void => store.removeItem(PREFIX + key)

export function listDrafts(store: KeyValueStore): Map<string, Draft> {
  const drafts = new Map<string, Draft>()
  for (let index = 0; index < store.length; index++) {
    const stored = store.key(index)
    const key = stored?.startsWith(PREFIX) ? stored.slice(PREFIX.length) : undefined
    const draft = key === undefined ? undefined : readDraft(store, key)
    if (key !== undefined && draft) drafts.set(key, draft)
  }
  return drafts
}
