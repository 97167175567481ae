// Templates on their own, outside any workflow, in a given language. They are compiled as a run's are.
import { type Budgets, shortenTo } from '../nodes/compile/budgets.js'
import { generate } from '../template/codegen.js'
import { type Compiled, type CompileOptions, compileText, compileTree, tooLarge } from '../template/compile.js'
import { type UserFilters, withUserFilters } from '../template/filters/user.js'
import type { Language } from '../template/language.js'
import { type Advise, listProblems } from '../template/problems.js'
import type { Part } from '../template/syntax.js'
import { parseTree } from '../template/tree.js'
import { copyJson } from '../value/copy-json.js'
import * as E from '../value/either.js'
import { callUserCode, fail, type Fault, messageOf } from '../value/fault.js'
import type { Span } from '../value/finding.js'
import { describe, isObject, type Json, quote } from '../value/json.js'

export interface TemplateOptions {
  readonly filters?: UserFilters
  readonly budgets?: Budgets
  /**
   * Compiles to generated code, which renders a little faster and repays its cost after some hundreds of renderings.
   * Where a content security policy forbids that, the default is used. The text is the same either way.
   */
  readonly codegen?: boolean
}

/** A template that has been parsed and checked, ready for `render`. */
export interface Template {
  readonly source: string
  /** Not part of the public interface. */
  readonly fill: Compiled<string>
}

/** A fault in a template, with where it is. */
export interface TemplateFault extends Fault {
  readonly span?: Span
}

const isBudget = ([name, tokens]: [string, unknown]): boolean =>
  tokens === undefined || ((name === 'state' || name === 'rag') && Number.isInteger(tokens) && Number(tokens) >= 1)

/** What the entry points differ in. */
export interface Variant {
  readonly language: Language
  readonly advise: Advise
}

/** Reading the options runs their getters, which are the user's code. */
function readOptions(language: Language, options: TemplateOptions = {}): E.Either<Fault, CompileOptions> {
  const read = callUserCode('TEMPLATE_REF_INVALID', () => {
    const { filters, budgets, codegen } = options
    const own = filters ? { ...language, filters: withUserFilters(language.filters, filters) } : language
    const fits = !budgets || Object.entries(budgets).every(isBudget)
    return (
      fits && {
        language: own,
        shorten: budgets ? shortenTo({ ...budgets }) : undefined,
        generate: codegen ? generate : undefined,
      }
    )
  })
  if (E.isLeft(read)) return read
  return read.right
    ? E.right(read.right)
    : fail('TYPE_MISMATCH', 'The budgets are "state" and "rag", each a whole number from 1.')
}

function findFault(
  source: string,
  parts: readonly Part[],
  { language }: CompileOptions,
  advise: Advise,
): TemplateFault | undefined {
  const [problem] = listProblems(parts, language.filters, advise)
  if (!problem) return undefined
  const { start, end } = problem
  const lines = source.slice(0, start).split('\n')
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`
  const message = `At ${place} of ${quote(source)}: ${problem.message}`
  return { code: 'TEMPLATE_REF_INVALID', message, span: { start, end } }
}

export function compileIn(
  { language, advise }: Variant,
  source: string,
  given?: TemplateOptions,
): E.Either<TemplateFault, Template> {
  if (typeof source !== 'string')
    return fail('TEMPLATE_REF_INVALID', `A template must be text; found ${describe(source)}.`)
  const options = readOptions(language, given)
  if (E.isLeft(options)) return options
  const parts = language.parse(source)
  const fault = findFault(source, parts, options.right, advise)
  if (fault) return E.left(fault)
  return E.right({ source, fill: compileText(parts, options.right) })
}

/** The state is the caller's own and unchecked, so a getter, a cycle or a BigInt in it may throw. */
function fillFrom<A>(template: { readonly fill: Compiled<A> }, state: object): E.Either<Fault, A> {
  try {
    if (isObject(state)) return template.fill(state)
    return fail('TYPE_MISMATCH', `The state must be an object of fields; found ${describe(state)}.`)
  } catch (thrown) {
    return thrown instanceof RangeError ? tooLarge(thrown) : fail('TYPE_MISMATCH', messageOf(thrown))
  }
}

/** The template's text on a state. For speed the state is not copied or checked whole: give plain JSON. */
export const render: (template: Template, state: object) => E.Either<Fault, string> = fillFrom

export function resolveIn(
  { language, advise }: Variant,
  template: unknown,
  state: object,
  given?: TemplateOptions,
): E.Either<TemplateFault, Json> {
  const value = copyJson(template, 'The template', 'TEMPLATE_REF_INVALID')
  if (E.isLeft(value)) return value
  const options = readOptions(language, given)
  if (E.isLeft(options)) return options
  let fault: TemplateFault | undefined
  const tree = parseTree(value.right, [], (source) => {
    const parts = language.parse(source)
    fault ??= findFault(source, parts, options.right, advise)
    return parts
  })
  return fault ? E.left(fault) : fillFrom({ fill: compileTree(tree, options.right) }, state)
}
