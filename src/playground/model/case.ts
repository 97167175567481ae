// A run as a conformance case, which `stepfold test` runs.
import { recordCase } from '../../conformance/reports.js'
import { rehearse } from '../../explore/simulate.js'
import type { Answer } from '../../machine/model/executor.js'
import { equal } from '../../value/equality.js'
import { addTo } from '../../value/lists.js'
import { type AnswerScript, answersById, type Timeline } from './timeline.js'

/**
 * A script deals a node's answers in the order of its requests, whatever order they were given in. So the run is
 * made again in a case's rounds, and each request takes the answer that its id got.
 */
function buildScript(timeline: Timeline): AnswerScript {
  const given = answersById(timeline)
  const script = new Map<string, Answer[]>()
  const stuck = new Set<string>()
  const rehearsal = rehearse(timeline.program, timeline.input, new Map())
  for (let next = rehearsal.next(); !next.done;) {
    const round = new Map<string, Answer>()
    for (const { id, node } of next.value.pending) {
      const answer = stuck.has(node) ? undefined : given.get(id)
      if (!answer) stuck.add(node)
      else {
        addTo(script, node, answer)
        round.set(id, answer)
      }
    }
    next = rehearsal.next(round)
  }
  return script
}

export interface SavedCase {
  /** One line of JSON. */
  readonly text: string
  /** The case ends as the run did. It cannot where a node's later request was answered and its earlier one not. */
  readonly faithful: boolean
}

export function buildCase(id: string, timeline: Timeline, workflow: unknown, workflows?: object): SavedCase {
  const { program, input, now } = timeline
  const answers = Object.fromEntries(buildScript(timeline))
  const { line, result } = recordCase(id, program, { workflow, workflows, input, answers })
  const { status, state, pending } = now.run
  return {
    text: `${line}\n`,
    faithful:
      result.status === status && equal(result.run?.state, state) && result.run?.pending.length === pending.length,
  }
}
