// The template engines, each used the fastest way that its documentation allows: compiled once, escaping off, no
// `with`. A template is given as stepfold's syntax tree and spelt in each one's own syntax. The peers share plain
// filter functions, which do less than stepfold's: they count no code points and check no types.
import { PromptTemplate, renderTemplate } from '@langchain/core/prompts'
import { Eta } from 'eta'
import Handlebars from 'handlebars'
import { Liquid } from 'liquidjs'
import Mustache from 'mustache'
import nunjucks from 'nunjucks'
import { compileTemplate, render } from '../dist/api/native-template.js'

/** Each use of a filter, with its arguments bound, under a name of its own. */
const bound = {}
const names = new Map()
const handlebars = Handlebars.create()
const liquid = new Liquid()
const environment = new nunjucks.Environment(null, { autoescape: false })
const eta = new Eta({ autoEscape: false, autoTrim: false })
// Eta's templates see only their data and the globals.
globalThis.F = bound

/** stepfold's filters as a user of another engine would write them: plainly, for the values that they will meet. */
export const FILTERS = {
  upper: (value) => String(value).toUpperCase(),
  lower: (value) => String(value).toLowerCase(),
  trim: (value) => String(value).trim(),
  json: (value) => JSON.stringify(value),
  length: (value) => value.length,
  first: (value) => value[0],
  last: (value) => value.at(-1),
  default: (value, fallback) => (value === undefined || value === null || value === '' ? fallback : value),
  join: (value, separator) => value.join(separator),
  truncate: (value, most) => (value.length <= most ? value : `${value.slice(0, most - 1)}…`),
  slice: (value, from, to) => value.slice(from, to),
  url: (value) => encodeURIComponent(value),
  plus: (value, addend) => value + addend,
  times: (value, factor) => value * factor,
}
handlebars.registerHelper({ plus: FILTERS.plus, times: FILTERS.times })

/** Gives every engine a filter with its arguments bound, and returns its name there. */
function registerFilter({ name, args }) {
  const key = JSON.stringify([name, args])
  if (!names.has(key)) {
    const [alias, filter, [a, b]] = [`f${names.size}`, FILTERS[name], args]
    const transform = args.length === 0 ? filter : (value) => filter(value, a, b)
    names.set(key, alias)
    bound[alias] = transform
    handlebars.registerHelper(alias, transform)
    liquid.registerFilter(alias, transform)
    environment.addFilter(alias, transform)
  }
  return names.get(key)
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
    // `@index` needs `data`, which slows every other template.
    prepare: (source) =>
      handlebars.compile(source, {
        noEscape: true,
        data: source.includes('@'),
        knownHelpersOnly: true,
        knownHelpers: Object.fromEntries(['plus', 'times', ...names.values()].map((alias) => [alias, true])),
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

const isConstant = (argument) => typeof argument !== 'object' || argument === null

const canSpell = ({ path, filters }) =>
  path.every(({ key }) => key !== undefined) &&
  filters.every(({ name, args }) => Object.hasOwn(FILTERS, name) && args.every(isConstant))

/** A template in an engine's syntax, or undefined if it needs a filter or a step that the engine is not given. */
export function spell(engine, source, parts) {
  if (!engine.spell) return source
  const pieces = parts.map((part) => {
    if (part.kind === 'literal') return part.text
    return canSpell(part) ? engine.spell(part.path, part.filters.map(registerFilter)) : undefined
  })
  return pieces.includes(undefined) ? undefined : pieces.join('')
}
