// From a native syntax tree back to a text that parses to the same tree, but for its spans.
import { isLargeInteger } from '../value/parse-json.js'
import { type Argument, isExpression, isSegment, type Literal, type Reference, type Step } from './syntax.js'
import { isName } from './tokenize.js'

/** These names mean something else at the start of a path. */
const RESERVED = new Set(['state', 'true', 'false', 'null'])

function printArgument(argument: Argument): string {
  if (isExpression(argument)) return printExpression(argument)
  // In plain digits, a large number would be read back as a text.
  return typeof argument === 'number' && isLargeInteger(String(argument))
    ? argument.toExponential()
    : JSON.stringify(argument)
}

function printStep(step: Step): string {
  if (!isSegment(step)) return `[${printArgument(step.by)}]`
  if (step.index === undefined) return isName(step.key) ? `.${step.key}` : `[${JSON.stringify(step.key)}]`
  return step.key.includes('e') ? `[${step.key}]` : `.${step.key}`
}

function printExpression({ path, filters }: Reference): string {
  const [steps, name = ''] = [path.map(printStep).join(''), path[0]?.key]
  const calls = filters.map(({ name, args }) => (args.length ? `${name}(${args.map(printArgument).join(', ')})` : name))
  return [isName(name) && !RESERVED.has(name) ? steps.slice(1) : `state${steps}`, ...calls].join(' | ')
}

/** The text of a parsed template that has no broken part. */
export const printTemplate = (parts: readonly (Literal | Reference)[]): string =>
  parts
    .map((part) => (part.kind === 'literal' ? part.text.replaceAll('{{', '\\{{') : `{{${printExpression(part)}}}`))
    .join('')
