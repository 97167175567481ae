import { refuse } from '../refuse.js'
import type { Store, Unlock } from './store.js'

/** A journal in memory, for tests and for runtimes with no disk. Give it what `read` gave, to go on with that run. */
export function memoryStore(initial: readonly string[] = []): Store {
  const lines = [...initial]
  let kept: { readonly snapshot: string; readonly position: number } | undefined
  let holder: { readonly onLost?: () => void } | undefined

  function hold(onLost?: () => void): Unlock {
    const mine = (holder = { onLost })
    return () => void (holder === mine && (holder = undefined))
  }

  return {
    read: () => [...lines],
    append(added, from) {
      if (from !== lines.length) refuse('JOURNAL_CHANGED', 'The journal was changed while its run was being driven.')
      for (const line of added) lines.push(line)
    },
    lock: (onLost) => (holder ? refuse('JOURNAL_LOCKED', 'The run is being driven by another call.') : hold(onLost)),
    preempt: () => (holder?.onLost?.(), hold()),
    writeSnapshot: (snapshot, position) => void (kept = { snapshot, position }),
    readSnapshot: () => kept && { snapshot: kept.snapshot, lines: lines.slice(kept.position - 1) },
  }
}
