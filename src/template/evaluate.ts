// Evaluates a template whose names have been bound (spec/templates.md, spec/filters.md).
import type { Json, JsonObject, MaybeJson } from '../value/json.js'
import { readPlain } from '../value/path.js'
import { isFailure, mapUntilFailure, type Result } from './failure.js'
import type { Filter } from './filter.js'
import { type Meter, spend } from './work.js'

/** The values at which a path can start, and the work done so far. */
export interface Scope {
  readonly state: JsonObject
  readonly locals: JsonObject
  /** The `item` and `index` of the innermost `each`. */
  readonly item: Json
  readonly index: number
  readonly meter: Meter
}

export type Read<A = MaybeJson> = (scope: Scope) => Result<A>

/** Takes a value through one call, or through several. */
type Pipe = (value: MaybeJson, scope: Scope) => Result

/** A filter with its arguments, or anything else that is done to a value. It has `work` only where work is counted. */
export interface Call extends Pick<Filter, 'apply' | 'work'> {
  /** Each is a constant as `apply` takes it, or a `Read` that gives one. Undefined is one of the wrong kind. */
  readonly args: readonly unknown[]
}

export interface Expression {
  /** Where in the scope its path starts. */
  readonly root: Exclude<keyof Scope, 'meter'>
  /** The keys of the first two steps, as far as they are plain (see `isPlain`). Any further step is a call. */
  readonly field: string | undefined
  readonly member: string | undefined
  readonly calls: readonly Call[]
  /** The calls as one function. */
  readonly pipe: Pipe | undefined
}

export interface Text {
  /** Each reference, with the literal before it. */
  readonly slots: readonly { readonly before: string; readonly expression: Expression }[]
  readonly tail: string
  /** Prints a result that is not a text. */
  readonly print: (result: Result, scope: Scope) => Result<string>
}

export const isComputed = (argument: unknown): argument is Read<unknown> => typeof argument === 'function'

function pipeCall({ apply, work, args }: Call): Pipe {
  const only = args[0]
  if (args.length > 1)
    return (value, scope) => {
      const given = mapUntilFailure(args, (argument) => (isComputed(argument) ? argument(scope) : argument))
      if (isFailure(given)) return given
      return given.includes(undefined)
        ? null
        : ((work && spend(scope.meter, work(value, ...given))) ?? apply(value, ...given))
    }
  // Most calls have no argument or one, and are quicker without a list of them.
  if (!isComputed(only)) return (value, scope) => (work && spend(scope.meter, work(value, only))) ?? apply(value, only)
  return (value, scope) => {
    const given = only(scope)
    if (isFailure(given)) return given
    return given === undefined ? null : ((work && spend(scope.meter, work(value, given))) ?? apply(value, given))
  }
}

/** Calls apply from left to right, each to the value that the one before gave. */
export function pipeCalls(calls: readonly Call[]): Pipe | undefined {
  const pipes = calls.map(pipeCall)
  if (pipes.length < 2) return pipes[0]
  return (value, scope) => {
    for (const pipe of pipes) {
      const result = pipe(value, scope)
      if (isFailure(result)) return result
      value = result
    }
    return value
  }
}

/** The value of a reference, after its filters. */
export function evaluate({ root, field, member, pipe }: Expression, scope: Scope): Result {
  // The commonest two are read by name, which is quicker.
  let value: MaybeJson = root === 'state' ? scope.state : root === 'item' ? scope.item : scope[root]
  if (field !== undefined) value = readPlain(value, field)
  if (member !== undefined) value = readPlain(value, member)
  return pipe === undefined ? value : pipe(value, scope)
}

/** Rendering: the text with each reference replaced, in one pass. */
export const interpret =
  ({ slots, tail, print }: Text): Read<string> =>
  (scope) => {
    let text = ''
    for (const { before, expression } of slots) {
      let value = evaluate(expression, scope)
      if (typeof value !== 'string') {
        value = print(value, scope)
        if (typeof value !== 'string') return value
      }
      text = text + before + value
    }
    return text + tail
  }
