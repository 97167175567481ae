// What the fold carries through one call of the API, and what it knows of a frame's place in the tree.
import type { Fault } from '../value/fault.js'
import { quoteAll } from '../value/json.js'
import type { RunEvent } from './model/event.js'
import type { Answer, Snapshot } from './model/executor.js'
import type { CoreNode, Graph, Limits } from './model/graph.js'
import type { Frame, TaskBase } from './model/run.js'

export interface Call {
  readonly runId: string
  readonly threadId: string
  readonly limits: Limits
  readonly answers: ReadonlyMap<string, Answer>
  readonly emit: ((event: RunEvent) => void) | undefined
  /** How many steps the run has begun. */
  steps: number
  /** How many more this call may begin. */
  fuel: number
  /** Once it is set, answers are still recorded, but nothing new begins. */
  stop: Fault | 'paused' | undefined
}

export interface Site {
  readonly graph: Graph
  /** What the ids of the frame's requests begin with. */
  readonly id: string
  /** What the names of its nodes begin with. */
  readonly prefix: string
  /** The item's index at each level. */
  readonly items: readonly number[]
  /** How many workflows enclose it. */
  readonly depth: number
  /** Something above will be given the frame's fault, so all that is in the frame settles first. */
  readonly guarded: boolean
}

export const plainFault = ({ code, message, node }: Fault): Fault =>
  node === undefined ? { code, message } : { code, message, node }

/** Fails the run, unless it has already stopped. Frames are walked in order, so the first listed fault wins. */
export function halt(call: Call, fault: Fault): void {
  call.stop ??= plainFault(fault)
}

export function nodeOf({ nodes }: Graph, id: string): CoreNode {
  const node = nodes.get(id)
  if (!node) throw new Error(`The graph has no node ${JSON.stringify(id)}.`)
  return node
}

export const nameOf = (site: Site, node: CoreNode): string => site.prefix + (node.name ?? node.id)

/** Counts a step that is about to begin, or stops the call. */
export function mayBeginStep(call: Call, site: Site, nodes: readonly string[]): boolean {
  if (call.stop) return false
  if (call.fuel === 0) call.stop = 'paused'
  else if (call.steps >= call.limits.max_steps) {
    const names = nodes.slice(0, 5).map((id) => nameOf(site, nodeOf(site.graph, id)))
    const message = `The run has taken ${call.steps} steps, its limit, and was about to run ${quoteAll(names)}.`
    halt(call, { code: 'MAX_STEPS', message, node: names[0] })
  } else {
    call.fuel--
    call.steps++
  }
  return !call.stop
}

export const snapshotOf = (
  { runId, threadId, limits }: Call,
  prefix: string,
  state: Frame['state'],
  notes: Frame['notes'],
  step: number,
): Snapshot => ({
  state,
  notes,
  step,
  prefix,
  runId,
  threadId,
  limits,
})

/** Escapes the separators of an id, so that no two ids collide. */
export const idPart = (text: string): string => text.replace(/[%/:]/g, encodeURIComponent)

/** The id of a visit's latest ask or spawn. A node runs once a step at most, so the step tells its visits apart. */
export const idOf = (site: Site, step: number, { node, count }: Omit<TaskBase, 'memory'>): string =>
  `${site.id}/${idPart(node)}:${step + 1}:${count}`
