// Reopening a failed run: spec/runs.md, RUN-7. Each task that failed starts again, and all else stays as it was.
import * as E from 'fp-ts/lib/Either.js'
import { pickKeys } from '../../value/json.js'
import type { RunStart } from '../advance.js'
import { getNode, type Graph, type Program } from '../model/graph.js'
import { addEnded, type Child, type Ended, type Frame, getChildren, NOTHING, type Task } from '../model/run.js'
import { enterChild } from '../step/children.js'
import { childContext, type FrameContext, rootContext, toSnapshot } from '../step/context.js'
import { withNodeName } from '../step/execute.js'

function reopenTask(graph: Graph, frame: Frame, context: FrameContext, task: Task): Task {
  // The count goes on, so a renewed request has a new id.
  const ready: Task = { node: task.node, count: task.count, memory: NOTHING, phase: 'ready' }
  // If the commit failed, a node that asked nobody runs again: the definition may have been mended since.
  if (task.phase === 'done' && task.count === 0 && frame.tasks.every(({ phase }) => phase === 'done')) return ready
  const node = getNode(graph, task.node)
  const { children: spec, clearsOnReopen = [] } = node.executor
  const before = getChildren(task)
  if (!before || !spec) return task.phase === 'failed' ? ready : task

  const snapshot = toSnapshot(frame, context)
  const live: Child[] = []
  const ended: Ended[] = []
  for (const child of [...before.live, ...before.ended.flat()]) {
    const { item } = child
    if ('result' in child) ended.push(child)
    else if (child.frame) {
      const inner = childContext({ frame: context, node, snapshot }, task, item)
      live.push({ item, frame: reopenFrame(spec.graph(), child.frame, inner) })
    } else {
      const entered = enterChild(spec, snapshot, before.items, item)
      if (E.isRight(entered)) live.push(entered.right)
      else ended.push({ item, failure: withNodeName(node, snapshot, entered.left) })
    }
  }
  const brood = { ...before, live: live.sort((a, b) => a.item - b.item), ended: addEnded([], ended) }
  const memory = pickKeys(task.memory, (key) => task.phase !== 'failed' || !clearsOnReopen.includes(key))
  return { ...ready, memory, phase: 'spawned', brood }
}

const reopenFrame = (graph: Graph, frame: Frame, context: FrameContext): Frame => ({
  ...frame,
  tasks: frame.tasks.map((task) => reopenTask(graph, frame, context, task)),
})

/** What a failed run is advanced from, for another try. */
export function prepareReopening({ graph, limits }: Program, run: RunStart): RunStart {
  const { runId, threadId, state, steps } = run
  const context = rootContext({ runId, threadId, limits, pauseAt: Infinity })
  const { tasks } = reopenFrame(graph, { ...run.frame, state }, context)
  return { runId, threadId, state, steps, frame: { ...run.frame, tasks } }
}
