// Values that fit a JSON Schema. They are only proposals: the node that asked judges each one.
import * as E from 'fp-ts/lib/Either.js'
import RandExp from 'randexp'
import type { Field, FieldType } from '../../state/field.js'
import {
  type MaybeJson,
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  getOwn,
} from '../../value/json.js'
import { follow, type Segment, segment } from '../../value/path.js'

/** A part of a schema, and the whole in which its `$ref`s are looked up. */
export interface SchemaPart {
  readonly part: MaybeJson
  readonly whole: MaybeJson
}

export const shapeOf = (schema: MaybeJson): SchemaPart => ({ part: schema, whole: schema })

export const shapeOfType = (type: FieldType): SchemaPart =>
  shapeOf(type === 'any' ? undefined : { type: type === 'list' ? 'array' : type })

export function shapeOfField({ type, schema }: Pick<Field, 'type' | 'schema'>): SchemaPart {
  const { part } = shapeOfType(type)
  return isObject(schema) ? shapeOf({ ...objectIn(part), ...schema }) : shapeOf(part)
}

const DEEPEST = 8
const MOST_FORMS = 16
const LONGEST = 10_000

const FORMATS: Readonly<Record<string, string>> = {
  date: '2024-01-15',
  'date-time': '2024-01-15T10:30:00Z',
  time: '10:30:00Z',
  duration: 'P1D',
  email: 'someone@example.com',
  hostname: 'example.com',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uri: 'https://example.com/',
  url: 'https://example.com/',
  uuid: '00000000-0000-4000-8000-000000000000',
  'json-pointer': '/a',
}

const listIn = (found: MaybeJson): JsonList => (isList(found) ? found : [])
const objectIn = (found: MaybeJson): JsonObject => (isObject(found) ? found : {})
const numberIn = (found: MaybeJson): number | undefined => (typeof found === 'number' ? found : undefined)

function both(a: JsonObject, b: JsonObject): JsonObject {
  const [ofA, ofB] = [objectIn(a['properties']), objectIn(b['properties'])]
  const properties = Object.keys({ ...ofA, ...ofB }).map((key): [string, Json] => [
    key,
    { allOf: [getOwn(ofA, key) ?? true, getOwn(ofB, key) ?? true] },
  ])
  const required = [...listIn(a['required']), ...listIn(b['required'])]
  return {
    ...a,
    ...b,
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
  }
}

/** The alternatives of a schema, each with its references and `allOf` merged in. */
function formsOf({ part, whole }: SchemaPart, depth = 0): JsonObject[] {
  if (!isObject(part) || depth > DEEPEST) return [{}]
  const { $ref, allOf, anyOf, oneOf, ...rest } = part
  const inner = (schema: MaybeJson): JsonObject[] => formsOf({ part: schema, whole }, depth + 1)
  const pointer = typeof $ref === 'string' ? $ref.split('/').slice(1) : undefined
  const demands = [
    ...(pointer ? [inner(follow(whole, pointer.map(segment)))] : []),
    ...listIn(allOf).map(inner),
    ...[anyOf, oneOf].filter(isList).map((options) => options.flatMap(inner)),
  ]
  return demands.reduce(
    (forms, options) => forms.flatMap((form) => options.map((option) => both(form, option))).slice(0, MOST_FORMS),
    [rest],
  )
}

const memberOf = (form: JsonObject, { key, index }: Segment): MaybeJson =>
  getOwn(objectIn(form['properties']), key) ??
  (index === undefined ? form['additionalProperties'] : (listIn(form['prefixItems'])[index] ?? form['items']))

export const shapeAt = (shape: SchemaPart, path: readonly Segment[]): SchemaPart =>
  path.reduce((outer, step) => {
    const options = formsOf(outer).flatMap((form) => memberOf(form, step) ?? [])
    return { part: options.length > 1 ? { anyOf: options } : options[0], whole: outer.whole }
  }, shape)

const BOUNDS = ['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum']
const SIZES = ['minLength', 'maxLength', 'minItems', 'maxItems']

const numbersIn = (shape: SchemaPart, keywords: readonly string[]): number[] =>
  formsOf(shape).flatMap((form) => keywords.flatMap((keyword) => numberIn(form[keyword]) ?? []))

/** The numbers that a schema names, by what they limit. */
export const limitsOf = (shape: SchemaPart): Record<'bounds' | 'sizes' | 'steps', number[]> => ({
  bounds: numbersIn(shape, BOUNDS),
  sizes: numbersIn(shape, SIZES),
  steps: numbersIn(shape, ['multipleOf']),
})

function numberFor(form: JsonObject, whole: boolean): number {
  const [least, above, most, below] = BOUNDS.map((keyword) => numberIn(form[keyword]))
  const step = numberIn(form['multipleOf']) ?? 1
  const [low, high] = [Math.max(least ?? -Infinity, above ?? -Infinity), Math.min(most ?? Infinity, below ?? Infinity)]
  const [up, down] = [Math.ceil(low / step) * step, Math.floor(high / step) * step]
  const fits = (n: number): boolean =>
    Number.isFinite(n) && n >= low && n <= high && n !== above && n !== below && (!whole || Number.isInteger(n))
  return [step, up, up + step, down, down - step, (low + high) / 2].find(fits) ?? 0
}

