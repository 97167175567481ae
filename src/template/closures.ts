// Turns syntax trees into closures. They may exit early, so only `compile.ts` and `codegen.ts` hand them out, guarded.
import type { Fault } from '../value/fault.js'
import type { Json, JsonObject, MaybeJson } from '../value/json.js'
import { compilePath, follow, toSegment } from '../value/path.js'
import { exitWith } from './early-exit.js'
import { type Filter, findFilter, parameterType, takesTemplate } from './filter.js'
import type { Language } from './language.js'
import { decodeConstant } from './problems.js'
import {
  type Argument,
  type FilterCall,
  isEachName,
  isExpression,
  isSegment,
  type Part,
  type Reference,
  rootName,
  type Step,
} from './syntax.js'
import { type Meter, spend, weigh } from './work.js'

/** What a closure reads beside the state. */
export interface Scope {
  readonly locals: JsonObject
  /** The `item` and `index` of the innermost `each`. */
  readonly bound: JsonObject
  readonly meter: Meter
}

export type Closure<A> = (state: JsonObject, scope: Scope) => A
type Transform = (value: MaybeJson, state: JsonObject, scope: Scope) => MaybeJson

export type Print = (value: MaybeJson) => string

/** Gives the text to put in for a value, or the fault that refuses the value. */
export type Insert = (value: MaybeJson) => string | Fault

export interface CompileOptions {
  readonly language: Language
  /** The names that are read from `locals`. They hide fields. */
  readonly locals?: ReadonlySet<string>
  /** Changes how a reference prints, to cut it short. A sole reference whose value is a text is cut too. */
  readonly shorten?: (reference: Reference, print: Print) => Print
  /** Changes how a reference's value is put into the text, to encode it or to refuse it. */
  readonly insert?: (reference: Reference, print: Print) => Insert
}

interface Context extends CompileOptions {
  readonly inEach?: boolean
  /** Whether filters count their work. */
  readonly metered?: boolean
}

// Filters such as `json` can double a text each time. This stops a chain of them long before memory runs out.
const LONGEST_TEXT = 2 ** 27

export const checkLength = (value: MaybeJson): MaybeJson =>
  typeof value === 'string' && value.length > LONGEST_TEXT
    ? exitWith('LIMIT_EXCEEDED', `A filter made a text of over ${LONGEST_TEXT} characters.`)
    : value

/** Whether a reference has only constant steps and arguments, and no filter that grows. Its work is not counted. */
export const isSimple = ({ path, filters }: Reference, { language }: CompileOptions): boolean =>
  path.every(isSegment) &&
  filters.every(({ name, args }) => !language.filters.get(name)?.grows && !args.some(isExpression))

const compileArgument = (argument: Argument, context: Context): Closure<MaybeJson> =>
  isExpression(argument) ? compileExpression(argument, context) : () => argument

function compileStep(step: Step, context: Context): Transform {
  if (isSegment(step)) return (value) => follow(value, [step])
  const readKey = compileArgument(step.by, context)
  return (value, state, scope) => {
    const segment = toSegment(readKey(state, scope))
    return segment && follow(value, [segment])
  }
}

function compileEach({ apply }: Filter, { args, body = [] }: FilterCall, { language, locals }: Context): Transform {
  const context = { language, locals, inEach: true, metered: true }
  const sole = language.soleReference(body)
  const resolve = sole ? compileExpression(sole, context) : compileParts(body, context)
  const length = typeof args[0] === 'string' ? args[0].length : 0
  return (value, state, { locals, meter }) =>
    apply(value, (item: Json, index: number) => {
      const result = resolve(state, { locals, bound: { item, index }, meter }) ?? null
      spend(meter, length + weigh(result))
      return result
    })
}

