// Templates on their own, in any dialect.
import * as E from 'fp-ts/lib/Either.js'
import type { Language } from '../template/language.js'
import { callUserCode, type Fault } from '../value/fault.js'
import type { Json } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import {
  compileIn,
  type TemplateOptions as NativeOptions,
  resolveIn,
  type Template,
  type TemplateFault,
  type Variant,
} from './compile-template.js'
import { type DialectName, dialectNamed } from './dialects.js'

export { render, type Template, type TemplateFault } from './compile-template.js'

export interface TemplateOptions extends NativeOptions {
  /** Default: `native`. */
  readonly dialect?: DialectName
}

export function findLanguage(name: DialectName = 'native'): E.Either<Fault, Language> {
  const dialect = dialectNamed(name)
  return E.isLeft(dialect) ? dialect : E.right(dialect.right.language)
}

function findVariant(options?: TemplateOptions): E.Either<Fault, Variant> {
  const name = callUserCode('TEMPLATE_REF_INVALID', () => options?.dialect)
  const language = E.isLeft(name) ? name : findLanguage(name.right)
  return E.isLeft(language) ? language : E.right({ language: language.right, advise: suggest })
}

/** Parses and checks a template once, for any number of renderings. */
export function compileTemplate(source: string, options?: TemplateOptions): E.Either<TemplateFault, Template> {
  const variant = findVariant(options)
  return E.isLeft(variant) ? variant : compileIn(variant.right, source, options)
}

/** Renders each string in a JSON value. One that is exactly one reference keeps its value's type. */
export function resolve(template: unknown, state: object, options?: TemplateOptions): E.Either<Fault, Json> {
  const variant = findVariant(options)
  return E.isLeft(variant) ? variant : resolveIn(variant.right, template, state, options)
}
