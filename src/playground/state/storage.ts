import type { KeyValueStore } from '../model/draft-storage.js'

const NONE: KeyValueStore = {
  length: 0,
  key: () => null,
  getItem: () => null,
  removeItem: () => undefined,
  setItem() {
    throw new Error('The browser allows no storage.')
  },
}

/** A browser that blocks site data throws as soon as its storage is read. */
export function openStorage(name: 'localStorage' | 'sessionStorage'): KeyValueStore {
  try {
    return window[name] ?? NONE
  } catch {
    return NONE
  }
}

/** Ignores a full or forbidden storage: losing a preference does no harm. */
export function storePreference(where: KeyValueStore, name: string, value: string): void {
  try {
    where.setItem(name, value)
  } catch {
    // It holds until the page is closed.
  }
}
