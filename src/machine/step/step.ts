// The fold: spec/steps.md. A step runs its nodes on one snapshot, commits their writes together, and follows their edges.
import * as E from 'fp-ts/lib/Either.js'
import type { NodeWrite } from '../../state/commit.js'
import { commitInPlace, suspend, takeBackWorkingCopy, takeSnapshot, toWorkingCopy } from '../../state/working-copy.js'
import { freezeDeeply, type JsonObject, pickKeys, quoteAll } from '../../value/json.js'
import { concatAll } from '../../value/lists.js'
import type { Visit } from '../model/event.js'
import type { Failure } from '../model/executor.js'
import { type CoreNode, getNode, type Graph } from '../model/graph.js'
import { type Finished, type Frame, makeFrame, NOTHING, type Task } from '../model/run.js'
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
import { countVisits, findBreach, isAlwaysDue } from './invariants.js'
import { advanceTask } from './task.js'

/** Begins a frame's next step, or goes on with the one under way, and ends it if all its nodes are done. */
export const step: Step = (graph, frame, answers, context, start) => {
  const begun = frame.tasks.length > 0 ? next(frame, start) : beginStep(graph, frame, context, start)
  if (E.isLeft(begun) || begun.right.status !== 'next') return begun

  // STEP-1: all the nodes read one snapshot. After a fatal fault, the rest still take their answers.
  const { state, steps, tasks: due, reached, notes, visits } = begun.right.value
  const snapshot = toSnapshot(begun.right.value, context)
  let { counter } = begun.right
  let fatal: Failure | undefined
  const tasks = due.map((task) => {
    const node = getNode(graph, task.node)
    const advanced = advanceTask({ graph, node, snapshot, answers, frame: context, runFrame }, task, counter)
    if (E.isLeft(advanced)) fatal = advanced.left.failure
    const progress = E.isLeft(advanced) ? advanced.left : advanced.right
    counter = progress.counter
    return progress.value
  })
  const ran = { state, steps, tasks, reached, notes, visits }
  if (fatal) return E.left({ value: ran, counter, failure: fatal, fatal: true })

  // STEP-2: nothing is committed until all are done. FAULT-6: of those that failed, the first listed wins.
  if (tasks.every(isDone)) return endStep(graph, ran, tasks, context, counter)
  const failed = tasks.every(isSettled) ? tasks.find((task) => task.phase === 'failed') : undefined
  return failed ? failFrame(ran, context, counter, failed.failure) : waiting({ value: ran, counter })
}

/** Takes steps until the frame waits, has finished or has failed. A frame that takes several gets a working copy. */
export const takeSteps: Step = (graph, frame, answers, context, counter) => {
  let result = step(graph, makeFrame(takeBackWorkingCopy(frame.state), frame), answers, context, counter)
  while (E.isRight(result) && result.right.status === 'next') {
    const { value, counter } = result.right
    const state = value.reached.length > 0 ? toWorkingCopy(value.state) : value.state
    result = step(graph, state === value.state ? value : makeFrame(state, value), answers, context, counter)
  }
  return result
}

/** As `takeSteps`, but the frame that it gives has a snapshot for its state. */
const runFrame: Step = (graph, frame, answers, context, counter) => {
  const result = takeSteps(graph, frame, answers, context, counter)
  const { value, counter: after } = E.toUnion(result)
  const frozen = makeFrame(suspend(value.state), value)
  return E.isLeft(result)
    ? E.left({ ...result.left, value: frozen })
    : E.right({ status: result.right.status, value: frozen, counter: after })
}

/** Makes a task for each reached node that is not held (MEET-1), and counts the step (LIM-1). */
function beginStep(graph: Graph, frame: Frame, context: FrameContext, counter: Counter): StepResult {
  const unsound = frame.steps === 0 ? findBreach(graph, 'state', frame, context) : undefined
  if (unsound) return halt(frame, counter, unsound)
  const plan = graph.schedule(frame.reached, frame.notes)
  if (E.isLeft(plan)) return failFrame(frame, context, counter, plan.left)
  const { go, held } = plan.right
  if (go.length === 0) {
    const breach = findBreach(graph, 'end', frame, context)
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
  const begun = countVisits(graph, {
    state: frame.state,
    steps: frame.steps + 1,
    tasks: go.map(toReadyTask),
    reached: held,
    notes: mergeNotes(frame.notes, plan.right),
    visits: frame.visits,
  })
  const breach = findBreach(graph, 'step', begun, context)
  return breach ? halt(frame, counter, breach) : next(begun, { steps: counter.steps + 1, stopped: false })
}

/** Commits the writes, all or nothing (COMMIT-3), and follows the edges (STEP-3). */
function endStep(graph: Graph, frame: Frame, tasks: DoneTask[], context: FrameContext, counter: Counter): StepResult {
  const writes = concatAll(tasks.map((task) => nameWrites(context, getNode(graph, task.node), task)))
  const targets = concatAll(tasks.map((task) => edgesTaken(getNode(graph, task.node), task)))
  const reached = distinct(frame.reached.length === 0 ? targets : [...frame.reached, ...targets])
  const notes = tasks.reduce(mergeNotes, frame.notes)

  // If the new state breaks an invariant, the old one must still be there.
  const kept = graph.invariants.some(isAlwaysDue) ? takeSnapshot(frame.state) : frame.state
  // A run may have a million children, so a child has a working copy from its first commit.
  const before = context.items.length > 0 ? toWorkingCopy(frame.state) : frame.state
  const state = commitInPlace(graph.schema, before, writes, context.run.limits.max_value_size)
  if (E.isLeft(state)) return failFrame(frame, context, counter, state.left)
  const after = { state: state.right, steps: frame.steps, tasks: [], reached, notes, visits: frame.visits }
  const breach = findBreach(graph, 'state', after, context)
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

const toReadyTask = (node: string): Task => ({ node, count: 0, memory: NOTHING, phase: 'ready' })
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

function nameWrites(context: FrameContext, writer: CoreNode, { writes }: Finished): NodeWrite[] {
  const node = fullName(context, writer)
  return writes.map(({ key, value, reset }) => ({ key, value, reset, node }))
}

const distinct = (ids: readonly string[]): readonly string[] => (ids.length > 1 ? [...new Set(ids)] : ids)

function mergeNotes(notes: JsonObject, { notes: added }: { readonly notes?: JsonObject }): JsonObject {
  if (!added) return notes
  const all = { ...notes, ...added }
  return Object.values(added).includes(null) ? pickKeys(all, (key) => all[key] !== null) : all
}

const toVisit = (context: FrameContext, node: CoreNode, { label, caught, writes }: Finished): Visit => ({
  node: node.name === null ? null : fullName(context, node),
  ...(label !== undefined && { label }),
  ...(caught && { caught }),
  writes: freezeDeeply(writes),
})
