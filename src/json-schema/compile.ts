// Checks a JSON Schema (2020-12) once, and gives a function that validates values against it.
import { dereference, type OutputUnit, type Schema, validate } from '@cfworker/json-schema'
import * as E from 'fp-ts/lib/Either.js'
import { messageOf } from '../value/fault.js'
import type { Json } from '../value/json.js'

/** Why a value does not fit, or `undefined` if it does. */
export type SchemaValidator = (value: Json) => string | undefined

export interface CompiledSchema {
  readonly validate: SchemaValidator
  /** What is usable but probably a mistake. Each is a whole sentence. */
  readonly warnings: readonly string[]
}

/** The validator lists each enclosing miss before the one inside it, which says most. */
const innermost = (errors: readonly OutputUnit[]): OutputUnit | undefined =>
  errors.findLast(({ keyword }) => keyword !== 'false') ?? errors[0]

function validatorOf(source: Json): {
  readonly misses: SchemaValidator
  readonly parts: Record<string, Schema | boolean>
} {
  // The validator writes to the schema, so it gets a copy.
  const schema = JSON.parse(JSON.stringify(source)) as Schema | boolean
  const parts = dereference(schema)
  function misses(value: Json): string | undefined {
    try {
      const { valid, errors } = validate(value, schema, '2020-12', parts)
      const miss = innermost(errors)
      return valid
        ? undefined
        : `${miss?.instanceLocation === '#' ? '' : `at ${miss?.instanceLocation.slice(1)}: `}${miss?.error}`
    } catch (thrown) {
      return `it could not be checked: ${messageOf(thrown)}`
    }
  }
  return { misses, parts }
}

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']
const SELF = { $ref: '#' }
const each = (keywords: string, schema: Json): [string, Json][] =>
  keywords.split(' ').map((keyword) => [keyword, schema])

// The validator takes a malformed schema in silence, or throws once a model has been paid. This finds it at load.
const WELL_FORMED: Json = {
  type: ['object', 'boolean'],
  properties: Object.fromEntries([
    ...each('type', { if: { type: 'array' }, then: { items: { enum: TYPES } }, else: { enum: TYPES } }),
    ...each(
      'items contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames not if then else',
      SELF,
    ),
    ...each('prefixItems allOf anyOf oneOf', { type: 'array', items: SELF }),
    ...each('properties $defs definitions dependentSchemas', { type: 'object', additionalProperties: SELF }),
    ...each('patternProperties', { type: 'object', additionalProperties: SELF, propertyNames: { format: 'regex' } }),
    ...each('minimum maximum exclusiveMinimum exclusiveMaximum multipleOf', { type: 'number' }),
    ...each('minLength maxLength minItems maxItems minProperties maxProperties', { type: 'integer', minimum: 0 }),
    ...each('required', { type: 'array', items: { type: 'string' } }),
    ...each('enum', { type: 'array' }),
    ...each('pattern', { type: 'string', format: 'regex' }),
    ...each('$ref format', { type: 'string' }),
  ]),
}

// Made on first use, to keep it out of the time that an import takes.
let wellFormed: SchemaValidator | undefined
const malformed: SchemaValidator = (source) => (wellFormed ??= validatorOf(WELL_FORMED).misses)(source)

/** A `Left` says why the schema cannot be used. */
export function compileJsonSchema(source: Json): E.Either<string, CompiledSchema> {
  const reason = malformed(source)
  if (reason !== undefined) return E.left(reason)
  try {
    const { misses, parts } = validatorOf(source)
    for (const part of Object.values(parts))
      if (typeof part === 'object' && typeof part.$ref === 'string' && !((part.__absolute_ref__ ?? '') in parts))
        return E.left(`$ref ${JSON.stringify(part.$ref)} leads nowhere inside it.`)
    return E.right({ validate: misses, warnings: [] })
  } catch (thrown) {
    return E.left(messageOf(thrown))
  }
}

/** For a schema from outside a document, such as a tool's, which is not checked first. */
export const createValidator = (source: Json): SchemaValidator => validatorOf(source).misses
