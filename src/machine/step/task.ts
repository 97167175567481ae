// One visit to a node: each outcome of `execute` becomes the task's next phase.
import * as E from 'fp-ts/lib/Either.js'
import { freezeDeeply } from '../../value/json.js'
import type { Done, Failure, Outcome, Result } from '../model/executor.js'
import { MAX_FRAME_DEPTH } from '../model/limits.js'
import { type ChildrenState, type Finished, NOTHING, type Task, type TaskBase } from '../model/run.js'
import { advanceChildren, collectResults, haveEnded } from './children.js'
import {
  childNamespace,
  type Counter,
  failRun,
  fullName,
  type Progress,
  requestId,
  type TaskContext,
  toFault,
  toProgress,
} from './context.js'
import { type DueTask, execute, withNodeName } from './execute.js'

/** Takes a task on until it is done, has failed, or waits. */
export function advanceTask(context: TaskContext, first: Task, start: Counter): Progress<Task> {
  const { graph, node, snapshot, answers, frame } = context
  let task = first
  let counter = start
  for (;;) {
    const { memory } = task
    switch (task.phase) {
      case 'ready':
        if (counter.stopped) return E.right({ value: task, counter })
        task = runNode(context, task, { hook: 'run', memory })
        break
      case 'asked': {
        const { request } = task
        const answer = answers.get(request.id)
        if (!answer) return E.right({ value: task, counter })
        frame.run.emit?.({ type: 'answer', request, answer })
        task = runNode(context, task, { hook: 'receive', answer, request, memory })
        break
      }
      case 'spawned': {
        const spec = node.executor.children
        if (!spec) throw new Error(`${node.id} has children, but spawns none.`)
        const advanced = advanceChildren(context, spec, task, counter)
        const { value: brood, counter: after } = E.toUnion(advanced)
        if (E.isLeft(advanced)) return toProgress({ ...task, brood }, after, advanced.left.failure)
        if (!haveEnded(brood)) return E.right({ value: { ...task, brood }, counter: after })
        const results = collectResults(brood, snapshot.limits.max_value_size)
        counter = after
        task = E.isLeft(results)
          ? recover(context, task, withNodeName(node, snapshot, results.left), brood)
          : runNode(context, task, { hook: 'gather', results: results.right, memory }, brood)
        break
      }
      case 'failed':
        if (graph.failFast && !frame.hasHandler) return failRun(task, counter, task.failure)
        return E.right({ value: task, counter })
      case 'done':
        return E.right({ value: task, counter })
    }
  }
}

function runNode(context: TaskContext, task: TaskBase, due: DueTask, brood?: ChildrenState): Task {
  const result = checkDepth(context, execute(context.node, context.snapshot, due))
  return E.isLeft(result) ? recover(context, task, result.left, brood) : applyOutcome(context, task, result.right)
}

/** Offers a fault to the node's error handler. If that does not mend it, the task has failed. */
function recover(context: TaskContext, task: TaskBase, failure: Failure, brood?: ChildrenState): Task {
  const { node, snapshot, frame } = context
  const { count, memory } = task
  const result = checkDepth(context, execute(node, snapshot, { hook: 'recover', failure, memory }))
  if (E.isLeft(result)) {
    const failed: Task = { node: node.id, count, memory, phase: 'failed', failure: result.left }
    return brood ? { ...failed, brood } : failed
  }
  frame.run.emit?.({ type: 'recover', node: fullName(frame, node), fault: toFault(failure) })
  return applyOutcome(context, task, result.right)
}

function checkDepth({ node, snapshot, frame }: TaskContext, result: Result): Result {
  if (E.isLeft(result) || result.right.kind !== 'spawn' || result.right.items.length === 0) return result
  const tooDeep = childNamespace(node) !== '' && frame.depth >= snapshot.limits.max_depth
  if (!tooDeep && frame.items.length < MAX_FRAME_DEPTH) return result
  const message = `Workflows are already nested ${frame.depth} deep, and may go no deeper.`
  return E.left(withNodeName(node, snapshot, { code: 'MAX_DEPTH', message }))
}

function applyOutcome({ node, snapshot, frame }: TaskContext, task: TaskBase, outcome: Outcome): Task {
  if (outcome.kind === 'done') return finishTask(task, outcome)
  const count = task.count + 1
  const kept = outcome.kind === 'ask' && outcome.forgets ? NOTHING : task.memory
  const memory = outcome.memory ? { ...kept, ...outcome.memory } : kept
  if (outcome.kind === 'spawn') {
    const { items, concurrency = items.length } = outcome
    const brood = {
      items: freezeDeeply(items),
      concurrency: concurrency || 1,
      started: 0,
      live: [],
      ended: [],
      size: 0,
    }
    return { node: node.id, count, memory, phase: 'spawned', brood }
  }
  const { kind, payload, node: name = node.name ?? node.id } = outcome.request
  const id = requestId(frame, snapshot, { node: node.id, count, memory })
  const request = Object.freeze({ id, node: frame.prefix + name, kind, payload: freezeDeeply(payload) })
  frame.run.emit?.({ type: 'ask', request })
  return { node: node.id, count, memory, phase: 'asked', request }
}

/** A run is JSON, so members that are undefined are left out. */
function finishTask({ node, count, memory }: TaskBase, { writes, label, caught, notes }: Done): Task {
  const task: TaskBase & { -readonly [K in keyof Finished]: Finished[K] } = {
    node,
    count,
    memory,
    phase: 'done',
    writes,
  }
  if (label !== undefined) task.label = label
  if (caught) task.caught = true
  if (notes) task.notes = notes
  return task
}
