// Putting cases to a runtime that may be wrong, may crash or may hang.
import { messageOf } from '../value/fault.js'
import { describe, isObject, type JsonObject } from '../value/json.js'
import { type Case, withoutExpect } from './case.js'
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

async function askRuntime(runtime: Runtime, question: JsonObject): Promise<JsonObject | string> {
  try {
    const answer: unknown = await runtime(question)
    return isObject(answer) ? answer : `An answer must be an object; found ${describe(answer)}.`
  } catch (thrown) {
    return messageOf(thrown)
  }
}

export async function judgeCase(runtime: Runtime, given: Case): Promise<Verdict> {
  const answer = await askRuntime(runtime, withoutExpect(given))
  if (typeof answer === 'string') return { kind: 'failed', differences: [], trouble: answer }
  if (answer['unsupported'] === true) return { kind: 'declined' }
  const found = differences(given.expect, answer)
  return found.length === 0 ? { kind: 'passed' } : { kind: 'failed', differences: found }
}

/**
 * Judges one case at a time. After a few cases in a row without an answer, the runtime is asked something that it has
 * answered before. If that fails too it is broken whatever the case, and is asked nothing more.
 */
export function createJudge(runtime: Runtime): (given: Case) => Promise<Verdict> {
  let answered: JsonObject | undefined
  let troubles = 0
  let broken = false
  return async (given) => {
    if (broken) return { kind: 'unasked', reason: 'the runtime answers nothing' }
    const verdict = await judgeCase(runtime, given)
    if (!('trouble' in verdict)) {
      answered = withoutExpect(given)
      troubles = 0
    } else if (++troubles % (answered ? 3 : 2) === 0)
      broken = typeof (await askRuntime(runtime, answered ?? PROBE)) === 'string'
    return verdict
  }
}
