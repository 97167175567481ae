// spec/templates.md and spec/filters.md, written for reading rather than speed. Nothing here uses src/.
import { equals, isEmpty, mapLeaves, printed, typeOf } from './values.js'

const BLANKS = '[ \\t\\r\\n]*'
const CHAR = '[\\p{L}\\p{M}\\p{Nd}_-]'
const NAME = `[\\p{L}_]${CHAR}*`
const SCALAR = String.raw`(?:"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)`
const FILTER = `\\|${BLANKS}(${NAME})(?:${BLANKS}\\(${BLANKS}(${SCALAR}${BLANKS}(?:,${BLANKS}${SCALAR}${BLANKS})*)?\\))?${BLANKS}`
const REFERENCE = new RegExp(
  `^\\{\\{${BLANKS}(${NAME}(?:\\.(?:${NAME}|-?[0-9]+))*)${BLANKS}((?:${FILTER})*)\\}\\}`,
  'u',
)
const OPENING = new RegExp(`^\\{\\{${BLANKS}[\\p{L}_]`, 'u')

/** Texts and `{path, filters}`, or undefined if a reference does not fit the grammar. */
export function parse(source) {
  const pieces = []
  const copy = (text) => (typeof pieces.at(-1) === 'string' ? pieces.push(pieces.pop() + text) : pieces.push(text))
  for (let rest = source; rest !== '';) {
    const reference = REFERENCE.exec(rest)
    if (!reference && OPENING.test(rest)) return undefined
    const escape = rest.startsWith('\\{{')
    if (!reference) copy(escape ? '{{' : rest[0])
    else
      pieces.push({
        path: reference[1].replace(/^state\./, '').split('.'),
        filters: [...reference[2].matchAll(new RegExp(FILTER, 'gu'))].map(([, name, args = '']) => ({
          name,
          args: JSON.parse(`[${args}]`).map((arg) => (arg === 0 ? 0 : arg)),
        })),
      })
    rest = rest.slice(reference?.[0].length ?? (escape ? 3 : 1))
  }
  return pieces
}

function step(value, key) {
  if (typeOf(value) === 'list') return /^(0|-?[1-9][0-9]*)$/.test(key) ? (value.at(Number(key)) ?? null) : null
  return typeOf(value) === 'object' && Object.hasOwn(value, key) ? value[key] : null
}

const at = (value, path) => path.split('.').reduce(step, value)
const members = (value) => (typeOf(value) === 'string' || typeOf(value) === 'list' ? [...value] : [])
const onList =
  (work) =>
  (value, ...args) =>
    typeOf(value) === 'list' ? work(value, ...args) : null
const SPACE = '[\\t-\\r\\x1c-\\x1f\\x85\\u2028\\u2029\\p{Zs}]+'
const encode = (byte) =>
  /[\w\-.!~*'()]/.test(String.fromCharCode(byte))
    ? String.fromCharCode(byte)
    : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`

export const FILTERS = {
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
  pluck: onList((items, path) => items.map((item) => at(item, path))),
  where: onList((items, path, wanted) =>
    items.filter((item) => (wanted === undefined ? !isEmpty(at(item, path)) : equals(at(item, path), wanted))),
  ),
  plus: (value, addend) => (typeof value === 'number' && Number.isFinite(value + addend) ? value + addend : null),
  url: (value) => [...Buffer.from(printed(value))].map(encode).join(''),
  raw: (value) => value,
}

const evaluate = ({ path, filters }, state) =>
  filters.reduce((value, { name, args }) => FILTERS[name](value, ...args), path.reduce(step, state))

export const render = (source, state) =>
  parse(source)
    .map((piece) => (typeof piece === 'string' ? piece : printed(evaluate(piece, state))))
    .join('')

export const resolve = (template, state) =>
  mapLeaves(template, (leaf) => {
    if (typeof leaf !== 'string') return leaf
    const pieces = parse(leaf)
    return pieces.length === 1 && typeof pieces[0] !== 'string' ? evaluate(pieces[0], state) : render(leaf, state)
  })

export const MARKER = '\n\n[truncated]'
export const SEPARATOR = '\n\n---\n\n'
export const tokens = (text) => Math.ceil([...text].length / 4)

export function cut(text, budget) {
  if (tokens(text) <= budget) return text
  if (budget <= 4) return MARKER
  const kept = [...text].slice(0, 4 * (budget - 4))
  const end = kept.findLastIndex((point) => '.!?'.includes(point)) + 1
  return kept.slice(0, end >= Math.floor(0.9 * kept.length) ? end : undefined).join('') + MARKER
}

export function cutChunks(text, budget) {
  if (tokens(text) <= budget) return text
  const chunks = text.split(SEPARATOR)
  const fitting = chunks.findIndex((_, last) => tokens(chunks.slice(0, last + 1).join(SEPARATOR)) > budget)
  if (fitting === 0) return cut(chunks[0], budget)
  const kept = chunks.slice(0, fitting).join(SEPARATOR) + SEPARATOR
  return kept + cut(chunks[fitting], Math.max(1, budget - tokens(kept)))
}
