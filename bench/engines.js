// The template engines, each used the fastest way that its documentation allows: compiled once, escaping off, no
// `with`. A template is given as stepfold's syntax tree and spelt in each one's own syntax. All call the same filter
// functions, so only the engines differ.
import { PromptTemplate, renderTemplate } from '@langchain/core/prompts'
import { Eta } from 'eta'
import Handlebars from 'handlebars'
import { Liquid } from 'liquidjs'
import Mustache from 'mustache'
import nunjucks from 'nunjucks'
import { compileTemplate, render } from '../dist/api/index.js'
import { nativeFilters } from '../dist/template/filters.js'

/** Each use of a filter, with its arguments bound, under a name of its own. */
const bound = {}
const names = new Map()
const handlebars = Handlebars.create()
const liquid = new Liquid()
const environment = new nunjucks.Environment(null, { autoescape: false })
const eta = new Eta({ autoEscape: false, autoTrim: false })
// Eta's templates see only their data and the globals.
globalThis.F = bound

export function filterFor(name, ...args) {
  const key = JSON.stringify([name, args])
  if (!names.has(key)) {
    const [alias, transform] = [`f${names.size}`, nativeFilters.get(name).bind(args)]
    names.set(key, alias)
    bound[alias] = transform
    handlebars.registerHelper(alias, transform)
    liquid.registerFilter(alias, transform)
    environment.addFilter(alias, transform)
  }
  return { alias: names.get(key), transform: bound[names.get(key)] }
}

const dotted = (path) => path.map(({ key }) => key).join('.')
const indexed = (path) =>
  path.map(({ key, index }, at) => (index === undefined ? `${at ? '.' : ''}${key}` : `[${key}]`)).join('')
const piped = (path, filters) => `{{ ${[indexed(path), ...filters].join(' | ')} }}`
const unfiltered = (path, filters) => (filters.length === 0 ? `{{{${dotted(path)}}}}` : undefined)

const stepfold = (options) => ({
  prepare(source) {
    const template = compileTemplate(source, options).right
    return (state) => render(template, state).right
  },
})

export const ENGINES = {
  stepfold: stepfold(),
  'stepfold, codegen': { ...stepfold({ codegen: true }), evals: true },
  Eta: {
    evals: true,
    spell: (path, filters) =>
      `<%= ${filters.reduce((inner, filter) => `F.${filter}(${inner})`, `it.${indexed(path)}`)} %>`,
    prepare: (source) => eta.compile(source).bind(eta),
  },
  Nunjucks: {
    evals: true,
    spell: piped,
    prepare(source) {
      const template = nunjucks.compile(source, environment, undefined, true)
      return (state) => template.render(state)
    },
  },
  Handlebars: {
    evals: true,
    spell: (path, filters) =>
      `{{${filters.reduce((inner, filter, at) => `${filter} ${at ? `(${inner})` : inner}`, dotted(path).replace(/\.(\d+)/g, '.[$1]'))}}}`,
    prepare: (source) =>
      handlebars.compile(source, {
        noEscape: true,
        data: false,
        knownHelpersOnly: true,
        knownHelpers: Object.fromEntries([...names.values()].map((alias) => [alias, true])),
      }),
  },
  LiquidJS: {
    spell: piped,
    prepare(source) {
      const template = liquid.parse(source)
      return (state) => liquid.renderSync(template, state)
    },
  },
  Mustache: {
    spell: unfiltered,
    prepare(source) {
      const writer = new Mustache.Writer()
      writer.parse(source)
      return (state) => writer.render(source, state)
    },
  },
  // `format` is asynchronous and calls this function, so calling it directly favours LangChain.
  LangChain: {
    spell: unfiltered,
    prepare(source) {
      const { template, templateFormat } = new PromptTemplate({
        template: source,
        templateFormat: 'mustache',
        inputVariables: [],
        validateTemplate: false,
      })
      return (state) => renderTemplate(template, templateFormat, state)
    },
  },
}

/** A template in an engine's syntax, or undefined if the engine has no filters and the template needs them. */
export function spell(engine, source, parts) {
  if (!engine.spell) return source
  const pieces = parts.map((part) =>
    part.kind === 'literal'
      ? part.text
      : engine.spell(
          part.path,
          part.filters.map(({ name, args }) => filterFor(name, ...args).alias),
        ),
  )
  return pieces.includes(undefined) ? undefined : pieces.join('')
}
