// The guard around a node type of the user's own. It sees only frozen values, and what it gives back is checked and
// copied, so no mistake of its own can change a snapshot or put into a run what is not JSON.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import { FailureCodec, WriteCodec } from '../../machine/model/codecs.js'
import type { Failure, Outcome, Result, Snapshot } from '../../machine/model/executor.js'
import { callExecutor } from '../../machine/step/execute.js'
import { isReserved } from '../../state/field.js'
import { takeSnapshot } from '../../state/working-copy.js'
import * as C from '../../value/codec.js'
import { copyJson } from '../../value/copy-json.js'
import { callUserCode, fail, flatMap } from '../../value/fault.js'
import { showPath } from '../../value/finding.js'
import { freezeDeeply, type Json, pickKeys, quote } from '../../value/json.js'
import { MAX_NESTING } from '../../value/measure.js'
import { andThen, type Evaluate, type NodeExecutor } from '../define.js'
import { intercept } from './intercept.js'
import { numberRequests, REQUEST_INDEX } from './request-index.js'

const OutcomeCodec: C.Codec<Outcome> = C.tagged('kind', {
  done: C.shape(
    { kind: C.exactly('done'), writes: C.list(WriteCodec) },
    { label: C.text, notes: C.object, result: C.shape({ answer: C.json }, { meta: C.json }) },
  ),
  ask: C.shape(
    { kind: C.exactly('ask'), request: C.shape({ kind: C.name, payload: C.object }, {}) },
    { memory: C.object },
  ),
  spawn: C.shape({ kind: C.exactly('spawn'), items: C.list(C.json) }, { concurrency: C.integer(1), memory: C.object }),
})
const EntryCodec = C.shape({ state: C.object }, {})

/** The levels that an outcome puts around a value. */
const WRAPPING = 4

const copyAs = <A>(codec: C.Codec<A>, outside: unknown): E.Either<Failure, A> =>
  pipe(
    copyJson(outside, 'What the node gave', 'TYPE_MISMATCH', MAX_NESTING + WRAPPING),
    flatMap((copy) =>
      pipe(
        C.decodeFirst(codec, copy),
        E.orElseW(({ path, message }) =>
          fail('NODE_INVALID', `What the node gave is malformed at ${quote(showPath(path))}. ${message}`),
        ),
      ),
    ),
  )

/** Calls one of the user's functions on a frozen snapshot, and checks what it gives. */
const callGuarded = <A>(
  codec: C.Codec<A>,
  snapshot: Snapshot,
  call: (frozen: Snapshot) => E.Either<Failure, A> | undefined,
): E.Either<Failure, A> => {
  const frozen = freezeDeeply({ ...snapshot, state: takeSnapshot(snapshot.state) })
  return pipe(
    callUserCode('EFFECT_FAILED', () => call(frozen)),
    flatMap((result) => {
      if (result?._tag === 'Right') return copyAs(codec, result.right)
      if (result?._tag === 'Left') return E.flatMap(copyAs(FailureCodec, result.left), E.left)
      return fail('NODE_INVALID', 'A node must return, at once, what `done`, `ask`, `spawn` or `fail` gives.')
    }),
  )
}

function refuseReservedWrites(outcome: Outcome): Result {
  const reserved = outcome.kind === 'done' ? outcome.writes.find(({ key }) => isReserved(key)) : undefined
  if (!reserved) return E.right(outcome)
  return fail('FIELD_UNKNOWN', `${quote(reserved.key)} cannot be written: keys starting "__" are reserved.`)
}

/**
 * The cache key of a node that gives none. Its first request says too little if it may ask again, or never asks: so the
 * key also has the fields that it is known to read, or else the whole state.
 */
const defaultQuestion = ({ run }: NodeExecutor, reads: readonly string[]): Evaluate<Json> =>
  andThen(run, (outcome, { state }) =>
    E.right(outcome.kind === 'ask' ? [outcome.request, pickKeys(state, (key) => reads.includes(key))] : [state]),
  )

/** `reads` are the fields that the node's settings name. */
export function guardUserNode(executor: NodeExecutor, reads: readonly string[]): NodeExecutor {
  const { run, receive, recover, refuse, asks, question, children, migratePayload } = executor
  const inner: NodeExecutor = {
    run,
    receive,
    recover,
    asks,
    refuse:
      refuse &&
      ((answer, request) => {
        const refusal = callUserCode('', () => refuse(answer, request))
        return E.isLeft(refusal) ? refusal.left.message : (refusal.right ?? undefined)
      }),
    migratePayload:
      migratePayload &&
      ((request) =>
        pipe(
          callUserCode('', () => migratePayload(request)),
          flatMap((payload) => copyAs(C.object, payload)),
          E.getOrElse(() => request.payload),
        )),
    question: question && ((snapshot) => callGuarded(C.json, snapshot, question)),
    children: children && {
      graph: children.graph,
      enter: (parent, item, index) => callGuarded(EntryCodec, parent, (frozen) => children.enter(frozen, item, index)),
      leave: (child) => callGuarded(C.json, child, children.leave),
      gather: children.gather,
    },
  }
  const guarded = intercept(inner, (snapshot, task) => {
    const frozenTask = freezeDeeply({ ...task, memory: pickKeys(task.memory, (key) => key !== REQUEST_INDEX) })
    const result = callGuarded(OutcomeCodec, snapshot, (frozen) => callExecutor(inner, frozen, frozenTask))
    return E.flatMap(result, refuseReservedWrites)
  })
  // What `asking` makes asks just once, so its request is key enough.
  const hasKey = question !== undefined || migratePayload !== undefined
  return numberRequests(hasKey ? guarded : { ...guarded, question: defaultQuestion(guarded, reads) })
}
