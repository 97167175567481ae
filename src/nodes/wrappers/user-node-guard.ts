// The border around a node type of the user's own. It sees only frozen values, and what it gives back is checked and
// copied, so no mistake of its own can change a snapshot or put into a run what is not JSON.
import * as E from 'fp-ts/lib/Either.js'
import { freeze } from 'immer'
import { Retry } from '../../machine/answers.js'
import type { Entry, Failure, Outcome } from '../../machine/model/executor.js'
import { isReserved } from '../../state/field.js'
import { copyJson } from '../../value/copy-json.js'
import * as C from '../../value/codec.js'
import { fail } from '../../value/fault.js'
import { showPath } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { MAX_NESTING } from '../../value/measure.js'
import type { NodeExecutor } from '../define.js'
import { mapOutcomes } from './map-outcomes.js'

const OutcomeShape: C.Codec<Outcome> = C.either(
  C.shape(
    { kind: C.exactly('done'), writes: C.list(C.shape({ key: C.text, value: C.json }, { reset: C.flag })) },
    { label: C.text, notes: C.object, result: C.shape({ answer: C.json }, { meta: C.json }) },
  ),
  C.either(
    C.shape(
      { kind: C.exactly('ask'), request: C.shape({ kind: C.name, payload: C.object }, {}) },
      { memory: C.object },
    ),
    C.shape({ kind: C.exactly('spawn'), items: C.list(C.json) }, { concurrency: C.integer(1), memory: C.object }),
  ),
)
const FailureShape: C.Codec<Failure> = C.shape(
  { code: C.name, message: C.text },
  { node: C.text, answerCode: C.text, retry: Retry },
)
const EntryShape: C.Codec<Entry> = C.shape({ state: C.object }, {})

/** The levels that an outcome puts around a value. */
const WRAPPING = 4

function checked<A>(codec: C.Codec<A>, outside: unknown): E.Either<Failure, A> {
  const copy = copyJson(outside, 'What the node gave', 'TYPE_MISMATCH', MAX_NESTING + WRAPPING)
  if (E.isLeft(copy)) return copy
  const decoded = C.decode(codec, copy.right)
  if (E.isRight(decoded)) return decoded
  const [misfit] = decoded.left
  return fail(
    'NODE_INVALID',
    `What the node gave is malformed at ${quote(showPath(misfit?.path ?? []))}. ${misfit?.message}`,
  )
}

const bordered =
  <Args extends unknown[], A>(foreign: (...args: Args) => E.Either<Failure, A>, codec: C.Codec<A>) =>
  (...args: Args): E.Either<Failure, A> => {
    const result = foreign(...freeze(args, true)) as E.Either<Failure, A> | undefined
    if (result?._tag === 'Right') return checked(codec, result.right)
    if (result?._tag === 'Left') return E.flatMap(checked(FailureShape, result.left), E.left)
    return fail('NODE_INVALID', 'A node must return, at once, what `done`, `ask`, `spawn` or `fail` gives.')
  }

export function foreignExecutor({
  run,
  receive,
  recover,
  refuse,
  asks,
  question,
  children,
}: NodeExecutor): NodeExecutor {
  const executor: NodeExecutor = {
    asks,
    refuse,
    run: bordered(run, OutcomeShape),
    receive: receive && bordered(receive, OutcomeShape),
    recover: recover && bordered(recover, OutcomeShape),
    question: question && bordered(question, C.json),
    children: children && {
      graph: children.graph,
      enter: bordered(children.enter, EntryShape),
      leave: bordered(children.leave, C.json),
      gather: bordered(children.gather, OutcomeShape),
    },
  }
  return mapOutcomes(executor, (outcome) => {
    const reserved = outcome.kind === 'done' ? outcome.writes.find(({ key }) => isReserved(key)) : undefined
    return reserved
      ? fail('FIELD_UNKNOWN', `${quote(reserved.key)} cannot be written: keys starting "__" are reserved.`)
      : E.right(outcome)
  })
}
