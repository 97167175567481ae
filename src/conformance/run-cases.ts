// Putting cases to a runtime that may be in any state of repair.
import { messageOf } from '../value/fault.js'
import { describe, isObject, type JsonObject } from '../value/json.js'
import { type Case, questionOf } from './case.js'
import { type Difference, differences } from './compare.js'

/** An implementation under test. It gets a case without `expect`. A throw means that it gave no answer. */
export type Runtime = (question: JsonObject) => JsonObject | Promise<JsonObject>

export type Verdict =
  | { readonly kind: 'passed' | 'declined' }
  /** `trouble` says why there was no answer to compare. */
  | { readonly kind: 'failed'; readonly differences: readonly Difference[]; readonly trouble?: string }
  /** The runtime was given up on before it got the case. */
  | { readonly kind: 'unasked'; readonly reason: string }

/** A case that any working runtime answers or declines. */
const PROBE = { id: 'probe', op: 'render', dialect: 'native', template: 'ready', state: {} }

async function answerOf(runtime: Runtime, question: JsonObject): Promise<JsonObject | string> {
  try {
    const answer: unknown = await runtime(question)
    return isObject(answer) ? answer : `An answer must be an object; found ${describe(answer)}.`
  } catch (thrown) {
    return messageOf(thrown)
  }
}

/**
 * Judges one case at a time. After a few cases in a row without an answer, the runtime is asked something that it has
 * answered before. If that fails too it is broken whatever the case, and is asked nothing more.
 */
export function judging(runtime: Runtime): (given: Case) => Promise<Verdict> {
  let answered: JsonObject | undefined
  let troubles = 0
  let broken = false
  return async (given) => {
    if (broken) return { kind: 'unasked', reason: 'the runtime answers nothing' }
    const question = questionOf(given)
    const answer = await answerOf(runtime, question)
    if (typeof answer === 'string') {
      if (++troubles % (answered ? 3 : 2) === 0)
        broken = typeof (await answerOf(runtime, answered ?? PROBE)) === 'string'
      return { kind: 'failed', differences: [], trouble: answer }
    }
    answered = question
    troubles = 0
    if (answer['unsupported'] === true) return { kind: 'declined' }
    const found = differences(given.expect, answer)
    return found.length === 0 ? { kind: 'passed' } : { kind: 'failed', differences: found }
  }
}
