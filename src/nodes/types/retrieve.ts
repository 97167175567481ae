import * as E from 'fp-ts/lib/Either.js'
import { CHUNK_SEPARATOR } from '../compile/budgets.js'
import * as C from '../../value/codec.js'
import { fail, type Fault } from '../../value/fault.js'
import { describe, isList, isObject, type Json } from '../../value/json.js'
import { Hits, orReference, readAmount } from '../compile/numeric-setting.js'
import { asking } from '../compile/request-node.js'
import { defineNode, readAll } from '../define.js'
import type { Hit } from '../payloads.js'

const isHit = (value: Json): value is Hit => isObject(value) && typeof value['text'] === 'string'

export function asHits(ok: Json): E.Either<Fault, readonly Hit[]> {
  if (isList(ok) && ok.every(isHit)) return E.right(ok)
  const found = isList(ok) ? `hit ${ok.findIndex((hit) => !isHit(hit))} has none` : `found ${describe(ok)}`
  return fail('OUTPUT_INVALID', `A retrieval must answer a list of hits, each with a "text"; ${found}.`)
}

export const retrieve = defineNode({
  settings: C.shape({ query: C.text }, { source: C.text, top_k: orReference(Hits) }),
  effect: 'asks',
  output: () => 'rag_context',
  compile({ source, query, top_k = 5 }, context) {
    const readQuery = context.text(query, ['query'])
    context.expects({
      answer: {
        kind: 'object',
        members: [
          ['query', readQuery.term],
          ['results', { kind: 'unknown', type: 'list' }],
          ['context', { kind: 'unknown', type: 'string' }],
        ],
      },
    })
    return asking({
      kind: 'retrieve',
      payload: readAll({
        source: source === undefined ? undefined : context.text(source, ['source']),
        query: readQuery,
        top_k: readAmount(context, Hits, top_k, ['top_k']),
      }),
      take(ok, payload) {
        const hits = asHits(ok)
        if (E.isLeft(hits)) return hits
        const joined = hits.right.map(({ text }) => text).join(CHUNK_SEPARATOR)
        return E.right({ answer: { query: payload['query'] ?? '', results: hits.right, context: joined } })
      },
    })
  },
})
