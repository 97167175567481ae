// The entry point `stepfold/template`: the native template language alone. Whatever is exported here stays.

import { nativeLanguage } from '../template/language.js'
import type { Json } from '../value/json.js'
import {
  compileIn,
  resolveIn,
  type Template,
  type TemplateFault,
  type TemplateOptions,
  type Variant,
} from './compile-template.js'

import type { Either } from './result.js'

export type { Budgets } from '../nodes/compile/budgets.js'
export type { UserFilter } from '../template/filters/user.js'
export { parseTemplate } from '../template/parse.js'
export { printTemplate } from '../template/print.js'
export type { Argument, Broken, FilterCall, Literal, Part, Problem, Reference, Step } from '../template/syntax.js'
export { type Token, type TokenKind, tokenize } from '../template/tokenize.js'
export type { Fault } from '../value/fault.js'
export type { Json } from '../value/json.js'
export { render, type Template, type TemplateFault, type TemplateOptions } from './compile-template.js'
export { type Either, isLeft, isRight, orThrow } from './result.js'

/** The filters are listed, since the code that would guess the one meant is a tenth of this entry point's size. */
const NATIVE: Variant = { language: nativeLanguage, advise: (_, known) => ` Known: ${[...known].join(', ')}.` }

/** Parses and checks a template once, for any number of renderings. */
export const compileTemplate = (source: string, options?: TemplateOptions): Either<TemplateFault, Template> =>
  compileIn(NATIVE, source, options)

/** Renders each string in a JSON value. One that is exactly one reference keeps its value's type. */
export const resolve = (template: unknown, state: object, options?: TemplateOptions): Either<TemplateFault, Json> =>
  resolveIn(NATIVE, template, state, options)
