// The cache is the host's, so a look-up is a request, and so is keeping a result.
import * as E from 'fp-ts/lib/Either.js'
import { ask, done, type Result, type Snapshot } from '../../machine/model/executor.js'
import type { Executor } from '../../machine/model/graph.js'
import * as C from '../../value/codec.js'
import { canonical, type Json, type MaybeJson } from '../../value/json.js'
import { andThen, type Evaluate, type NodeExecutor } from '../define.js'
import { alsoAsking, mapOutcomes } from './intercept.js'

const Kept = C.shape({ result: C.shape({ answer: C.json }, { meta: C.json }) }, { label: C.text })

const firstRequest = ({ run }: Executor): Evaluate<Json> =>
  andThen(run, (outcome) =>
    E.right(outcome.kind === 'ask' ? outcome.request : outcome.kind === 'spawn' ? outcome.items : null),
  )

/** Reuses the `result` of an effect that had the same question within `ttl` seconds. With 0, nothing is kept. */
export function caching(inner: NodeExecutor, id: string, ttl: Evaluate<number>): NodeExecutor {
  // The key is the question's whole text, not a hash of it, so two questions can never share an answer.
  const readKey = andThen(inner.question ?? firstRequest(inner), (question, { prefix }) =>
    E.right(canonical([prefix + id, question])),
  )

  const ifCaching = (
    snapshot: Snapshot,
    otherwise: () => Result,
    request: (key: string, seconds: number) => Result,
  ): Result =>
    andThen(ttl, (seconds) =>
      seconds === 0 ? otherwise() : andThen(readKey, (key) => request(key, seconds))(snapshot),
    )(snapshot)

  const keeping = mapOutcomes(inner, (outcome, snapshot) => {
    if (outcome.kind !== 'done' || !outcome.result || outcome.writes.length > 0) return E.right(outcome)
    const value = { result: outcome.result, ...(outcome.label !== undefined && { label: outcome.label }) }
    return ifCaching(
      snapshot,
      () => E.right(outcome),
      (key, seconds) => ask('cache', { op: 'put', key, value, ttl: seconds }),
    )
  })

  // A cache that fails, or that gives something else than what was put, has missed.
  const reuse = (kept: MaybeJson, snapshot: Snapshot): Result => (Kept.is(kept) ? done(kept) : keeping.run(snapshot))

  return {
    ...keeping,
    asks: alsoAsking(inner, 'cache'),
    skipsSizeCheck: ({ kind }) => kind === 'cache',
    run: (snapshot) =>
      ifCaching(
        snapshot,
        () => inner.run(snapshot),
        (key) => ask('cache', { op: 'get', key }),
      ),
    receive(snapshot, answer, request, memory) {
      if (request.kind !== 'cache' && keeping.receive) return keeping.receive(snapshot, answer, request, memory)
      return reuse(
        request.payload['op'] === 'put' ? request.payload['value'] : 'ok' in answer ? answer.ok : null,
        snapshot,
      )
    },
  }
}
