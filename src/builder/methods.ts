// The types of the builder's methods. A node's settings are those of its definition, with each name of a field or a
// label narrowed to what the workflow has.
import type { Rule } from '../condition/rule.js'
import type { Stating } from '../machine/model/graph.js'
import type { BuiltInType, SettingsOf } from '../nodes/builtin.js'
import type { Predicate } from '../nodes/define.js'
import type { EffectSettings } from '../nodes/wrappers/effect.js'
import type { State } from '../state/field.js'
import type { Json, JsonObject } from '../value/json.js'
import type { Checked, CheckedEffect } from './checked-settings.js'
import type { Declarations, StateOf, Updates, Written } from './fields.js'
import type { FunctionContext, NodeFunction } from './function-node.js'
import type { TypedSchema } from './schemas.js'

/** A native document and the code that it names: `load(built.document, built)`. */
export interface Built<S extends State = State> {
  readonly document: JsonObject & Required<Stating<S>>
  /** Those of `route` nodes, and what JSON Schema cannot say of a schema. */
  readonly predicates: Readonly<Record<string, Predicate>>
  /** The functions of function nodes, by the names of their tools. */
  readonly tools?: Readonly<Record<string, NodeFunction>>
}

type Flat<T> = { readonly [K in keyof T]: T[K] } & {}
type Targets = string | readonly string[]
type IdsIn<T> = T extends string ? T : T extends readonly (infer Id)[] ? Id : IdsIn<T[keyof T]>

/** Edges for exactly the labels `Needed`, and for any of `Optional`. */
type Wired<Next, Needed extends string, Optional extends string = never> = {
  readonly next: Next & NoInfer<Record<Needed, Targets> & Record<Exclude<keyof Next, Needed | Optional>, never>>
}
type Labelled = Readonly<Record<string, Targets>>

type Writable<F extends Declarations> = { readonly [K in keyof F]: Written<F[K]> } & ('reply' extends keyof F
  ? unknown
  : { readonly reply: Json })
type Assigned<F extends Declarations> = Partial<Writable<F>>

type SetState<F extends Declarations> = { readonly reset?: boolean } & (
  | { readonly set: Assigned<F> }
  | {
      [K in keyof Writable<F>]: { readonly key: K } & (
        { readonly value: Writable<F>[K] } | { readonly from_key: string }
      )
    }[keyof Writable<F>]
)

/** The shared settings. Where the default `output_key` is not a field, the node must say where its answer goes. */
type Effect<F extends Declarations, Output, OnError, Without extends string = never> = Omit<
  EffectSettings,
  'output_key' | 'set' | 'on_error' | Without
> & {
  readonly output_key?: keyof Writable<F>
  readonly set?: Assigned<F>
  readonly on_error?: OnError
} & ([Output] extends [keyof F] ? unknown : { readonly output_key: unknown } | { readonly set: unknown })

type OfferedTool =
  | Json
  | {
      readonly name: string
      readonly description?: string
      readonly strict?: boolean
      readonly parameters: TypedSchema
    }

/** A node's own settings, where a schema may also be one of zod, Valibot or ArkType. */
type WithSchemas<T> = {
  [K in keyof T]: K extends 'schema' ? T[K] | TypedSchema : K extends 'tools' ? readonly OfferedTool[] : T[K]
}

type WithReply<F> = F & Record<Exclude<'reply', keyof F>, { readonly type: 'any' }> & { readonly reply: unknown }
type Writes<F, Keys extends keyof F> = Flat<Updates<Pick<F, Keys>> & Partial<Record<Exclude<keyof F, Keys>, never>>>
type Awaitable<A> = A | PromiseLike<A>

/** Refuses a function that gives other fields than `Keys`. One that need write nothing may return nothing. */
type Giving<Returned, Expected, Keys> = [Awaited<Returned>] extends [
  Expected | (Record<never, never> extends Expected ? void : never),
]
  ? unknown
  : { readonly 'run must give just the fields in writes': Keys }

type NotAsking = 'options' | 'timeout'

interface Outputs {
  delay: never
  human: 'human_response'
  llm: 'llm_response'
  agent: 'agent_response'
  retrieve: 'rag_context'
  tool: 'tool_result'
  mcp: 'mcp_result'
  http: 'http_response'
  email: 'email_result'
}

type Caught<Id extends string, OnError> = [OnError] extends [never]
  ? unknown
  : { readonly [K in `error_${Id}`]?: { readonly code: string; readonly message: string } }
type Decided<Id extends string, Choice> = { readonly [K in `decision_${Id}`]?: Choice }
type Choices<Choice> = { readonly choices: readonly [Choice, ...Choice[]] }

/** `F` is the declared fields, `S` the whole state so far, `Ids` the nodes so far, and `Named` the ids that edges name. */
export type Builder<F extends Declarations, S, Ids, Named> = Steps<F, S, Ids, Named> & {
  readonly [Type in keyof Outputs]: <
    const Id extends string,
    const Next extends Targets = never,
    const OnError extends Targets = never,
    const Given = unknown,
  >(
    id: Id,
    settings: CheckedEffect<
      Given,
      WithSchemas<SettingsOf<Type>> & Effect<F, Outputs[Type], OnError> & { readonly next?: Next },
      S
    >,
  ) => Builder<F, S & Caught<Id, OnError>, Ids | Id, Named | IdsIn<Next | OnError>>
} & {
  readonly [Type in 'call' | 'map']: <
    const Id extends string,
    const Next extends Targets = never,
    const OnError extends Targets = never,
    const Given = unknown,
  >(
    id: Id,
    settings: CheckedEffect<
      Given,
      Omit<SettingsOf<Type>, 'workflow'> &
        Effect<F, Type extends 'call' ? 'child_output' : 'map_results', OnError, NotAsking> & {
          readonly workflow: Built | string
          readonly next?: Next
        },
      S
    >,
  ) => Builder<F, S & Caught<Id, OnError>, Ids | Id, Named | IdsIn<Next | OnError>>
}

