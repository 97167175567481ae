// The keywords that judge a value by itself, with no subschema.
import { equal } from '../value/equality.js'
import { canonical, isList, isObject, type Json, type JsonObject, quote } from '../value/json.js'
import { fitsFormat } from './formats.js'
import { type Mismatch, mismatch, MOST_LISTED, show } from './mismatch.js'
import type { Pattern } from './pattern.js'
import { asList, entriesOf } from './references.js'

/** Each type, with its name in a message and its test. */
export const TYPES = new Map<string, readonly [string, (value: Json) => boolean]>([
  ['object', ['an object', isObject]],
  ['array', ['a list', isList]],
  ['string', ['text', (value) => typeof value === 'string']],
  ['number', ['a number', (value) => typeof value === 'number']],
  ['integer', ['an integer', Number.isInteger]],
  ['boolean', ['true or false', (value) => typeof value === 'boolean']],
  ['null', ['null', (value) => value === null]],
])

function checkKind({ type, const: constant, enum: listed }: JsonObject, value: Json): string[] | undefined {
  if (constant !== undefined && !equal(constant, value)) return [show(constant)]
  if (isList(listed) && !listed.some((one) => equal(one, value)))
    return listed.length === 0 ? ['no value'] : listed.slice(0, MOST_LISTED + 1).map(show)
  if (type === undefined) return undefined
  const names = (isList(type) ? type : [type]).filter((name) => typeof name === 'string')
  if (names.some((name) => TYPES.get(name)?.[1](value))) return undefined
  return names.length === 0 ? ['no value'] : names.map((name) => TYPES.get(name)?.[0] ?? show(name))
}

/** Exact for the numbers as they print, so 0.3 is a multiple of 0.1. */
function isMultiple(value: number, divisor: number): boolean {
  const split = (number: number): [digits: bigint, exponent: number] => {
    const [mantissa = '', exponent] = number.toExponential().split('e')
    const [whole = '', fraction = ''] = mantissa.split('.')
    return [BigInt(whole + fraction), Number(exponent) - fraction.length]
  }
  const [[a, aExponent], [b, bExponent]] = [split(value), split(divisor)]
  const scale = (exponent: number): bigint => 10n ** BigInt(exponent - Math.min(aExponent, bExponent))
  return divisor > 0 && (a * scale(aExponent)) % (b * scale(bExponent)) === 0n
}

const NUMBER_BOUNDS: readonly (readonly [string, string, (value: number, bound: number) => boolean])[] = [
  ['minimum', 'at least', (value, bound) => value >= bound],
  ['maximum', 'at most', (value, bound) => value <= bound],
  ['exclusiveMinimum', 'more than', (value, bound) => value > bound],
  ['exclusiveMaximum', 'less than', (value, bound) => value < bound],
  ['multipleOf', 'a multiple of', isMultiple],
]

function checkNumber(schema: JsonObject, value: number): string | undefined {
  for (const [keyword, words, holds] of NUMBER_BOUNDS) {
    const bound = schema[keyword]
    if (typeof bound === 'number' && !holds(value, bound)) return `${words} ${bound}`
  }
  return undefined
}

/** Checks a pair of keywords such as `minItems` and `maxItems`. */
export function checkCount(schema: JsonObject, suffix: string, noun: string, count: () => number): string | undefined {
  const [least, most] = [schema[`min${suffix}`], schema[`max${suffix}`]]
  const plural = (bound: number): string => `${bound} ${noun}${bound === 1 ? '' : 's'}`
  if (typeof least === 'number' && count() < least) return `at least ${plural(least)}`
  return typeof most === 'number' && count() > most ? `at most ${plural(most)}` : undefined
}

function checkText(schema: JsonObject, value: string, toPattern: (source: string) => Pattern): string | undefined {
  const { pattern, format } = schema
  const length = checkCount(schema, 'Length', 'character', () => [...value].length)
  if (length !== undefined) return length
  if (typeof pattern === 'string' && !toPattern(pattern).test(value)) return `text that matches ${quote(pattern)}`
  return typeof format === 'string' && !fitsFormat(format, value) ? `text of the format ${quote(format)}` : undefined
}

function checkList(schema: JsonObject, value: readonly Json[]): string | undefined {
  const seen = new Set<string>()
  const repeated = schema['uniqueItems'] ? value.findIndex((item) => seen.size === seen.add(canonical(item)).size) : -1
  if (repeated >= 0) return `no item twice (item ${repeated} repeats an earlier one)`
  return checkCount(schema, 'Items', 'item', () => value.length)
}

function checkObject(schema: JsonObject, value: JsonObject): string | undefined {
  const { required, dependentRequired, dependencies } = schema
  const dependent = [...entriesOf(dependentRequired), ...entriesOf(dependencies)].flatMap(([key, needed]) =>
    Object.hasOwn(value, key) ? asList(needed) : [],
  )
  const lacking = [...asList(required), ...dependent].find(
    (key) => typeof key === 'string' && !Object.hasOwn(value, key),
  )
  if (lacking !== undefined) return `the member ${show(lacking)}`
  return checkCount(schema, 'Properties', 'member', () => Object.keys(value).length)
}

export function checkAssertions(
  schema: JsonObject,
  value: Json,
  toPattern: (source: string) => Pattern,
): Mismatch | undefined {
  const kinds = checkKind(schema, value)
  if (kinds) return { path: [], expected: kinds, found: value, isOtherKind: true }
  let expected: string | undefined
  if (typeof value === 'number') expected = checkNumber(schema, value)
  else if (typeof value === 'string') expected = checkText(schema, value, toPattern)
  else if (isList(value)) expected = checkList(schema, value)
  else if (isObject(value)) expected = checkObject(schema, value)
  return expected === undefined ? undefined : mismatch(value, expected)
}
