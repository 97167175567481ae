// What symbolic execution works with, and what it finds out.
import type { Graph, Invariant } from '../../machine/model/graph.js'
import type { Limits } from '../../machine/model/limits.js'
import type { Expr } from '../smt/expression.js'
import type { Value } from '../values/value.js'

/** How much is followed exactly. What lies beyond is summarised, so the result still covers every run. */
export interface Bounds {
  /** The passes of a cycle. */
  readonly passes: number
  /** The items of a list of unknown length, and the levels of a workflow that calls itself. */
  readonly items: number
  /** Whether to look for what stays true in a cycle, which takes many questions. */
  readonly conjectures?: boolean
  /** The most nodes whose combinations get a position each. By default, any number, unless that makes too many. */
  readonly nodes?: number
}

/** A place at which a run may ask the outside. */
export interface Question {
  /** The node's full name. */
  readonly node: string
  /** The item's index at each level of children. */
  readonly items: readonly Expr[]
  readonly asked: Expr
  readonly fails: Expr
  /** The members of the answer if it is `ok`, and if it is a failure. */
  readonly ok: Readonly<Record<string, Expr>>
  readonly failure: Readonly<Record<string, Expr>>
}

/** Something that is allowed for, though no run may be able to do it. */
export interface Approximation {
  readonly used: Expr
  readonly obstacle: string
  /** Larger bounds would push it further off. */
  readonly isBound?: boolean
}

/** Something that may be true whenever a cycle begins a pass. The summary relies on it only once that is shown. */
export interface Conjecture {
  readonly assumed: Expr
  /** It is false on entering the cycle, or after a pass. */
  readonly refuted: Expr
}

/** All runs of a program, as formulas. */
export interface Encoding {
  /** For each invariant, the conditions under which a run breaks it. */
  readonly breaches: Map<Invariant, Expr[]>
  /** The conditions under which a run is not followed further, and so may break any invariant. */
  readonly lost: Expr[]
  /** The fields of the input that anything reads. */
  readonly input: Map<string, Expr>
  /** In the order in which one frame meets them. */
  readonly questions: Question[]
  readonly approximations: Approximation[]
  readonly conjectures: Conjecture[]
}

export interface Execution {
  readonly limits: Limits
  readonly bounds: Bounds
  /** Whether anything depends on the number of steps. */
  readonly countsSteps: boolean
  /** Counts some work. Once it gives false, execution stops short, and the encoding must not be used. */
  readonly mayGoOn: (work: number) => boolean
  readonly encoding: Encoding
}

export interface FrameContext {
  readonly execution: Execution
  readonly graph: Graph
  /** What the full names of its nodes begin with. */
  readonly prefix: string
  readonly items: readonly Expr[]
  /** The graphs of the frames above it. */
  readonly callers: readonly Graph[]
  /** The graphs of which it, or a frame above it, stands for any call at all. */
  readonly summarised: readonly Graph[]
  /** Whether a caller has an `on_error`. If not, a fault only ends the run, and need not be followed. */
  readonly isGuarded: boolean
  /** At least so many steps were taken before its first. */
  readonly stepsBefore: Value
  readonly ids: ReadonlyMap<string, Value>
}
