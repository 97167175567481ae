// The fold: spec/steps.md. A step runs its nodes on one snapshot, commits their writes together, and follows their edges.
import * as E from 'fp-ts/lib/Either.js'
import type { NodeWrite } from '../../state/commit.js'
import { commitInPlace, suspend, takeBackWorkingCopy, takeSnapshot, toWorkingCopy } from '../../state/working-copy.js'
import { freezeDeeply, type JsonObject, overlay, pickKeys, quoteAll } from '../../value/json.js'
import type { Visit } from '../model/event.js'
import type { Failure } from '../model/executor.js'
import { type CoreNode, getNode, type Graph } from '../model/graph.js'
import { type Finished, type Frame, NOTHING, type Task, updateFrame } from '../model/run.js'
import {
  type Advanced,
  type Counter,
  failRun,
  type FrameContext,
  fullName,
  type Step,
  type StepResult,
  toSnapshot,
} from './context.js'
import { atEnd, beforeTasks, countVisits, findBreach, onEveryState } from './invariants.js'
import { advanceTask } from './task.js'

/** Begins a frame's next step, or goes on with the one under way, and ends it if all its nodes are done. */
export const step: Step = (graph, frame, answers, context, start) => {
  const begun = frame.tasks.length > 0 ? next(frame, start) : beginStep(graph, frame, context, start)
  if (E.isLeft(begun) || begun.right.status !== 'next') return begun

  // STEP-1: all the nodes read one snapshot. After a fatal fault, the rest still take their answers.
  const snapshot = toSnapshot(begun.right.value, context)
  let { counter } = begun.right
  let fatal: Failure | undefined
  const tasks = begun.right.value.tasks.map((task) => {
    const node = getNode(graph, task.node)
    const advanced = advanceTask({ graph, node, snapshot, answers, frame: context, runFrame }, task, counter)
    if (E.isLeft(advanced)) fatal = advanced.left.failure
    const progress = E.toUnion(advanced)
    counter = progress.counter
    return progress.value
  })
  const ran = updateFrame(begun.right.value, { tasks })
  if (fatal) return E.left({ value: ran, counter, failure: fatal, fatal: true })

  // STEP-2: nothing is committed until all are done. FAULT-6: of those that failed, the first listed wins.
  if (tasks.every(isDone)) return endStep(graph, ran, tasks, context, counter)
  const failed = tasks.every(isSettled) ? tasks.find((task) => task.phase === 'failed') : undefined
  return failed ? failFrame(ran, context, counter, failed.failure) : waiting({ value: ran, counter })
}

/** Takes steps until the frame waits, has finished or has failed. A frame that takes several gets a working copy. */
export const takeSteps: Step = (graph, frame, answers, context, counter) => {
  let result = step(graph, updateFrame(frame, { state: takeBackWorkingCopy(frame.state) }), answers, context, counter)
  while (E.isRight(result) && result.right.status === 'next') {
    const { value, counter } = result.right
    const state = value.reached.length > 0 ? toWorkingCopy(value.state) : value.state
    result = step(graph, state === value.state ? value : updateFrame(value, { state }), answers, context, counter)
  }
  return result
}

/** As `takeSteps`, but the frame that it gives has a snapshot for its state. */
const runFrame: Step = (graph, frame, answers, context, counter) => {
  const result = takeSteps(graph, frame, answers, context, counter)
  const { value, counter: after } = E.toUnion(result)
  const frozen = updateFrame(value, { state: suspend(value.state) })
  return E.isLeft(result)
    ? E.left({ ...result.left, value: frozen })
    : E.right({ status: result.right.status, value: frozen, counter: after })
}

