// The children of a spawn: spec/children.md. Each has its own state and takes its own steps, so none waits for another.
import * as E from 'fp-ts/lib/Either.js'
import { takeSnapshot } from '../../state/working-copy.js'
import { fail } from '../../value/fault.js'
import type { Json, JsonList } from '../../value/json.js'
import { freezeAndMeasure } from '../../value/measure.js'
import type { Failure, Snapshot } from '../model/executor.js'
import type { ChildSpec } from '../model/graph.js'
import { DEFAULT_LIMITS } from '../model/limits.js'
import {
  addEnded,
  type Child,
  type ChildrenState,
  type Ended,
  firstFrame,
  requestsIn,
  type TaskBase,
} from '../model/run.js'
import {
  type AcceptedAnswers,
  childContext,
  type Counter,
  failRun,
  isHandled,
  type Progress,
  type TaskContext,
  toProgress,
  toSnapshot,
} from './context.js'
import { withNodeName } from './execute.js'

type Spawned = TaskBase & { readonly brood: ChildrenState }

/** The child for an item, before its first step. */
export function enterChild(spec: ChildSpec, parent: Snapshot, items: JsonList, item: number): E.Either<Failure, Child> {
  const entry = spec.enter(parent, items[item] ?? null, item)
  if (E.isLeft(entry)) return entry
  const { state, notes } = entry.right
  return E.right({ item, frame: firstFrame(takeSnapshot(state), spec.graph().start, notes) })
}

/** A child that only waits, and has been given no answer, has nothing to do. */
const isIdle = ({ frame: { tasks } }: Child, answers: AcceptedAnswers): boolean =>
  tasks.length > 0 && tasks.every((task) => task.phase === 'asked' && !answers.has(task.request.id))

const isAnswered = ({ frame }: Child, answers: AcceptedAnswers): boolean =>
  requestsIn(frame).some(({ id }) => answers.has(id))

export function tooLarge(maxSize: number): E.Either<Failure, never> {
  const advice = 'Keep less with "result", or raise limits.max_value_size.'
  return fail('LIMIT_EXCEEDED', `The results would print as over ${maxSize} characters. ${advice}`)
}

/** Advances the live children, then starts as many more as may run (CHILD-7, MAP-5). */
export function advanceChildren(
  context: TaskContext,
  spec: ChildSpec,
  task: Spawned,
  start: Counter,
): Progress<ChildrenState> {
  const { node, snapshot, answers } = context
  const { items, concurrency } = task.brood
  const maxSize = snapshot.limits.max_value_size
  const hasHandler = isHandled(context)
  const live: Child[] = []
  const ended: Ended[] = []
  let { started, size } = task.brood
  let counter = start
  let fatal: Failure | undefined

  function record<A>(attempt: Progress<A>): A {
    if (E.isLeft(attempt)) fatal = attempt.left.failure
    counter = E.toUnion(attempt).counter
    return E.toUnion(attempt).value
  }

  // Results that are too large fail the run at once, unless a handler must first see every child end (FAULT-5). They
  // are then kept, for a reopening under a higher limit, until they threaten the memory.
  function measure(result: Json): E.Either<Failure, Json> {
    // A sole result need not go into a list. If it does, its node measures that.
    if (items.length === 1) return E.right(result)
    const grown = size + freezeAndMeasure(result).size
    const commas = task.brood.started - task.brood.live.length + ended.length
    if (grown + commas + 2 > maxSize && !hasHandler) return tooLarge(maxSize)
    size = grown
    return E.right(size > 2 * Math.max(maxSize, DEFAULT_LIMITS.max_value_size) ? null : result)
  }

  function advance({ item, frame: before }: Child): void {
    const inner = childContext(context, task, item)
    const ran = context.runFrame(spec.graph(), before, answers, inner, counter)
    if (E.isLeft(ran) ? ran.left.fatal : ran.right.status === 'waiting')
      return void live.push({ item, frame: record(ran) })
    const { value: frame, counter: after } = E.toUnion(ran)
    counter = after
    const left = E.isLeft(ran) ? E.left(ran.left.failure) : spec.leave(toSnapshot(frame, inner))
    const result = E.isLeft(left) ? left : measure(left.right)
    if (E.isRight(result)) return void ended.push({ item, result: result.right })
    const failure = withNodeName(node, snapshot, result.left)
    if (hasHandler) ended.push({ item, failure, frame })
    else live.push(record(failRun({ item, frame }, counter, failure)))
  }

  for (const child of task.brood.live) {
    // After a reopening there may be more than `concurrency`. Those beyond it wait for room, unless they are answered.
    if (live.length < concurrency ? !isIdle(child, answers) : isAnswered(child, answers)) advance(child)
    else live.push(child)
  }
  while (started < items.length && live.length < concurrency && !counter.stopped) {
    const child = enterChild(spec, snapshot, items, started)
    if (E.isRight(child)) advance(child.right)
    else if (hasHandler) ended.push({ item: started, failure: withNodeName(node, snapshot, child.left) })
    else {
      record(failRun(null, counter, withNodeName(node, snapshot, child.left)))
      break
    }
    started++
  }
  const children = { items, concurrency, started, live, ended: addEnded(task.brood.ended, ended), size }
  return toProgress(children, counter, fatal)
}

export const haveEnded = ({ items, started, live }: ChildrenState): boolean =>
  started === items.length && live.length === 0

/** The results in item order, or the fault of the lowest item (FAULT-6). */
export function collectResults({ ended, size }: ChildrenState, maxSize: number): E.Either<Failure, JsonList> {
  const inOrder: Ended[] = []
  for (const chunk of ended) for (const child of chunk) inOrder[child.item] = child
  const results: Json[] = []
  for (const child of inOrder) {
    if ('failure' in child) return E.left(child.failure)
    results.push(child.result)
  }
  return size > maxSize ? tooLarge(maxSize) : E.right(results)
}