function compileCall(call: FilterCall, context: Context): Transform {
  const filter = findFilter(context.language.filters, call.name, call.args.length)
  if (!filter) return (value) => value
  if (takesTemplate(filter)) return compileEach(filter, call, context)
  const { apply, parameters } = filter
  const work = context.metered ? filter.work : undefined
  const readers = call.args.map((argument, at): Closure<unknown> => {
    if (!isExpression(argument)) {
      const constant = decodeConstant(parameters?.[at], argument)
      return () => constant
    }
    const read = compileExpression(argument, context)
    const { decode } = parameterType(parameters?.[at])
    const isPath = parameters?.[at]?.startsWith('path')
    return (state, scope) => {
      const value = read(state, scope) ?? null
      // Splitting a path is work, and its length is not bounded by the template's.
      if (isPath && typeof value === 'string') spend(scope.meter, 16 * value.length)
      return decode(value)
    }
  })
  // Most calls have one argument or none, and are quicker without a list of them.
  const [only] = readers
  if (!only) return work ? (value, _, { meter }) => (spend(meter, work(value)), apply(value)) : (value) => apply(value)
  if (readers.length === 1)
    return (value, state, scope) => {
      const argument = only(state, scope)
      if (argument === undefined) return null
      if (work) spend(scope.meter, work(value, argument))
      return apply(value, argument)
    }
  return (value, state, scope) => {
    const args = readers.map((read) => read(state, scope))
    if (args.includes(undefined)) return null
    if (work) spend(scope.meter, work(value, ...args))
    return apply(value, ...args)
  }
}

function compileLookup(reference: Reference, { locals, inEach }: Context, length: number): Closure<MaybeJson> {
  const find = compilePath(reference.path.slice(0, length).filter(isSegment))
  const name = rootName(reference)
  if (inEach && isEachName(name)) return (_, scope) => find(scope.bound)
  return locals?.has(name) ? (_, scope) => find(scope.locals) : find
}

/** The value of a reference, after its filters. */
export function compileExpression(reference: Reference, outer: Context): Closure<MaybeJson> {
  const { path, filters } = reference
  const computed = path.findIndex((step) => !isSegment(step))
  const known = computed === -1 ? path.length : computed
  const read = compileLookup(reference, outer, known)
  if (computed === -1 && filters.length === 0) return read
  const context = outer.metered || isSimple(reference, outer) ? outer : { ...outer, metered: true }
  const transforms = [
    ...path.slice(known).map((step) => compileStep(step, context)),
    ...filters.map((call) => compileCall(call, context)),
  ]
  const [first = checkLength, ...rest] = transforms
  if (rest.length === 0) return (state, scope) => first(read(state, scope), state, scope)
  return (state, scope) => {
    let value = first(read(state, scope), state, scope)
    for (const transform of rest) value = transform(checkLength(value), state, scope)
    return value
  }
}

/** How a reference's value is put into a text. It is the language's own `print` where no option changes that. */
export function compileInsert(reference: Reference, { language, shorten, insert }: CompileOptions): Print {
  const print = shorten?.(reference, language.print) ?? language.print
  const put = insert?.(reference, print) ?? print
  if (put === print) return print
  return (value) => {
    const text = put(value)
    return typeof text === 'string' ? text : exitWith(text.code, text.message)
  }
}

/** Rendering: the text with each reference replaced, in one pass. */
export function compileParts(parts: readonly Part[], context: Context): Closure<string> {
  const slots: { readonly before: string; readonly read: Closure<MaybeJson>; readonly insert: Print }[] = []
  const { inEach, language } = context
  const { print } = language
  let tail = ''
  for (const part of parts) {
    if (part.kind === 'literal') tail += part.text
    if (part.kind !== 'reference') continue
    slots.push({ before: tail, read: compileExpression(part, context), insert: compileInsert(part, context) })
    tail = ''
  }
  return (state, scope) => {
    let text = ''
    for (const { before, read, insert } of slots) {
      const value = read(state, scope)
      if (inEach && typeof value === 'object') spend(scope.meter, weigh(value))
      text = text + before + (typeof value === 'string' && insert === print ? value : insert(value))
    }
    return text + tail
  }
}
