// The graph to which every document is lowered, and which the machine runs.
import type * as E from 'fp-ts/lib/Either.js'
import type { Facts, TestFact } from '../../analysis/facts.js'
import type { Flow } from '../../graph/control-flow.js'
import type { Wiring } from '../../graph/wiring.js'
import type { Schema, State } from '../../state/field.js'
import type { Fault } from '../../value/fault.js'
import type { Finding } from '../../value/finding.js'
import type { Json, JsonList, JsonObject } from '../../value/json.js'
import type { Answer, Failure, Request, Result, Snapshot } from './executor.js'
import type { Limits } from './limits.js'
import type { NewNames, NoteKind } from './notes.js'

/** A node's behaviour. `memory` is what its outcomes have asked to remember during this visit. */
export interface Executor {
  readonly run: (snapshot: Snapshot) => Result
  /** Goes on after an `ask`. */
  readonly receive?: (snapshot: Snapshot, answer: Answer, request: Request, memory: JsonObject) => Result
  /** Error handler for this node and its children. When defined, all children finish before it is called. */
  readonly recover?: (snapshot: Snapshot, failure: Failure, memory: JsonObject) => Result
  readonly children?: ChildSpec
  /** The kinds of request that the node may have open. A saved run is checked against them. */
  readonly asks?: readonly string[]
  /** Why an answer cannot be taken, if so. The request then stays open. */
  readonly refuse?: (answer: Answer, request: Request) => string | undefined
  /** Whether the answer to a request only gives back what has passed the size limit before. */
  readonly skipsSizeCheck?: (request: Request) => boolean
  /** The payload of a request from an earlier definition, changed to show which answers this one accepts. */
  readonly migratePayload?: (request: Request) => JsonObject
  /** The keys of `memory` that are cleared when the node has failed and the run is reopened. */
  readonly clearsOnReopen?: readonly string[]
}

/** How a child frame begins. */
export interface Entry {
  readonly state: State
  readonly notes?: JsonObject
}

/** What a node holds of its children while they run. */
export interface SpawnData {
  readonly memory: JsonObject
  readonly items: JsonList
  readonly results: JsonList
}

/** The children that a node spawns. */
export interface ChildSpec {
  /** A function, so that a workflow can call itself. */
  readonly graph: () => Graph
  /** What is put before the names of a child's nodes. Default: this node's name and `/`. An empty one adds no depth. */
  readonly namespace?: string
  readonly enter: (parent: Snapshot, item: Json, index: number) => E.Either<Failure, Entry>
  /** What is kept of a child that has ended. */
  readonly leave: (child: Snapshot) => E.Either<Failure, Json>
  /** Given what was kept of each child, in item order. */
  readonly gather: (parent: Snapshot, results: JsonList, memory: JsonObject) => Result
  /** For `migrate`: the data under the children's new names, if that can be had. `moveState` renames a whole state. */
  readonly rename?: (data: SpawnData, names: NewNames, moveState: (state: State) => State) => SpawnData | undefined
}

export interface CoreNode extends Wiring {
  /** What visits, requests and faults call the node. Null for one that is not in the document. */
  readonly name: string | null
  readonly executor: Executor
  readonly facts: Facts
}

/** The nodes of the next step, in the order in which their writes are committed, and those that must wait. */
export interface Plan {
  readonly go: readonly string[]
  readonly held: readonly string[]
  readonly notes?: JsonObject
}

/** Says which of the nodes that branches have reached, each given once, run now. If none does, the frame is done. */
export type Schedule = (reached: readonly string[], notes: JsonObject) => E.Either<Fault, Plan>

/** A rule that every run must keep: spec/invariants.md. With neither `before` nor `atEnd` it holds of every state. */
export interface Invariant {
  readonly id: string
  readonly before?: string
  readonly atEnd?: boolean
  readonly maxVisits?: number
  /** Undefined if the test holds. Otherwise the values that it read, for the message. */
  readonly test: (snapshot: Snapshot) => E.Either<Fault, string | undefined>
  /** The same test as data, for the analysers. */
  readonly logic: 'all' | 'any'
  readonly tests: readonly TestFact[]
}

export interface Graph {
  /** In the document's order. */
  readonly nodes: ReadonlyMap<string, CoreNode>
  readonly start: readonly string[]
  readonly schema: Schema
  /** The fields that the caller must give. */
  readonly inputs: readonly string[]
  /** The first state, from an input. A `Left` refuses the input. */
  readonly prepare: (input: State) => E.Either<Fault, State>
  readonly schedule: Schedule
  readonly invariants: readonly Invariant[]
  /** Whether a fault that nothing catches ends the run at once, or only once the other nodes of its step have settled. */
  readonly failFast: boolean

  // For checking and migrating saved runs.
  readonly notes: readonly NoteKind[]
  /** The fields that are named after a node, and so are renamed with it. */
  readonly fieldsNamedAfter: (id: string) => readonly string[]
  /** The order in which `schedule` lists nodes. Default: the document's. */
  readonly order?: (a: string, b: string) => number

  // For the analysers.
  /** The shape by which its branches meet, if they do. */
  readonly flow?: Flow
  /** The fields as the document declares them, where writes are held to less than that. */
  readonly declared?: Schema
  /** The id in `workflows` of the document that the graph's facts point into. Absent for the main document. */
  readonly workflow?: string
}

export function getNode({ nodes }: Graph, id: string): CoreNode {
  const node = nodes.get(id)
  if (!node) throw new Error(`The graph has no node ${JSON.stringify(id)}.`)
  return node
}

/** Carries the type of a workflow's state, where the builder knows it. The member is never there. */
export interface Stating<S> {
  readonly '~state'?: S
}

/** A workflow that is ready to run. */
export interface Program<S extends State = State> extends Stating<S> {
  readonly dialect: string
  /** The fingerprint of the definition, which its runs record. */
  readonly fingerprint: string
  readonly limits: Limits
  /** The findings that did not keep it from loading. */
  readonly warnings: readonly Finding[]
  /** Not part of the public interface: its shape may change in any release. */
  readonly graph: Graph
  /** What it was loaded from: its document, the children that it calls, and the user's code. Not public either. */
  readonly source: { readonly workflow: Json; readonly workflows: Readonly<Record<string, Json>> }
}
