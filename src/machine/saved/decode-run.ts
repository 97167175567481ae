// Reading a saved run, which may be damaged: first its shape, then whether it fits the program.
import * as E from 'fp-ts/lib/Either.js'
import { fieldOf, fits, type State } from '../../state/field.js'
import { copyJson } from '../../value/copy-json.js'
import * as C from '../../value/codec.js'
import { equal } from '../../value/equality.js'
import { abort, catchFault, fail, type Fault } from '../../value/fault.js'
import { type DocumentPath, showPath } from '../../value/finding.js'
import { describe, isObject, type Json, quote } from '../../value/json.js'
import { MAX_NESTING, measurePrinted, freezeAndMeasure } from '../../value/measure.js'
import { isOwnRun, ownRun } from '../advance.js'
import { Retry } from '../answers.js'
import { type Graph, MAX_FRAME_DEPTH, type Program } from '../model/graph.js'
import { type ChildrenState, type FrameControl, requestsIn, type Run, type Task } from '../model/run.js'

/** A frame lies at most seven levels of JSON beneath its parent, and holds values that have their own depth. */
const MAX_RUN_NESTING = 7 * MAX_FRAME_DEPTH + MAX_NESTING + 16

/** No run counts this far. One that claimed to be near 2⁵³ could not count on, and its ids would repeat. */
const count = C.integer(0, 2 ** 48)
const faultMembers = { code: C.text, message: C.text }
const Failure = C.shape(faultMembers, { node: C.text, answerCode: C.text, retry: Retry })
const Request = C.shape({ id: C.text, node: C.text, kind: C.text, payload: C.object }, {})
const position = { steps: count, tasks: C.list(C.object), reached: C.list(C.text), notes: C.object }
const Frame = C.shape({ ...position, state: C.object }, {})
const Ended = C.either(
  C.shape({ item: count, result: C.json }, {}),
  C.shape({ item: count, failure: Failure }, { frame: Frame }),
)
const ChildrenState = C.shape(
  {
    items: C.list(C.json),
    concurrency: C.integer(1),
    started: count,
    live: C.list(C.shape({ item: count, frame: Frame }, {})),
    ended: C.list(C.list(Ended)),
    size: C.number(0),
  },
  {},
)
const visiting = { node: C.text, count, memory: C.object, phase: C.text }
const TASKS = new Map<unknown, C.Members[string]>(
  Object.entries({
    ready: C.shape(visiting, {}),
    asked: C.shape({ ...visiting, request: Request }, {}),
    spawned: C.shape({ ...visiting, brood: ChildrenState }, {}),
    failed: C.shape({ ...visiting, failure: Failure }, { brood: ChildrenState }),
    done: C.shape(
      { ...visiting, writes: C.list(C.shape({ key: C.text, value: C.json }, { reset: C.flag })) },
      { label: C.text, caught: C.flag, notes: C.object },
    ),
  }),
)
const RunShape = C.shape(
  {
    format: C.exactly(1),
    workflow: C.text,
    runId: C.text,
    threadId: C.text,
    status: C.oneOf('status', ['running', 'waiting', 'done', 'failed']),
    state: C.object,
    pending: C.list(Request),
    steps: count,
    frame: C.shape(position, {}),
  },
  { fault: C.shape(faultMembers, { node: C.text }) },
)

const damaged = (at: DocumentPath, message: string): never =>
  abort('RUN_INVALID', `The run is damaged${at.length > 0 ? ` at ${showPath(at)}` : ''}. ${message}`)

function expectShape(codec: C.Members[string], value: unknown, at: DocumentPath): void {
  const decoded = C.decode(codec, value)
  const misfit = E.isLeft(decoded) ? decoded.left[0] : undefined
  if (misfit) damaged([...at, ...misfit.path], misfit.message)
}

/** Each child frame of a brood, with its place. */
function framesOf(
  { live, ended }: ChildrenState,
  at: DocumentPath,
): { readonly frame: FrameControl & { state: State }; readonly at: DocumentPath }[] {
  const failed = ended.flatMap((chunk, outer) =>
    chunk.flatMap((child, inner) =>
      'frame' in child && child.frame ? [{ frame: child.frame, at: [...at, 'ended', outer, inner, 'frame'] }] : [],
    ),
  )
  return [...live.map(({ frame }, index) => ({ frame, at: [...at, 'live', index, 'frame'] })), ...failed]
}

const broodOf = (task: Task): ChildrenState | undefined => ('brood' in task ? task.brood : undefined)

function expectSoundBrood(brood: ChildrenState, at: DocumentPath): void {
  const items = [...brood.live, ...brood.ended.flat()].map(({ item }) => item)
  const accounted = new Set(items.filter((item) => item < brood.started)).size
  if (accounted !== brood.started || items.length !== brood.started || brood.started > brood.items.length)
    damaged(at, 'Its children do not match its items.')
  for (const child of framesOf(brood, at)) expectSoundFrame(child.frame, child.frame.state, child.at)
}