/** Makes a task for each reached node that is not held (MEET-1), and counts the step (LIM-1). */
function beginStep(graph: Graph, frame: Frame, context: FrameContext, counter: Counter): StepResult {
  const unsound = frame.steps === 0 ? findBreach(graph, onEveryState, frame, context) : undefined
  if (unsound) return halt(frame, counter, unsound)
  const plan = graph.schedule(frame.reached, frame.notes)
  if (E.isLeft(plan)) return failFrame(frame, context, counter, plan.left)
  const { go, held, notes } = plan.right
  if (go.length === 0) {
    const breach = findBreach(graph, atEnd, frame, context)
    return breach ? halt(frame, counter, breach) : E.right({ status: 'finished', value: frame, counter })
  }

  const { pauseAt, limits } = context.run
  if (counter.stopped || counter.steps >= pauseAt)
    return waiting({ value: frame, counter: { steps: counter.steps, stopped: true } })
  if (counter.steps >= limits.max_steps) {
    const names = go.slice(0, 5).map((id) => fullName(context, getNode(graph, id)))
    const message = `The run has taken ${counter.steps} steps, its limit, and was about to run ${quoteAll(names)}.`
    return halt(frame, counter, { code: 'MAX_STEPS', message, node: names[0] })
  }
  const begun = countVisits(
    graph,
    updateFrame(frame, {
      steps: frame.steps + 1,
      tasks: go.map((node) => ({ node, count: 0, memory: NOTHING, phase: 'ready' })),
      reached: held,
      notes: mergeNotes(frame.notes, notes),
    }),
  )
  const breach = findBreach(graph, beforeTasks(begun), begun, context)
  return breach ? halt(frame, counter, breach) : next(begun, { steps: counter.steps + 1, stopped: false })
}

/** Commits the writes, all or nothing (COMMIT-3), and follows the edges (STEP-3). */
function endStep(graph: Graph, frame: Frame, tasks: DoneTask[], context: FrameContext, counter: Counter): StepResult {
  const writes: NodeWrite[] = []
  const reached = [...frame.reached]
  let { notes } = frame
  for (const task of tasks) {
    const node = getNode(graph, task.node)
    for (const { key, value, reset } of task.writes) writes.push({ key, value, reset, node: fullName(context, node) })
    for (const target of edgesTaken(node, task)) reached.push(target)
    notes = mergeNotes(notes, task.notes)
  }

  // If the new state breaks an invariant, the old one must still be there.
  const kept = graph.invariants.some(onEveryState) ? takeSnapshot(frame.state) : frame.state
  const state = commitInPlace(graph.schema, frame.state, writes, context.run.limits.max_value_size)
  if (E.isLeft(state)) return failFrame(frame, context, counter, state.left)
  const after = updateFrame(frame, { state: state.right, tasks: [], reached: distinct(reached), notes })
  const breach = findBreach(graph, onEveryState, after, context)
  if (breach) return halt({ ...frame, state: kept }, counter, breach)

  context.run.emit?.({
    type: 'step',
    items: Object.freeze(context.items),
    step: frame.steps,
    visits: tasks.map((task) => toVisit(context, getNode(graph, task.node), task)),
  })
  return next(after, counter)
}

type DoneTask = Task & Finished

const isDone = (task: Task): task is DoneTask => task.phase === 'done'
const isSettled = (task: Task): boolean => task.phase === 'done' || task.phase === 'failed'

const next = (value: Frame, counter: Counter): StepResult => E.right({ status: 'next', value, counter })
const waiting = ({ value, counter }: Advanced<Frame>): StepResult => E.right({ status: 'waiting', value, counter })

/** A fault that nothing can catch. */
const halt = (frame: Frame, counter: Counter, failure: Failure): StepResult =>
  E.flatMap(failRun(frame, counter, failure), waiting)

/** A fault that goes to a caller's error handler, if there is one. */
const failFrame = (frame: Frame, { hasHandler }: FrameContext, counter: Counter, failure: Failure): StepResult =>
  hasHandler ? E.left({ value: frame, counter, failure, fatal: false }) : halt(frame, counter, failure)

const edgesTaken = (node: CoreNode, { label, caught }: Finished): readonly string[] =>
  caught ? node.onError : label === undefined ? node.next : (node.labels.get(label) ?? [])

const distinct = (ids: string[]): string[] => (ids.length > 1 ? [...new Set(ids)] : ids)

function mergeNotes(notes: JsonObject, added: JsonObject | undefined): JsonObject {
  if (!added) return notes
  const all = overlay(notes, added)
  return Object.values(added).includes(null) ? pickKeys(all, (key) => all[key] !== null) : all
}

const toVisit = (context: FrameContext, node: CoreNode, { label, caught, writes }: Finished): Visit => ({
  node: node.name === null ? null : fullName(context, node),
  ...(label !== undefined && { label }),
  ...(caught && { caught }),
  writes: freezeDeeply(writes),
})
