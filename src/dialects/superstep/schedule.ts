// Which nodes make up each superstep. All that this needs to remember is one note of the frame.
import * as E from 'fp-ts/lib/Either.js'
import type { Schedule } from '../../machine/model/graph.js'
import { quote } from '../../value/json.js'
import type { Layout, Vertex } from './layout.js'
import { CurrentSuperstep, positionIn, type Superstep, superstepIn, Tried } from './notes.js'
import { byCodePoints } from './values.js'

export const findVertices = ({ byId }: Layout, ids: readonly string[]): Vertex[] =>
  ids.flatMap((id) => byId.get(id) ?? [])

export const pauses = (nodes: readonly Vertex[]): boolean => nodes.some(({ type }) => type === 'human')

/**
 * The superstep after one whose edges led to `reached`, as it is before any pause. An edge into a Join only marks its
 * source as arrived; but a For each arrives whichever edge it takes, and runs the Join outright if it takes that one.
 */
export function follow(
  layout: Layout,
  last: Superstep,
  reached: readonly string[],
  labelOf: (loop: Vertex) => string | undefined,
): Superstep {
  const nodes = new Set(reached.filter((id) => layout.byId.get(id)?.type !== 'join'))
  const arrivals = new Map(last.marks.map(({ join, arrived }) => [join, new Set(arrived)]))
  const ignoredJoins = new Set(last.deaf)
  for (const source of findVertices(layout, last.nodes))
    for (const { to, label } of source.outgoing) {
      if (to.type !== 'join') continue
      if (source.type === 'foreach' && label === labelOf(source)) nodes.add(to.id)
      if (!ignoredJoins.has(to.id)) arrivals.set(to.id, (arrivals.get(to.id) ?? new Set<string>()).add(source.id))
    }
  const marks = []
  for (const [join, arrived] of arrivals) {
    if (layout.byId.get(join)?.incoming.every(({ source }) => arrived.has(source))) nodes.add(join)
    else marks.push({ join, arrived: [...arrived] })
  }
  return { ...last, nodes: [...nodes].sort(byCodePoints), count: last.count + 1, marks }
}

/** Superstep resumes by building its graph anew, with the paused nodes as the first. */
export const resumed = (layout: Layout, { nodes, pauses }: Superstep): Superstep => ({
  nodes,
  count: 1,
  pauses: layout.caches ? pauses + 1 : pauses,
  marks: [],
  deaf: nodes.filter((id) => layout.byId.get(id)?.type === 'join'),
})

/** `firstTry` gives the nodes, if any, that must take a step of their own before a superstep that pauses. */
export const createSchedule =
  (layout: Layout, limit: number, firstTry: (nodes: readonly Vertex[]) => readonly string[]): Schedule =>
  (reached, notes) => {
    if (Tried.read(notes)) return E.right({ go: reached, held: [], notes: Tried.write(null) })
    const last = superstepIn(notes)
    if (last.count >= limit) {
      const [node = ''] = last.nodes
      const taken = `The run has taken ${limit} supersteps without a pause, the last with ${quote(node)}.`
      const message = `${taken} Superstep allows this workflow ${limit - 1}: shorten the path, or leave its loop sooner.`
      return E.left({ code: 'MAX_STEPS', message, node })
    }
    const next = follow(layout, last, reached, ({ id }) => (positionIn(notes, id) > 0 ? 'each' : 'done'))
    const nodes = findVertices(layout, next.nodes)
    if (!pauses(nodes)) return E.right({ go: next.nodes, held: [], notes: CurrentSuperstep.write(next) })
    const superstep = CurrentSuperstep.write(resumed(layout, next))
    const first = firstTry(nodes)
    return first.length === 0
      ? E.right({ go: next.nodes, held: [], notes: superstep })
      : E.right({ go: first, held: next.nodes, notes: { ...superstep, ...Tried.write(true) } })
  }
