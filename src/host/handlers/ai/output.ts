// Structured output: what a model is told of a schema, and how its reply is read. The core does the checking.
import { REFINEMENT } from '../../../builder/schemas.js'
import { createValidator } from '../../../json-schema/compile.js'
import {
  canonical,
  getOwn,
  isObject,
  type Json,
  type JsonObject,
  type MaybeJson,
  pickKeys,
} from '../../../value/json.js'
import { HandlerError } from '../../handler.js'
import type { ParseJson } from '../parse-json.js'

/** Providers take only an object at the root, so any other schema becomes the member `value` of one. */
const isObjectSchema = (schema: Json): schema is JsonObject => isObject(schema) && schema['type'] === 'object'

export function toObjectSchema(given: Json): JsonObject {
  const schema = isObject(given) ? pickKeys(given, (key) => key !== REFINEMENT) : given
  if (isObjectSchema(schema)) return schema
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

/** The parts of a reply outside its think blocks. A chat template may open the first block, and a cut leaves the last open. */
export const dropThinking = (text: string): string[] =>
  text
    .replace(/^(?:(?!<think(?:ing)?>)[^])*?<\/think(?:ing)?>/i, '')
    .split(/<think(?:ing)?>[^]*?(?:<\/think(?:ing)?>|$)/i)

const between = (text: string, open: string, close: string): string =>
  text.slice(text.indexOf(open), text.lastIndexOf(close) + close.length)

const unfence = (block: string): string => block.slice(3, -3).replace(/^json/i, '')

/** A server that does not enforce the schema lets its model put words and Markdown fences around the JSON. */
function findValues(text: string, parse: ParseJson): Json[] {
  const candidates = [
    [text],
    [unfence(between(text, '```', '```'))],
    (text.match(/```[^]*?```/g) ?? []).map(unfence),
    // Brackets in prose are often no list, as in "[1]", so an object inside them is not taken either.
    /^[^{]*\[/.test(text) ? [] : [between(text, '{', '}')],
  ]
  for (const texts of candidates) {
    const values = texts.map((one) => parse(one)).filter((value) => value !== undefined)
    if (values.length > 0) return values
  }
  return []
}

/** The value in a reply, or `undefined` if it holds none, or several that differ. */
export function extractValue(text: string, schema: Json, parse: ParseJson): MaybeJson {
  const whole = parse(text)
  const values = whole === undefined ? dropThinking(text).flatMap((part) => findValues(part, parse)) : [whole]
  const [value] = new Set(values.map(canonical)).size === 1 ? values : []
  const isWrapped = !isObjectSchema(schema) && isObject(value) && getOwn(value, 'value') !== undefined
  return isWrapped ? getOwn(value, 'value') : value
}

/** For a reply that is not JSON, an answer that the schema refuses, so that the core's fault is `OUTPUT_INVALID`. */
export function makeInvalidAnswer(text: string, schema: Json): Json {
  const validate = createValidator(schema)
  const misfit = [text, null, {}].find((value) => validate(value) !== undefined)
  if (misfit !== undefined) return misfit
  throw new HandlerError(`The model's reply is not JSON: ${text}`, { code: 'OUTPUT_INVALID' })
}
