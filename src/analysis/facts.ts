// What is known of a node without running it. The machine reads none of this: it serves `check` and `explore`.
import type { FieldType } from '../state/field.js'
import type { Compiled } from '../template/compile.js'
import type { Filter } from '../template/filter.js'
import type { DocumentPath, Span } from '../value/finding.js'
import { type Json, type MaybeJson, type JsonObject } from '../value/json.js'
import type { Segment } from '../value/path.js'

/**
 * A filter in a reference. From the first computed step on, each step of a path is a call too, named `[]`:
 * `prices[sku].net` has the path `prices`, and the calls `[](sku)` and `[]("net")`.
 */
export interface Call {
  readonly name: string
  readonly args: readonly Term[]
  /** The template of an `each`. */
  readonly body?: Term
  /** The definition that runs, be it the dialect's or the user's. Absent if the filter is unknown or misused. */
  readonly filter?: Filter
  /** The filter's result on a value, its arguments and template being read from the state and the locals. */
  readonly evaluate: (value: MaybeJson) => Compiled<MaybeJson>
}

/** A reference in a node's settings. */
export interface Lookup {
  /** `state` reads a field; `local` reads a name that is in scope instead, such as `answer` or `item`. */
  readonly kind: 'state' | 'local'
  /** It is the `item` or `index` of an `each` around it, not a local of the node. */
  readonly bound?: boolean
  /** The steps before the first computed one. */
  readonly path: readonly Segment[]
  readonly filters: readonly Call[]
  readonly at: DocumentPath
  readonly span?: Span
}

/** How a value is made. */
export type Term =
  | Lookup
  | { readonly kind: 'constant'; readonly value: Json }
  | { readonly kind: 'text'; readonly parts: readonly Term[] }
  | { readonly kind: 'list'; readonly items: readonly Term[] }
  | { readonly kind: 'object'; readonly members: readonly (readonly [string, Term])[] }
  | { readonly kind: 'unknown'; readonly type: FieldType }

export interface ReadFact extends Lookup {
  /** The read allows for an unset field. */
  readonly optional: boolean
}

export interface WriteFact {
  readonly key: string
  readonly term: Term
  readonly at: DocumentPath
  readonly reset?: boolean
  /** Made when the node takes `onError`. The others are made when it does not. */
  readonly caught?: boolean
}

/** A comparison on which a node's label depends. `operator` is the native one that comes nearest. */
export interface TestFact {
  readonly subject: Term
  readonly operator: string
  readonly value: Term
  readonly strict: boolean
  /** The label that the comparison speaks for. */
  readonly label: string
  readonly at: DocumentPath
}

export interface Facts {
  /** The node's type, in its dialect's word. */
  readonly type: string
  /** Where the node is in its document. */
  readonly at: DocumentPath
  /** The id in `workflows` of the document that the places point into, where that is not the graph's own. */
  readonly workflow?: string
  readonly reads: readonly ReadFact[]
  readonly writes: readonly WriteFact[]
  readonly tests: readonly TestFact[]
  /** What the local `answer` is, as far as that is known. */
  readonly answer?: Term
  /** The JSON Schema that the answer must fit. */
  readonly schema?: Json
  /** The list that children are spawned for, the input of each, and what is kept of it, in terms of its own state. */
  readonly child?: { readonly over?: Term; readonly input: Term; readonly result?: Term }
  /** The node always fails, so no run goes on from it. */
  readonly fails?: boolean
  /** In a graph whose branches do not meet by themselves: the node waits for all that lead to it. */
  readonly waits?: boolean
  /** The node's children are branches of this same workflow, on copies of its state. */
  readonly forks?: boolean
  /** The node as it was written, if it is of a built-in native type. */
  readonly settings?: JsonObject
}
