import * as E from 'fp-ts/lib/Either.js'
import { copyJson } from '../value/copy-json.js'
import { equalAsText, isBlank, isEmpty } from '../value/equality.js'
import { abort, messageOf } from '../value/fault.js'
import { type MaybeJson, isList, isObject, type Json, type JsonList, quote } from '../value/json.js'
import { follow, type Segment, segment } from '../value/path.js'
import { print, printJson } from '../value/print.js'
import { countPoints, slicePoints, trim } from '../value/text.js'
import type { Argument } from './syntax.js'

export type Transform = (value: MaybeJson) => MaybeJson

/** A kind of argument. With `?` it may be left out. */
export type Parameter = `${'text' | 'integer' | 'number' | 'value'}${'' | '?'}`

export interface Filter {
  /** Absent where any arguments will do. */
  readonly parameters?: readonly Parameter[]
  readonly help: string
  /** Called once for each use in a template, with arguments that fit `parameters`. */
  readonly bind: (args: readonly Argument[]) => Transform
}

export type Filters = ReadonlyMap<string, Filter>

/** What the common filters need to know of a language. */
export interface Printing {
  readonly print: (value: MaybeJson) => string
  readonly printJson: (value: MaybeJson) => string
  /** Whether `default` replaces the value. */
  readonly isBlank: (value: MaybeJson) => boolean
}

const plain = (help: string, transform: Transform): Filter => ({ parameters: [], help, bind: () => transform })

const taking = (parameters: readonly Parameter[], help: string, bind: Filter['bind']): Filter => ({
  parameters,
  help,
  bind,
})

function lengthOf(value: MaybeJson): number {
  if (typeof value === 'string') return countPoints(value)
  return isList(value) ? value.length : isObject(value) ? Object.keys(value).length : 0
}

function endOf(value: MaybeJson, index: 0 | -1): Json {
  if (isList(value)) return value.at(index) ?? null
  if (typeof value !== 'string' || value === '') return null
  return index === 0 ? slicePoints(value.slice(0, 2), 0, 1) : slicePoints(value.slice(-2), -1)
}

const truncate = (text: string, most: number): string =>
  text.length <= most || countPoints(text) <= most ? text : `${slicePoints(text, 0, Math.max(most - 1, 0))}…`

function joined(items: JsonList, separator: string, print: Printing['print']): string {
  let text = ''
  for (let index = 0; index < items.length; index++)
    text += index === 0 ? print(items[0]) : separator + print(items[index])
  return text
}

/** The ten filters that languages share, each printing values in its own way. */
export const commonFilters = ({ print, printJson, isBlank }: Printing): Filters =>
  new Map(
    Object.entries({
      upper: plain('The text in capitals.', (value) => print(value).toUpperCase()),
      lower: plain('The text in small letters.', (value) => print(value).toLowerCase()),
      trim: plain('The text without white space at its ends.', (value) => trim(print(value))),
      json: plain('The value as JSON text.', printJson),
      length: plain('How many characters, items or members there are.', lengthOf),
      first: plain('The first item or character.', (value) => endOf(value, 0)),
      last: plain('The last item or character.', (value) => endOf(value, -1)),
      default: taking(['value'], 'The argument, if the value is missing or blank.', ([fallback]) => {
        return (value) => (isBlank(value) ? fallback : value)
      }),
      join: taking(['text'], "A list's items as one text, with the argument between them.", ([separator]) => {
        return (value) => (isList(value) ? joined(value, String(separator), print) : print(value))
      }),
      truncate: taking(['integer'], 'The text cut to this many characters, ending in … if it was longer.', ([most]) => {
        return (value) => truncate(print(value), Number(most))
      }),
    }),
  )

/** Percent-encodes a text as one component of a URL. */
export const encodeComponent = (text: string): string => encodeURIComponent(text.toWellFormed())

const pathOf = (argument: Argument | undefined): Segment[] => String(argument).split('.').map(segment)

export const nativeFilters: Filters = new Map([
  ...commonFilters({ print, printJson, isBlank }),
  ...Object.entries({
    slice: taking(
      ['integer', 'integer?'],
      'Part of a list or text; a negative position counts from the end.',
      (args) => {
        const [from = 0, to] = args.map(Number)
        return (value) =>
          typeof value === 'string' ? slicePoints(value, from, to) : isList(value) ? value.slice(from, to) : null
      },
    ),
    pluck: taking(['text'], "The value at this path in each of a list's items.", ([written]) => {
      const path = pathOf(written)
      return (value) => (isList(value) ? value.map((item) => follow(item, path) ?? null) : null)
    }),
    where: taking(
      ['text', 'value?'],
      'The items whose path equals the value, or is not empty.',
      ([written, wanted]) => {
        const path = pathOf(written)
        const keeps = (found: MaybeJson): boolean =>
          wanted === undefined ? !isEmpty(found) : equalAsText(found, wanted)
        return (value) => (isList(value) ? value.filter((item) => keeps(follow(item, path))) : null)
      },
    ),
    plus: taking(['number'], 'The number with the argument added.', ([addend]) => (value) => {
      const sum = typeof value === 'number' ? value + Number(addend) : NaN
      return Number.isFinite(sum) ? sum : null
    }),
    url: plain('The text, percent-encoded as one component of a URL.', (value) => encodeComponent(print(value))),
    raw: plain('The value itself. In a URL, it is not encoded.', (value) => value),
  }),
])

/** A filter of the user's own. It must be pure. A missing value arrives as null. */
export type UserFilter = (value: Json, ...args: Argument[]) => Json | undefined
export type UserFilters = Readonly<Record<string, UserFilter>>

function userFilter(name: string, apply: UserFilter, expose: (value: Json) => Json): Filter {
  function call(value: Json, args: readonly Argument[]): unknown {
    try {
      return apply(value, ...args) ?? null
    } catch (thrown) {
      return abort('EFFECT_FAILED', `The filter ${quote(name)} threw: ${messageOf(thrown)}`)
    }
  }
  return {
    help: 'A filter of your own.',
    bind: (args) => (value) => {
      const result = copyJson(
        call(expose(value ?? null), args),
        `The result of the filter ${quote(name)}`,
        'TYPE_MISMATCH',
      )
      return E.isLeft(result) ? abort(result.left.code, result.left.message) : result.right
    },
  }
}

/** Adds the user's filters, which hide those of the same name. `expose` readies a value for being seen by them. */
export function withUserFilters(base: Filters, added?: UserFilters, expose = (value: Json): Json => value): Filters {
  if (!added) return base
  return new Map([
    ...base,
    ...Object.entries(added).map(([name, apply]) => [name, userFilter(name, apply, expose)] as const),
  ])
}
