// Decoding a saved run, which may be damaged: spec/runs.md, RUN-1 to RUN-6.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as C from '../../value/codec.js'
import { copyJson } from '../../value/copy-json.js'
import { equal } from '../../value/equality.js'
import { fail, type Fault } from '../../value/fault.js'
import { type DocumentPath, showPath } from '../../value/finding.js'
import { isObject, type Json } from '../../value/json.js'
import { freezeAndMeasure, MAX_NESTING } from '../../value/measure.js'
import { isOwnRun } from '../advance.js'
import { FailureCodec, FaultCodec, WriteCodec } from '../model/codecs.js'
import { MAX_FRAME_DEPTH } from '../model/limits.js'
import { type ChildrenState, type Ended, type Frame, requestsIn, type Run, type Task } from '../model/run.js'

/** A frame lies at most seven levels of JSON beneath its parent, and holds values that have their own depth. */
const MAX_RUN_NESTING = 7 * MAX_FRAME_DEPTH + MAX_NESTING + 16

/** No run counts this far. One that claimed to be near 2⁵³ could not count on, and its ids would repeat. */
const count = C.integer(0, 2 ** 48)
const RequestCodec = C.shape({ id: C.text, node: C.text, kind: C.text, payload: C.object }, {})

// A child's frame is only an object to these codecs, and is decoded in its turn. One recursive codec would need more
// stack for 256 levels than there is.
const ChildrenCodec = C.shape(
  {
    items: C.list(C.json),
    concurrency: C.integer(1),
    started: count,
    live: C.list(C.shape({ item: count, frame: C.object }, {})),
    ended: C.list(
      C.list(
        C.either(
          C.shape({ item: count, result: C.json }, {}),
          C.shape({ item: count, failure: FailureCodec }, { frame: C.object }),
        ),
      ),
    ),
    size: C.number(0),
  },
  {},
)
const task = { node: C.text, count, memory: C.object }
const TaskCodec = C.tagged('phase', {
  ready: C.shape({ ...task, phase: C.exactly('ready') }, {}),
  asked: C.shape({ ...task, phase: C.exactly('asked'), request: RequestCodec }, {}),
  spawned: C.shape({ ...task, phase: C.exactly('spawned'), brood: ChildrenCodec }, {}),
  failed: C.shape({ ...task, phase: C.exactly('failed'), failure: FailureCodec }, { brood: ChildrenCodec }),
  done: C.shape(
    { ...task, phase: C.exactly('done'), writes: C.list(WriteCodec) },
    { label: C.text, caught: C.flag, notes: C.object },
  ),
})
const control = { steps: count, tasks: C.list(TaskCodec), reached: C.list(C.text), notes: C.object }
const FrameCodec = C.shape({ ...control, state: C.object }, { visits: C.record(count) })
const RunCodec = C.shape(
  {
    format: C.exactly(1),
    workflow: C.text,
    runId: C.text,
    threadId: C.text,
    status: C.oneOf('status', ['running', 'waiting', 'done', 'failed']),
    state: C.object,
    pending: C.list(RequestCodec),
    steps: count,
    frame: C.shape(control, FrameCodec.optional),
  },
  {
    fault: FaultCodec,
    warnings: C.list(C.shape({ ...FaultCodec.required, field: C.text }, FaultCodec.optional)),
  },
)

type SavedChildren = C.TypeOf<typeof ChildrenCodec>
type Decoded<A> = E.Either<Fault, A>

const damaged = (at: DocumentPath, message: string): Decoded<never> =>
  fail('RUN_INVALID', `The run is damaged${at.length > 0 ? ` at ${showPath(at)}` : ''}. ${message}`)

const decodeAt = <A>(codec: C.Codec<A>, value: Json, at: DocumentPath): Decoded<A> =>
  pipe(
    C.decodeFirst(codec, value),
    E.orElseW(({ path, message }) => damaged([...at, ...path], message)),
  )

function decodeChildFrame(saved: Json, at: DocumentPath): Decoded<Frame> {
  const frame = decodeAt(FrameCodec, saved, at)
  return E.isLeft(frame) ? frame : decodeFrame(frame.right, at)
}

