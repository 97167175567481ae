// Puts a listener around every executor of a graph. The machine runs the result like any other graph.
import * as E from 'fp-ts/lib/Either.js'
import type { Request, Result, Snapshot } from '../machine/model/executor.js'
import type { Entry, Executor, ChildSpec } from '../machine/model/graph.js'
import type { CoreNode, Graph, Plan } from '../machine/model/graph.js'
import { catchFault } from '../value/fault.js'
import { type Json, type JsonObject, pickKeys } from '../value/json.js'

/** One call of an executor. */
export interface Call {
  readonly phase: 'run' | 'receive' | 'recover' | 'gather'
  readonly graph: Graph
  readonly node: CoreNode
  /** The main frame is 0; the others have the numbers that `entered` gave. */
  readonly frame: number
  readonly snapshot: Snapshot
  readonly memory?: JsonObject
  readonly request?: Request
  readonly result: Result
}

/** The start of a child frame. */
export interface Birth {
  readonly graph: Graph
  readonly node: CoreNode
  readonly parent: number
  /** The parent's step. */
  readonly step: number
  readonly item: Json
  readonly index: number
  readonly entry: Entry
}

export interface Listener {
  readonly called: (call: Call) => void
  /** Gives the frame's number. */
  readonly entered: (birth: Birth) => number
  readonly left: (frame: number, result: Json) => void
  /** A step of the main frame is about to begin. */
  readonly planned: (plan: Plan, notes: JsonObject) => void
  /** Once it is true, every frame ends. */
  readonly hasSeenEnough: () => boolean
}

// A snapshot does not say whose it is, so each child frame carries its number in a note, which its nodes never see.
const FRAME = '\0frame'

const frameOf = ({ notes }: Snapshot): number => Number(notes[FRAME] ?? 0)

const withoutMark = (notes: JsonObject): JsonObject =>
  FRAME in notes ? pickKeys(notes, (key) => key !== FRAME) : notes

const unmarked = (snapshot: Snapshot): Snapshot =>
  FRAME in snapshot.notes ? { ...snapshot, notes: withoutMark(snapshot.notes) } : snapshot

/** `listener` is asked anew at each call, so that one watched graph serves many runs. */
export function watch(main: Graph, listener: () => Listener): Graph {
  const children = new Map<Graph, Graph>()

  function watchExecutor(graph: Graph, node: CoreNode): Executor {
    const { run, receive, recover, children: nursery } = node.executor
    function told(
      phase: Call['phase'],
      marked: Snapshot,
      work: (snapshot: Snapshot) => Result,
      memory?: JsonObject,
      request?: Request,
    ): Result {
      const snapshot = unmarked(marked)
      const result = catchFault('EFFECT_FAILED', () => work(snapshot))
      listener().called({ phase, graph, node, frame: frameOf(marked), snapshot, result, memory, request })
      return result
    }
    const watchNursery = (inner: ChildSpec): ChildSpec => ({
      ...inner,
      graph() {
        const child = inner.graph()
        const watched = children.get(child) ?? watchGraph(child, false)
        children.set(child, watched)
        return watched
      },
      enter(parent, item, index) {
        const entry = inner.enter(unmarked(parent), item, index)
        if (E.isLeft(entry)) return entry
        const birth = { node, parent: frameOf(parent), step: parent.step, item, index, entry: entry.right }
        const frame = listener().entered({ ...birth, graph: inner.graph() })
        return E.right({ ...entry.right, notes: { ...entry.right.notes, [FRAME]: frame } })
      },
      leave(child) {
        const result = inner.leave(unmarked(child))
        if (E.isRight(result)) listener().left(frameOf(child), result.right)
        return result
      },
      gather: (marked, results, memory) =>
        told('gather', marked, (snapshot) => inner.gather(snapshot, results, memory), memory),
    })
    return {
      ...node.executor,
      run: (marked) => told('run', marked, run),
      receive:
        receive &&
        ((marked, answer, request, memory) =>
          told('receive', marked, (snapshot) => receive(snapshot, answer, request, memory), memory, request)),
      recover:
        recover &&
        ((marked, failure, memory) =>
          told('recover', marked, (snapshot) => recover(snapshot, failure, memory), memory)),
      children: nursery && watchNursery(nursery),
    }
  }

  const watchGraph = (graph: Graph, isMain: boolean): Graph => ({
    ...graph,
    nodes: new Map([...graph.nodes].map(([id, node]) => [id, { ...node, executor: watchExecutor(graph, node) }])),
    schedule(reached, notes) {
      if (listener().hasSeenEnough()) return E.right({ go: [], held: [] })
      const plan = graph.schedule(reached, withoutMark(notes))
      if (isMain && E.isRight(plan)) listener().planned(plan.right, notes)
      return plan
    },
  })

  return watchGraph(main, true)
}
