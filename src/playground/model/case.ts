// A run as a conformance case, which `stepfold test` runs.
import { recordCase } from '../../conformance/reports.js'
import { rehearse } from '../../explore/simulate.js'
import type { Answer } from '../../machine/model/executor.js'
import { isExternal } from '../../nodes/is-external.js'
import { equal } from '../../value/equality.js'
import { addTo } from '../../value/lists.js'
import { type AnswerScript, goToEnd, listAnswers, type Timeline } from './timeline.js'

/**
 * A script lists a node's answers in the order of its requests, which may not be the order in which they were given.
 * So the run is simulated again, and each request takes the answer that its id got.
 */
function buildScript(timeline: Timeline): AnswerScript {
  const given = new Map(listAnswers(timeline.moments).map(({ request, answer }) => [request.id, answer]))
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
  /** Whether the case has every answer, and ends as the run did. Not so if a node's later request was answered but not its earlier. */
  readonly faithful: boolean
}

/** The whole run, whichever of its moments is looked at. */
export function buildCase(id: string, timeline: Timeline, workflow: unknown, workflows?: object): SavedCase {
  const { program, input, now } = goToEnd(timeline)
  const answers = Object.fromEntries(buildScript(timeline))
  const given = listAnswers(timeline.moments).filter(({ request }) => isExternal(request.kind))
  const isWhole = Object.values(answers).flat().length >= given.length
  const { line, result } = recordCase(id, program, { workflow, workflows, input, answers })
  const { status, state, pending } = now.run
  return {
    text: `${line}\n`,
    faithful:
      isWhole &&
      result.status === status &&
      equal(result.run?.state, state) &&
      result.run?.pending.length === pending.length,
  }
}
