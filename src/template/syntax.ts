import type { Span } from '../value/finding.js'
import type { Segment } from '../value/path.js'

export type Argument = null | boolean | number | string

export interface FilterCall extends Span {
  readonly name: string
  readonly args: readonly Argument[]
}

/** Text that is printed as it is, its escapes already undone. */
export interface Literal extends Span {
  readonly kind: 'literal'
  readonly text: string
}

/** A path into the state, less any `state.` prefix, and the filters that its value passes through. */
export interface Reference extends Span {
  readonly kind: 'reference'
  readonly path: readonly Segment[]
  readonly filters: readonly FilterCall[]
}

/** What is wrong in a template, and where. */
export interface Problem extends Span {
  readonly message: string
}

/** A reference that does not parse. It stays in the tree, so that an editor can show it and what follows it. */
export interface Broken extends Span {
  readonly kind: 'broken'
  readonly problem: Problem
}

/** A template is a list of parts, whose spans cover its text in order. */
export type Part = Literal | Reference | Broken
