// Which decision to flip next. The order changes only how soon a goal is met, not what an exhausted search has met.
import { type Decision, wasTrue } from './decision.js'
import type { AnalysedRun } from './state-key.js'
import type { TraceEntry } from '../trace/traced-run.js'

export interface Item {
  readonly analysed: AnalysedRun
  readonly decision: Decision
}

/** What is still to be reached. */
export interface OpenGoals {
  /** Whether a node of this name has goals. */
  readonly isListed: (name: string) => boolean
  /** Whether a way out of the call's node is still to be taken. */
  readonly isOpen: (call: TraceEntry) => boolean
  /** Whether a run can go on from the call to something that is still to be reached. */
  readonly leadsOn: (call: TraceEntry) => boolean
}

interface Worklist {
  /** Adds a run's decisions from the call at `from` on. */
  readonly add: (analysed: AnalysedRun, from: number) => void
  /** With `spare`, also one that leads to nothing open. */
  readonly take: (spare: boolean) => Item | undefined
  readonly flipped: (item: Item) => void
  readonly left: () => Item[]
}

interface Queue {
  readonly waiting: Item[]
  flips: number
}

/** Ranks from here on are of decisions that lead to nothing open. */
const SPARE = 2 ** 40

export function createWorklist({ isListed, isOpen, leadsOn }: OpenGoals): Worklist {
  const queues = new Map<string, Queue>()
  const records = new Map<string, number>()
  let urgent: Item[] = []
  /** Nodes that have no goals, as deep in a workflow that calls itself, share a queue by their id. */
  const queueOf = ({ decision: { call } }: Item): string => (isListed(call.name) ? call.name : `/${call.node.id}`)

  /** Whether more of an open node's rules hold than ever before, or fewer: earlier branches may have set what they test. */
  function comesCloser({ call, comparisons }: Decision): boolean {
    if (comparisons.length < 2 || !isOpen(call)) return false
    const holding = comparisons.filter(wasTrue).length
    const key = `${call.outcome} ${call.name}`
    const score = comparisons.some(({ outcome }) => outcome === call.outcome) ? -holding : holding
    if (score <= (records.get(key) ?? -Infinity)) return false
    records.set(key, score)
    return true
  }

  /** A node that was never flipped comes first; then each has its share, a larger one if a way out of it is open. */
  function rankOf({ flips }: Queue, call: TraceEntry): number {
    // Flipping a node may show a fault, even where all its edges are taken. A condition has none to show.
    const isTelling = call.node.facts.type !== 'condition' || leadsOn(call)
    if (flips === 0 && isListed(call.name) && isTelling) return -1 / (call.stage.step + 1)
    return isOpen(call) ? flips : leadsOn(call) ? 2 * flips : SPARE + flips
  }

  return {
    add(analysed, from) {
      const items = analysed.decisions
        .filter(({ index, kind }) => index >= from && kind !== 'fixed')
        .map((decision) => ({ analysed, decision }))
        .reverse()
      // Not `some`: every decision must have its chance to set a record.
      if (analysed.decisions.filter(comesCloser).length > 0) urgent = items
      for (const item of items) {
        const name = queueOf(item)
        if (!queues.get(name)?.waiting.push(item)) queues.set(name, { waiting: [item], flips: 0 })
      }
    },
    take(spare) {
      const pressing = urgent.pop()
      if (pressing && leadsOn(pressing.decision.call)) return pressing
      let [best, lowest]: [Queue | undefined, number] = [undefined, spare ? Infinity : SPARE]
      for (const queue of queues.values()) {
        const call = queue.waiting.at(-1)?.decision.call
        const rank = call ? rankOf(queue, call) : Infinity
        if (rank < lowest) [best, lowest] = [queue, rank]
      }
      // The newest goes deep, and the oldest keeps the search broad.
      return best && (best.flips % 4 === 3 ? best.waiting.shift() : best.waiting.pop())
    },
    flipped(item) {
      const queue = queues.get(queueOf(item))
      if (queue) queue.flips++
    },
    left: () => [...queues.values()].flatMap(({ waiting }) => waiting),
  }
}
