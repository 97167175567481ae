// Renaming the nodes and fields of a frame, and of all that is beneath it.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import type { Request } from '../machine/model/executor.js'
import type { CoreNode, Graph } from '../machine/model/graph.js'
import { type NewNames, renameKeys } from '../machine/model/notes.js'
import {
  addEnded,
  type Child,
  childFrames,
  type ChildrenState,
  type Ended,
  type Frame,
  type Task,
} from '../machine/model/run.js'
import { childNamespace } from '../machine/step/context.js'
import { fieldOf } from '../state/field.js'
import { equal } from '../value/equality.js'
import { isList, isObject, type Json, type JsonObject, quote } from '../value/json.js'
import { freezeAndMeasure } from '../value/measure.js'
import { type Changes, changesBeneath, moveState, moveValue, toNewNames } from './renames.js'

/** A `Left` says why the frame cannot be moved. */
type Moved<A> = E.Either<string, A>

interface MoveContext {
  readonly graph: Graph
  /** Those for this frame and beneath it. */
  readonly changes: Changes
  readonly names: NewNames
  /** What the full names of the frame's nodes begin with, in the old definition and in the new. */
  readonly before: string
  readonly after: string
}

export const toMoveContext = (graph: Graph, changes: Changes, before = '', after = ''): MoveContext => ({
  graph,
  changes,
  names: toNewNames(graph, changes),
  before,
  after,
})

/** A note of no known kind is that of a user's node, and is renamed if its key is that node's id. */
const moveNotes = ({ graph, names }: MoveContext, notes: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(notes).map(
      ([key, value]) =>
        graph.notes.find(({ owns }) => owns(key))?.rename(key, value, names) ?? [names.node(key), value],
    ),
  )

function moveRequest({ names, before, after }: MoveContext, node: CoreNode, request: Request): Request {
  const payload = node.executor.migratePayload?.(request) ?? request.payload
  return { ...request, node: after + names.node(request.node.slice(before.length)), payload }
}

const totalSize = (values: readonly Json[]): number =>
  values.reduce((sum: number, value) => sum + freezeAndMeasure(value).size, 0)

/** Whether some value has a member that is named as a renamed field was. `counts` picks the renames, by their full names. */
function mentionsRenamed(
  { graph, changes }: MoveContext,
  values: readonly Json[],
  counts: (name: string) => boolean,
): boolean {
  const bare = (names: Iterable<string>): string[] =>
    [...names].filter(counts).map((name) => name.slice(name.lastIndexOf('/') + 1))
  const keys = new Set([...bare(changes.fields.keys()), ...bare(changes.nodes.keys()).flatMap(graph.fieldsNamedAfter)])
  const mentions = (value: Json): boolean =>
    isList(value)
      ? value.some(mentions)
      : isObject(value) && Object.entries(value).some(([key, inner]) => keys.has(key) || mentions(inner))
  return keys.size > 0 && values.some(mentions)
}

function moveChildren(
  outer: MoveContext,
  node: CoreNode,
  task: Task,
  children: ChildrenState,
): Moved<{ memory: JsonObject; brood: ChildrenState }> {
  const spec = node.executor.children
  if (!spec) return E.left(`${quote(node.id)} has children under way, but spawns none`)
  // A `call` has the one item null, and a `map` gives each child its `index`.
  const wasCall = equal(children.items, [null]) && childFrames(children).some(({ frame }) => !('index' in frame.state))
  const isMap = node.facts.child?.over !== undefined
  if (node.facts.child && (isMap ? wasCall : !equal(children.items, [null])))
    return E.left(`${quote(node.id)} has children of another type of node under way`)
  const [before, after] = [childNamespace({ ...node, id: task.node, name: task.node }), childNamespace(node)]
  const changes = changesBeneath(outer.changes, before)
  const inner = toMoveContext(spec.graph(), changes, outer.before + before, outer.after + after)

  // Children that have ended gave their results in the old shape. Only their node knows how to rename those, and not
  // even that can see into the results of a deeper child.
  const ended = children.ended.flat()
  const data = {
    memory: task.memory,
    items: children.items,
    results: ended.flatMap((child) => ('result' in child ? [child.result] : [])),
  }
  const isOpaque = mentionsRenamed(inner, data.results, (name) => !spec.rename || (before !== '' && name.includes('/')))
  const moved = isOpaque
    ? undefined
    : spec.rename
      ? spec.rename(data, inner.names, (state) => moveState(inner, state))
      : data
  if (!moved) return E.left(`some children of ${quote(node.id)} have ended, and their results would keep the old shape`)

  const results = moved.results.values()
  const moveChild = <A extends { readonly frame: Frame }>(child: A): Moved<A> =>
    E.map((frame: Frame) => ({ ...child, frame }))(moveFrame(inner, child.frame))
  function moveEnded(child: Ended): Moved<Ended> {
    if ('result' in child) return E.right({ item: child.item, result: results.next().value ?? null })
    return child.frame ? moveChild({ ...child, frame: child.frame }) : E.right(child)
  }
  const size = children.size && children.size + totalSize(moved.results) - totalSize(data.results)
  return pipe(
    E.Do,
    E.bind('live', () => E.traverseArray(moveChild<Child>)(children.live)),
    E.bind('ended', () => E.traverseArray(moveEnded)(ended)),
    E.map(({ live, ended }) => ({
      memory: moved.memory,
      brood: { ...children, items: moved.items, live, ended: addEnded([], ended), size },
    })),
  )
}

