// From a Standard Schema (zod, Valibot, ArkType) to what a document can hold: a JSON Schema. What that cannot say
// travels beside the document as a predicate, which the JSON Schema names.
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec'
import * as E from 'fp-ts/lib/Either.js'
import type { Predicate } from '../nodes/define.js'
import { messageOf } from '../value/fault.js'
import { canonical, getOwn, isList, isObject, type Json, type JsonObject, pickKeys } from '../value/json.js'

/** A schema of a library that can also give its JSON Schema. */
export type TypedSchema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output> &
  StandardJSONSchemaV1<Input, Output>

/** The keyword by which a JSON Schema names its predicate. */
export const REFINEMENT = 'x-refinement'

export const isStandardSchema = (value: unknown): value is StandardSchemaV1 =>
  // ArkType's schemas are functions. What zod's `toJSONSchema` gives is a JSON Schema, with a hidden `~standard`.
  typeof value === 'function' ? '~standard' in value : isObject(value) && '~standard' in value && !('$schema' in value)

export const describeIssues = (issues: readonly StandardSchemaV1.Issue[]): string =>
  Array.from(issues, ({ path = [], message }) => {
    const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step))
    return keys.length === 0 ? message : `at /${keys.join('/')}: ${message}`
  }).join('; ')

interface ZodDefinition {
  readonly type?: string
  readonly check?: string
  readonly coerce?: boolean
  readonly pattern?: RegExp
  readonly format?: string
  readonly checks?: readonly { readonly _zod: { readonly def: ZodDefinition } }[]
}

const ZOD_TYPES =
  /^(?:string|number|boolean|null|any|unknown|enum|literal|object|record|array|tuple|union|optional|nullable|default|readonly|lazy)$/
const ZOD_CHECKS = /^(?:(?:min|max)_length|length_equals|(?:greater|less)_than|number_format)$/
const ZOD_FORMATS = /^(?:regex|email|uuid|guid|date|time|datetime|starts_with|ends_with)$/

const isCarriedCheck = ({ check, format = '', pattern }: ZodDefinition): boolean =>
  check === undefined || ZOD_CHECKS.test(check) || (ZOD_FORMATS.test(format) && /^u?$/.test(pattern?.flags ?? '-'))

function throwNotCarried(): never {
  throw new Error('JSON Schema cannot carry this.')
}

interface ZodPart {
  readonly zodSchema: { readonly _zod: { readonly def: ZodDefinition } }
  readonly jsonSchema: { pattern?: string }
}

const listChecks = ({ zodSchema: { _zod } }: ZodPart): ZodDefinition[] => [
  _zod.def,
  ...(_zod.def.checks ?? []).map((check) => check._zod.def),
]

/** zod leaves a refinement out in silence, so each part is held against those that it is known to convert whole. */
function throwUnlessCarried(part: ZodPart): void {
  const { type = '', coerce } = part.zodSchema._zod.def
  if (!ZOD_TYPES.test(type) || coerce || !listChecks(part).every(isCarriedCheck)) throwNotCarried()
}

/** zod writes `/a/i` as `a`, which would refuse what the schema takes. */
function dropFlaggedPattern(part: ZodPart): void {
  if (listChecks(part).some(({ pattern }) => /[ims]/.test(pattern?.flags ?? ''))) delete part.jsonSchema.pattern
}

function throwIfNoJson({ valibotSchema: { type } }: { readonly valibotSchema: { readonly type: string } }): void {
  if (/^(?:date|bigint|map|set|blob|file|function|promise|symbol|instance)$/.test(type))
    throw new Error(`JSON Schema has no ${type}.`)
}

/** ArkType asks what to write for each part that JSON Schema lacks. A check can be left to the refinement; a `Date` cannot. */
function keepBaseOfCheck({ code, base }: { readonly code: string; readonly base: unknown }): unknown {
  if (/^(?:predicate|pattern|morph)/.test(code)) return base
  throw new Error(`JSON Schema has no ${code}.`)
}

