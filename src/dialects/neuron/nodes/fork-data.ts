// What a fork holds while its branches run: how each begins, how each ended, and what earlier rounds came to.
import * as E from 'fp-ts/lib/Either.js'
import type { ChildSpec } from '../../../machine/model/graph.js'
import * as C from '../../../value/codec.js'
import { fail, type Fault } from '../../../value/fault.js'
import { type Json, type JsonObject, pickKeys } from '../../../value/json.js'
import { QuestionCodec, renameQuestion } from '../notes.js'

const ChangesCodec = C.list(C.shape({ key: C.text, value: C.json }, {}))
export type Changes = C.TypeOf<typeof ChangesCodec>

/** `finished` is in the order in which the changes are written. */
const MemoryCodec = C.shape(
  {},
  {
    finished: C.list(C.shape({ handle: C.text, changes: ChangesCodec }, {})),
    paused: C.shape({ question: QuestionCodec, state: C.object }, {}),
  },
)
export type Memory = C.TypeOf<typeof MemoryCodec>

/** How a branch begins. Without `state` it has the one from before the fork. */
export const StartCodec = C.shape({ at: C.text }, { state: C.object, reply: C.text })
const StartsCodec = C.list(StartCodec)

export const EndingsCodec = C.list(C.shape({ state: C.object }, { question: QuestionCodec }))

export const decodeForkData = <A>(codec: C.Codec<A>, value: Json): E.Either<Fault, A> =>
  codec.is(value) ? E.right(value) : fail('RUN_INVALID', 'What the run holds of a fork is damaged.')

export const decodeMemory = (memory: JsonObject): E.Either<Fault, Memory> =>
  decodeForkData(
    MemoryCodec,
    pickKeys(memory, (key) => Object.hasOwn(MemoryCodec.optional, key)),
  )

export const renameForkData: ChildSpec['rename'] = ({ memory, items, results }, names, moveState) => {
  const own = decodeMemory(memory)
  if (E.isLeft(own) || !StartsCodec.is(items) || !EndingsCodec.is(results)) return undefined
  const { finished, paused } = own.right
  const renameChanges = (changes: Changes): Changes =>
    changes.flatMap(({ key, value }) => {
      const renamed = names.field(key)
      return renamed === null ? [] : [{ key: renamed, value }]
    })
  return {
    memory: {
      ...memory,
      ...(finished && {
        finished: finished.map(({ handle, changes }) => ({ handle, changes: renameChanges(changes) })),
      }),
      ...(paused && { paused: { question: renameQuestion(paused.question, names), state: moveState(paused.state) } }),
    },
    items: items.map((start) => ({
      ...start,
      at: names.node(start.at),
      ...(start.state && { state: moveState(start.state) }),
    })),
    results: results.map(({ state, question }) => ({
      state: moveState(state),
      ...(question && { question: renameQuestion(question, names) }),
    })),
  }
}
