import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import type { Request } from '../../machine/model/executor.js'
import { type CachePayload, isKind } from '../../nodes/payloads.js'
import type { Json } from '../../value/json.js'

/** What an entry costs beside its text, so that many tiny ones are bounded too. */
const OVERHEAD = 200

/**
 * A handler for `cache` requests. Each run has one of its own; give one to several runs, and they share answers.
 * Past `maxSize` characters (64 Mi), the entries used least recently go.
 */
export function memoryCache({ maxSize = 2 ** 26 }: { readonly maxSize?: number } = {}): (
  request: Request<string, CachePayload>,
) => Json {
  const entries = new LRUCache<string, { readonly text: string; readonly until: number }>({
    maxSize,
    sizeCalculation: ({ text }) => text.length + OVERHEAD,
  })
  return ({ payload }) => {
    if (payload.op === 'put') {
      entries.set(payload.key, { text: JSON.stringify(payload.value), until: Date.now() + payload.ttl * 1000 })
      return null
    }
    const kept = entries.get(payload.key)
    return kept && Date.now() < kept.until ? (JSON.parse(kept.text) as Json) : null
  }
}

/** The core's key is the question's whole text. A handler gets a short one, which no other workflow shares. */
export function withShortKey(request: Request, fingerprint: string): Request {
  if (!isKind(request, 'cache')) return request
  const key = createHash('sha256').update(fingerprint).update(request.payload.key).digest('hex')
  return { ...request, payload: { ...request.payload, key } }
}
