// The report of a driven run, counted as a scripted run's is, whether it is happening or being recalled.
import { createAnswerQueue, type Simulation, createTally } from '../../explore/simulate.js'
import type { Watcher } from '../../host/driver/live-run.js'
import type { Asker } from '../../machine/answers.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import type { Run } from '../../machine/model/run.js'
import { isExternal } from '../../nodes/is-external.js'
import { equal } from '../../value/equality.js'

type Dealer = ReturnType<typeof createAnswerQueue>

export interface RunReport {
  readonly watcher: Watcher
  readonly deal: (program: Program, asker: Asker) => Answer | undefined
  readonly sum: (run: Run) => Simulation
  /** Whether a timer has passed at once, in a rehearsal. */
  readonly skippedTime: () => boolean
}

/**
 * A node's list in the script counts from the run's start if it agrees with the answers that the node has had.
 * Otherwise it holds only new ones. So a resumed run takes the same file again, a longer one, or one with the rest.
 */
export function createRunReport(script: ReadonlyMap<string, readonly Answer[]> = new Map()): RunReport {
  const tally = createTally()
  const differing = new Set<string>()
  let dealers: { readonly whole: Dealer; readonly rest: Dealer } | undefined
  let [dealing, skipped] = [false, false]
  const getDealers = (program: Program): NonNullable<typeof dealers> =>
    (dealers ??= { whole: createAnswerQueue(program, script), rest: createAnswerQueue(program, script) })

  function compare(program: Program, asker: Asker, had: Answer): void {
    const entry = getDealers(program).whole.deal(asker)
    if (entry && !equal(entry, had)) differing.add(asker.request.node)
  }

  function note(requests: Iterable<Request>): void {
    for (const request of requests) if (isExternal(request.kind)) tally.note(request)
  }

  function unused(): Simulation['unused'] {
    if (!dealers) return Object.fromEntries([...script].filter(([, entries]) => entries.length > 0))
    return Object.fromEntries([
      ...Object.entries(dealers.whole.unused()).filter(([node]) => !differing.has(node)),
      ...Object.entries(dealers.rest.unused()).filter(([node]) => differing.has(node)),
    ])
  }

  return {
    watcher: {
      onEvent: tally.count,
      onBatch({ answers, dry }, askers, program) {
        let startsRound = false
        for (const [id, answer] of answers) {
          const asker = askers.get(id)
          if (!asker || asker.request.kind === 'cache') continue
          startsRound ||= !dry || isExternal(asker.request.kind)
          skipped ||= dry === true && asker.request.kind === 'timer'
          if (!dealing && isExternal(asker.request.kind)) compare(program, asker, answer)
        }
        if (startsRound) note(Array.from(askers.values(), ({ request }) => request))
      },
    },
    deal(program, asker) {
      dealing = true
      return getDealers(program)[differing.has(asker.request.node) ? 'rest' : 'whole'].deal(asker)
    },
    skippedTime: () => skipped,
    sum(run) {
      note(run.pending)
      return tally.sum(run, unused())
    },
  }
}
