// Which decision to turn next. The order changes only how soon a goal is met, not what an exhausted search has met.
import { type Decision, wasTrue } from './decision.js'
import type { Study } from './situation.js'
import type { Moment } from './trial.js'

export interface Item {
  readonly study: Study
  readonly decision: Decision
}

/** What is still to be reached. */
export interface Outlook {
  /** Whether the survey has a node of this name. */
  readonly isListed: (name: string) => boolean
  /** Whether a way out of the moment's node is still to be taken. */
  readonly isOpen: (moment: Moment) => boolean
  /** Whether a run can go on from the moment to something that is still to be reached. */
  readonly leadsOn: (moment: Moment) => boolean
}

interface Agenda {
  /** Adds a trial's decisions from the moment at `from` on. */
  readonly add: (study: Study, from: number) => void
  /** With `spare`, also one that leads to nothing open. */
  readonly take: (spare: boolean) => Item | undefined
  readonly turned: (item: Item) => void
  readonly left: () => Item[]
}

interface Queue {
  readonly waiting: Item[]
  turns: number
}

/** Ranks from here on are of decisions that lead to nothing open. */
const SPARE = 2 ** 40

export function agendaOf({ isListed, isOpen, leadsOn }: Outlook): Agenda {
  const queues = new Map<string, Queue>()
  const records = new Map<string, number>()
  let urgent: Item[] = []
  /** The nodes that the survey does not list, as deep in a workflow that calls itself, share a queue by their id. */
  const queueOf = ({ decision: { moment } }: Item): string =>
    isListed(moment.name) ? moment.name : `/${moment.node.id}`

  /** Whether more of an open node's rules hold than ever before, or fewer: earlier branches may have set what they test. */
  function comesCloser({ moment, comparisons }: Decision): boolean {
    if (comparisons.length < 2 || !isOpen(moment)) return false
    const holding = comparisons.filter(wasTrue).length
    const key = `${moment.outcome} ${moment.name}`
    const score = comparisons.some(({ outcome }) => outcome === moment.outcome) ? -holding : holding
    if (score <= (records.get(key) ?? -Infinity)) return false
    records.set(key, score)
    return true
  }

  /** A node that was never turned comes first; then each has its share, a larger one if a way out of it is open. */
  function rankOf({ turns }: Queue, moment: Moment): number {
    if (turns === 0 && isListed(moment.name)) return -1 / (moment.stage.step + 1)
    return isOpen(moment) ? turns : leadsOn(moment) ? 2 * turns : SPARE + turns
  }

  return {
    add(study, from) {
      const items = study.decisions
        .filter(({ index, kind }) => index >= from && kind !== 'fixed')
        .map((decision) => ({ study, decision }))
        .reverse()
      // Not `some`: every decision must have its chance to set a record.
      if (study.decisions.filter(comesCloser).length > 0) urgent = items
      for (const item of items) {
        const name = queueOf(item)
        if (!queues.get(name)?.waiting.push(item)) queues.set(name, { waiting: [item], turns: 0 })
      }
    },
    take(spare) {
      const pressing = urgent.pop()
      if (pressing && leadsOn(pressing.decision.moment)) return pressing
      let [best, lowest]: [Queue | undefined, number] = [undefined, spare ? Infinity : SPARE]
      for (const queue of queues.values()) {
        const moment = queue.waiting.at(-1)?.decision.moment
        const rank = moment ? rankOf(queue, moment) : Infinity
        if (rank < lowest) [best, lowest] = [queue, rank]
      }
      // The newest goes deep, and the oldest keeps the search broad.
      return best && (best.turns % 4 === 3 ? best.waiting.shift() : best.waiting.pop())
    },
    turned(item) {
      const queue = queues.get(queueOf(item))
      if (queue) queue.turns++
    },
    left: () => [...queues.values()].flatMap(({ waiting }) => waiting),
  }
}
