import { copyJson } from '../../value/copy-json.js'
import * as E from '../../value/either.js'
import type { Json, MaybeJson } from '../../value/json.js'
import { parseJson } from '../../value/parse-json.js'
import { type Result, toFailure } from '../failure.js'
import { type Definition, defineFilter, type Filter, type Parameter } from '../filter.js'
import { print } from '../print-value.js'
import { MAX_WORK, searchFactor, VALUE_WORK, weigh } from '../work.js'

/** Percent-encodes a text as one component of a URL. */
export const encodeComponent = (text: string): string => encodeURIComponent(text.toWellFormed())

/** The work of cutting a text at each `separator`, and of adding so many characters at each cut. */
function weighCuts(text: MaybeJson, separator: string, added: number): number {
  if (typeof text !== 'string') return 0
  const search = text.length * searchFactor(separator)
  let cuts = 0
  if (separator === '' || search > MAX_WORK) cuts = text.length
  else for (let at = text.indexOf(separator); at !== -1; at = text.indexOf(separator, at + separator.length)) cuts++
  return search + cuts * (VALUE_WORK + added)
}

function readJson(text: string): Result<Json> {
  let parsed: unknown
  try {
    parsed = parseJson(text)
  } catch {
    return null
  }
  // The copy refuses a number that is not finite, which gives null, and a value that nests too deep, which is a fault.
  const value = copyJson(parsed, 'The text given to parse_json', 'TYPE_MISMATCH')
  if (E.isRight(value)) return value.right
  return value.left.code === 'LIMIT_EXCEEDED' ? toFailure(value.left) : null
}

/** A filter that may make far more of a text, and makes null of anything else. */
const defineGrowingFilter = <const P extends readonly Parameter[]>(
  parameters: P,
  definition: Definition<P, string>,
): Filter =>
  defineFilter(parameters, {
    takes: ['string'],
    grows: true,
    ...definition,
    apply: (value, ...args) => (typeof value === 'string' ? definition.apply(value, ...args) : null),
  })

export const textFilters = {
  url: defineFilter([], {
    gives: 'string',
    // One character can become nine.
    work: (value) => 9 * weigh(value),
    apply: (value) => encodeComponent(print(value)),
  }),
  split: defineGrowingFilter(['text'], {
    gives: 'list',
    work: (text, separator) => weighCuts(text, separator, 0),
    apply: (text, separator) => (separator === '' ? [...text] : text.split(separator)),
  }),
  replace: defineGrowingFilter(['text', 'text'], {
    gives: 'string',
    work: (text, from, to) => (from === '' ? 0 : weighCuts(text, from, to.length)),
    apply: (text, from, to) => (from === '' ? text : text.split(from).join(to)),
  }),
  parse_json: defineGrowingFilter([], {
    // A text that is not JSON costs an exception, however short it is. One that is costs most for its lists and objects.
    work: (text) => [...'[{,'].reduce((work, mark) => work + weighCuts(text, mark, 64), 512),
    apply: readJson,
  }),
}