function expectSoundFrame({ tasks, steps }: FrameControl, state: State, at: DocumentPath): void {
  if (freezeAndMeasure(state).depth > MAX_NESTING + 1) damaged(at, 'Its state nests too deep.')
  if (tasks.length > 0 && steps === 0) damaged(at, 'It has nodes under way, but has begun no step.')
  tasks.forEach((task, index) => {
    const here = [...at, 'tasks', index]
    expectShape(TASKS.get(task.phase) ?? damaged(here, `Its phase is ${describe(task.phase)}.`), task, here)
    const brood = broodOf(task)
    if (brood) expectSoundBrood(brood, [...here, 'brood'])
  })
  if (new Set(tasks.map(({ node }) => node)).size < tasks.length) damaged(at, 'A node is under way twice.')
}

function expectSoundStatus({ status, pending, fault, frame }: Run): void {
  const open = status === 'failed' ? [] : requestsIn(frame)
  if (
    !equal(open as unknown as Json, pending as unknown as Json) ||
    new Set(open.map(({ id }) => id)).size < open.length
  )
    damaged(['pending'], 'It does not match what the nodes wait for.')
  const consistent = status === 'waiting' ? pending.length > 0 : status !== 'done' || frame.tasks.length === 0
  if (!consistent || (status === 'failed') !== (fault !== undefined)) damaged(['status'], `The run is not ${status}.`)
}

/** A run that is sound in itself, whatever program it belongs to. */
export function readRun(saved: unknown): E.Either<Fault, Run> {
  if (isOwnRun(saved)) return E.right(saved)
  const copy = copyJson(saved, 'The run', 'RUN_INVALID', MAX_RUN_NESTING)
  if (E.isLeft(copy)) return fail('RUN_INVALID', copy.left.message)
  const format = isObject(copy.right) ? copy.right['format'] : undefined
  if (typeof format === 'number' && format > 1)
    return fail('RUN_INVALID', `The run has format ${format}, which needs a later stepfold.`)
  return catchFault('RUN_INVALID', () => {
    expectShape(RunShape, copy.right, [])
    const run = copy.right as unknown as Run
    expectSoundFrame(run.frame, run.state, ['frame'])
    expectSoundStatus(run)
    return E.right(run)
  })
}

function misfitOfTask(graph: Graph, task: Task, maxSize: number): string | undefined {
  const node = graph.nodes.get(task.node)
  const name = quote(task.node)
  if (!node) return `there is no node ${name}`
  const { receive, asks, children } = node.executor
  if (task.phase === 'asked' && (!receive || asks?.includes(task.request.kind) === false))
    return `${name} waits for a request of the kind ${quote(task.request.kind)}, which it does not make`
  if (task.phase === 'done' && !task.caught) {
    if (task.label === undefined && node.labels.size > 0) return `${name} finished without a label, but needs one`
    if (task.label !== undefined && !node.labels.has(task.label)) return `${name} has no edge for ${quote(task.label)}`
  }
  const brood = broodOf(task)
  if (!brood) return undefined
  if (!children) return `${name} has children under way, but spawns none`
  for (const { frame } of framesOf(brood, [])) {
    const misfit = misfitOf(children.graph(), frame, frame.state, maxSize)
    if (misfit) return `beneath ${name}, ${misfit}`
  }
  return undefined
}

/** Why a frame cannot go on in a graph, if that is so. */
export function misfitOf(
  graph: Graph,
  { tasks, reached }: FrameControl,
  state: State,
  maxSize: number,
): string | undefined {
  for (const [key, value] of Object.entries(state)) {
    const field = fieldOf(graph.schema, key)
    if (!field) return `the state has no field ${quote(key)}`
    if (!graph.schema.lax && !fits(field.type, value))
      return `the field ${quote(key)} has the type ${field.type}, but holds ${describe(value)}`
    if (measurePrinted(value).size > maxSize) return `the field ${quote(key)} is over limits.max_value_size`
  }
  const lost = reached.find((id) => !graph.nodes.has(id))
  if (lost !== undefined) return `there is no node ${quote(lost)}`
  for (const task of tasks) {
    const misfit = misfitOfTask(graph, task, maxSize)
    if (misfit) return misfit
  }
  return undefined
}

/** A run that may go on in this program. */
export function restore(program: Program, saved: unknown): E.Either<Fault, Run> {
  const run = readRun(saved)
  if (E.isLeft(run)) return run
  if (run.right.workflow !== program.fingerprint)
    return fail(
      'WORKFLOW_CHANGED',
      'The run belongs to another definition. Load that one, or move the run over with `migrate`.',
    )
  if (isOwnRun(saved)) return run
  const misfit = misfitOf(program.graph, run.right.frame, run.right.state, program.limits.max_value_size)
  return misfit ? fail('RUN_INVALID', `The run does not fit its workflow: ${misfit}.`) : E.right(ownRun(run.right))
}
