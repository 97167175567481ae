// The host's side of `cache_ttl`.
import { LRUCache } from 'lru-cache'
import type { Answer, Request } from '../../machine/model/executor.js'
import { type CachePayload, isKind } from '../../nodes/payloads.js'
import type { Json } from '../../value/json.js'
import { sha256 } from '../sha256.js'

interface CacheEntry {
  readonly key: string
  readonly text: string
  /** In milliseconds since 1970. */
  readonly until: number
}

type Entries = LRUCache<string, CacheEntry>

/** What an entry costs beside its text, so that many tiny ones are bounded too. */
const OVERHEAD = 200

const createEntries = (maxSize = 2 ** 26): Entries =>
  new LRUCache({ maxSize, sizeCalculation: ({ text }) => text.length + OVERHEAD })

function serve(entries: Entries, payload: CachePayload, now: number): Json {
  const { key } = payload
  if (payload.op === 'put') {
    entries.set(key, { key, text: JSON.stringify(payload.value), until: now + payload.ttl * 1000 })
    return null
  }
  const kept = entries.get(key)
  return kept && now < kept.until ? (JSON.parse(kept.text) as Json) : null
}

/**
 * A handler for `cache` requests. Each run has one of its own; give one to several runs, and they share answers.
 * Past `maxSize` characters (64 Mi), the entries used least recently go.
 */
export function memoryCache({ maxSize }: { readonly maxSize?: number } = {}): (
  request: Request<string, CachePayload>,
) => Json {
  const entries = createEntries(maxSize)
  return ({ payload }) => serve(entries, payload, Date.now())
}

/** The core's key is the question's whole text. A handler gets a short one, which no other workflow shares. */
export const withShortKey = (request: Request, fingerprint: string): Request =>
  isKind(request, 'cache')
    ? { ...request, payload: { ...request.payload, key: sha256(fingerprint + request.payload.key) } }
    : request

/** A run's own cache, which serves when there is no handler for `cache`. */
export interface RunCache {
  /** Undefined for a request of another kind. */
  readonly answer: (request: Request) => Answer | undefined
  /** Repeats a journalled request, so that a resumed run asks no more than an undisturbed one. */
  readonly recall: (request: Request, at: number) => void
  readonly list: () => CacheEntry[]
}

export function createRunCache(fingerprint: string, kept: readonly CacheEntry[] = []): RunCache {
  const entries = createEntries()
  for (const entry of kept) entries.set(entry.key, entry)
  function answerAt(asked: Request, now: number): Answer | undefined {
    const request = withShortKey(asked, fingerprint)
    return isKind(request, 'cache') ? { ok: serve(entries, request.payload, now) } : undefined
  }
  return {
    answer: (request) => answerAt(request, Date.now()),
    recall: answerAt,
    list: () => [...entries.values()].reverse().filter(({ until }) => until > Date.now()),
  }
}
