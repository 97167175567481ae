// How a node type is defined. The built-in types and those of users have this one form.
import * as E from 'fp-ts/lib/Either.js'
import type { Facts, Term, TestFact, WriteFact } from '../analysis/facts.js'
import type { Snapshot } from '../machine/model/executor.js'
import type { Executor, Graph } from '../machine/model/graph.js'
import type { Schema, State } from '../state/field.js'
import type { CompileOptions } from '../template/compile.js'
import type { Fitting, Members, Shape } from '../value/codec.js'
import type { Fault } from '../value/fault.js'
import type { DocumentPath } from '../value/finding.js'
import { type Json, type JsonObject, type MaybeJson, setOwn } from '../value/json.js'
import type { Budgets } from './compile/budgets.js'

/** Evaluates a setting on a snapshot. `locals` holds the names that its options put in scope. */
export type Evaluate<A> = (snapshot: Snapshot, locals?: JsonObject) => E.Either<Fault, A>

/** A compiled setting, and how its value is made. */
export type Reader<A> = Evaluate<A> & { readonly term: Term }

export interface ReadOptions extends Pick<CompileOptions, 'insert'> {
  readonly budgets?: Budgets
  /** Names in scope that hide fields, such as `answer`. */
  readonly locals?: readonly string[]
  /** An unset field is expected here. */
  readonly optional?: boolean
}

/** Compiles settings, checking each reference and noting what is read. `at` is the setting's place in the node. */
export interface Readers {
  /** A template, rendered. */
  readonly text: (source: string, at: DocumentPath, options?: ReadOptions) => Reader<string>
  /** Any JSON, resolved: a string that is exactly one reference keeps its value's type. */
  readonly value: (source: Json, at: DocumentPath, options?: ReadOptions) => Reader<Json>
  /** The inside of a reference. */
  readonly path: (source: string, at: DocumentPath, options?: ReadOptions) => Reader<MaybeJson>
  /** One field, by its literal name. */
  readonly field: (key: string, at: DocumentPath, options?: ReadOptions) => Reader<MaybeJson>
}

/** Picks a label from the state. It must be pure. */
export type Predicate = (state: State) => string

export interface ChildWorkflow {
  /** Call it only while running. */
  readonly graph: () => Graph
  readonly schema: Schema
  readonly inputs: readonly string[]
  /** For settings that read the child's state. */
  readonly readers: Readers
}

/** What a node's `compile` is given. */
export interface NodeContext extends Readers {
  readonly id: string
  /** Declares a write, so that the field is checked now and the analyses know of it. */
  readonly writes: (key: string, at: DocumentPath, term?: Term, how?: Pick<WriteFact, 'reset' | 'caught'>) => void
  /** Tells the analyses of a comparison that the label depends on. */
  readonly tests: (test: TestFact) => void
  /** Tells the analyses what the answer is. */
  readonly expects: (facts: Pick<Facts, 'answer' | 'schema' | 'child' | 'fails'>) => void
  /** Adds a finding, by default an error. */
  readonly report: (code: string, message: string, at: DocumentPath, severity?: 'error' | 'warning') => void
  readonly isWired: (label: string) => boolean
  /** The ids of the loops that this node's loop encloses. */
  readonly enclosedLoops: () => readonly string[]
  /** A child, by its id in `workflows` or as a document. `given` names fields that it gets without declaring them. */
  readonly workflow: (
    child: string | JsonObject,
    at: DocumentPath,
    given?: readonly string[],
  ) => ChildWorkflow | undefined
  readonly predicate: (name: string, at: DocumentPath) => Predicate | undefined
  /** The fingerprint of the whole definition. Call it only while running. */
  readonly fingerprint: () => string
}

export interface NodeExecutor extends Executor {
  /** What a cached result is keyed by. Default: the request that `run` makes. */
  readonly question?: Evaluate<Json>
}

export interface NodeDefinition<Settings = JsonObject> {
  readonly help?: string
  readonly settings: { readonly required: Members; readonly optional: Members }
  /**
   * An effect finishes with a `result`, and takes `retry`, `cache_ttl`, `on_error`, `set` and `output_key`.
   * One that `asks` also takes `options` and `timeout`.
   */
  readonly effect?: 'asks' | 'computes'
  /** The default `output_key` of an effect. */
  readonly output?: (id: string) => string
  /** The default key is written even beside `output_key` or `set`. */
  readonly alwaysWrites?: boolean
  /** The labels that must be wired. A node without labels takes `next` as it is. */
  readonly labels?: (settings: Settings) => readonly string[]
  readonly optionalLabels?: readonly string[]
  /** For a loop: the label on which it goes round. */
  readonly repeats?: string
  /** The node ends its branch, and so takes no `next`. */
  readonly ends?: boolean
  /** Called once, when the document is loaded, with settings that fit. */
  readonly compile: (settings: Settings, context: NodeContext) => NodeExecutor
}

/** A definition that remembers the type of its settings. */
export type Defined<Settings> = NodeDefinition & { readonly settings: { readonly _A: Settings } }

/** Defines a node type. The type of its settings follows from their codec. */
export const defineNode = <R extends Members, O extends Members>(
  definition: Omit<NodeDefinition<Fitting<R, O>>, 'settings'> & { readonly settings: Shape<R, O> },
): Defined<Fitting<R, O>> => definition as unknown as Defined<Fitting<R, O>>

/** Evaluates each member that is there, and leaves out those that are not. */
export function readAll(members: Readonly<Record<string, Evaluate<MaybeJson> | undefined>>): Evaluate<JsonObject> {
  const present = Object.entries(members).flatMap(([key, read]) => (read ? [{ key, read }] : []))
  return (snapshot, locals) => {
    const all: Record<string, Json> = {}
    for (const { key, read } of present) {
      const value = read(snapshot, locals)
      if (E.isLeft(value)) return value
      if (value.right !== undefined) setOwn(all, key, value.right)
    }
    return E.right(all)
  }
}

/** Goes on from a setting's value. */
export const andThen =
  <A, B>(read: Evaluate<A>, next: (value: A, snapshot: Snapshot) => E.Either<Fault, B>): Evaluate<B> =>
  (snapshot, locals) => {
    const value = read(snapshot, locals)
    return E.isLeft(value) ? value : next(value.right, snapshot)
  }

export const always =
  <A>(value: A): Evaluate<A> =>
  () =>
    E.right(value)
