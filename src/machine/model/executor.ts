// What a node is to the machine: pure functions from a snapshot to an outcome.
import * as E from 'fp-ts/lib/Either.js'
import type { Write } from '../../state/commit.js'
import type { State } from '../../state/field.js'
import type { Fault } from '../../value/fault.js'
import type { Json, JsonList, JsonObject } from '../../value/json.js'
import type { Graph, Limits } from './graph.js'

/** What all the nodes of one step read. */
export interface Snapshot {
  readonly state: State
  /** What the frame's nodes keep between steps, outside the state. */
  readonly notes: JsonObject
  /** How many steps the frame took before this one. */
  readonly step: number
  /** What the reported names of the frame's nodes begin with: `caller/`, or nothing in the main workflow. */
  readonly prefix: string
  readonly runId: string
  readonly threadId: string
  readonly limits: Limits
}

/** Something that only the outside can give. */
export interface Request<Kind extends string = string, Payload = JsonObject> {
  /** Unique for the run's id, and the same on every host: an idempotency key. */
  readonly id: string
  /** A node of a child workflow is named `caller/node`. */
  readonly node: string
  readonly kind: Kind
  readonly payload: Payload
}

/** The outside's reply. `retry` is `false` for a failure that is final, or the seconds to wait before the next attempt. */
export type Answer<Ok = Json> =
  | { readonly ok: Ok; readonly meta?: Json }
  | { readonly fail: string; readonly code?: string; readonly retry?: false | number }

/** A fault on its way out, with what its answer said for `retry` and `on_error`. */
export interface Failure extends Fault {
  readonly answerCode?: string
  readonly retry?: false | number
}

/** The node has finished. */
export interface Done {
  readonly kind: 'done'
  readonly writes: readonly Write[]
  readonly label?: string
  /** Takes the node's `onError` edges. */
  readonly caught?: boolean
  /** Merged into the frame's notes at the commit. Null removes a note. */
  readonly notes?: JsonObject
  /** What an effect gave. The machine ignores it: a wrapper turns it into writes. */
  readonly result?: { readonly answer: Json; readonly meta?: Json }
}

/** The node needs an answer. */
export interface Ask {
  readonly kind: 'ask'
  readonly request: {
    readonly kind: string
    readonly payload: JsonObject
    /** The name of another node of the graph, for which this one speaks. */
    readonly node?: string
  }
  readonly memory?: JsonObject
}

/** The node needs a child frame for each item. */
export interface Spawn {
  readonly kind: 'spawn'
  readonly items: JsonList
  /** How many children may be under way at once. Default: all. */
  readonly concurrency?: number
  readonly memory?: JsonObject
}

/** An outcome's `memory` is merged into what the node has remembered so far in this visit. */
export type Outcome = Done | Ask | Spawn
export type Result = E.Either<Failure, Outcome>

/** How a child frame begins. */
export interface Entry {
  readonly state: State
  /** The first nodes. Default: the graph's own. */
  readonly at?: readonly string[]
  readonly notes?: JsonObject
}

/** The children that a node spawns. */
export interface ChildSpec {
  /** A function, so that a workflow can call itself. */
  readonly graph: () => Graph
  /** The children are branches of this workflow: their nodes keep their names, and they add no depth. */
  readonly inline?: boolean
  readonly enter: (parent: Snapshot, item: Json, index: number) => E.Either<Failure, Entry>
  /** What is kept of a child that has ended. */
  readonly leave: (child: Snapshot) => E.Either<Failure, Json>
  /** Given what was kept of each child, in item order. */
  readonly gather: (parent: Snapshot, results: JsonList, memory: JsonObject) => Result
}

export interface Executor {
  readonly run: (snapshot: Snapshot) => Result
  /** Goes on after an `ask`. */
  readonly receive?: (snapshot: Snapshot, answer: Answer, request: Request, memory: JsonObject) => Result
  /** Why an answer cannot be taken, if so. The request then stays open. */
  readonly refuse?: (answer: Answer, request: Request) => string | undefined
  /** The kinds of request that the node may have open. A saved run is checked against them. */
  readonly asks?: readonly string[]
  readonly children?: ChildSpec
  /** Given every fault of the node or beneath it. If it is there, all that is beneath settles first. */
  readonly recover?: (snapshot: Snapshot, failure: Failure, memory: JsonObject) => Result
}

/** The outcome of a node that has finished. */
export const done = (parts: Partial<Omit<Done, 'kind'>> = {}): Result => E.right({ kind: 'done', writes: [], ...parts })

/** The outcome of a node that needs an answer. */
export const ask = (kind: string, payload: JsonObject, memory?: JsonObject): Result =>
  E.right({ kind: 'ask', request: { kind, payload }, memory })

/** The outcome of a node that needs a child frame for each item. */
export const spawn = (items: JsonList, concurrency?: number, memory?: JsonObject): Result =>
  E.right({ kind: 'spawn', items, concurrency, memory })
