// The fold. A step runs its nodes on one snapshot, commits their writes together, and follows their edges.
import * as E from 'fp-ts/lib/Either.js'
import { freeze } from 'immer'
import { commit } from '../state/commit.js'
import type { Store } from '../state/store.js'
import { type JsonObject, pickKeys } from '../value/json.js'
import { type Call, halt, mayBeginStep, nameOf, nodeOf, type Site, snapshotOf } from './call.js'
import type { Visit } from './model/event.js'
import type { Failure } from './model/executor.js'
import type { CoreNode } from './model/graph.js'
import { type Finished, NOTHING, type FrameControl, type Task } from './model/run.js'
import { advanceTask } from './task.js'

/** A frame that has gone as far as it can. One that is `open` waits, or was stopped. */
export interface Progress {
  readonly position: FrameControl
  readonly end: 'open' | 'done' | Failure
}

function withNotes(notes: JsonObject, added: JsonObject | undefined): JsonObject {
  if (!added) return notes
  const all = { ...notes, ...freeze(added, true) }
  return Object.values(added).includes(null) ? pickKeys(all, (key) => all[key] !== null) : all
}

const edgesOf = (node: CoreNode, { label, caught }: Finished): readonly string[] =>
  caught ? node.onError : label === undefined ? node.next : (node.labels.get(label) ?? [])

const visitOf = (site: Site, node: CoreNode, { label, caught, writes }: Finished): Visit => ({
  node: node.name === null ? null : nameOf(site, node),
  ...(label !== undefined && { label }),
  ...(caught && { caught }),
  writes: freeze(writes, true),
})

const isDone = (task: Task): task is Task & Finished => task.phase === 'done'
const isSettled = (task: Task): boolean => task.phase === 'done' || task.phase === 'failed'

/** Takes a frame as far as it goes. Its state is in `store`, for the caller to publish. */
export function advanceFrame(call: Call, site: Site, store: Store, position: FrameControl): Progress {
  const { graph } = site
  let { steps, tasks, reached, notes } = position

  const leave = (end: Progress['end']): Progress => ({ position: { steps, tasks, reached, notes }, end })
  const fail = (failure: Failure): Progress => {
    if (!site.guarded) halt(call, failure)
    return leave(site.guarded ? failure : 'open')
  }

  for (;;) {
    // Begin a step with the nodes that may run.
    if (tasks.length === 0) {
      const plan = graph.schedule(reached, notes)
      if (E.isLeft(plan)) return fail(plan.left)
      const { go, held } = plan.right
      if (go.length === 0) return leave('done')
      if (!mayBeginStep(call, site, go)) return leave('open')
      steps++
      tasks = go.map((node) => ({ node, count: 0, memory: NOTHING, phase: 'ready' }))
      reached = held
      notes = withNotes(notes, plan.right.notes)
    }

    // Take each node as far as it goes.
    const snapshot = snapshotOf(call, site.prefix, store.current, notes, steps - 1)
    tasks = tasks.map((task) => advanceTask(call, site, snapshot, task))
    if (!tasks.every(isDone)) {
      const failed = tasks.every(isSettled) ? tasks.find((task) => task.phase === 'failed') : undefined
      return failed ? fail(failed.failure) : leave('open')
    }

    // Commit their writes, all or nothing.
    const finished = tasks.map((task) => ({ task, node: nodeOf(graph, task.node) }))
    const writers = finished.map(({ task, node }) => ({ node: nameOf(site, node), writes: task.writes }))
    const committed = commit(store, graph.schema, writers, call.limits.max_value_size)
    if (E.isLeft(committed)) return fail(committed.left)
    call.emit?.({
      type: 'step',
      items: site.items,
      step: steps,
      visits: finished.map(({ task, node }) => visitOf(site, node, task)),
    })

    // Follow their edges.
    const arrivals = new Set(reached)
    for (const { task, node } of finished) {
      for (const target of edgesOf(node, task)) arrivals.add(target)
      notes = withNotes(notes, task.notes)
    }
    reached = [...arrivals]
    tasks = []
  }
}
