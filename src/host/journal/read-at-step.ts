// Replaying a stored run from its first line, to its end or to one of its steps.
import { advance, type RunStart } from '../../machine/advance.js'
import type { Program } from '../../machine/model/graph.js'
import type { HostCode } from '../definition.js'
import { describeResult } from '../driver/driver.js'
import type { Batch, Watcher } from '../driver/live-run.js'
import type { Driven } from '../observer.js'
import type { Store } from '../stores/store.js'
import { readWholeJournal } from './journal.js'
import { replayJournal } from './replay-journal.js'

/** The most steps up to `fuel`, children's included, that may begin without beginning the root's step after `last`. */
function findFuel(last: number, program: Program, run: RunStart, answers: Batch['answers'], fuel: number): number {
  const passes = (fuel: number): boolean => advance(program, run, { answers, fuel }).frame.steps > last
  if (last === Infinity || !passes(fuel)) return fuel
  let [enough, tooMuch] = [0, fuel]
  while (tooMuch - enough > 1) {
    const middle = Math.floor((enough + tooMuch) / 2)
    if (passes(middle)) tooMuch = middle
    else enough = middle
  }
  return enough
}

/** A run that was stopped after the root's step `last`, with more to come, has the status `running`. */
export async function readAtStep(
  store: Store,
  code: HostCode & { readonly previous?: HostCode },
  watcher: Watcher = {},
  last = Infinity,
): Promise<Driven> {
  let isSpent = false
  const { live } = await replayJournal(await readWholeJournal(store), {
    ...watcher,
    code,
    previous: code.previous ?? code,
    isSpent: () => isSpent,
    budget(program, run, answers, fuel) {
      const allowed = findFuel(last, program, run, answers, fuel)
      isSpent ||= allowed < fuel
      return allowed
    },
  })
  return describeResult(live)
}
