// One node runs at a time in each frame.
import * as E from 'fp-ts/lib/Either.js'
import type { Plan, Schedule } from '../../machine/model/graph.js'
import { quote } from '../../value/json.js'
import { BranchEnd, NextNode, NodesRun, OpenQuestion } from './notes.js'

const LONGEST_STRETCH = 1000

const END: E.Either<never, Plan> = E.right({ go: [], held: [] })

/** `beginnings` gives the Studio node that each core node begins. */
export const createSchedule =
  (beginnings: ReadonlyMap<string, string>): Schedule =>
  (reached, notes) => {
    const [join, ran, onward] = [BranchEnd.read(notes), NodesRun.read(notes), NextNode.read(notes)]
    const [next] = onward ?? reached
    // A branch that comes to a person ends, and leaves the question to its fork.
    if (next === undefined || next === join || (OpenQuestion.read(notes) && join !== undefined)) return END
    const node = beginnings.get(next)
    const counts = node !== undefined && ran !== undefined
    if (counts && ran >= LONGEST_STRETCH) {
      const message = `Studio runs at most ${ran} nodes in a branch or after a reply, and ${quote(node)} would be one more.`
      return E.left({ code: 'MAX_STEPS', message, ...(join === undefined && { node }) })
    }
    const changed = { ...(onward && NextNode.write(null)), ...(counts && NodesRun.write(ran + 1)) }
    return E.right({ go: [next], held: [], notes: changed })
  }
