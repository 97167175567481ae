// Turns syntax trees into closures. They may exit early, so only `compile.ts` and `codegen.ts` hand them out, guarded.
import type { Fault } from '../value/fault.js'
import type { Json, JsonObject, MaybeJson } from '../value/json.js'
import { compilePath, follow, isPlain, readPlain, type Segment, takeStep } from '../value/path.js'
import { exitWith } from './early-exit.js'
import { type Filter, findFilter, type Parameter, parameterType, takesTemplate } from './filter.js'
import type { Language } from './language.js'
import { decodeConstant } from './problems.js'
import {
  type Argument,
  constantSteps,
  type FilterCall,
  isEachName,
  isExpression,
  isSegment,
  type Part,
  type Reference,
  type Scalar,
  type Step,
} from './syntax.js'
import { type Meter, spend, VALUE_WORK, weigh, weighSurface } from './work.js'

/** What a closure reads beside the state. */
export interface Scope {
  readonly locals: JsonObject
  /** The `item` and `index` of the innermost `each`. */
  readonly item: Json
  readonly index: number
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

function compileStep(step: Step, context: Context): Transform {
  if (isSegment(step)) return (value) => follow(value, [step])
  const { by } = step
  const readKey = isExpression(by) ? compileExpression(by, context) : () => by
  return (value, state, scope) => takeStep(value, readKey(state, scope))
}

function compileEach({ apply }: Filter, { args, body = [] }: FilterCall, { language, locals }: Context): Transform {
  const context = { language, locals, inEach: true, metered: true }
  const sole = language.soleReference(body)
  const resolve = sole ? compileExpression(sole, context) : compileParts(body, context)
  const { length } = args[0] as string
  return (value, state, { locals, meter }) =>
    apply(value, (item: Json, index: number) => {
      const result = resolve(state, { locals, item, index, meter }) ?? null
      spend(meter, length + weigh(result))
      return result
    })
}

/** An argument as the filter's function takes it. Undefined is one of the wrong kind. */
function compileArgument(argument: Argument, parameter: Parameter | undefined, context: Context): Closure<unknown> {
  if (!isExpression(argument)) {
    const constant = decodeConstant(parameter, argument)
    return () => constant
  }
  const read = compileExpression(argument, context)
  const { decode } = parameterType(parameter)
  const isPath = parameter?.startsWith('path')
  return (state, scope) => {
    const value = read(state, scope) ?? null
    // Splitting a path is work, and a computed one may be of any length.
    if (isPath) spend(scope.meter, VALUE_WORK * weighSurface(value))
    return decode(value)
  }
}

function compileCall(call: FilterCall, context: Context): Transform {
  const { name, args } = call
  const filter = findFilter(context.language.filters, name, args.length)
  if (!filter) return checkLength
  if (takesTemplate(filter)) return compileEach(filter, call, context)
  const { apply, parameters } = filter
  const work = context.metered ? filter.work : undefined
  // Most calls have no argument or one, and are quicker without a list of them.
  if (args.length === 0 && !work) return (value) => apply(value)
  const readers = args.map((argument, at) => compileArgument(argument, parameters?.[at], context))
  const only = readers.length === 1 && readers[0]
  if (only && !isExpression(args[0])) {
    const constant = decodeConstant(parameters?.[0], args[0] as Scalar)
    if (!work) return (value) => apply(value, constant)
    return (value, _, { meter }) => (spend(meter, work(value, constant)), apply(value, constant))
  }
  if (only)
    return (value, state, scope) => {
      const argument = only(state, scope)
      if (argument === undefined) return null
      if (work) spend(scope.meter, work(value, argument))
      return apply(value, argument)
    }
  return (value, state, scope) => {
    const given = readers.map((read) => read(state, scope))
    if (given.includes(undefined)) return null
    if (work) spend(scope.meter, work(value, ...given))
    return apply(value, ...given)
  }
}

function compileLookup(path: readonly Segment[], { locals, inEach }: Context): Closure<MaybeJson> {
  const name = path[0]?.key ?? ''
  if (inEach && isEachName(name)) {
    const steps = path.slice(1)
    const [first, second] = steps
    if (name === 'index') return (_, { index }) => (first ? undefined : index)
    if (!first || second || !isPlain(first)) return (_, { item }) => follow(item, steps)
    const { key } = first
    return (_, { item }) => readPlain(item, key)
  }
  const find = compilePath(path)
  return locals?.has(name) ? (_, scope) => find(scope.locals) : find
}

/** The value of a reference, after its filters. */
export function compileExpression(reference: Reference, outer: Context): Closure<MaybeJson> {
  const { path, filters } = reference
  const known = constantSteps(path)
  const read = compileLookup(known, outer)
  if (known === path && filters.length === 0) return read
  const context = outer.metered || isSimple(reference, outer) ? outer : { ...outer, metered: true }
  const transforms = known === path ? [] : path.slice(known.length).map((step) => compileStep(step, context))
  for (const call of filters) transforms.push(compileCall(call, context))
  const first = transforms.shift() ?? checkLength
  if (transforms.length === 0) return (state, scope) => first(read(state, scope), state, scope)
  return (state, scope) => {
    let value = first(read(state, scope), state, scope)
    for (const transform of transforms) value = transform(checkLength(value), state, scope)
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

/** A reference in a text, with the literal before it. */
interface Slot {
  readonly before: string
  readonly read: Closure<MaybeJson>
  /** Absent where the language's own `print` puts the value in. */
  readonly insert: Print | undefined
}

/** Rendering: the text with each reference replaced, in one pass. */
export function compileParts(parts: readonly Part[], context: Context): Closure<string> {
  const slots: Slot[] = []
  const { inEach, language } = context
  const { print } = language
  let literal = ''
  for (const part of parts) {
    if (part.kind === 'literal') literal += part.text
    if (part.kind !== 'reference') continue
    const insert = compileInsert(part, context)
    slots.push({
      before: literal,
      read: compileExpression(part, context),
      insert: insert === print ? undefined : insert,
    })
    literal = ''
  }
  const tail = literal
  if (inEach)
    return (state, scope) => {
      let text = ''
      for (const { before, read } of slots) {
        const value = read(state, scope)
        if (typeof value === 'object' && value) spend(scope.meter, weigh(value))
        text = text + before + (typeof value === 'string' ? value : print(value))
      }
      return text + tail
    }
  return (state, scope) => {
    let text = ''
    for (const { before, read, insert } of slots) {
      const value = read(state, scope)
      text = text + before + (insert ? insert(value) : typeof value === 'string' ? value : print(value))
    }
    return text + tail
  }
}
