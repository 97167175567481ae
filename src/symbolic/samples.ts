// Values that fit a JSON Schema. They are only proposals: the node that asked judges each one.
import * as E from 'fp-ts/lib/Either.js'
import RandExp from 'randexp'
import { asList } from '../json-schema/references.js'
import { getOwn, type Json, type JsonList, type JsonObject } from '../value/json.js'
import { segment } from '../value/path.js'
import {
  asObject,
  BOUNDS,
  DEEPEST,
  findMember,
  listEnum,
  listForms,
  readNumbers,
  readRange,
  type Shape,
} from './shape.js'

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

function numberFor(form: JsonObject, isWhole: boolean): number {
  const { least, most } = readRange(form)
  const [step = 1] = readNumbers(form, 'multipleOf')
  const excluded = readNumbers(form, 'exclusiveMinimum', 'exclusiveMaximum')
  const [up, down] = [Math.ceil(least / step) * step, Math.floor(most / step) * step]
  const fits = (n: number): boolean =>
    Number.isFinite(n) && n >= least && n <= most && !excluded.includes(n) && (!isWhole || Number.isInteger(n))
  return [step, up, up + step, down, down - step, (least + most) / 2].find(fits) ?? 0
}

/** The shortest text of the first alternative. Undefined for syntax that the library lacks, or a vast repeat. */
function textMatching(pattern: string): string | undefined {
  if (/\{\d{5}/.test(pattern) || (pattern.match(/\)\{\d\d/g) ?? []).length > 1) return undefined
  const generate = (): string => Object.assign(new RandExp(pattern), { randInt: (least: number) => least }).gen()
  return E.toUnion(E.tryCatch(generate, () => undefined))
}

function textFor(form: JsonObject, filler: string): string {
  const { format, pattern } = form
  const [[least = 0], [most]] = [readNumbers(form, 'minLength'), readNumbers(form, 'maxLength')]
  const matching = typeof pattern === 'string' ? textMatching(pattern) : undefined
  const text = matching ?? (typeof format === 'string' ? getOwn(FORMATS, format) : undefined) ?? filler
  return text.padEnd(Math.min(least, LONGEST), text.at(-1) ?? 'a').slice(0, most)
}

function typesOf(form: JsonObject): JsonList {
  const has = (...keywords: string[]): boolean => keywords.some((keyword) => keyword in form)
  if (has('type')) return [form['type'] ?? null].flat()
  if (has('properties', 'required')) return ['object']
  return [has('items', 'prefixItems', 'minItems', 'contains') ? 'array' : has(...BOUNDS) ? 'number' : 'string']
}

/** The nth item of a list, told apart from the others where that is asked for. */
function itemFor(form: JsonObject, shape: Shape, filler: string, index: number, depth: number): Json {
  const unique = form['uniqueItems'] === true
  const part = { allOf: [findMember(form, segment(String(index))) ?? true, form['contains'] ?? true] }
  const options = listSamples({ ...shape, part }, unique ? `${index}${filler}` : filler, depth + 1)
  const [first = null] = options
  return unique ? (options[index] ?? (typeof first === 'number' ? first + index : first)) : first
}

function sampleOfType(type: Json, form: JsonObject, shape: Shape, filler: string, depth: number): Json {
  if (type === 'string') return textFor(form, filler)
  if (type === 'number' || type === 'integer') return numberFor(form, type === 'integer')
  if (type === 'boolean') return true
  if (type === 'array') {
    const usual = Math.min(depth < 3 ? 1 : 0, ...readNumbers(form, 'maxItems'))
    const length = Math.max(...readNumbers(form, 'minItems'), asList(form['prefixItems']).length, usual)
    const most = depth < 3 ? 100 : 3
    return Array.from({ length: Math.min(length, most) }, (_, index) => itemFor(form, shape, filler, index, depth))
  }
  if (type !== 'object') return null
  const spare = Object.keys(asObject(form['properties'])).slice(0, readNumbers(form, 'minProperties')[0] ?? 0)
  const keys = [...asList(form['required']), ...spare].filter((key) => typeof key === 'string')
  return Object.fromEntries(
    keys.map((key) => [
      key,
      listSamples({ ...shape, part: findMember(form, segment(key)) }, key, depth + 1)[0] ?? null,
    ]),
  )
}

/** One value for each alternative and type, or all that an `enum` lists. `filler` stands where any text will do. */
export function listSamples(shape: Shape, filler: string, depth = 0): Json[] {
  if (depth > DEEPEST) return []
  // A member takes one sample only, and null ends a schema that refers to itself.
  const forms = listForms(shape)
  if (depth > 2 && forms.some((form) => typesOf(form).includes('null'))) return [null]
  return forms
    .slice(0, depth > 1 ? 1 : undefined)
    .flatMap(
      (form): JsonList =>
        listEnum(form) ?? [
          ...typesOf(form).map((type) => sampleOfType(type, form, shape, filler, depth)),
          ...asList(form['examples']),
        ],
    )
}
