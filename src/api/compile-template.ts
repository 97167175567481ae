// Templates on their own, outside any workflow, in a given language. They are compiled as a run's are.
import * as E from 'fp-ts/lib/Either.js'
import { type Budgets, shortenTo } from '../nodes/compile/budgets.js'
import { generateText } from '../template/codegen.js'
import { type Compiled, type CompileOptions, compileText, compileTree } from '../template/compile.js'
import { type UserFilters, withUserFilters } from '../template/filters/user.js'
import type { Language } from '../template/language.js'
import { findProblems } from '../template/problems.js'
import type { Part } from '../template/syntax.js'
import { parseTree } from '../template/tree.js'
import { copyJson } from '../value/copy-json.js'
import { fail, type Fault, messageOf } from '../value/fault.js'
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

function readOptions(language: Language, options: TemplateOptions = {}): E.Either<Fault, CompileOptions> {
  if (options === null) return fail('TEMPLATE_REF_INVALID', 'The options must be an object; found null.')
  const { filters, budgets } = options
  if (budgets && !Object.entries(budgets).every(isBudget))
    return fail('TYPE_MISMATCH', 'The budgets are "state" and "rag", each a whole number from 1.')
  return E.right({
    language: filters ? { ...language, filters: withUserFilters(language.filters, filters) } : language,
    shorten: shortenTo(budgets ?? undefined),
  })
}

function findFault(source: string, parts: readonly Part[], { filters }: Language): TemplateFault | undefined {
  const [problem] = findProblems(parts, filters)
  if (!problem) return undefined
  const { start, end } = problem
  const lines = source.slice(0, start).split('\n')
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`
  const message = `At ${place} of ${quote(source)}: ${problem.message}`
  return { code: 'TEMPLATE_REF_INVALID', message, span: { start, end } }
}

export function compileIn(
  language: Language,
  source: string,
  given?: TemplateOptions,
): E.Either<TemplateFault, Template> {
  if (typeof source !== 'string')
    return fail('TEMPLATE_REF_INVALID', `A template must be text; found ${describe(source)}.`)
  const options = readOptions(language, given)
  if (E.isLeft(options)) return options
  const parts = language.parse(source)
  const fault = findFault(source, parts, options.right.language)
  if (fault) return E.left(fault)
  const generated = given?.codegen ? generateText(parts, options.right) : undefined
  return E.right({ source, fill: generated ?? compileText(parts, options.right) })
}

/** The state is the caller's own and unchecked, so a getter, a cycle or a BigInt in it may throw. */
function fillFrom<A>(template: { readonly fill: Compiled<A> }, state: object): E.Either<Fault, A> {
  try {
    if (isObject(state)) return template.fill(state)
    return fail('TYPE_MISMATCH', `The state must be an object of fields; found ${describe(state)}.`)
  } catch (thrown) {
    if (thrown instanceof RangeError) return fail('LIMIT_EXCEEDED', `A value is too large: ${thrown.message}`)
    return fail('TYPE_MISMATCH', messageOf(thrown))
  }
}

/** The template's text on a state. For speed the state is not copied or checked whole: give plain JSON. */
export const render: (template: Template, state: object) => E.Either<Fault, string> = fillFrom

export function resolveIn(
  language: Language,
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
    fault ??= findFault(source, parts, options.right.language)
    return parts
  })
  return fault ? E.left(fault) : fillFrom({ fill: compileTree(tree, options.right) }, state)
}
