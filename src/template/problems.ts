// What keeps a parsed template from being compiled, and which names it reads.
import { describe, quote } from '../value/json.js'
import { isLargeInteger } from '../value/parse-json.js'
import { suggest } from '../value/suggest.js'
import { type Filters, findFilter, listForms, type Parameter, parameterType, takesTemplate } from './filter.js'
import {
  type Argument,
  type FilterCall,
  isEachName,
  isExpression,
  isSegment,
  type Part,
  type Problem,
  type Reference,
  rootName,
  type Scalar,
} from './syntax.js'

/** Visits each part, and each expression and `each` template inside it. `inEach` says whether `item` is bound there. */
function visitParts(
  parts: readonly Argument[] | readonly Part[],
  filters: Filters,
  visit: (part: Part, inEach: boolean) => void,
  inEach = false,
): void {
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue
    visit(part, inEach)
    if (part.kind !== 'reference') continue
    for (const step of part.path) if (!isSegment(step)) visitParts([step.by], filters, visit, inEach)
    for (const { name, args, body } of part.filters) {
      visitParts(args, filters, visit, inEach)
      if (body && takesTemplate(filters.get(name))) visitParts(body, filters, visit, true)
    }
  }
}

/** Every reference and expression that reads a name from outside the template: not the `item` or `index` of an `each`. */
export function findReads(parts: readonly Part[], filters: Filters): Reference[] {
  const reads: Reference[] = []
  visitParts(parts, filters, (part, inEach) => {
    if (part.kind === 'reference' && !(inEach && isEachName(rootName(part)))) reads.push(part)
  })
  return reads
}

/** A constant as a filter's function takes it. A large integer is text, unless only a number will do (`TPL-7`). */
export function decodeConstant(parameter: Parameter | undefined, constant: Scalar): unknown {
  const { decode } = parameterType(parameter)
  const decoded = decode(constant)
  const isLarge = decoded === undefined && typeof constant === 'string' && isLargeInteger(constant)
  return isLarge && Number.isFinite(Number(constant)) ? decode(Number(constant)) : decoded
}

function fits(parameter: Parameter, argument: Argument | undefined): boolean {
  if (argument === undefined) return parameter.endsWith('?')
  return isExpression(argument) ? !parameterType(parameter).constant : decodeConstant(parameter, argument) !== undefined
}

/** Ends the message about an unknown filter. */
export type Advise = (name: string, known: Iterable<string>) => string

/** Why a call cannot be made, if it cannot. */
export function explainCall({ name, args }: FilterCall, filters: Filters, advise?: Advise): string | undefined {
  const filter = findFilter(filters, name, args.length)
  if (!filter) return `Unknown filter ${quote(name)}.${advise?.(name, filters.keys()) ?? ''}`
  const { parameters } = filter
  if (!parameters) return undefined
  const at = parameters.findIndex((parameter, at) => !fits(parameter, args[at]))
  if (at === -1 && args.length <= parameters.length) return undefined
  const forms = listForms(name, filters.get(name) ?? filter).join(' or ')
  const usage = `The filter ${quote(name)} ${parameters.length === 0 ? 'takes no arguments' : `is written ${forms}`}`
  if (at === -1) return `${usage}; it was given ${args.length}.`
  const found = isExpression(args[at]) ? 'a path' : describe(args[at])
  return `${usage}. Argument ${at + 1} must be ${parameterType(parameters[at]).wants}; found ${found}.`
}

/** Broken references, unknown filters and wrong arguments, in the order in which they are written. */
export function listProblems(parts: readonly Part[], filters: Filters, advise: Advise): Problem[] {
  const problems: Problem[] = []
  visitParts(parts, filters, (part) => {
    if (part.kind === 'broken') problems.push(part.problem)
    if (part.kind !== 'reference') return
    for (const call of part.filters) {
      const message = explainCall(call, filters, advise)
      if (message) problems.push({ message, start: call.start, end: call.end })
    }
  })
  return problems.sort((a, b) => a.start - b.start)
}

/** The same, with a guess at each misspelt filter. */
export const findProblems = (parts: readonly Part[], filters: Filters): Problem[] =>
  listProblems(parts, filters, suggest)
