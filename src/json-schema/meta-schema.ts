import type { Json } from '../value/json.js'
import { TYPES } from './assertions.js'

const TYPE_NAMES = [...TYPES.keys()]
const SELF = { $ref: '#' }
const each = (keywords: string, schema: Json): [string, Json][] =>
  keywords.split(' ').map((keyword) => [keyword, schema])

/** The schema of schemas. Validation passes over a malformed keyword in silence, so this finds it at load. */
export const WELL_FORMED: Json = {
  type: ['object', 'boolean'],
  properties: Object.fromEntries([
    ...each('type', { if: { type: 'array' }, then: { items: { enum: TYPE_NAMES } }, else: { enum: TYPE_NAMES } }),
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
