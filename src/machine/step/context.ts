// What a step is given beside its frame, and the form in which it gives things back. All of it is read-only.
import * as E from 'fp-ts/lib/Either.js'
import type { Fault } from '../../value/fault.js'
import type { RunEvent } from '../model/event.js'
import type { Answer, Failure, Snapshot } from '../model/executor.js'
import type { CoreNode, Graph } from '../model/graph.js'
import type { Limits } from '../model/limits.js'
import type { Frame, TaskBase } from '../model/run.js'

/** Answers that have been accepted, by request id. */
export type AcceptedAnswers = ReadonlyMap<string, Answer>

/** The same for all frames during one call. */
export interface RunContext {
  readonly runId: string
  readonly threadId: string
  readonly limits: Limits
  /** The call pauses when the run has begun this many steps. */
  readonly pauseAt: number
  /** An observer. Nothing that it does comes back into the run. */
  readonly emit?: (event: RunEvent) => void
}

/** A frame's place in the tree of frames. */
export interface FrameContext {
  readonly run: RunContext
  /** What the ids of the frame's requests begin with. */
  readonly id: string
  /** What the names of its nodes begin with. */
  readonly prefix: string
  /** The item's index at each level. */
  readonly items: readonly number[]
  /** How many workflows enclose it. */
  readonly depth: number
  /** A caller has an error handler, so a fault here waits for all else in the frame to settle (FAULT-5). */
  readonly hasHandler: boolean
}

/** The run's count of steps. It is passed from frame to frame, in the order in which they advance. */
export interface Counter {
  readonly steps: number
  /** The run has failed or paused. Answers are still taken, but nothing new begins. */
  readonly stopped: boolean
}

/** A frame or a task that has gone as far as it can, and the counter after it. */
export interface Advanced<A> {
  readonly value: A
  readonly counter: Counter
}

/** A fault, with the frame or task as it then stood, which `reopen` goes on from. */
export interface Failed<A> extends Advanced<A> {
  readonly failure: Failure
  /** It ends the run. Otherwise a caller's error handler gets it. */
  readonly fatal: boolean
}

export type Progress<A> = E.Either<Failed<A>, Advanced<A>>

/** After a step a frame can take the next, waits for answers, or has finished. */
export type StepResult = E.Either<Failed<Frame>, Advanced<Frame> & { readonly status: 'next' | 'waiting' | 'finished' }>

export type Step = (
  graph: Graph,
  frame: Frame,
  answers: AcceptedAnswers,
  context: FrameContext,
  counter: Counter,
) => StepResult

/** Read-only context for running one node. */
export interface TaskContext {
  readonly graph: Graph
  readonly node: CoreNode
  readonly snapshot: Snapshot
  readonly answers: AcceptedAnswers
  readonly frame: FrameContext
  /** Takes all the steps that a child frame can. */
  readonly runFrame: Step
}

/** Fails the run. If that has stopped already the fault must wait, so the first listed fault wins (FAULT-2). */
export const failRun = <A>(value: A, counter: Counter, failure: Failure): Progress<A> =>
  counter.stopped
    ? E.right({ value, counter })
    : E.left({ value, counter: { ...counter, stopped: true }, failure, fatal: true })

/** A `Left` if there was a fatal fault on the way to this value. */
export const toProgress = <A>(value: A, counter: Counter, failure: Failure | undefined): Progress<A> =>
  failure ? E.left({ value, counter, failure, fatal: true }) : E.right({ value, counter })

/** A failure as users see it. */
export const toFault = ({ code, message, node, answerCode }: Failure): Fault => ({
  code,
  message,
  ...(node !== undefined && { node }),
  ...(answerCode !== undefined && { answerCode }),
})

export const fullName = ({ prefix }: { readonly prefix: string }, node: CoreNode): string =>
  prefix + (node.name ?? node.id)

/** What the nodes of a frame's step read. Between steps, it is what the next would. */
export const toSnapshot = ({ state, notes, steps, tasks }: Frame, { run, prefix, id }: FrameContext): Snapshot => ({
  state,
  notes,
  step: tasks.length > 0 ? steps - 1 : steps,
  prefix,
  frameId: id,
  runId: run.runId,
  threadId: run.threadId,
  limits: run.limits,
})

/** Escapes the separators of an id, so that no two ids collide. */
const escapeId = (text: string): string => (/[%/:]/.test(text) ? text.replace(/[%/:]/g, encodeURIComponent) : text)

/** The id of a task's latest ask or spawn (RUN-5). A node runs once a step at most, so the step tells its visits apart. */
export const requestId = (context: FrameContext, snapshot: Snapshot, { node, count }: TaskBase): string =>
  // Joining makes one flat text. A template literal would keep all its pieces in memory.
  [context.id, '/', escapeId(node), ':', snapshot.step + 1, ':', count].join('')

export const rootContext = (run: RunContext): FrameContext => ({
  run,
  id: escapeId(run.runId),
  prefix: '',
  items: [],
  depth: 0,
  hasHandler: false,
})

export const childNamespace = ({ executor, name, id }: CoreNode): string =>
  executor.children?.namespace ?? `${name ?? id}/`

/** Whether a fault of the node's children would go to an error handler. */
export const isHandled = ({ frame, node }: Pick<TaskContext, 'frame' | 'node'>): boolean =>
  frame.hasHandler || node.executor.recover !== undefined

/** The context of the child that `task` has spawned for an item. */
export function childContext(
  { frame, node, snapshot }: Pick<TaskContext, 'frame' | 'node' | 'snapshot'>,
  task: TaskBase,
  item: number,
): FrameContext {
  const namespace = childNamespace(node)
  return {
    run: frame.run,
    id: `${requestId(frame, snapshot, task)}/${item}`,
    prefix: frame.prefix + namespace,
    items: [...frame.items, item],
    depth: frame.depth + (namespace === '' ? 0 : 1),
    hasHandler: isHandled({ frame, node }),
  }
}
