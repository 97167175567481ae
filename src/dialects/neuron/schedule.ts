// One node runs at a time in each frame. What Studio's loop keeps between nodes is kept in the frame's notes.
import * as E from 'fp-ts/lib/Either.js'
import type { Plan, Schedule } from '../../machine/model/graph.js'
import * as C from '../../value/codec.js'
import { type JsonObject, pickKeys, quote } from '../../value/json.js'

/** A person's question, rendered and not yet answered. */
export const Question = C.shape({ node: C.text, prompt: C.text }, {})

const Notes = C.shape(
  {},
  {
    /** In a branch: the join at which it ends. */
    join: C.text,
    /** How many nodes the stretch has run. Absent on the main path before its first pause, which has no limit. */
    ran: C.integer(0),
    question: Question,
    /** In a branch that goes on after a pause: the person's reply. */
    reply: C.text,
    /** Just after a fork: which of its edges goes on. The others are its branches, which have run. */
    onward: C.list(C.text),
    /** From a fork to its join: each branch's result. */
    results: C.json,
  },
)

/** Notes of others, such as a tool that watches the run, are left aside. A run whose own are damaged goes on without. */
export function notesOf(notes: JsonObject): C.TypeOf<typeof Notes> {
  const ours = pickKeys(notes, (key) => Object.hasOwn(Notes.optional, key))
  return Notes.is(ours) ? ours : {}
}

const LONGEST_STRETCH = 1000

const END: E.Either<never, Plan> = E.right({ go: [], held: [] })

/** `beginnings` gives the Studio node that each core node begins. */
export const scheduleOf =
  (beginnings: ReadonlyMap<string, string>): Schedule =>
  (reached, notes) => {
    const { join, ran, question, onward } = notesOf(notes)
    const [next] = onward ?? reached
    // A branch that comes to a person ends, and leaves the question to its fork.
    if (next === undefined || next === join || (question && join !== undefined)) return END
    const node = beginnings.get(next)
    const counts = node !== undefined && ran !== undefined
    if (counts && ran >= LONGEST_STRETCH) {
      const message = `Studio runs at most ${ran} nodes in a branch or after a reply, and ${quote(node)} would be one more.`
      return E.left({ code: 'MAX_STEPS', message, ...(join === undefined && { node }) })
    }
    const changed = { ...(onward && { onward: null }), ...(counts && { ran: ran + 1 }) }
    return E.right({ go: [next], held: [], notes: changed })
  }
