import fc from 'fast-check'
import { Unreadable } from '../source/unreadable.js'
import { type JsonObject, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import type { Case } from './case.js'
import type { Difference } from './compare.js'
import { deriveExpectation } from './expectation.js'
import { INPUTS, generateQuestions } from './generators/cases.js'
import { judgeCase, createJudge, type Runtime, type Verdict } from './run-cases.js'
import { minimise } from './shrink.js'

export const FUZZED_OPS = Object.keys(INPUTS)

export interface FuzzOptions {
  /** In one release, the same seed gives the same cases. */
  readonly seed: number
  /** How many cases to try. Default: 1000. */
  readonly runs?: number
  /** Default: `render`, `resolve`, `condition`, `reduce`, `run` and `session`. */
  readonly ops?: readonly string[]
  /** How many cases the runtime may have been given and not yet answered. Default: 1. */
  readonly ahead?: number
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

/** The first case on which a runtime failed, and its place among all that were generated. */
interface Failure {
  readonly question: JsonObject
  readonly index: number
  readonly disagreement: Omit<Disagreement, 'minimal'>
}

function toCase(id: string, question: JsonObject): Case | undefined {
  const expect = deriveExpectation(question)
  return expect && ({ id, ...question, expect } as unknown as Case)
}

const toDisagreement = (
  given: Case,
  { differences, trouble }: Extract<Verdict, { kind: 'failed' }>,
): Failure['disagreement'] => ({ case: given, differences, ...(trouble !== undefined && { trouble }) })

/** Asks until a case fails. Only `ahead` cases are held at a time, however many there are in all. */
async function search(
  runtime: Runtime,
  questions: fc.Arbitrary<JsonObject>,
  { seed, runs = 1000, ahead = 1 }: FuzzOptions,
): Promise<Pick<FuzzResult, 'agreed' | 'declined'> & { readonly failure?: Failure }> {
  const counts = { agreed: 0, declined: 0 }
  const open: { question: JsonObject; index: number; given: Case; verdict: Promise<Verdict> }[] = []
  let generated = 0
  let failure: Failure | undefined

  async function takeVerdicts(leaving: number): Promise<void> {
    for (const { question, index, given, verdict: awaited } of open.splice(0, open.length - leaving)) {
      const verdict = await awaited
      if (failure) continue
      if (verdict.kind === 'failed') failure = { question, index, disagreement: toDisagreement(given, verdict) }
      else counts[verdict.kind === 'passed' ? 'agreed' : 'declined']++
    }
  }

  const asking = fc.asyncProperty(questions, async (question) => {
    const index = generated++
    const given = toCase(`fuzz-${seed}-${index + 1}`, question)
    fc.pre(given !== undefined)
    open.push({ question, index, given, verdict: judgeCase(runtime, given) })
    if (open.length >= ahead) await takeVerdicts(ahead - 1)
    return !failure
  })
  const { errorInstance } = await fc.check(asking, { seed, numRuns: runs, endOnFailure: true })
  if (!failure && errorInstance) throw errorInstance as Error
  await takeVerdicts(0)
  return { ...counts, failure }
}

/** Shrinks a failure as its generator can, and then as JSON. */
async function shrink(
  runtime: Runtime,
  questions: fc.Arbitrary<JsonObject>,
  seed: number,
  failure: Failure,
): Promise<Disagreement> {
  const judge = createJudge(runtime)
  let deadline = Date.now() + SHRINKING_MS
  let smallest = failure

  async function differs(question: JsonObject): Promise<boolean> {
    const given = Date.now() < deadline ? toCase(failure.disagreement.case.id, question) : undefined
    if (!given) return false
    const verdict = await judge(given)
    if (verdict.kind === 'unasked') deadline = 0
    if (verdict.kind === 'failed') smallest = { ...failure, question, disagreement: toDisagreement(given, verdict) }
    return verdict.kind === 'failed'
  }

  const agrees = fc.asyncProperty(questions, async (question) => !(await differs(question)))
  await fc.check(agrees, { seed, path: String(failure.index), numRuns: 1 })
  await minimise(smallest.question, differs)
  return { ...smallest.disagreement, minimal: Date.now() < deadline }
}

/** Compares a runtime with this interpreter on generated native cases, and shrinks the first difference. */
export async function fuzz(runtime: Runtime, options: FuzzOptions): Promise<FuzzResult> {
  const { seed, ops = FUZZED_OPS } = options
  const unknown = ops.find((op) => !FUZZED_OPS.includes(op))
  if (unknown !== undefined)
    throw new Unreadable('USAGE', `The op ${quote(unknown)} is not fuzzed.${suggest(unknown, FUZZED_OPS)}`)
  const questions = generateQuestions(ops)
  const { failure, ...counts } = await search(runtime, questions, options)
  return failure ? { ...counts, disagreement: await shrink(runtime, questions, seed, failure) } : counts
}
