// Binds the names in a syntax tree that has no problems: each path to where it starts, and each filter to its function.
// So all that does not depend on the state is decided once.
import type { Fault } from '../value/fault.js'
import type { Json, MaybeJson } from '../value/json.js'
import { follow, isPlain, readPlain, takeStep } from '../value/path.js'
import { type Call, evaluate, type Expression, interpret, pipeCalls, type Read, type Text } from './evaluate.js'
import { isFailure, overLimit, toFailure } from './failure.js'
import { findFilter, type Parameter, parameterType, takesTemplate } from './filter.js'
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
import { spend, VALUE_WORK, weigh, weighSurface } from './work.js'

type Print = Language['print']

export interface CompileOptions {
  readonly language: Language
  /** The names that are read from `locals`. They hide fields. */
  readonly locals?: ReadonlySet<string>
  /** Changes how a reference prints, to cut it short. A sole reference whose value is a text is cut too. */
  readonly shorten?: (reference: Reference, print: Print) => Print
  /** Changes how a reference's value is put into the text: it encodes the value, or refuses it with a fault. */
  readonly insert?: (reference: Reference, print: Print) => (value: MaybeJson) => string | Fault
  /** Takes the place of `interpret` for each text for which it gives a function. */
  readonly generate?: (text: Text) => Read<string> | undefined
}

interface Context extends CompileOptions {
  readonly inEach?: boolean
}

const toCall = (apply: Call['apply'], args: Call['args'] = [], work?: Call['work']): Call => ({ apply, args, work })

// Filters such as `json` can double a text each time. This stops a chain of them long before memory runs out.
const LONGEST_TEXT = 2 ** 27

const CHECK_LENGTH = toCall((value) =>
  typeof value === 'string' && value.length > LONGEST_TEXT
    ? overLimit(`A filter made a text of over ${LONGEST_TEXT} characters.`)
    : value,
)

function bindArgument(argument: Argument, parameter: Parameter | undefined, context: Context): unknown {
  if (!isExpression(argument)) return decodeConstant(parameter, argument)
  const expression = bindExpression(argument, context, true)
  const { decode } = parameterType(parameter)
  const isPath = parameter?.startsWith('path')
  return ((scope) => {
    const value = evaluate(expression, scope) ?? null
    if (isFailure(value)) return value
    // Splitting a path is work, and a computed one may be of any length.
    return (isPath && spend(scope.meter, VALUE_WORK * weighSurface(value))) || decode(value)
  }) satisfies Read<unknown>
}

/** The argument of `each`: a function that resolves the template for one item. */
function bindBody({ args, body = [] }: FilterCall, { language, locals, generate }: Context): Read<unknown> {
  const resolve = bindResolved(body, { language, locals, generate, inEach: true })
  const { length } = args[0] as string
  return ({ state, locals, meter }) =>
    (item: Json, index: number) => {
      const result = resolve({ state, locals, item, index, meter })
      return isFailure(result) ? result : (spend(meter, length + weigh(result)) ?? result)
    }
}

function bindFilter(call: FilterCall, context: Context, metered: boolean): Call {
  const filter = findFilter(context.language.filters, call.name, call.args.length)
  if (!filter) return CHECK_LENGTH
  const args = takesTemplate(filter)
    ? [bindBody(call, context)]
    : call.args.map((argument, at) => bindArgument(argument, filter.parameters?.[at], context))
  return toCall(filter.apply, args, metered ? filter.work : undefined)
}

function bindStep(step: Step, context: Context): Call {
  if (!isSegment(step)) return toCall(takeStep as Call['apply'], [bindArgument(step.by, 'value', context)])
  return toCall(isPlain(step) ? (value) => readPlain(value, step.key) : (value) => follow(value, [step]))
}

/** Whether the filters of a reference count their work, even where it stands alone in a template (`WORK-2`). */
const isMetered = ({ path, filters }: Reference, { language }: Context): boolean =>
  !path.every(isSegment) ||
  filters.some(({ name, args }) => language.filters.get(name)?.grows || args.some(isExpression))

/** `last` is a call to make after the filters. */
export function bindExpression(reference: Reference, context: Context, isArgument = false, last?: Call): Expression {
  const { path, filters } = reference
  const name = rootName(reference)
  const isOfEach = context.inEach && isEachName(name)
  const root = isOfEach ? (name === 'item' ? 'item' : 'index') : context.locals?.has(name) ? 'locals' : 'state'
  let field: string | undefined
  let member: string | undefined
  const calls: Call[] = []
  for (const step of isOfEach ? path.slice(1) : path) {
    const isEarly = member === undefined && calls.length === 0
    if (!(isEarly && isSegment(step) && isPlain(step))) calls.push(bindStep(step, context))
    else if (field === undefined) field = step.key
    else member = step.key
  }
  const metered = filters.length > 0 && (isArgument || context.inEach || isMetered(reference, context))
  for (const call of filters) {
    if (call !== filters[0]) calls.push(CHECK_LENGTH)
    calls.push(bindFilter(call, context, metered))
  }
  if (last) calls.push(last)
  return { root, field, member, calls, pipe: calls.length > 0 ? pipeCalls(calls) : undefined }
}

/** The call that prints a reference's value, where the options change how that is done. */
function bindInsert(reference: Reference, { language, shorten, insert }: Context): Call | undefined {
  const print = shorten?.(reference, language.print) ?? language.print
  const put = insert?.(reference, print) ?? print
  if (put === language.print) return undefined
  return toCall((value) => {
    const text = put(value)
    return typeof text === 'string' ? text : toFailure(text)
  })
}

/** Rendering: the text with each reference replaced. */
export function bindText(parts: readonly Part[], context: Context): Read<string> {
  const { language, inEach, generate } = context
  const slots: Text['slots'][number][] = []
  let literal = ''
  for (const part of parts) {
    if (part.kind === 'literal') literal += part.text
    if (part.kind !== 'reference') continue
    slots.push({ before: literal, expression: bindExpression(part, context, false, bindInsert(part, context)) })
    literal = ''
  }
  const print: Text['print'] = (result, { meter }) =>
    isFailure(result)
      ? result
      : (inEach && typeof result === 'object' && result && spend(meter, weigh(result))) || language.print(result)
  const text = { slots, tail: literal, print }
  return generate?.(text) ?? interpret(text)
}

/** Resolving: as rendering, but a sole reference keeps its value's type. */
export function bindResolved(parts: readonly Part[], context: Context): Read<Json> {
  const sole = context.language.soleReference(parts)
  if (!sole) return bindText(parts, context)
  const expression = bindExpression(sole, context)
  const shorten = context.shorten?.(sole, context.language.print)
  return (scope) => {
    const value = evaluate(expression, scope) ?? null
    return shorten && typeof value === 'string' ? shorten(value) : value
  }
}
