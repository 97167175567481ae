// spec/filters.md, written for reading rather than speed. Nothing here uses src/.
import { equals, holds, isEmpty, parseJson, printed, step, toFraction, typeOf } from './values.js'

const at = (value, path) => (path === undefined ? value : path.split('.').reduce(step, value))
const members = (value) => (typeOf(value) === 'string' || typeOf(value) === 'list' ? [...value] : [])
const on =
  (type, work) =>
  (value, ...args) =>
    typeOf(value) === type ? work(value, ...args) : null
const onNumbers = (work) =>
  on('list', (items) => (items.every((item) => typeof item === 'number') ? work(items) : null))

const SPACE = '[\\t-\\r\\x1c-\\x1f\\x85\\u2028\\u2029\\p{Zs}]+'
const encode = (byte) =>
  /[\w\-.!~*'()]/.test(String.fromCharCode(byte))
    ? String.fromCharCode(byte)
    : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`

/** Whether `sort` puts a strictly before b. UTF-8 has the order of code points. */
export function isBefore(a, b) {
  if (typeof a === 'number') return typeof b !== 'number' || a < b
  if (typeof a !== 'string' || typeof b === 'number') return false
  return typeof b !== 'string' || Buffer.compare(Buffer.from(a), Buffer.from(b)) < 0
}

function insertionSort(items, path) {
  const sorted = []
  for (const item of items)
    sorted.splice(sorted.findLastIndex((other) => !isBefore(at(item, path), at(other, path))) + 1, 0, item)
  return sorted
}

function round(value, digits = 0) {
  const [above, below] = toFraction(Math.abs(value))
  return Math.sign(value) * Number(`${(2n * above * 10n ** BigInt(digits) + below) / (2n * below)}e-${digits}`)
}

function split(text, separator) {
  if (separator === '') return [...text]
  const found = text.indexOf(separator)
  return found === -1 ? [text] : [text.slice(0, found), ...split(text.slice(found + separator.length), separator)]
}

const chunk = (items, size) => (items.length === 0 ? [] : [items.slice(0, size), ...chunk(items.slice(size), size)])

const FILTERS = {
  upper: (value) => printed(value).toUpperCase(),
  lower: (value) => printed(value).toLowerCase(),
  trim: (value) => printed(value).replace(new RegExp(`^${SPACE}|${SPACE}$`, 'gu'), ''),
  json: (value) => JSON.stringify(value),
  length: (value) => (typeOf(value) === 'object' ? Object.keys(value) : members(value)).length,
  first: (value) => members(value).at(0) ?? null,
  last: (value) => members(value).at(-1) ?? null,
  default: (value, fallback) => (isEmpty(value) && value !== 0 && value !== false ? fallback : value),
  join: (value, separator) => (typeOf(value) === 'list' ? value.map(printed).join(separator) : printed(value)),
  truncate(value, most) {
    const points = [...printed(value)]
    return (points.length <= most ? points : [...points.slice(0, Math.max(most - 1, 0)), '…']).join('')
  },
  slice: (value, ...range) =>
    typeOf(value) === 'string'
      ? [...value].slice(...range).join('')
      : typeOf(value) === 'list'
        ? value.slice(...range)
        : null,
  pluck: on('list', (items, path) => items.map((item) => at(item, path))),
  where: on('list', (items, path, ...test) => {
    const [operator, value] = [['not_empty'], ['equals', ...test], test][test.length]
    return items.filter((item) => holds(operator, at(item, path), value))
  }),
  url: (value) => [...Buffer.from(printed(value))].map(encode).join(''),
  raw: (value) => value,
  plus: on('number', (a, b) => a + b),
  minus: on('number', (a, b) => a - b),
  times: on('number', (a, b) => a * b),
  divided_by: on('number', (a, b) => a / b),
  round: on('number', round),
  number: (value) => (toFraction(value) ? Number(value) : null),
  sum: onNumbers((items) => items.reduce((sum, item) => sum + item, 0)),
  min: onNumbers((items) => items.find((item) => items.every((other) => item <= other)) ?? null),
  max: onNumbers((items) => items.find((item) => items.every((other) => item >= other)) ?? null),
  sort: on('list', insertionSort),
  reverse: on('list', (items) => items.toReversed()),
  flatten: on('list', (items) => items.flat()),
  unique: on('list', (items, path) =>
    items.filter((item, index) => items.findIndex((other) => equals(at(item, path), at(other, path), true)) === index),
  ),
  concat: on('list', (items, more) => [...items, ...more]),
  chunk: on('list', chunk),
  keys: on('object', Object.keys),
  values: on('object', Object.values),
  split: on('string', split),
  replace: on('string', (text, from, to) => (from === '' ? text : text.replaceAll(from, () => to))),
  parse_json: on('string', (text) => parseJson(text) ?? null),
  if: (value, then, otherwise = null) => (isEmpty(value) ? otherwise : then),
}

const isText = (argument) => typeof argument === 'string'

/** For the filters named, whether the argument at a position is of the right kind. */
const KINDS = {
  'join split replace pluck sort unique': isText,
  where: (argument, position) => position > 0 || isText(argument),
  'truncate slice': Number.isInteger,
  chunk: (size) => Number.isInteger(size) && size >= 1,
  round: (digits) => Number.isInteger(digits) && digits >= 0 && digits <= 15,
  'plus minus times divided_by': (argument) => typeof argument === 'number',
  concat: Array.isArray,
}

export function applyFilter(name, value, args) {
  const [, fits = () => true] = Object.entries(KINDS).find(([names]) => names.split(' ').includes(name)) ?? []
  const result = args.every(fits) ? FILTERS[name](value, ...args) : null
  return typeof result !== 'number' ? result : Number.isFinite(result) ? result + 0 : null
}
