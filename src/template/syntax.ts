import type { Span } from '../value/finding.js'
import type { Segment } from '../value/path.js'

export type Scalar = null | boolean | number | string

/** A constant, or an expression: a reference without its braces. */
export type Argument = Scalar | Reference

/** A step in brackets whose key is not written out, as in `rows[i]`. A constant text or integer is a `Segment`. */
export interface ComputedStep {
  readonly key?: undefined
  readonly by: Argument
}

export type Step = Segment | ComputedStep

export interface FilterCall extends Span {
  readonly name: string
  readonly args: readonly Argument[]
  /** The text that `each` is given, parsed. Its spans are places in the outermost template. */
  readonly body?: readonly Part[]
}

/** Text that is printed as it is, its escapes already undone. */
export interface Literal extends Span {
  readonly kind: 'literal'
  readonly text: string
}

/** A path into the state, less any `state.` prefix, and the filters that its value passes through. */
export interface Reference extends Span {
  readonly kind: 'reference'
  /** The first step is a constant: the name of a field. */
  readonly path: readonly Step[]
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

export const isExpression = (argument: Argument | undefined): argument is Reference =>
  typeof argument === 'object' && argument !== null

export const isSegment = (step: Step): step is Segment => step.key !== undefined

/** The steps before the first computed one. It is the path itself if there is none. */
export function constantSteps(path: readonly Step[]): readonly Segment[] {
  if (path.every(isSegment)) return path
  const computed = path.findIndex((step) => !isSegment(step))
  return constantSteps(path.slice(0, computed))
}

/** The name that a reference begins with. */
export const rootName = ({ path }: Pick<Reference, 'path'>): string => path[0]?.key ?? ''

/** Whether the template of an `each` takes this name for itself. */
export const isEachName = (name: string): boolean => name === 'item' || name === 'index'
