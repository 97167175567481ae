// What a dialect supplies. Each lowers its documents to the core graph; none has an interpreter of its own.
import type * as E from 'fp-ts/lib/Either.js'
import type { Graph } from '../machine/model/graph.js'
import type { Limits } from '../machine/model/limits.js'
import type { NodeDefinition, Predicate } from '../nodes/define.js'
import type { State } from '../state/field.js'
import type { UserFilters } from '../template/filters/user.js'
import type { Language } from '../template/language.js'
import type { Fault } from '../value/fault.js'
import type { Finding } from '../value/finding.js'
import type { Json, JsonObject, MaybeJson } from '../value/json.js'

/** What a document may refer to. */
export interface LoadEnvironment {
  /** A child's document, copied; undefined if there is none of that id. Each one read counts in the fingerprint. */
  readonly workflow: (id: string) => E.Either<Fault, Json> | undefined
  readonly workflowIds: readonly string[]
  readonly predicates?: Readonly<Record<string, Predicate>>
  readonly filters?: UserFilters
  /** The names of the host's functions, for a dialect that checks them. */
  readonly functions?: readonly string[]
  readonly nodes?: Readonly<Record<string, NodeDefinition>>
  /** The fingerprint of the definition. Call it only while running. */
  readonly fingerprint: () => string
}

export interface Reading {
  /** An error among them keeps the document from loading. */
  readonly findings: readonly Finding[]
  /** The main graph, then those of its children. There may be some in spite of errors, for the analyses. */
  readonly graphs: readonly Graph[]
  readonly limits: Limits
}

export interface Dialect {
  /** What its documents look like, for the message about a document of no dialect. Absent if chosen only by name. */
  readonly outline?: string
  readonly recognises: (document: JsonObject) => boolean
  /** Given a frozen copy of a document, which may be any JSON. */
  readonly read: (document: Json, environment: LoadEnvironment) => Reading
  readonly language: Language
  /** The single operations that conformance cases test. A dialect that has no such construct leaves it out. */
  readonly condition?: (rule: Json, state: State) => E.Either<Fault, boolean>
  readonly reduce?: (type: string, reducer: string, current: MaybeJson, write: Json) => E.Either<Fault, Json>
  readonly match?: (value: Json, labels: readonly string[]) => E.Either<Fault, string>
}
