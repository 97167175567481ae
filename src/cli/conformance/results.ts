// Running cases, and counting how they went.
import { createJudge, type Runtime, type Verdict } from '../../conformance/run-cases.js'
import { addTo } from '../../value/lists.js'
import type { FiledCase } from './cases.js'

export interface Result extends FiledCase {
  readonly verdict: Verdict
}

export type Tally = Record<Verdict['kind'], number>

/** After this many slow cases in a row without an answer, the rest of a topic is not worth the wait. */
const MOST_HANGS = 5
const SLOW_MS = 2000

export const fullTopic = ({ case: { dialect }, topic }: FiledCase): string => `${dialect}/${topic}`

export async function runCases(cases: readonly FiledCase[], runtime: Runtime): Promise<Result[]> {
  const judge = createJudge(runtime)
  const hangs = new Map<string, number>()
  const results: Result[] = []
  for (const filed of cases) {
    const before = hangs.get(fullTopic(filed)) ?? 0
    if (before === MOST_HANGS) {
      results.push({
        ...filed,
        verdict: { kind: 'unasked', reason: `the runtime hung on ${MOST_HANGS} cases of their topic in a row` },
      })
      continue
    }
    const began = Date.now()
    const verdict = await judge(filed.case)
    const hung = 'trouble' in verdict && Date.now() - began >= SLOW_MS
    hangs.set(fullTopic(filed), hung ? before + 1 : 0)
    results.push({ ...filed, verdict })
  }
  return results
}

export function tally(results: readonly Result[]): Tally {
  const counts = { passed: 0, failed: 0, declined: 0, unasked: 0 }
  for (const { verdict } of results) counts[verdict.kind]++
  return counts
}

/** A run in which nothing passed is no success. */
export const succeeded = ({ passed, failed, unasked }: Tally): boolean => passed > 0 && failed + unasked === 0

/** The results of each dialect's topics, in the order of their first cases. */
export function byTopic(results: readonly Result[]): [string, Result[]][] {
  const groups = new Map<string, Result[]>()
  for (const result of results) addTo(groups, fullTopic(result), result)
  return [...groups]
}
