// Reading a stored run without driving it, to its end or to one of its steps.
import { advance, type RunStart } from '../../machine/advance.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import { createLiveRun, type Ration, type Watcher } from '../driver/live-run.js'
import type { HostCode } from '../definition.js'
import { type Driven, standing } from '../driver/driver.js'
import { readJournal } from './lines.js'
import { outsetOf, recall } from './replay-journal.js'
import type { Store } from '../stores/store.js'

/** The most steps, children's included, that a call may begin without beginning the root's step after `last`. */
function fuelUpTo(last: number, program: Program, run: RunStart, answers: ReadonlyMap<string, Answer>): number {
  const whole = advance(program, run, { answers })
  if (whole.frame.steps <= last) return Infinity
  let [enough, tooMuch] = [0, whole.steps - run.steps]
  while (tooMuch - enough > 1) {
    const fuel = Math.floor((enough + tooMuch) / 2)
    if (advance(program, run, { answers, fuel }).frame.steps > last) tooMuch = fuel
    else enough = fuel
  }
  return enough
}

/** A run that was stopped after the root's step `last`, with more to come, has the status `running`. */
export async function rewind(store: Store, code: HostCode, watcher: Watcher = {}, last = Infinity): Promise<Driven> {
  const journal = await readJournal(store)
  const { program, run } = outsetOf(store, journal, code)
  const ration: Ration = (origin, answers) => (last === Infinity ? last : fuelUpTo(last, program, origin, answers))
  const course = createLiveRun(program, run, watcher, ration)
  recall(store, journal, course)
  return standing(course, {})
}
