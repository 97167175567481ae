// A run is plain JSON: a tree of frames, each holding only its present step. Whatever has an order is a list, so a
// store may reorder keys.
import type { Write } from '../../state/commit.js'
import type { State } from '../../state/field.js'
import type { Fault } from '../../value/fault.js'
import type { Json, JsonList, JsonObject } from '../../value/json.js'
import type { Failure, Request } from './executor.js'

/** `running` is seen only between calls of `step`. */
export type Status = 'running' | 'waiting' | 'done' | 'failed'

/** A run of a workflow, as frozen JSON. It holds no history. Only a run that has failed has a `fault`. */
export type Run<S extends State = State> = RunBase<S> &
  (
    | { readonly status: 'running'; readonly fault?: undefined }
    | { readonly status: 'waiting'; readonly fault?: undefined }
    | { readonly status: 'done'; readonly fault?: undefined }
    | { readonly status: 'failed'; readonly fault: Fault }
  )

interface RunBase<S extends State> {
  readonly format: 1
  /** The fingerprint of the definition. */
  readonly workflow: string
  readonly runId: string
  readonly threadId: string
  /** The last committed state. */
  readonly state: S
  /** The open requests, by node list and then by item. */
  readonly pending: readonly Request[]
  /** How many steps have begun, children's included. */
  readonly steps: number
  /** Where the run stands. Save it with the rest, but leave the reading to the interpreter. */
  readonly frame: FrameControl
  /** Only on a run that `migrate` has just given, if there is something to warn of. */
  readonly warnings?: readonly MigrationWarning[]
}

/** A field that the run would read though it is unset. `node` is the reader. */
export interface MigrationWarning extends Fault {
  readonly field: string
}

/** A frame without its state. */
export interface FrameControl {
  /** How many of its steps have begun. */
  readonly steps: number
  /** The nodes of the step under way. Empty between steps. */
  readonly tasks: readonly Task[]
  /** The nodes that branches have reached and that have not begun. */
  readonly reached: readonly string[]
  readonly notes: JsonObject
  /** In how many steps each node with a `max_visits` has been active. */
  readonly visits?: Readonly<Record<string, number>>
}

/** One running copy of a workflow: the root, or a child. */
export interface Frame extends FrameControl {
  readonly state: State
}

/** One visit to a node. A task's children are stored under the key `brood`. */
export type Task = TaskBase &
  (
    | { readonly phase: 'ready' }
    | { readonly phase: 'asked'; readonly request: Request }
    | { readonly phase: 'spawned'; readonly brood: ChildrenState }
    | Finished
    // The children are kept, so that reopening the run repeats nothing.
    | { readonly phase: 'failed'; readonly failure: Failure; readonly brood?: ChildrenState }
  )

export interface TaskBase {
  readonly node: string
  /** How many asks and spawns the visit has made. */
  readonly count: number
  readonly memory: JsonObject
}

export interface Finished {
  readonly phase: 'done'
  readonly writes: readonly Write[]
  readonly label?: string
  readonly caught?: boolean
  readonly notes?: JsonObject
}

/** The children of one spawn. */
export interface ChildrenState {
  readonly items: JsonList
  readonly concurrency: number
  /** How many items have been given a frame. */
  readonly started: number
  /** In item order. */
  readonly live: readonly Child[]
  /** In the order in which they ended, and in chunks, so that adding one copies little. */
  readonly ended: readonly (readonly Ended[])[]
  /** The size of the results so far. */
  readonly size: number
}

export interface Child {
  readonly item: number
  readonly frame: Frame
}

/** A child that failed has no frame if its input was refused. */
export type Ended =
  | { readonly item: number; readonly result: Json }
  | { readonly item: number; readonly failure: Failure; readonly frame?: Frame }

export const NOTHING: JsonObject = Object.freeze({})

/** A frame as a run holds it, with no member that is undefined. It lists them, since a spread is slow on the hot path. */
export const makeFrame = (state: State, { steps, tasks, reached, notes, visits }: FrameControl): Frame =>
  visits ? { state, steps, tasks, reached, notes, visits } : { state, steps, tasks, reached, notes }

export const firstFrame = (state: State, reached: readonly string[], notes = NOTHING): Frame => ({
  state,
  steps: 0,
  tasks: [],
  reached,
  notes,
})

export const getChildren = (task: Task): ChildrenState | undefined => ('brood' in task ? task.brood : undefined)

/** The live children, then those that failed and still have a frame. */
export const childFrames = ({ live, ended }: ChildrenState): Child[] => [
  ...live,
  ...ended.flat().flatMap((child) => ('frame' in child && child.frame ? { item: child.item, frame: child.frame } : [])),
]

const CHUNK = 128

export function addEnded(chunks: ChildrenState['ended'], added: readonly Ended[]): ChildrenState['ended'] {
  if (added.length === 0) return chunks
  if (chunks.length === 0 && added.length <= CHUNK) return [added]
  const grown = [...chunks]
  const loose = [...(grown.pop() ?? []), ...added]
  for (let from = 0; from < loose.length; from += CHUNK) grown.push(loose.slice(from, from + CHUNK))
  return grown
}

/** The requests that wait in a frame and beneath it. */
export function requestsIn({ tasks }: FrameControl, found: Request[] = []): Request[] {
  for (const task of tasks) {
    if (task.phase === 'asked') found.push(task.request)
    else if (task.phase === 'spawned') for (const child of task.brood.live) requestsIn(child.frame, found)
  }
  return found
}
