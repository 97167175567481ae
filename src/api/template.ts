// Templates on their own, outside any workflow. They are compiled as a run's are.
import * as E from 'fp-ts/lib/Either.js'
import type { Budgets } from '../template/budget.js'
import {
  type Compiled,
  compileText,
  compileTree,
  NO_LOCALS,
  parseTree,
  type CompileOptions,
} from '../template/compile.js'
import { type UserFilters, withUserFilters } from '../template/filters.js'
import { generateText } from '../template/codegen.js'
import { type Language, problemsOf } from '../template/language.js'
import type { Part } from '../template/syntax.js'
import { copyJson } from '../value/copy-json.js'
import * as C from '../value/codec.js'
import { abort, catchFault, fail, type Fault, faultOf } from '../value/fault.js'
import type { Span } from '../value/finding.js'
import { describe, isObject, type Json, type JsonObject, quote } from '../value/json.js'
import { type DialectName, dialectNamed } from './dialects.js'

export interface TemplateOptions {
  /** Default: `native`. */
  readonly dialect?: DialectName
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

const BudgetsShape = C.shape({}, { state: C.integer(1), rag: C.integer(1) })

export function styleOf({ dialect = 'native', filters, budgets }: TemplateOptions = {}): CompileOptions {
  const found = dialectNamed(dialect)
  if (E.isLeft(found)) return abort(found.left.code, found.left.message)
  const { language } = found.right
  if (
    budgets &&
    !BudgetsShape.is(Object.fromEntries(Object.entries(budgets).filter(([, budget]) => budget !== undefined)))
  )
    abort('TYPE_MISMATCH', 'The budgets are "state" and "rag", each a whole number from 1.')
  return {
    language: filters ? { ...language, filters: withUserFilters(language.filters, filters) } : language,
    budgets,
  }
}

function parseChecked(source: string, language: Language): E.Either<TemplateFault, readonly Part[]> {
  const parts = language.parse(source)
  const [problem] = problemsOf(parts, language.filters)
  if (!problem) return E.right(parts)
  const { start, end } = problem
  const lines = source.slice(0, start).split('\n')
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`
  return E.left({
    code: 'TEMPLATE_REF_INVALID',
    message: `At ${place} of ${quote(source)}: ${problem.message}`,
    span: { start, end },
  })
}

/** Parses and checks a template once, for any number of renderings. */
export const compileTemplate = (source: string, options?: TemplateOptions): E.Either<TemplateFault, Template> =>
  catchFault('TEMPLATE_REF_INVALID', () => {
    if (typeof source !== 'string')
      return fail('TEMPLATE_REF_INVALID', `A template must be text; found ${describe(source)}.`)
    const style = styleOf(options)
    const parts = parseChecked(source, style.language)
    if (E.isLeft(parts)) return parts
    const generated = options?.codegen ? generateText(parts.right, style) : undefined
    return E.right({ source, fill: generated ?? compileText(parts.right, style) })
  })

const notAState = (state: unknown): E.Either<Fault, never> =>
  fail('TYPE_MISMATCH', `The state must be an object of fields; found ${describe(state)}.`)

/** The template's text on a state. For speed the state is not copied or checked whole: give plain JSON. */
export function render(template: Template, state: object): E.Either<Fault, string> {
  try {
    return isObject(state) ? E.right(template.fill(state, NO_LOCALS)) : notAState(state)
  } catch (thrown) {
    return E.left(faultOf(thrown, 'TYPE_MISMATCH'))
  }
}

/** Renders each string in a JSON value. One that is exactly one reference keeps its value's type. */
export const resolve = (template: unknown, state: JsonObject, options?: TemplateOptions): E.Either<Fault, Json> =>
  catchFault('TYPE_MISMATCH', () => {
    const value = copyJson(template, 'The template', 'TEMPLATE_REF_INVALID')
    if (E.isLeft(value)) return value
    const style = styleOf(options)
    const tree = parseTree(value.right, [], (source) => {
      const parts = parseChecked(source, style.language)
      return E.isLeft(parts) ? abort(parts.left.code, parts.left.message) : parts.right
    })
    return isObject(state) ? E.right(compileTree(tree, style)(state, NO_LOCALS)) : notAState(state)
  })