interface Steps<F extends Declarations, S, Ids, Named> {
  set_state<const Id extends string, const Next extends Targets = never, const Given = unknown>(
    id: Id,
    settings: Checked<Given, SetState<F> & { readonly next?: Next }, S>,
  ): Builder<F, S, Ids | Id, Named | IdsIn<Next>>

  join<const Id extends string, const Next extends Targets = never>(
    id: Id,
    settings?: { readonly next?: Next },
  ): Builder<F, S, Ids | Id, Named | IdsIn<Next>>

  stop<const Id extends string, const Given = unknown>(
    id: Id,
    settings?: Checked<Given, { readonly reply?: Writable<F>['reply' & keyof Writable<F>]; readonly fail?: string }, S>,
  ): Builder<F, S, Ids | Id, Named>

  condition<const Id extends string, const Next extends Labelled, const Given = unknown>(
    id: Id,
    settings: Checked<Given, SettingsOf<'condition'> & Wired<Next, 'true' | 'false'>, S>,
  ): Builder<F, S, Ids | Id, Named | IdsIn<Next>>

  loop<const Id extends string, const Next extends Labelled, const Given = unknown>(
    id: Id,
    settings: Checked<Given, SettingsOf<'loop'> & Wired<Next, 'continue' | 'exit', 'exhausted'>, S>,
  ): Builder<F, S, Ids | Id, Named | IdsIn<Next>>

  switch<const Id extends string, const Case extends string, const Next extends Labelled, const Given = unknown>(
    id: Id,
    settings: Checked<
      Given,
      { readonly cases: readonly (Rule & { readonly id: Case })[] } & Wired<Next, Case, 'default'>,
      S
    >,
  ): Builder<F, S, Ids | Id, Named | IdsIn<Next>>

  /** A function of yours picks the label. It gets the fields in `reads`, or without any the whole state. */
  route<
    const Id extends string,
    const Choice extends string,
    const Next extends Labelled,
    const Read extends keyof S = keyof S,
    const OnError extends Targets = never,
  >(
    id: Id,
    settings: Choices<Choice> &
      Wired<Next, Choice> &
      Effect<F, never, OnError, NotAsking> & {
        readonly reads?: readonly Read[]
        readonly predicate: (state: Flat<Pick<S, NoInfer<Read>>>) => NoInfer<Choice>
      },
  ): Builder<F, S & Decided<Id, Choice> & Caught<Id, OnError>, Ids | Id, Named | IdsIn<Next | OnError>>

  /** A function of yours, which may be async, gives the fields in `writes`. It gets those in `reads`, or else all. */
  function<
    const Id extends string,
    const Read extends keyof S = keyof S,
    const Write extends keyof F | 'reply' = never,
    const Next extends Targets = never,
    const OnError extends Targets = never,
    Returned extends Awaitable<Partial<Updates<WithReply<F>>> | void> = never,
  >(
    id: Id,
    settings: Pick<EffectSettings, 'retry' | 'timeout' | 'cache_ttl'> &
      NoInfer<Giving<Returned, Writes<WithReply<F>, Write>, Write>> & {
        readonly reads?: readonly Read[]
        readonly writes?: readonly Write[]
        readonly run: (state: Flat<Pick<S, NoInfer<Read>>>, context: FunctionContext) => Returned
        readonly next?: Next
        readonly on_error?: OnError
      },
  ): Builder<F, S & Caught<Id, OnError>, Ids | Id, Named | IdsIn<Next | OnError>>

  /** A model picks the label. */
  decide<
    const Id extends string,
    const Choice extends string,
    const Next extends Labelled,
    const OnError extends Targets = never,
    const Given = unknown,
  >(
    id: Id,
    settings: CheckedEffect<
      Given,
      Omit<SettingsOf<'decide'>, 'choices'> & Choices<Choice> & Wired<Next, Choice> & Effect<F, never, OnError>,
      S
    >,
  ): Builder<F, S & Decided<Id, Choice> & Caught<Id, OnError>, Ids | Id, Named | IdsIn<Next | OnError>>

  /** A node of a type of your own. Its settings are checked when it is loaded. */
  node<const Id extends string, const Type extends string, const Next extends Targets | Labelled = never>(
    id: Id,
    settings: JsonObject & { readonly type: Exclude<Type, BuiltInType>; readonly next?: Next },
  ): Builder<F, S, Ids | Id, Named | IdsIn<Next>>

  /** Cannot be called while an edge names a node that is not there. */
  readonly build: [Exclude<Named, Ids>] extends [never]
    ? () => Required<Built<Flat<S> extends State ? Flat<S> : State>>
    : string extends Named
      ? () => Required<Built>
      : { readonly 'these nodes are missing': Exclude<Named, Ids> }
}

export type FirstState<F extends Declarations, Inputs = never> = StateOf<F, Inputs> &
  ('reply' extends keyof F ? unknown : { readonly reply?: Json })