/** Each library's options for a conversion that throws rather than leave a check out, and for one that leaves it out. */
const CONVERSIONS: Readonly<Record<string, Readonly<Record<'strict' | 'lenient', Record<string, unknown>>>>> = {
  zod: { strict: { override: throwUnlessCarried }, lenient: { override: dropFlaggedPattern } },
  valibot: { strict: { errorMode: 'throw' }, lenient: { errorMode: 'ignore', overrideSchema: throwIfNoJson } },
  arktype: { strict: { fallback: throwNotCarried }, lenient: { fallback: keepBaseOfCheck } },
}

/** A run stores a value as it is given, so a member that the library would fill in must be given. */
function requireDefaulted(_: string, part: Json): Json {
  if (!isObject(part) || part['type'] !== 'object' || !isObject(part['properties'])) return part
  const { properties, required } = part
  const defaulted = Object.entries(properties).flatMap(([key, one]) => (isObject(one) && 'default' in one ? key : []))
  return defaulted.length === 0
    ? part
    : { ...part, required: [...new Set([...(isList(required) ? required : []), ...defaulted])] }
}

function convert(schema: TypedSchema, how: 'strict' | 'lenient'): E.Either<string, JsonObject> {
  const { jsonSchema, vendor } = schema['~standard']
  const options = { target: 'draft-2020-12', libraryOptions: getOwn(CONVERSIONS, vendor)?.[how] }
  return E.tryCatch(() => {
    // For a transform, whose result a run would not store, `output` throws or has another type.
    const [input, output] = [jsonSchema.input(options), jsonSchema.output(options)]
    if (String(input['type']) !== String(output['type'])) throw new Error('It is a transform.')
    const converted = JSON.parse(JSON.stringify(input), requireDefaulted) as JsonObject
    return pickKeys(converted, (key) => key !== '$schema')
  }, messageOf)
}

/** Whether parsing left the value as it was, but for dropping members that the schema does not know. */
function isUnchanged(given: Json | undefined, parsed: unknown): boolean {
  if (isList(parsed))
    return isList(given) && given.length === parsed.length && parsed.every((item, at) => isUnchanged(given[at], item))
  if (!isObject(parsed)) return parsed === given
  return isObject(given) && Object.entries(parsed).every(([key, inner]) => isUnchanged(getOwn(given, key), inner))
}

/** Gives `''` if the value fits, and otherwise why it does not. */
const toRefinement =
  (schema: StandardSchemaV1): Predicate =>
  ({ value = null }) => {
    // A run's values are frozen, and some libraries parse in place.
    const result = schema['~standard'].validate(JSON.parse(JSON.stringify(value)))
    if ('then' in result) {
      result.then(undefined, () => undefined)
      return 'its schema threw or is asynchronous. Make an asynchronous check in a function node.'
    }
    if (result.issues) return describeIssues(result.issues)
    return isUnchanged(value, result.value)
      ? ''
      : `its schema would change it to ${canonical(result.value as Json)}, and a run stores values as they are given.`
  }

export interface ConvertedSchema {
  readonly jsonSchema: JsonObject
  /** Absent if the JSON Schema says all. */
  readonly refinement?: Predicate
}

/** A `Left` says why the schema cannot be used. */
export function convertSchema(schema: StandardSchemaV1): E.Either<string, ConvertedSchema> {
  const { vendor } = schema['~standard']
  if (!('jsonSchema' in schema['~standard']))
    return E.left(
      vendor === 'valibot'
        ? 'Wrap a Valibot schema in toStandardJsonSchema, from @valibot/to-json-schema.'
        : `This schema of ${vendor} cannot give its JSON Schema. Use zod 4.2 or later (not zod/mini), ArkType, or a JSON Schema.`,
    )
  const typed = schema as TypedSchema
  // ArkType converts a morph such as `trim` without a word, though its `expression` shows the arrow.
  const mayBeExact =
    Object.hasOwn(CONVERSIONS, vendor) && !('expression' in schema && String(schema.expression).includes('=>'))
  const exact = mayBeExact ? convert(typed, 'strict') : undefined
  if (exact && E.isRight(exact)) return E.right({ jsonSchema: exact.right })
  const partial = convert(typed, 'lenient')
  return E.isRight(partial)
    ? E.right({ jsonSchema: partial.right, refinement: toRefinement(schema) })
    : E.left(
        `A run holds only JSON, as it was given. Convert the value in a function node. ${vendor} says: ${partial.left}`,
      )
}