function moveTask(context: MoveContext, before: Task): Moved<Task> {
  const { graph, names } = context
  const task = { ...before, node: names.node(before.node) }
  const node = graph.nodes.get(task.node)
  if (!node) return E.left(`there is no node ${quote(task.node)}`)
  switch (task.phase) {
    case 'ready':
      return E.right(task)
    case 'asked': {
      // A node that asks between two rounds of children remembers things about them.
      const data = { memory: task.memory, items: [], results: [] }
      const moved = node.executor.children?.rename?.(data, names, (state) => moveState(context, state)) ?? data
      return E.right({ ...task, memory: moved.memory, request: moveRequest(context, node, task.request) })
    }
    case 'spawned':
    case 'failed':
      if (!task.brood) return E.right(task)
      return E.map((moved: object) => ({ ...task, ...moved }))(moveChildren(context, node, before, task.brood))
    case 'done': {
      if (task.caught && !node.facts.writes.some(({ caught }) => caught))
        return E.left(`${quote(task.node)} has taken an on_error that is gone`)
      const writes = task.writes.flatMap((write) => {
        const key = names.field(write.key)
        return key === null ? [] : [{ ...write, key, value: moveValue(names, key, write.value) }]
      })
      const stray = writes.find(({ key }) => !fieldOf(graph.schema, key))
      if (stray) return E.left(`${quote(task.node)} has written ${quote(stray.key)}, which is no field`)
      return E.right({ ...task, writes, ...(task.notes && { notes: moveNotes(context, task.notes) }) })
    }
  }
}

/** A task that takes the id of another counts on from that one, so that no request id is used twice. */
function countPastNamesake(task: Task, names: NewNames, { tasks }: Frame): Task {
  const id = names.node(task.node)
  const namesake = id === task.node ? undefined : tasks.find(({ node }) => node === id)
  return namesake && task.phase !== 'done' ? { ...task, count: Math.max(task.count, namesake.count + 1) } : task
}

function findRepeat(names: readonly (string | null)[]): string | undefined {
  const seen = new Set<string>()
  return names.find((name): name is string => name !== null && seen.size === seen.add(name).size)
}

const documentOrders = new WeakMap<Graph, ReadonlyMap<string, number>>()

function compareNodes(graph: Graph, a: string, b: string): number {
  if (graph.order) return graph.order(a, b)
  const order = documentOrders.get(graph) ?? new Map([...graph.nodes.keys()].map((id, index) => [id, index]))
  documentOrders.set(graph, order)
  return (order.get(a) ?? 0) - (order.get(b) ?? 0)
}

export function moveFrame(context: MoveContext, frame: Frame): Moved<Frame> {
  const { graph, names } = context
  const field = findRepeat(Object.keys(frame.state).map(names.field))
  if (field !== undefined) return E.left(`two values would be named ${quote(field)}`)
  if (findRepeat(frame.tasks.map(({ node }) => names.node(node))) !== undefined)
    return E.left('two nodes that are under way would become one')
  const notes = moveNotes(context, frame.notes)
  if (Object.keys(notes).length < Object.keys(frame.notes).length)
    return E.left('two nodes that keep a count would become one')
  return pipe(
    frame.tasks,
    E.traverseArray((task) => moveTask(context, countPastNamesake(task, names, frame))),
    E.map((tasks) => ({
      state: moveState(context, frame.state),
      steps: frame.steps,
      tasks: tasks.toSorted((a, b) => compareNodes(graph, a.node, b.node)),
      reached: [...new Set(frame.reached.map(names.node))],
      notes,
      ...(frame.visits && { visits: renameKeys(frame.visits, names.node) }),
    })),
  )
}
