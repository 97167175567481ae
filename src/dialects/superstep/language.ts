// Superstep's templates. Whatever does not fit the grammar is text, so no part is ever broken.
import type { Filter } from '../../template/filter.js'
import { commonFilters } from '../../template/filters/shared.js'
import type { Language } from '../../template/language.js'
import type { Argument, FilterCall, Part, Reference } from '../../template/syntax.js'
import type { Segment } from '../../value/path.js'
import { trim } from '../../value/text.js'
import { scanning } from '../scan.js'
import { jsonText, print } from './values.js'

/** One character of space, for a pattern. */
export const SPACE = String.raw`[\p{White_Space}\x1c-\x1f]`

const _ = `${SPACE}*`
const NAME = '[A-Za-z_][A-Za-z0-9_]*'
const FILTER = String.raw`\|${_}(${NAME})${_}(?:\(${_}("[^"]*"|'[^']*'|-?\p{Nd}+)${_}\)${_})?`
const FILTERS = new RegExp(FILTER, 'gu')
const REFERENCES = new RegExp(
  String.raw`\{\{${_}state\.(${NAME}(?:\.(?:${NAME}|\p{Nd}+))*)${_}((?:${FILTER})*)\}\}`,
  'gu',
)

const isDigit = (point: number): boolean => /\p{Nd}/u.test(String.fromCodePoint(point))

/** Unicode gives each script's digits in a row from zero, so a digit's value is its place in its row. */
function digitValue(digit: string): number {
  const point = digit.codePointAt(0) ?? 0
  let first = point
  while (isDigit(first - 1)) first--
  return (point - first) % 10
}

const wholeNumber = (digits: string): number =>
  Math.min(Number(digits.replace(/[^0-9]/gu, (digit) => String(digitValue(digit)))), Number.MAX_SAFE_INTEGER)

const toSegment = (key: string): Segment => (/^\p{Nd}/u.test(key) ? { key, index: wholeNumber(key) } : { key })

function parseArgument(written: string): Argument {
  if (/^["']/.test(written)) return written.slice(1, -1)
  return written.startsWith('-') ? 0 - wholeNumber(written.slice(1)) : wholeNumber(written)
}

function toReference({ 0: whole, 1: path = '', 2: chain = '', index }: RegExpExecArray): Reference {
  const end = index + whole.length
  const from = end - '}}'.length - chain.length
  const filters = [...chain.matchAll(FILTERS)].map(({ 0: call, 1: name = '', 2: argument, index }): FilterCall => {
    const start = from + index + call.indexOf(name)
    return { name, args: argument ? [parseArgument(argument)] : [], start, end: from + index + trim(call).length }
  })
  return { kind: 'reference', path: path.split('.').map(toSegment), filters, start: index, end }
}

function soleReference(parts: readonly Part[]): Reference | undefined {
  const [first, second] = parts.filter((part) => part.kind !== 'literal' || trim(part.text) !== '')
  return first?.kind === 'reference' && !second ? first : undefined
}

const shared = commonFilters({ print, printJson: jsonText, isBlank: (value) => (value ?? '') === '' })

export const language: Language = {
  parse: scanning(REFERENCES, toReference),
  soleReference,
  print,
  filters: new Map(
    Object.entries(shared).map(([name, filter]): [string, Filter] => [
      name,
      name === 'default'
        ? { ...filter, parameters: ['text'], help: 'The argument, if the value is null or empty text.' }
        : filter,
    ]),
  ),
}
