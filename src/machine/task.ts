// One visit to a node: calling its executor, and turning each outcome into the task's next phase.
import * as E from 'fp-ts/lib/Either.js'
import { freeze } from 'immer'
import { catchFault, fail } from '../value/fault.js'
import { quote, quoteAll } from '../value/json.js'
import { advanceBrood, newBrood } from './brood.js'
import { type Call, halt, idOf, nameOf, nodeOf, plainFault, type Site } from './call.js'
import type { Done, Failure, Outcome, Result, Snapshot } from './model/executor.js'
import { type CoreNode, MAX_FRAME_DEPTH } from './model/graph.js'
import type { ChildrenState, Finished, Task, TaskBase } from './model/run.js'

/** All that stays the same while a task advances. */
export interface Seat {
  readonly call: Call
  readonly site: Site
  readonly snapshot: Snapshot
  readonly node: CoreNode
}

/** Passes an outcome that the machine can carry out. */
function vet({ call: { limits }, site, node }: Seat, result: Result): Result {
  if (E.isLeft(result)) return result
  const outcome = result.right
  if (outcome.kind === 'done' && outcome.label !== undefined && !node.labels.has(outcome.label))
    return fail(
      'NO_ROUTE',
      `${quote(nameOf(site, node))} chose ${quote(outcome.label)}, but has edges only for ${quoteAll(node.labels.keys())}.`,
    )
  if (outcome.kind === 'ask' && !node.executor.receive) return fail('NODE_INVALID', 'A node that asks needs `receive`.')
  if (outcome.kind !== 'spawn') return result
  const { children } = node.executor
  if (!children) return fail('NODE_INVALID', 'A node that spawns needs `children`.')
  if (outcome.items.length > limits.max_items)
    return fail('MAX_ITEMS', `There are ${outcome.items.length} items; the limit is ${limits.max_items}.`)
  const tooDeep = site.items.length >= MAX_FRAME_DEPTH || (!children.inline && site.depth >= limits.max_depth)
  if (tooDeep && outcome.items.length > 0)
    return fail('MAX_DEPTH', `Workflows are already nested ${site.depth} deep, and may go no deeper.`)
  return result
}

function finished({ node, count, memory }: TaskBase, { writes, label, caught, notes }: Done): Task {
  const task: { -readonly [K in keyof (TaskBase & Finished)]: (TaskBase & Finished)[K] } = {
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

function carryOut(seat: Seat, task: TaskBase, outcome: Outcome): Task {
  if (outcome.kind === 'done') return finished(task, outcome)
  const { call, site, snapshot } = seat
  const memory = outcome.memory ? { ...task.memory, ...outcome.memory } : task.memory
  const { node } = task
  const count = task.count + 1
  if (outcome.kind === 'spawn') return { node, count, memory, phase: 'spawned', brood: newBrood(outcome) }
  const { kind, payload, node: spokenFor } = outcome.request
  const name = spokenFor === undefined ? nameOf(site, seat.node) : site.prefix + spokenFor
  const request = freeze({ id: idOf(site, snapshot.step, { node, count }), node: name, kind, payload }, true)
  call.emit?.({ type: 'ask', request })
  return { node, count, memory, phase: 'asked', request }
}

const evaluate = (seat: Seat, work: () => Result): Result => catchFault('EFFECT_FAILED', () => vet(seat, work()))

/** Says which node is at fault, unless one beneath it already is. */
export const blame = ({ site, node }: Seat, failure: Failure): Failure =>
  failure.node === undefined ? { ...failure, node: nameOf(site, node) } : failure

/** Offers a fault to the node itself. If that does not mend it, the task has failed. */
function recover(seat: Seat, task: TaskBase, fault: Failure, brood?: ChildrenState): Task {
  const { call, site, snapshot, node } = seat
  const { recover } = node.executor
  const failure = blame(seat, fault)
  const result = recover ? evaluate(seat, () => recover(snapshot, failure, task.memory)) : E.left(failure)
  if (E.isLeft(result)) {
    const { node, count, memory } = task
    return { node, count, memory, phase: 'failed', failure: blame(seat, result.left), ...(brood && { brood }) }
  }
  call.emit?.({ type: 'recover', node: nameOf(site, node), fault: plainFault(failure) })
  return carryOut(seat, task, result.right)
}

function proceed(seat: Seat, task: TaskBase, work: () => Result): Task {
  const result = evaluate(seat, work)
  return E.isLeft(result) ? recover(seat, task, result.left) : carryOut(seat, task, result.right)
}

/** Takes a task on until it is done, has failed, or waits. */
export function advanceTask(call: Call, site: Site, snapshot: Snapshot, start: Task): Task {
  const node = nodeOf(site.graph, start.node)
  const seat = { call, site, snapshot, node }
  const { run, receive, children } = node.executor
  for (let task = start; ;) {
    const { memory } = task
    switch (task.phase) {
      case 'ready':
        if (call.stop) return task
        task = proceed(seat, task, () => run(snapshot))
        break
      case 'asked': {
        const { request } = task
        const answer = call.answers.get(request.id)
        if (!answer || !receive) return task
        call.emit?.({ type: 'answer', request, answer })
        task = proceed(seat, task, () => receive(snapshot, answer, request, memory))
        break
      }
      case 'spawned': {
        if (!children) return task
        const { brood, end } = advanceBrood(seat, children, task)
        if (!end) return { ...task, brood }
        task = E.isLeft(end)
          ? recover(seat, task, end.left, brood)
          : proceed(seat, task, () => children.gather(snapshot, end.right, memory))
        break
      }
      case 'failed':
        if (!site.guarded && !site.graph.settles) halt(call, task.failure)
        return task
      case 'done':
        return task
    }
  }
}
