// Whether a saved run can go on in a program.
import * as E from 'fp-ts/lib/Either.js'
import { fieldOf, fits } from '../../state/field.js'
import { fail, type Fault } from '../../value/fault.js'
import { describe, quote } from '../../value/json.js'
import { freezeAndMeasure, measurePrinted } from '../../value/measure.js'
import { isOwnRun, ownRun } from '../advance.js'
import type { Graph, Program } from '../model/graph.js'
import { childFrames, type ChildrenState, type Frame, getChildren, type Run, type Task } from '../model/run.js'
import { decodeRun } from './decode-run.js'

/** Results that were far over the limit are replaced by null, and so are smaller than the recorded size. */
function hasLostResults({ ended, size }: ChildrenState): boolean {
  const sizes = ended.flat().map((child) => ('result' in child ? freezeAndMeasure(child.result).size : 0))
  return sizes.reduce((sum, one) => sum + one, 0) < size
}

function whyTaskMisfits(graph: Graph, task: Task, maxSize: number): string | undefined {
  const node = graph.nodes.get(task.node)
  const name = quote(task.node)
  if (!node) return `there is no node ${name}`
  const { receive, asks, children: spec } = node.executor
  if (task.phase === 'asked' && (!receive || asks?.includes(task.request.kind) === false))
    return `${name} waits for a request of the kind ${quote(task.request.kind)}, which it does not make`
  if (task.phase === 'done' && !task.caught) {
    if (task.label === undefined && node.labels.size > 0) return `${name} finished without a label, but needs one`
    if (task.label !== undefined && !node.labels.has(task.label)) return `${name} has no edge for ${quote(task.label)}`
  }
  const children = getChildren(task)
  if (!children) return undefined
  if (!spec) return `${name} has children under way, but spawns none`
  if (children.size <= maxSize && hasLostResults(children))
    return `the results of ${name} were too large to be kept, so the run must be started again`
  for (const { frame } of childFrames(children)) {
    const why = whyMisfits(spec.graph(), frame, maxSize, true)
    if (why) return `beneath ${name}, ${why}`
  }
  return undefined
}

/** Why a frame cannot go on in a graph, if that is so. */
export function whyMisfits(
  graph: Graph,
  { state, notes, reached, tasks }: Frame,
  maxSize: number,
  isChild = false,
): string | undefined {
  for (const [key, value] of Object.entries(state)) {
    const field = fieldOf(graph.schema, key)
    if (!field) return `the state has no field ${quote(key)}`
    if (!fits(field.type, value))
      return `the field ${quote(key)} has the type ${field.type}, but holds ${describe(value)}`
    // A child's first state is not measured (LIM-7).
    if (!isChild && measurePrinted(value).size > maxSize) return `the field ${quote(key)} is over limits.max_value_size`
    const why = field.validate?.(value)
    if (why) return `the field ${quote(key)} does not fit its schema (${why})`
  }
  for (const [key, value] of Object.entries(notes))
    if (graph.notes.find(({ owns }) => owns(key))?.fits(value) === false)
      return `its note ${quote(key)} is damaged, or names a node that is gone`
  const lost = reached.find((id) => !graph.nodes.has(id))
  if (lost !== undefined) return `there is no node ${quote(lost)}`
  for (const task of tasks) {
    const why = whyTaskMisfits(graph, task, maxSize)
    if (why) return why
  }
  return undefined
}

/** A run that may go on in this program. */
export function restore(program: Program, saved: unknown): E.Either<Fault, Run> {
  const decoded = decodeRun(saved)
  if (E.isLeft(decoded)) return decoded
  const run = decoded.right
  if (run.workflow !== program.fingerprint) {
    const advice = 'Load that one, or move the run over with `migrate`.'
    return fail('WORKFLOW_CHANGED', `The run belongs to another definition. ${advice}`)
  }
  if (isOwnRun(saved)) return decoded
  const why = whyMisfits(program.graph, { ...run.frame, state: run.state }, program.limits.max_value_size)
  return why ? fail('RUN_INVALID', `The run does not fit its workflow: ${why}.`) : E.right(ownRun(run))
}
