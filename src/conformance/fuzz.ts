import fc from 'fast-check'
import { Unreadable } from '../source/unreadable.js'
import { type JsonObject, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import type { Case } from './case.js'
import type { Difference } from './compare.js'
import { expectationOf } from './expectation.js'
import { INPUTS, questionsOf } from './generators/cases.js'
import { judging, type Runtime } from './run-cases.js'
import { minimise } from './shrink.js'

export const FUZZED_OPS = Object.keys(INPUTS)

export interface FuzzOptions {
  /** In one release, the same seed gives the same cases. */
  readonly seed: number
  /** How many cases to try. Default: 1000. */
  readonly runs?: number
  /** Default: `render`, `resolve`, `condition`, `reduce` and `run`. */
  readonly ops?: readonly string[]
}

/** A case on which a runtime differs. `trouble` says why it gave no answer, if it gave none. */
export interface Disagreement {
  readonly case: Case
  readonly differences: readonly Difference[]
  readonly trouble?: string
  /** False if shrinking ran out of time, or the runtime stopped answering altogether. */
  readonly minimal: boolean
}

export interface FuzzResult {
  /** These two count the cases before the first difference. */
  readonly agreed: number
  readonly declined: number
  readonly disagreement?: Disagreement
}

/** Shrinking stops after this long, since each attempt may cost a hang or a restart. */
const SHRINKING_MS = 45_000

/** Compares a runtime with this interpreter on generated native cases, and shrinks the first difference. */
export async function fuzz(
  runtime: Runtime,
  { seed, runs = 1000, ops = FUZZED_OPS }: FuzzOptions,
): Promise<FuzzResult> {
  const unknown = ops.find((op) => !FUZZED_OPS.includes(op))
  if (unknown !== undefined)
    throw new Unreadable('USAGE', `The op ${quote(unknown)} is not fuzzed.${suggest(unknown, FUZZED_OPS)}`)
  const judge = judging(runtime)
  const counts = { agreed: 0, declined: 0 }
  let asked = 0
  let deadline = Infinity
  let smallest: { readonly question: JsonObject; readonly disagreement: Omit<Disagreement, 'minimal'> } | undefined

  async function differs(question: JsonObject): Promise<boolean> {
    const expect = Date.now() < deadline ? expectationOf(question) : undefined
    if (!expect) return false
    const given = { id: `fuzz-${seed}-${++asked}`, ...question, expect } as unknown as Case
    const verdict = await judge(given)
    if (verdict.kind === 'unasked') deadline = 0
    if (verdict.kind !== 'failed') {
      if (!smallest) counts[verdict.kind === 'passed' ? 'agreed' : 'declined']++
      return false
    }
    if (!smallest) deadline = Date.now() + SHRINKING_MS
    const { differences, trouble } = verdict
    smallest = { question, disagreement: { case: given, differences, ...(trouble !== undefined && { trouble }) } }
    return true
  }

  await fc.assert(
    fc.asyncProperty(questionsOf(ops), async (question) => !(await differs(question))),
    {
      seed,
      numRuns: runs,
      reporter: ({ errorInstance }) => {
        if (!smallest && errorInstance) throw errorInstance as Error
      },
    },
  )
  if (smallest) await minimise(smallest.question, differs)
  return { ...counts, ...(smallest && { disagreement: { ...smallest.disagreement, minimal: Date.now() < deadline } }) }
}
