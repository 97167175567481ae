import { type MaybeJson, quote } from '../value/json.js'
import { print } from '../value/print.js'
import { suggest } from '../value/suggest.js'
import { type Filters, nativeFilters, type Parameter } from './filters.js'
import { parseTemplate } from './parse.js'
import type { Argument, FilterCall, Part, Problem, Reference } from './syntax.js'

/** All that differs between the template languages of the dialects. */
export interface Language {
  readonly parse: (source: string) => readonly Part[]
  /** The reference whose value keeps its type when these parts are resolved, if there is one. */
  readonly lone: (parts: readonly Part[]) => Reference | undefined
  /** It must give a text as it is. */
  readonly print: (value: MaybeJson) => string
  readonly filters: Filters
}

export const nativeLanguage: Language = {
  parse: parseTemplate,
  lone: ([first, second]) => (first?.kind === 'reference' && !second ? first : undefined),
  print,
  filters: nativeFilters,
}

function fits(parameter: Parameter, argument: Argument | undefined): boolean {
  if (argument === undefined) return parameter.endsWith('?')
  if (parameter.startsWith('text')) return typeof argument === 'string'
  if (parameter.startsWith('integer')) return Number.isInteger(argument)
  return parameter.startsWith('value') || typeof argument === 'number'
}

function problemOfCall({ name, args, start, end }: FilterCall, filters: Filters): Problem[] {
  const filter = filters.get(name)
  if (!filter) return [{ message: `Unknown filter ${quote(name)}.${suggest(name, filters.keys())}`, start, end }]
  const { parameters } = filter
  if (!parameters || (args.length <= parameters.length && parameters.every((kind, at) => fits(kind, args[at]))))
    return []
  const usage = parameters.length === 0 ? 'takes no arguments' : `is written ${name}(${parameters.join(', ')})`
  return [{ message: `The filter ${quote(name)} ${usage}; it was given ${JSON.stringify(args)}.`, start, end }]
}

/** What keeps these parts from being compiled: broken references, unknown filters and wrong arguments. */
export function problemsOf(parts: readonly Part[], filters: Filters): Problem[] {
  const problems: Problem[] = []
  for (const part of parts) {
    if (part.kind === 'broken') problems.push(part.problem)
    else if (part.kind === 'reference') for (const call of part.filters) problems.push(...problemOfCall(call, filters))
  }
  return problems
}
