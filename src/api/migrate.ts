// Moving a paused run to a changed definition.
import * as E from 'fp-ts/lib/Either.js'
import { ownRun } from '../machine/advance.js'
import type { Graph, Program } from '../machine/model/graph.js'
import { guardRunCall } from '../machine/operations.js'
import { misfitOf, readRun } from '../machine/saved/decode-run.js'
import { type ChildrenState, type Frame, requestsIn, type Run, type Task } from '../machine/model/run.js'
import { errorKey } from '../nodes/wrappers/effect.js'
import { LOOP_COUNTS } from '../nodes/types/loop.js'
import { decisionKey } from '../nodes/types/route.js'
import { fieldOf, type State } from '../state/field.js'
import { copyJson } from '../value/copy-json.js'
import * as C from '../value/codec.js'
import { abort, fail, type Fault } from '../value/fault.js'
import { isObject, type Json, type JsonObject, quote } from '../value/json.js'

/** What was renamed. Inside a child workflow, write the old name as `caller/name`, and the new one bare. */
export interface Renames {
  /** Old node id to new. */
  readonly nodes?: Readonly<Record<string, string>>
  /** Old field to new, or to null to drop its value. */
  readonly fields?: Readonly<Record<string, string | null>>
}

const RenamesShape = C.shape({}, { nodes: C.record(C.name), fields: C.record(C.either(C.name, C.exactly(null))) })

/** A frame's place: the names of its callers, before and after. */
interface Callers {
  readonly before: string
  readonly after: string
}

const refuse = (reason: string): never =>
  abort(
    'WORKFLOW_CHANGED',
    `The run does not fit the new definition: ${reason}. Say what was renamed in \`nodes\` or \`fields\`.`,
  )

function renameKeys(object: JsonObject, rename: (key: string) => string | null): Map<string, Json> {
  const renamed = new Map<string, Json>()
  for (const [key, value] of Object.entries(object)) {
    const name = rename(key)
    if (name !== null && renamed.has(name)) refuse(`two values would be named ${quote(name)}`)
    if (name !== null) renamed.set(name, value)
  }
  return renamed
}

function within<A>(names: Readonly<Record<string, A>>, prefix: string): Map<string, A> {
  return new Map(
    Object.entries(names).flatMap(([name, to]) => (name.startsWith(prefix) ? [[name.slice(prefix.length), to]] : [])),
  )
}

function moveFrame(graph: Graph, frame: Frame, renames: Renames, callers: Callers): Frame {
  const nodes = within(renames.nodes ?? {}, callers.before)
  const fields = new Map<string, string | null>([
    ...[...nodes].flatMap(([from, to]) => [decisionKey, errorKey].map((key) => [key(from), key(to)] as const)),
    ...within(renames.fields ?? {}, callers.before),
  ])
  const nodeName = (id: string): string => nodes.get(id) ?? id
  const fieldName = (key: string): string | null => (fields.has(key) ? (fields.get(key) ?? null) : key)
  const moveValue = (key: string, value: Json): Json =>
    key === LOOP_COUNTS && isObject(value) ? Object.fromEntries(renameKeys(value, nodeName)) : value

  function moveState(state: State): State {
    const moved = renameKeys(state, fieldName)
    for (const [key, field] of graph.schema.fields)
      if (!moved.has(key) && field.default !== undefined) moved.set(key, field.default)
    return Object.fromEntries([...moved].map(([key, value]) => [key, moveValue(key, value)]))
  }

  function moveBrood(brood: ChildrenState, id: string): ChildrenState {
    const children = graph.nodes.get(nodeName(id))?.executor.children
    if (!children) return brood
    const inner = children.inline
      ? callers
      : { before: `${callers.before}${id}/`, after: `${callers.after}${nodeName(id)}/` }
    const move = <A extends object>(child: A & { readonly frame?: Frame }): A =>
      child.frame ? { ...child, frame: moveFrame(children.graph(), child.frame, renames, inner) } : child
    return { ...brood, live: brood.live.map(move), ended: brood.ended.map((chunk) => chunk.map(move)) }
  }

  function moveTask(before: Task): Task {
    const task = { ...before, node: nodeName(before.node) }
    if (task.phase === 'asked')
      return {
        ...task,
        request: { ...task.request, node: callers.after + nodeName(task.request.node.slice(callers.before.length)) },
      }
    if (task.phase !== 'done')
      return 'brood' in task && task.brood ? { ...task, brood: moveBrood(task.brood, before.node) } : task
    const writes = task.writes.flatMap((write) => {
      const key = fieldName(write.key)
      if (key !== null && !fieldOf(graph.schema, key))
        refuse(`${quote(task.node)} has written ${quote(key)}, which is no field`)
      return key === null ? [] : [{ ...write, key, value: moveValue(key, write.value) }]
    })
    return { ...task, writes, ...(task.notes && { notes: Object.fromEntries(renameKeys(task.notes, nodeName)) }) }
  }

  const order = new Map([...graph.nodes.keys()].map((id, index) => [id, index]))
  const tasks = frame.tasks.map(moveTask).sort((a, b) => (order.get(a.node) ?? 0) - (order.get(b.node) ?? 0))
  if (new Set(tasks.map(({ node }) => node)).size < tasks.length)
    refuse('two nodes that are under way would become one')
  return {
    state: moveState(frame.state),
    steps: frame.steps,
    tasks,
    reached: [...new Set(frame.reached.map(nodeName))],
    notes: Object.fromEntries(renameKeys(frame.notes, nodeName)),
  }
}

/**
 * Moves a run to `program`, a changed definition of its workflow. Pending requests keep their ids and payloads, and new
 * fields take their defaults. Only renames need saying. A run that would lose anything is `WORKFLOW_CHANGED`.
 */
export const migrate = <S extends State>(
  program: Program<S>,
  saved: Run,
  renames: Renames = {},
): E.Either<Fault, Run<S>> =>
  guardRunCall(program, () => {
    const run = readRun(saved)
    if (E.isLeft(run)) return run
    const names = copyJson(renames, 'The renames', 'TYPE_MISMATCH')
    if (E.isLeft(names)) return names
    if (!RenamesShape.is(names.right))
      return fail('TYPE_MISMATCH', 'The renames must be {nodes: {old: "new"}, fields: {old: "new" or null}}.')
    const { state, ...frame } = moveFrame(program.graph, { ...run.right.frame, state: run.right.state }, names.right, {
      before: '',
      after: '',
    })
    const misfit = misfitOf(program.graph, frame, state, program.limits.max_value_size)
    if (misfit) refuse(misfit)
    const pending = run.right.status === 'failed' ? [] : requestsIn(frame)
    return E.right(ownRun({ ...run.right, workflow: program.fingerprint, state, pending, frame }))
  })
