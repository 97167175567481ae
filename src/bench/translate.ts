// Writes a template in another engine's syntax. Some engines run their templates as code, so of the user's text only
// plain names and harmless characters enter the result: all else is held by a helper function.
import * as E from 'fp-ts/lib/Either.js'
import type { Result } from '../template/failure.js'
import { type Filter, findFilter, parameterType, takesTemplate } from '../template/filter.js'
import type { Language } from '../template/language.js'
import { decodeConstant } from '../template/problems.js'
import {
  type Argument,
  type FilterCall,
  isExpression,
  isSegment,
  type Part,
  type Reference,
  type Step,
} from '../template/syntax.js'
import { getOwn, type Json, type MaybeJson, quote } from '../value/json.js'
import { follow, type Segment, takeStep } from '../value/path.js'
import type { Syntax } from './syntaxes.js'

export type Helper = (value: MaybeJson, ...args: unknown[]) => Result
export type Helpers = Readonly<Record<string, Helper>>

export interface Translation {
  readonly text: string
  /** The functions that the text calls, by name. */
  readonly helpers: Helpers
}

export interface TranslateOptions {
  readonly language: Language
  /** Functions to use in place of the language's own filters. */
  readonly plainFilters?: Helpers
  /** Tests and prints values by stepfold's rules instead of the engine's, which takes more helper calls. */
  readonly exact: boolean
}

const isPlainStep = (step: Step): step is Segment =>
  isSegment(step) && (step.index === undefined ? /^[A-Za-z_]\w*$/.test(step.key) : step.index >= 0)

/** A filter as a function of its value and its computed arguments. The usual calls are direct, to be fair to the engine. */
function bindConstants({ apply, parameters }: Filter, args: readonly Argument[]): Helper {
  const computed: readonly Argument[] = args.filter(isExpression)
  const needsDecoding = parameters?.some((parameter) => parameter.startsWith('path'))
  if (computed.length === args.length && args.length === parameters?.length && !needsDecoding) return apply
  const constants = args.map((argument, at) => !isExpression(argument) && decodeConstant(parameters?.[at], argument))
  const [only] = constants
  if (args.length === 1 && computed.length === 0) return (value) => apply(value, only)
  const readArgument = (argument: Argument, at: number, given: readonly unknown[]): unknown =>
    isExpression(argument)
      ? parameterType(parameters?.[at]).decode((given[computed.indexOf(argument)] ?? null) as Json)
      : constants[at]
  return (value, ...given) => apply(value, ...args.map((argument, at) => readArgument(argument, at, given)))
}

/** A `Left` names what the engine cannot express. */
export function translate(
  parts: readonly Part[],
  syntax: Syntax,
  { language, plainFilters = {}, exact }: TranslateOptions,
): E.Either<string, Translation> {
  const helpers: Helper[] = []
  let lacking: string | undefined

  function need(written: string | undefined, what: string): string {
    if (written === undefined) lacking ??= what
    return written ?? ''
  }

  const writeCall = (helper: Helper, value: string, args: readonly string[], what: string): string =>
    need(syntax.call(`f${helpers.push(helper) - 1}`, value, args), what)

  const writeText = (text: string): string =>
    text.replace(syntax.special, (found) => syntax.output(writeCall(() => found, '0', [], `the text ${quote(found)}`)))

  function writeStep(value: string, step: Step, inLoop: boolean): string {
    if (isSegment(step)) return writeCall((found) => follow(found, [step]), value, [], `the step ${quote(step.key)}`)
    const { by } = step
    if (!isExpression(by)) return writeCall((found) => takeStep(found, by), value, [], 'a computed step')
    return writeCall((found, key) => takeStep(found, key as Json), value, [writeValue(by, inLoop)], 'a computed step')
  }

  function writeFilter(value: string, { name, args }: FilterCall, inLoop: boolean): string {
    const filter = findFilter(language.filters, name, args.length)
    if (!filter || takesTemplate(filter)) return need(undefined, `${quote(name)} without "join" right after it`)
    const helper = bindConstants({ ...filter, apply: getOwn(plainFilters, name) ?? filter.apply }, args)
    const computed = args.filter(isExpression).map((argument) => writeValue(argument, inLoop))
    return writeCall(helper, value, computed, `the filter ${quote(name)}`)
  }

  function writeValue({ path, filters }: Pick<Reference, 'path' | 'filters'>, inLoop: boolean): string {
    const name = path[0]?.key ?? ''
    const root = inLoop && (name === 'item' || name === 'index') ? name : 'state'
    const firstOdd = path.findIndex((step) => !isPlainStep(step))
    const count = firstOdd < 0 ? path.length : firstOdd
    const steps = path.slice(root === 'state' ? 0 : 1, count).filter(isPlainStep)
    let value = need(count > 0 ? syntax.path({ root, steps, inLoop, exact }) : undefined, `the name ${quote(name)}`)
    for (const step of path.slice(count)) value = writeStep(value, step, inLoop)
    for (const call of filters) value = writeFilter(value, call, inLoop)
    return value
  }

  const writeArgument = (argument: Argument | undefined, inLoop: boolean): string =>
    isExpression(argument) ? writeReference(argument, inLoop) : writeText(language.print(argument))

  /** A final `each(…) | join(…)` becomes the engine's loop, and a final `if(…)` its choice. */
  function writeReference({ path, filters }: Reference, inLoop: boolean): string {
    const [previous, last] = [filters.at(-2), filters.at(-1)]
    const writeAllBut = (count: number): string => writeValue({ path, filters: filters.slice(0, -count) }, inLoop)
    if (last?.name === 'join' && previous?.body) {
      const between = writeArgument(last.args[0], inLoop)
      const separator = between && syntax.isLaterPass && syntax.choice(syntax.isLaterPass, between, '')
      return syntax.loop(writeAllBut(2), need(separator, 'a text between items') + writeParts(previous.body, true))
    }
    if (last?.name === 'if' && !exact) {
      const [then, otherwise] = [writeArgument(last.args[0], inLoop), writeArgument(last.args[1], inLoop)]
      return syntax.choice(writeAllBut(1), then, otherwise)
    }
    const value = writeValue({ path, filters }, inLoop)
    return syntax.output(exact ? writeCall((found) => language.print(found), value, [], 'printing as JSON') : value)
  }

  const writeParts = (inner: readonly Part[], inLoop: boolean): string =>
    inner
      .map((part) =>
        part.kind === 'reference' ? writeReference(part, inLoop) : part.kind === 'literal' ? writeText(part.text) : '',
      )
      .join('')

  const text = writeParts(parts, false)
  if (lacking !== undefined) return E.left(lacking)
  return E.right({ text, helpers: Object.fromEntries(helpers.map((helper, index) => [`f${index}`, helper])) })
}
