// Finds the requests whose chunks no longer count, because their attempt has failed.
import type { Request } from '../../machine/model/executor.js'
import type { HostEvent } from '../observer.js'

export interface DiscardTracker {
  readonly noteChunk: (request: Request) => void
  /** The requests that this event voids. Each is given once. */
  readonly findVoided: (event: HostEvent) => readonly Request[]
  /** The requests that have emitted, and have no answer. */
  readonly findUnanswered: () => readonly Request[]
}

/** A request's id ends in a count (REQ-8). Without it, it begins the id of each request of that visit and its children. */
const getVisitPrefix = ({ id }: Request): string => id.replace(/\d+$/, '')

export function trackDiscards(): DiscardTracker {
  const emitting = new Map<string, Request>()
  /** Answered, but not yet committed by the root, so a caller's `retry` can still void them. */
  const answered = new Map<string, Request>()
  let previous: HostEvent | undefined

  const take = (from: Map<string, Request>, request: Request): Request[] => (from.delete(request.id) ? [request] : [])

  function findVoided(event: HostEvent, before: HostEvent | undefined): readonly Request[] {
    if (event.type === 'refuse') return take(emitting, event.request)
    if (event.type === 'answer' && 'fail' in event.answer) return take(emitting, event.request)
    if (event.type === 'answer' && emitting.delete(event.request.id)) answered.set(event.request.id, event.request)
    // The node turned down the answer that it was just given.
    if (event.type === 'recover' && before?.type === 'answer' && before.request.node === event.node)
      return take(answered, before.request)
    if (event.type === 'step' && event.items.length === 0) answered.clear()
    if (event.type !== 'ask' || event.request.kind !== 'timer' || !('attempt' in event.request.payload)) return []
    const visit = getVisitPrefix(event.request)
    return [...answered.values()].flatMap((request) => (request.id.startsWith(visit) ? take(answered, request) : []))
  }

  return {
    noteChunk: (request) => void emitting.set(request.id, request),
    findVoided(event) {
      const voided = findVoided(event, previous)
      previous = event
      return voided
    },
    findUnanswered: () => [...emitting.values()],
  }
}
