// The core graph, to which every dialect lowers its documents.
import type * as E from 'fp-ts/lib/Either.js'
import type { Wiring } from '../../graph/wiring.js'
import type { Schema, State } from '../../state/field.js'
import type { Fault } from '../../value/fault.js'
import type { Finding } from '../../value/finding.js'
import type { JsonObject } from '../../value/json.js'
import type { Executor } from './executor.js'
import type { Facts } from '../../analysis/facts.js'
import type { Flow } from '../../graph/control-flow.js'

export interface CoreNode extends Wiring {
  /** What visits, requests and faults call the node. Null for one that a dialect added, whose visits do not count. */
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
  /** The shape by which its branches meet, if they do. */
  readonly flow?: Flow
  /** Every node of a failing step settles before the step fails, even where nothing would catch the fault. */
  readonly settles?: boolean
  /** The id in `workflows` of the document that the graph's facts point into. Absent for the main document. */
  readonly workflow?: string
}

export interface Limits {
  readonly max_steps: number
  readonly max_items: number
  readonly max_depth: number
  readonly max_value_size: number
}

export const DEFAULT_LIMITS: Limits = Object.freeze({
  max_steps: 1_000_000,
  max_items: 100_000,
  max_depth: 32,
  max_value_size: 64 * 2 ** 20,
})

/** Frames never nest deeper, whatever `max_depth` says, so that a run stays within the stack and can be saved. */
export const MAX_FRAME_DEPTH = 256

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
}
