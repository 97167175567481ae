// Puts a listener around every executor and invariant of a graph. The machine runs the result like any other graph.
import * as E from 'fp-ts/lib/Either.js'
import { done, type Request, type Result, type Snapshot } from '../../machine/model/executor.js'
import type { ChildSpec, CoreNode, Entry, Executor, Graph, Invariant, Plan } from '../../machine/model/graph.js'
import { callExecutor, type DueTask } from '../../machine/step/execute.js'
import { intercept } from '../../nodes/wrappers/intercept.js'
import type { Json, JsonObject } from '../../value/json.js'
import { BROKEN, toConditionNode } from './invariant-nodes.js'

/** One call of an executor, or one test of an invariant. */
export interface ExecutorCall {
  readonly phase: DueTask['hook']
  readonly graph: Graph
  readonly node: CoreNode
  /** The main frame is 0; the others are numbered in the order in which they were entered. */
  readonly frame: number
  readonly snapshot: Snapshot
  readonly memory?: JsonObject
  readonly request?: Request
  readonly result: Result
  /** The invariant that was tested. `node` then only stands for it. */
  readonly invariant?: Invariant
}

/** The start of a child frame. */
export interface ChildStart {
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
  readonly called: (call: ExecutorCall) => void
  readonly entered: (childStart: ChildStart) => void
  readonly left: (frame: number, result: Json) => void
  /** The number of the frame that a snapshot is of. */
  readonly findFrame: (snapshot: Snapshot) => number
  /** Counts a visit to a node of a frame, and gives the count. */
  readonly countVisit: (frame: number, node: string) => number
  /** A step of the main frame is about to begin. */
  readonly planned: (plan: Plan, notes: JsonObject) => void
  /** Once it is true, no node does any more work, and every frame ends. */
  readonly hasSeenEnough: () => boolean
}

/** `listener` is asked anew at each call, so that one watched graph serves many runs. */
export function instrument(main: Graph, listener: () => Listener): Graph {
  const watched = new Map<Graph, Graph>()

  const watchChildren = (node: CoreNode, inner: ChildSpec): ChildSpec => ({
    ...inner,
    graph() {
      const child = inner.graph()
      const result = watched.get(child) ?? watchGraph(child, false)
      watched.set(child, result)
      return result
    },
    enter(snapshot, item, index) {
      const entry = inner.enter(snapshot, item, index)
      const [parent, { step }] = [listener().findFrame(snapshot), snapshot]
      if (E.isRight(entry))
        listener().entered({ graph: inner.graph(), node, parent, step, item, index, entry: entry.right })
      return entry
    },
    leave(child) {
      const result = inner.leave(child)
      if (E.isRight(result)) listener().left(listener().findFrame(child), result.right)
      return result
    },
  })

  function watchExecutor(graph: Graph, node: CoreNode): Executor {
    const executor = intercept(node.executor, (snapshot, task) => {
      if (listener().hasSeenEnough()) return done()
      const result = callExecutor(node.executor, snapshot, task)
      const request = task.hook === 'receive' ? task.request : undefined
      const frame = listener().findFrame(snapshot)
      listener().called({ phase: task.hook, graph, node, frame, snapshot, result, memory: task.memory, request })
      return result
    })
    return { ...executor, children: executor.children && watchChildren(node, executor.children) }
  }

  function watchInvariant(graph: Graph, invariant: Invariant): Invariant[] {
    const { maxVisits } = invariant
    const node = toConditionNode(invariant)
    const test: Invariant['test'] = (snapshot) => {
      // A frame that was ended early has not really come to its end.
      if (listener().hasSeenEnough()) return E.right(undefined)
      const [breach, frame] = [invariant.test(snapshot), listener().findFrame(snapshot)]
      const isTooOften = maxVisits !== undefined && listener().countVisit(frame, node.id) > maxVisits
      const result = E.isLeft(breach)
        ? breach
        : done({ label: isTooOften || breach.right !== undefined ? BROKEN : 'true' })
      listener().called({ phase: 'run', graph, node, frame, snapshot, result, invariant })
      return breach
    }
    // The machine enforces `max_visits` without calling `test`, so a twin that always holds does the listening.
    return [{ ...invariant, maxVisits: undefined, test }, ...(maxVisits === undefined ? [] : [invariant])]
  }

  const watchGraph = (graph: Graph, isMain: boolean): Graph => ({
    ...graph,
    nodes: new Map([...graph.nodes].map(([id, node]) => [id, { ...node, executor: watchExecutor(graph, node) }])),
    invariants: graph.invariants.flatMap((invariant) => watchInvariant(graph, invariant)),
    schedule(reached, notes) {
      if (listener().hasSeenEnough()) return E.right({ go: [], held: [] })
      const plan = graph.schedule(reached, notes)
      if (isMain && E.isRight(plan)) listener().planned(plan.right, notes)
      return plan
    },
  })

  return watchGraph(main, true)
}
