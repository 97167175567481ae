// Superstep is Python, so values print as Python prints them.
import { type MaybeJson, isList, isObject, type Json, type JsonObject } from '../../value/json.js'

const FLOAT = Symbol('float')

/**
 * Stands for a number that Python holds as a float, which prints as `3.0` even when whole. It has no members, so
 * paths and filters find nothing in it, as in a number. It lives only in what a node sees, never in a run.
 */
export const float = (value: number): JsonObject => ({ [FLOAT]: value })

const floatIn = (value: JsonObject): number | undefined => (value as { readonly [FLOAT]?: number })[FLOAT]

/** The value with each `float` in it made a number again. */
export function withoutFloats(value: Json): Json {
  if (isList(value)) return value.map(withoutFloats)
  if (!isObject(value)) return value
  return floatIn(value) ?? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutFloats(inner)]))
}

function numberText(value: number): string {
  const size = Math.abs(value)
  if (size === 0 || (size >= 1e-4 && size < 1e21)) return String(value)
  const [digits = '', exponent = ''] = size.toExponential().split('e')
  const written =
    size < 1
      ? `${digits}e-${exponent.slice(1).padStart(2, '0')}`
      : digits.replace('.', '').padEnd(Number(exponent) + 1, '0')
  return value < 0 ? `-${written}` : written
}

const floatText = (value: number): string =>
  !Number.isInteger(value) ? numberText(value) : Math.abs(value) < 1e16 ? `${value}.0` : value.toExponential()

/** Lists, objects and numbers are written alike in both of Python's notations. */
const notation = (leaf: (value: string | boolean | null) => string): ((value: MaybeJson) => string) =>
  function write(value: MaybeJson = null): string {
    if (typeof value === 'number') return numberText(value)
    if (isList(value)) return `[${value.map(write).join(', ')}]`
    if (!isObject(value)) return leaf(value)
    const number = floatIn(value)
    if (number !== undefined) return floatText(number)
    const members = Object.entries(value).map(([key, member]) => `${leaf(key)}: ${write(member)}`)
    return `{${members.join(', ')}}`
  }

/** As `json.dumps` writes it. */
export const jsonText = notation((value) => JSON.stringify(value))

/** Null and missing are nothing, text is itself, all else is JSON text. */
export const print = (value: MaybeJson): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : jsonText(value)

const ESCAPES = new Map(Object.entries({ '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t', ' ': ' ' }))

function escape(character: string): string {
  const point = character.codePointAt(0) ?? 0
  const [mark, width] = point < 0x100 ? ['x', 2] : point < 0x10000 ? ['u', 4] : ['U', 8]
  return ESCAPES.get(character) ?? `\\${mark}${point.toString(16).padStart(width, '0')}`
}

function quoted(text: string): string {
  const escaped = text.replace(/[\\\p{C}\p{Z}]/gu, escape)
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`
}

/** As `repr` writes it: `['a', None, True]`. */
export const repr = notation((value) =>
  typeof value === 'string' ? quoted(value) : value === null ? 'None' : value ? 'True' : 'False',
)

/** Python's order of texts. JavaScript's compares UTF-16 units, which puts U+10000 before U+E000. */
export function byCodePoints(a: string, b: string): number {
  let offset = 0
  while (offset < a.length && a[offset] === b[offset]) offset++
  return (a.codePointAt(offset) ?? -1) - (b.codePointAt(offset) ?? -1)
}
