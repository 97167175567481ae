// Structured output: what a model is told of a schema, and how its reply is read. The core does the checking.
import { validatorOf } from '../../../nodes/compile/answer-schema.js'
import { type MaybeJson, isObject, type Json, type JsonObject, getOwn } from '../../../value/json.js'
import { HandlerError } from '../../handler.js'

export function parseJson(text: string): MaybeJson {
  try {
    return JSON.parse(text) as Json
  } catch {
    return undefined
  }
}

/** Providers take only an object at the root, so any other schema becomes the member `value` of one. */
const isBare = (schema: Json): schema is JsonObject => isObject(schema) && schema['type'] === 'object'

export function rootSchema(schema: Json): JsonObject {
  if (isBare(schema)) return schema
  const moved = JSON.stringify(isObject(schema) ? schema : {}, (key, value: unknown) =>
    key === '$ref' && typeof value === 'string'
      ? value.replace(/^#(?=$|\/(?!(?:\$defs|definitions)\/))/, '#/properties/value')
      : value,
  )
  const { $schema, $id, $defs, definitions, ...value } = JSON.parse(moved) as JsonObject
  const atRoot = Object.entries({ $schema, $id, $defs, definitions }).filter(([, kept]) => kept !== undefined)
  return {
    type: 'object',
    properties: { value },
    required: ['value'],
    additionalProperties: false,
    ...Object.fromEntries(atRoot),
  }
}

/** A server that does not enforce the schema lets its model put a Markdown fence around the JSON. */
function unfenced(text: string): string {
  const trimmed = text.trim()
  return trimmed.startsWith('```') && trimmed.endsWith('```') ? trimmed.slice(3, -3).replace(/^json/i, '') : trimmed
}

/** The value in a reply, or `undefined` if the reply is not JSON. */
export function valueOf(text: string, schema: Json): MaybeJson {
  const parsed = parseJson(unfenced(text))
  const isWrapped = !isBare(schema) && isObject(parsed) && getOwn(parsed, 'value') !== undefined
  return isWrapped ? getOwn(parsed, 'value') : parsed
}

/** For a reply that is not JSON, an answer that the schema refuses, so that the core's fault is `OUTPUT_INVALID`. */
export function misfitOf(text: string, schema: Json): Json {
  const { misses } = validatorOf(schema)
  const misfit = [text, null, {}].find((value) => misses(value) !== undefined)
  if (misfit !== undefined) return misfit
  throw new HandlerError(`The model's reply is not JSON: ${text}`, { code: 'OUTPUT_INVALID' })
}