/** The shortest text of the first alternative. Undefined for syntax that the library lacks, or a vast repeat. */
function textMatching(pattern: string): string | undefined {
  if (/\{\d{5}/.test(pattern) || (pattern.match(/\)\{\d\d/g) ?? []).length > 1) return undefined
  const generate = (): string => Object.assign(new RandExp(pattern), { randInt: (least: number) => least }).gen()
  return E.toUnion(E.tryCatch(generate, () => undefined))
}

function textFor({ format, pattern, minLength, maxLength }: JsonObject, filler: string): string {
  const matching = typeof pattern === 'string' ? textMatching(pattern) : undefined
  const text = matching ?? (typeof format === 'string' ? getOwn(FORMATS, format) : undefined) ?? filler
  return text.padEnd(Math.min(numberIn(minLength) ?? 0, LONGEST), text.at(-1) ?? 'a').slice(0, numberIn(maxLength))
}

function typesOf(form: JsonObject): JsonList {
  const has = (...keywords: string[]): boolean => keywords.some((keyword) => keyword in form)
  if (has('type')) return [form['type'] ?? null].flat()
  if (has('properties', 'required')) return ['object']
  return [has('items', 'prefixItems', 'minItems', 'contains') ? 'array' : has(...BOUNDS) ? 'number' : 'string']
}

/** The nth item of a list, told apart from the others where that is asked for. */
function itemFor(form: JsonObject, shape: SchemaPart, filler: string, index: number, depth: number): Json {
  const unique = form['uniqueItems'] === true
  const part = { allOf: [memberOf(form, segment(String(index))) ?? true, form['contains'] ?? true] }
  const options = listSamples({ ...shape, part }, unique ? `${index}${filler}` : filler, depth + 1)
  const [first = null] = options
  return unique ? (options[index] ?? (typeof first === 'number' ? first + index : first)) : first
}

function sampleOfType(type: Json, form: JsonObject, shape: SchemaPart, filler: string, depth: number): Json {
  if (type === 'string') return textFor(form, filler)
  if (type === 'number' || type === 'integer') return numberFor(form, type === 'integer')
  if (type === 'boolean') return true
  if (type === 'array') {
    const usual = Math.min(depth < 3 ? 1 : 0, numberIn(form['maxItems']) ?? 1)
    const length = Math.max(numberIn(form['minItems']) ?? 0, listIn(form['prefixItems']).length, usual)
    const most = depth < 3 ? 100 : 3
    return Array.from({ length: Math.min(length, most) }, (_, index) => itemFor(form, shape, filler, index, depth))
  }
  if (type !== 'object') return null
  const spare = Object.keys(objectIn(form['properties'])).slice(0, numberIn(form['minProperties']) ?? 0)
  const keys = [...listIn(form['required']), ...spare].filter((key) => typeof key === 'string')
  return Object.fromEntries(
    keys.map((key) => [key, listSamples({ ...shape, part: memberOf(form, segment(key)) }, key, depth + 1)[0] ?? null]),
  )
}

/** One value for each alternative and type, or all that an `enum` lists. `filler` stands where any text will do. */
export function listSamples(shape: SchemaPart, filler: string, depth = 0): Json[] {
  if (depth > DEEPEST) return []
  // A member takes one sample only, and null ends a schema that refers to itself.
  const forms = formsOf(shape)
  if (depth > 2 && forms.some((form) => typesOf(form).includes('null'))) return [null]
  return forms.slice(0, depth > 1 ? 1 : undefined).flatMap((form): JsonList => {
    if (form['const'] !== undefined) return [form['const']]
    if (isList(form['enum'])) return form['enum']
    return [...typesOf(form).map((type) => sampleOfType(type, form, shape, filler, depth)), ...listIn(form['examples'])]
  })
}

const PLAIN = new Set([
  ...BOUNDS,
  ...'type enum const required title description default examples $schema $comment $defs definitions'.split(' '),
])

/** Whether the schema leaves the value at a path free of all but its type, its bounds and a list of values. */
export function isPlainAt({ part, whole }: SchemaPart, [step, ...rest]: readonly Segment[]): boolean {
  if (!isObject(part)) return true
  const nests = (keyword: string): boolean => ['properties', 'additionalProperties', 'items'].includes(keyword)
  if (!step) return Object.keys(part).every((keyword) => PLAIN.has(keyword))
  if ('enum' in part || 'const' in part) return false
  return (
    Object.keys(part).every((keyword) => PLAIN.has(keyword) || nests(keyword)) &&
    isPlainAt({ part: memberOf(part, step), whole }, rest)
  )
}
