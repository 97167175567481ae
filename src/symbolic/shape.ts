// What a JSON Schema says of a value, and of each value inside it. It may allow more than the schema does, never less.
import * as E from 'fp-ts/lib/Either.js'
import { asList, resolveReferences } from '../json-schema/references.js'
import type { Field, FieldType } from '../state/field.js'
import { getOwn, isList, isObject, type Json, type JsonObject, type MaybeJson } from '../value/json.js'
import type { Segment } from '../value/path.js'

/** A part of a schema, with the means to follow its references. */
export interface Shape {
  readonly part: MaybeJson
  readonly root: MaybeJson
  readonly targetsOf: (part: JsonObject) => readonly MaybeJson[]
}

export const asObject = (found: MaybeJson): JsonObject => (isObject(found) ? found : {})

export const hasReferences = (part: Json): boolean => /"\$\w*[rR]ef"/.test(JSON.stringify(part))

const shapes = new WeakMap<JsonObject, Shape>()

export function shapeOf(schema: MaybeJson): Shape {
  const plain = { part: schema, root: schema, targetsOf: () => [] }
  if (!isObject(schema)) return plain
  function resolve(source: Json): Shape {
    const { root, targetsOf } = resolveReferences(source)
    return { part: root, root, targetsOf }
  }
  // A dialect's schema is not checked at load, so its references may be malformed.
  const shape =
    shapes.get(schema) ??
    (hasReferences(schema)
      ? E.toUnion(
          E.tryCatch(
            () => resolve(schema),
            () => plain,
          ),
        )
      : plain)
  shapes.set(schema, shape)
  return shape
}

export const toSchemaType = (type: FieldType): string => (type === 'list' ? 'array' : type)

/** What a field can hold. Null fits every type. */
export function shapeOfField({ type, schema }: Pick<Field, 'type' | 'schema'>): Shape {
  const shape = shapeOf(schema)
  if (type === 'any' || schema === false || '$ref' in asObject(schema) || 'type' in asObject(schema)) return shape
  return { ...shape, part: { type: [toSchemaType(type), 'null'], ...asObject(shape.part) } }
}

export const DEEPEST = 8
const MOST_FORMS = 16

/** Where both have a keyword, other than `properties` and `required`, only the second counts. */
function mergeForms(a: JsonObject, b: JsonObject): JsonObject {
  const [ofA, ofB] = [asObject(a['properties']), asObject(b['properties'])]
  const properties = Object.keys({ ...ofA, ...ofB }).map((key): [string, Json] => [
    key,
    { allOf: [getOwn(ofA, key) ?? true, getOwn(ofB, key) ?? true] },
  ])
  const required = [...asList(a['required']), ...asList(b['required'])]
  return {
    ...a,
    ...b,
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
  }
}

/** The alternatives of a schema, each with its references and `allOf` merged in. Whatever fits it fits one of them. */
export function listForms(shape: Shape, depth = 0): JsonObject[] {
  const { part, targetsOf } = shape
  if (!isObject(part) || depth > DEEPEST) return part === false ? [] : [{}]
  const { allOf, anyOf, oneOf, ...rest } = part
  const inner = (schema: MaybeJson): JsonObject[] => listForms({ ...shape, part: schema }, depth + 1)
  const demands = [
    ...[...targetsOf(part), ...asList(allOf)].map(inner),
    ...[anyOf, oneOf].filter(isList).map((options) => options.flatMap(inner)),
  ]
  return demands.reduce(
    (forms, options) => {
      const merged = forms.flatMap((form) => options.map((option) => mergeForms(form, option)))
      return merged.length > MOST_FORMS ? [...merged.slice(0, MOST_FORMS), rest] : merged
    },
    [rest],
  )
}

export const allowsType = ({ type }: JsonObject, wanted: string): boolean =>
  type === undefined || [type].flat().includes(wanted)

/** The schema of a form's member or item. Undefined if it has none. */
export function findMember(form: JsonObject, { key, index }: Segment): MaybeJson {
  const named = getOwn(asObject(form['properties']), key)
  if (named !== undefined) return named
  if (index !== undefined) return asList(form['prefixItems'])[index] ?? form['items']
  return 'patternProperties' in form ? undefined : form['additionalProperties']
}

/** The shape of what lies at a path, if anything does. */
export const shapeAt = (shape: Shape, path: readonly Segment[]): Shape =>
  path.reduce((outer, step) => {
    const options = listForms(outer)
      .filter((form) => allowsType(form, 'object') || (step.index !== undefined && allowsType(form, 'array')))
      .map((form) => findMember(form, step))
    // An alternative that says nothing of it goes last, so that samples come from the others first.
    const anyOf = [...options.filter((one) => one !== undefined), ...(options.includes(undefined) ? [true] : [])]
    return { ...outer, part: anyOf.length === 1 ? anyOf[0] : { anyOf } }
  }, shape)

/** The values of a form's `const` or `enum`, if it has one. */
export const listEnum = (form: JsonObject): readonly Json[] | undefined =>
  form['const'] !== undefined ? [form['const']] : isList(form['enum']) ? form['enum'] : undefined

export const readNumbers = (form: JsonObject, ...keywords: string[]): number[] =>
  keywords.map((keyword) => form[keyword]).filter((found) => typeof found === 'number')

export interface Range {
  readonly least: number
  readonly most: number
  readonly isWhole: boolean
}

/** Where a number that fits a form lies. An exclusive bound is in the range. */
export const readRange = (form: JsonObject): Range => ({
  least: Math.max(...readNumbers(form, 'minimum', 'exclusiveMinimum')),
  most: Math.min(...readNumbers(form, 'maximum', 'exclusiveMaximum')),
  isWhole: !allowsType(form, 'number'),
})

export const BOUNDS = ['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum']

const PLAIN = new Set([
  ...BOUNDS,
  ...'type enum const required title description default examples $schema $comment $defs definitions'.split(' '),
])

/** Whether the schema leaves the value at a path free of all but its type, its bounds and a list of values. */
export function isPlainAt(part: MaybeJson, [step, ...rest]: readonly Segment[]): boolean {
  if (!isObject(part)) return true
  const nests = (keyword: string): boolean => ['properties', 'additionalProperties', 'items'].includes(keyword)
  if (!step) return Object.keys(part).every((keyword) => PLAIN.has(keyword))
  const isPlain = Object.keys(part).every((keyword) => PLAIN.has(keyword) || nests(keyword))
  return isPlain && !listEnum(part) && isPlainAt(findMember(part, step), rest)
}
