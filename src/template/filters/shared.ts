// The ten filters that the native language shares with other dialects.
import { isList, isObject, type JsonList, type MaybeJson } from '../../value/json.js'
import { countPoints, slicePoints, trim } from '../../value/text.js'
import { defineFilter, type Filter } from '../filter.js'
import { weigh, weighSurface } from '../work.js'

/** What these filters need to know of a language. */
export interface Printing {
  readonly print: (value: MaybeJson) => string
  readonly printJson: (value: MaybeJson) => string
  /** Whether `default` replaces the value. */
  readonly isBlank: (value: MaybeJson) => boolean
}

/** A filter without arguments that makes a text of any value. */
const defineTextFilter = (apply: (value: MaybeJson) => string): Filter =>
  defineFilter([], { gives: 'string', work: weigh, apply })

function measureLength(value: MaybeJson): number {
  if (typeof value === 'string') return countPoints(value)
  return isList(value) ? value.length : isObject(value) ? Object.keys(value).length : 0
}

const defineEnd = (index: 0 | -1): Filter =>
  defineFilter([], {
    takes: ['list', 'string'],
    from: 'item',
    apply(value) {
      if (isList(value)) return value.at(index) ?? null
      if (typeof value !== 'string' || value === '') return null
      return index === 0 ? slicePoints(value.slice(0, 2), 0, 1) : slicePoints(value.slice(-2), -1)
    },
  })

/** A code point is one or two units long, so most texts need no count. */
const truncate = (text: string, most: number): string =>
  text.length <= most || (text.length <= 2 * most && countPoints(text) <= most)
    ? text
    : `${slicePoints(text, 0, Math.max(most - 1, 0))}…`

function join(items: JsonList, separator: string, print: Printing['print']): string {
  let text = items.length === 0 ? '' : print(items[0])
  for (let index = 1; index < items.length; index++) text = text + separator + print(items[index])
  return text
}

/** Each language prints values in its own way. */
export const commonFilters = ({ print, printJson, isBlank }: Printing): Readonly<Record<string, Filter>> => ({
  upper: defineTextFilter((value) => print(value).toUpperCase()),
  lower: defineTextFilter((value) => print(value).toLowerCase()),
  trim: defineTextFilter((value) => trim(print(value))),
  json: defineTextFilter(printJson),
  length: defineFilter([], { gives: 'integer', work: weighSurface, apply: measureLength }),
  first: defineEnd(0),
  last: defineEnd(-1),
  default: defineFilter(['value'], {
    from: 'value or argument',
    work: weighSurface,
    apply: (value, fallback) => (isBlank(value) ? fallback : value),
  }),
  join: defineFilter(['text'], {
    gives: 'string',
    work: (value, separator) => weigh(value) + (isList(value) ? value.length * separator.length : 0),
    apply: (value, separator) => (isList(value) ? join(value, separator, print) : print(value)),
  }),
  truncate: defineFilter(['integer'], {
    gives: 'string',
    work: (value) => weigh(value),
    apply: (value, most) => truncate(print(value), most),
  }),
})
