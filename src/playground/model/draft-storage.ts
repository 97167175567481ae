// Drafts in a browser's storage, each under a key of its own, so that two tabs do not overwrite each other's.
import { fingerprint } from '../../value/fingerprint.js'
import { Draft, type Given } from './draft.js'

export type Shelf = Pick<Storage, 'getItem' | 'setItem' | 'removeItem' | 'key' | 'length'>

const PREFIX = 'stepfold:draft:'

/** A file that has changed gets a new key, so it hides no edits to its old text, nor they it. */
export const keyOf = (given: Given): string => fingerprint({ ...given })

export function fetchDraft(shelf: Shelf, key: string): Draft | undefined {
  try {
    const draft: unknown = JSON.parse(shelf.getItem(PREFIX + key) ?? '')
    return Draft.is(draft) ? draft : undefined
  } catch {
    return undefined
  }
}

/** False if the storage is full or forbidden. */
export function keepDraft(shelf: Shelf, key: string, draft: Draft): boolean {
  try {
    shelf.setItem(PREFIX + key, JSON.stringify(draft))
    return true
  } catch {
    return false
  }
}

export const dropDraft = (shelf: Shelf, key: string): void => shelf.removeItem(PREFIX + key)

export function draftsIn(shelf: Shelf): Map<string, Draft> {
  const drafts = new Map<string, Draft>()
  for (let index = 0; index < shelf.length; index++) {
    const stored = shelf.key(index)
    const key = stored?.startsWith(PREFIX) ? stored.slice(PREFIX.length) : undefined
    const draft = key === undefined ? undefined : fetchDraft(shelf, key)
    if (key !== undefined && draft) drafts.set(key, draft)
  }
  return drafts
}
