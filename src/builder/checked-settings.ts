// Makes settings fail to compile if a path in them leads nowhere in the state.
import type { StandardSchemaV1 } from '@standard-schema/spec'
import type { Json } from '../value/json.js'
import type { BadInPath, BadInTemplate } from './references.js'

/** A value's type may be recursive, so the search ends at a depth of eight. */
type BadInValue<T, Fields, Locals, Depth extends unknown[] = []> = Json extends T
  ? never
  : T extends string
    ? BadInTemplate<T, Fields, Locals>
    : Depth['length'] extends 8
      ? never
      : T extends readonly (infer Item)[]
        ? BadInValue<Item, Fields, Locals, [...Depth, T]>
        : T extends object
          ? { [K in keyof T]-?: BadInValue<T[K], Fields, Locals, [...Depth, T]> }[keyof T]
          : never

type PathSetting = 'state_key' | 'from_key' | 'over'
type ListOfRules = 'rules' | 'cases' | 'invariants'
// prettier-ignore
type TemplateSetting =
  | 'prompt' | 'system' | 'messages' | 'model' | 'query' | 'source' | 'top_k' | 'server' | 'arguments' | 'url' | 'method'
  | 'headers' | 'body' | 'to' | 'subject' | 'seconds' | 'value' | 'reply' | 'fail' | 'input' | 'options' | 'timeout'
  | 'retry' | 'cache_ttl'

/** Only an effect, which has an `answer`, has a `name` that is a template. */
type NameOfTool<Locals> = 'answer' extends keyof Locals ? 'name' : never

/** A model that may call tools answers with more than its schema says. */
type AnswerOf<T> = T extends { readonly schema: StandardSchemaV1<unknown, infer Answer>; readonly tools?: undefined }
  ? Answer
  : unknown

type ChildStateOf<T> = T extends { readonly workflow: { readonly document: { readonly '~state': infer S } } }
  ? S
  : unknown

type BadInSetting<T, K extends keyof T, Fields, Locals> = K extends TemplateSetting | NameOfTool<Locals>
  ? BadInValue<T[K], Fields, 'over' extends keyof T ? { item: unknown; index: number } : unknown>
  : K extends PathSetting
    ? BadInPath<T[K] & string, Fields>
    : K extends 'set'
      ? BadInValue<T[K], Fields, Locals>
      : K extends 'result'
        ? BadInValue<T[K], ChildStateOf<T>, unknown>
        : K extends ListOfRules
          ? T[K] extends readonly (infer Rule)[] | undefined
            ? BadInSettings<Rule, Fields, unknown>
            : never
          : never

type BadInSettings<T, Fields, Locals> = T extends unknown
  ? { [K in keyof T]-?: BadInSetting<T, K, Fields, Locals> }[keyof T]
  : never

/**
 * A lookup, not a conditional type: while `Bad` waits on a type parameter, a conditional type would take nothing, and
 * this takes anything. So a generic function can add nodes, and `load` checks their paths.
 */
type Refusal<Bad> = {
  [verdict: string]: unknown
  refused: { readonly 'the state has nothing at': Bad }
}[[Bad] extends [never] ? string : 'refused']

/**
 * `Expected`, and a member that cannot be given if `Given` has a bad path. The first branch is never taken: it lets
 * the compiler infer `Given` from the argument, while it still refuses keys that `Expected` lacks.
 */
export type Checked<Given, Expected, Fields, Locals = unknown> = [Given, true] extends [unknown, false]
  ? Given
  : Expected & NoInfer<Refusal<BadInSettings<Given, Fields, Locals>>>

/** For an effect, whose `set` can read its answer. */
export type CheckedEffect<Given, Expected, Fields> = Checked<
  Given,
  Expected,
  Fields,
  { answer: AnswerOf<Given>; meta: unknown }
>