function decodeChildren(saved: SavedChildren, at: DocumentPath): Decoded<ChildrenState> {
  const items = [...saved.live, ...saved.ended.flat()].map(({ item }) => item)
  const accounted = new Set(items.filter((item) => item < saved.started)).size
  if (accounted !== saved.started || items.length !== saved.started || saved.started > saved.items.length)
    return damaged(at, 'Its children do not match its items.')

  const live = E.traverseArrayWithIndex((index, { item, frame }: (typeof saved.live)[number]) =>
    E.map((frame: Frame) => ({ item, frame }))(decodeChildFrame(frame, [...at, 'live', index, 'frame'])),
  )(saved.live)
  if (E.isLeft(live)) return live
  const ended = E.traverseArrayWithIndex((chunk, children: (typeof saved.ended)[number]) =>
    E.traverseArrayWithIndex((index, child: (typeof children)[number]): Decoded<Ended> => {
      if ('result' in child) return E.right(child)
      const { frame, ...failed } = child
      if (!frame) return E.right(failed)
      return E.map((frame: Frame) => ({ ...failed, frame }))(
        decodeChildFrame(frame, [...at, 'ended', chunk, index, 'frame']),
      )
    })(children),
  )(saved.ended)
  return E.isLeft(ended) ? ended : E.right({ ...saved, live: live.right, ended: ended.right })
}

const withChildren = <A>(task: A, saved: SavedChildren, at: DocumentPath): Decoded<A & { brood: ChildrenState }> =>
  E.map((brood: ChildrenState) => ({ ...task, brood }))(decodeChildren(saved, [...at, 'brood']))

function decodeTask(saved: C.TypeOf<typeof TaskCodec>, at: DocumentPath): Decoded<Task> {
  if (saved.phase === 'spawned') return withChildren(saved, saved.brood, at)
  if (saved.phase !== 'failed') return E.right(saved)
  const { brood, ...failed } = saved
  return brood ? withChildren(failed, brood, at) : E.right(failed)
}

function decodeFrame(saved: C.TypeOf<typeof FrameCodec>, at: DocumentPath): Decoded<Frame> {
  const { state, steps, tasks } = saved
  if (freezeAndMeasure(state).depth > MAX_NESTING + 1) return damaged(at, 'Its state nests too deep.')
  if (tasks.length > 0 && steps === 0) return damaged(at, 'It has nodes under way, but has begun no step.')
  if (new Set(tasks.map(({ node }) => node)).size < tasks.length) return damaged(at, 'A node is under way twice.')
  return pipe(
    tasks,
    E.traverseArrayWithIndex((index, task) => decodeTask(task, [...at, 'tasks', index])),
    E.map((tasks) => ({ ...saved, tasks })),
  )
}

/** The run, if its status and its pending requests agree with its frame. */
function assembleRun({ status, fault, ...saved }: C.TypeOf<typeof RunCodec>, { state, ...frame }: Frame): Decoded<Run> {
  const pending = status === 'failed' ? [] : requestsIn(frame)
  const isSame = (index: number): boolean => equal({ ...pending[index] }, saved.pending[index])
  if (new Set(pending.map(({ id }) => id)).size !== saved.pending.length || !pending.every((_, index) => isSame(index)))
    return damaged(['pending'], 'It does not match what the nodes wait for.')
  const run = { ...saved, state, frame, pending }
  if (status === 'failed' && fault) return E.right({ ...run, status, fault })
  const agrees = status === 'waiting' ? pending.length > 0 : status === 'running' || frame.tasks.length === 0
  return status !== 'failed' && !fault && agrees
    ? E.right({ ...run, status })
    : damaged(['status'], `The run is not ${status}.`)
}

/** A run that is sound in itself, whatever program it belongs to. */
export function decodeRun(outside: unknown): Decoded<Run> {
  if (isOwnRun(outside)) return E.right(outside)
  const copy = copyJson(outside, 'The run', 'RUN_INVALID', MAX_RUN_NESTING)
  if (E.isLeft(copy)) return fail('RUN_INVALID', copy.left.message)
  const format = isObject(copy.right) ? copy.right['format'] : undefined
  if (typeof format === 'number' && format > 1)
    return fail('RUN_INVALID', `The run has format ${format}, which needs a later stepfold.`)
  const saved = decodeAt(RunCodec, copy.right, [])
  if (E.isLeft(saved)) return saved
  const run = saved.right
  return E.flatMap(decodeFrame({ ...run.frame, state: run.state }, ['frame']), (frame) => assembleRun(run, frame))
}
