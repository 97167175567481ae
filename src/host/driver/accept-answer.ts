// What a node makes of a handler's answer. Temporal's sandbox runs this too.
import * as E from 'fp-ts/lib/Either.js'
import { acceptAnswer, type Asker } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import type { Fault } from '../../value/fault.js'

/** The work was done, so it is not tried again. */
export const toFinalFailure = ({ code, message }: Fault): Answer => ({ fail: message, code, retry: false })

/** A handler's answer as the node takes it. One that is too large fails the node; a `Left` leaves the request open. */
export function acceptHandlerAnswer(program: Program, asker: Asker, answer: Answer): E.Either<Fault, Answer> {
  const taken = acceptAnswer(program, asker, answer)
  const isTooLarge = E.isLeft(taken) && taken.left.code === 'LIMIT_EXCEEDED'
  return isTooLarge ? acceptAnswer(program, asker, toFinalFailure(taken.left)) : taken
}
