// What came of one call of an executor, as a short text: `=label` if the node finished, `!CODE` for a fault, and else
// `ask`, `spawn N`, `caught` (it took `on_error`), `fail` (its answer was a failure) or `refused`.
import * as E from 'fp-ts/lib/Either.js'
import { typeWritten } from '../../check/rules/type-errors.js'
import type { Answer, Request, Result } from '../../machine/model/executor.js'
import type { Write } from '../../state/commit.js'
import { fieldOf, fits, type Schema } from '../../state/field.js'
import type { ExecutorCall } from './instrument.js'

/** The node would not take the answer. */
export const REFUSED = 'refused'
/** The node finished, but the commit will refuse one of its writes. */
export const MISFIT = '!TYPE_MISMATCH'

export const labelled = (label = ''): string => `=${label}`
export const isLabelled = (outcome: string): boolean => outcome.startsWith('=')
export const isFault = (outcome: string): boolean => outcome.startsWith('!')

export function misfits(schema: Schema, { key, value, reset }: Write): boolean {
  const field = fieldOf(schema, key)
  return field !== undefined && !fits(typeWritten(field, reset), value)
}

/** Looks past the cache, as if it had missed. */
function pastCache({ node, snapshot, memory = {} }: ExecutorCall, first: Result): Result {
  let result = first
  while (E.isRight(result) && result.right.kind === 'ask' && result.right.request.kind === 'cache') {
    const request = { id: '', node: '', ...result.right.request }
    const next = node.executor.receive?.(snapshot, { ok: null }, request, memory)
    if (!next) break
    result = next
  }
  return result
}

export function toOutcomeKey(call: ExecutorCall, answer: Answer | undefined, given: Result): string {
  if (answer && 'fail' in answer) return 'fail'
  const result = answer ? pastCache(call, given) : given
  if (E.isLeft(result)) return `!${result.left.code}`
  const outcome = result.right
  if (outcome.kind !== 'done') return outcome.kind === 'ask' ? 'ask' : `spawn ${outcome.items.length}`
  if (outcome.writes.some((write) => misfits(call.graph.schema, write))) return MISFIT
  return outcome.caught ? 'caught' : labelled(outcome.label)
}

/** Tells what would come of any answer to a request, without running the workflow. */
export function createAnswerJudge(asked: ExecutorCall, request: Request): (answer: Answer) => string {
  const { receive, refuse } = asked.node.executor
  const memory = {
    ...asked.memory,
    ...(E.isRight(asked.result) && 'memory' in asked.result.right && asked.result.right.memory),
  }
  return (answer) => {
    if (!receive || refuse?.(answer, request) !== undefined) return REFUSED
    return toOutcomeKey(asked, answer, receive(asked.snapshot, answer, request, memory))
  }
}
