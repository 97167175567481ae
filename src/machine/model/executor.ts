// What a node is given, and what it gives back.
import * as E from 'fp-ts/lib/Either.js'
import type { Write } from '../../state/commit.js'
import type { State } from '../../state/field.js'
import type { Fault } from '../../value/fault.js'
import type { Json, JsonList, JsonObject } from '../../value/json.js'
import type { Limits } from './limits.js'

/** What all the nodes of one step read. */
export interface Snapshot {
  readonly state: State
  /** What the frame's nodes and its scheduler keep between steps, outside the state. */
  readonly notes: JsonObject
  /** How many steps the frame took before this one. */
  readonly step: number
  /** What the reported names of the frame's nodes begin with: `caller/`, or nothing in the main workflow. */
  readonly prefix: string
  /** What the ids of the frame's requests begin with. No other frame of the run has the same. */
  readonly frameId?: string
  readonly runId: string
  readonly threadId: string
  readonly limits: Limits
}

/** Something that only the outside can give. */
export interface Request<Kind extends string = string, Payload = JsonObject> {
  /** Unique for the run's id, and the same on every host. Each attempt has its own. */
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

/** A fault that a `retry` may still catch, with what its `fail` answer said about trying again. */
export interface Failure extends Fault {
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
  /** `node` is the name under which the request is shown, if that is not the node's own. */
  readonly request: { readonly kind: string; readonly payload: JsonObject; readonly node?: string }
  readonly memory?: JsonObject
  /** Clears what the node has remembered so far, as before another attempt. */
  readonly forgets?: boolean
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

/** The outcome of a node that has finished. */
export const done = (parts: Partial<Omit<Done, 'kind'>> = {}): Result => E.right({ kind: 'done', writes: [], ...parts })

/** The outcome of a node that needs an answer. */
export const ask = (kind: string, payload: JsonObject, memory?: JsonObject): Result =>
  E.right({ kind: 'ask', request: { kind, payload }, memory })

/** The outcome of a node that needs a child frame for each item. */
export const spawn = (items: JsonList, concurrency?: number, memory?: JsonObject): Result =>
  E.right({ kind: 'spawn', items, concurrency, memory })
