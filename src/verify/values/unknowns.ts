// The unknowns of a run: fields of the input, and answers. A schema often leaves few values for one, or for a member of
// one. These become its cases, on which every filter and rule is exact.
import { asList } from '../../json-schema/references.js'
import { getOwn, isList, isObject, type Json, type JsonObject, type MaybeJson } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { hasIndex } from './containers.js'
import * as F from './functions.js'
import { equalsConstant } from './rules.js'
import { asObject, fitsItems, fitsPart, KIND_OF_SCHEMA_TYPE, resolveReference, type SchemaContext } from './schema.js'
import * as V from './value.js'
import type { Value } from './value.js'

const MOST_INTEGERS = 16

function listKinds({ type }: JsonObject): readonly F.Kind[] {
  const types = [type].flat()
  const named = Object.entries(KIND_OF_SCHEMA_TYPE).flatMap(([name, kind]) => (types.includes(name) ? [kind] : []))
  return named.length > 0 ? [...new Set(named)] : V.JSON_KINDS
}

function listValuesOfType(type: MaybeJson, { minimum, maximum }: JsonObject): Json[] | undefined {
  if (type === 'null' || type === 'boolean') return type === 'null' ? [null] : [false, true]
  if (type !== 'integer' || typeof minimum !== 'number' || typeof maximum !== 'number') return undefined
  const [least, length] = [Math.ceil(minimum), Math.floor(maximum) - Math.ceil(minimum) + 1]
  const isFew = length <= MOST_INTEGERS && Number.isSafeInteger(least * 2)
  return isFew ? Array.from({ length }, (_, at) => least + at + 0) : undefined
}

/** A value that is equal to it could print its keys in another order. */
const hasKeyOrder = (value: Json): boolean =>
  (isList(value) || isObject(value)) &&
  ((isObject(value) && Object.keys(value).length > 1) || Object.values(value).some(hasKeyOrder))

/** A few values among which are all that fit, if there are such. */
function listValues(part: JsonObject): readonly Json[] | undefined {
  const listed = 'const' in part ? [part['const'] ?? null] : part['enum']
  if (isList(listed)) return listed.some(hasKeyOrder) ? undefined : listed
  const byType = [part['type']].flat().map((type) => listValuesOfType(type, part))
  return byType.includes(undefined) ? undefined : byType.flatMap((values) => values ?? [])
}

function readRange({ type, minimum, maximum, exclusiveMinimum, exclusiveMaximum }: JsonObject): V.Range {
  const numbers = (...bounds: MaybeJson[]): number[] => bounds.filter((bound) => typeof bound === 'number')
  const [least, most] = [
    Math.max(...numbers(minimum, exclusiveMinimum)),
    Math.min(...numbers(maximum, exclusiveMaximum)),
  ]
  const types = [type].flat()
  const isWhole = types.includes('integer') && !types.includes('number')
  return (isWhole ? Math.ceil(least) : least) <= most ? { least, most, isWhole } : V.ANY_NUMBER
}

function splitIntoCases(term: Expr, values: readonly MaybeJson[]): Value {
  const distinct = [...new Map(values.map((value) => [JSON.stringify(value), value])).values()]
  const whole = V.opaque(term)
  const tests = distinct
    .slice(1)
    .map((value = null) => (value === null ? V.is(whole, 'null') : equalsConstant(whole, value, true)))
  return V.fromCases(distinct.map((value, at) => ({ value, when: tests[at - 1] ?? S.not(S.some(tests)) })))
}

function narrow(term: Expr, part: MaybeJson, mayBeMissing: boolean, context: SchemaContext): Value {
  const absent = mayBeMissing ? (['missing'] as const) : []
  if (!isObject(part)) return V.opaque(term, [...absent, ...V.JSON_KINDS])
  const resolved = part['$ref'] === undefined ? undefined : resolveReference(part['$ref'], context)
  if (resolved) return narrow(term, resolved[0], mayBeMissing, resolved[1])
  const values = listValues(part)
  if (values?.length) return splitIntoCases(term, mayBeMissing ? [undefined, ...values] : values)

  const { items, maxItems } = part
  const properties = asObject(part['properties'])
  const isClosed = part['additionalProperties'] === false && !('patternProperties' in part)
  const member = V.memoise((key: string) => {
    const schema = getOwn(properties, key)
    if (schema === undefined && isClosed) return V.MISSING
    return narrow(F.memberOf(term, F.toKey(key)), schema, !asList(part['required']).includes(key), context)
  })
  const item = V.memoiseItems((index) => {
    if (items === undefined || isList(items) || 'prefixItems' in part)
      return V.opaque(F.itemOf(term, index), V.JSON_KINDS)
    // What the schema says of all items is said of this one, wherever it lies.
    const whole = V.opaque(term)
    const applies = S.and(fitsItems(whole, items, context), hasIndex(whole, index), S.isInteger(index))
    const found = F.itemOf(term, index, (self) => [S.implies(applies, fitsPart(V.opaque(self), items, context))])
    return narrow(found, items, false, context)
  })
  const kinds = [...absent, ...listKinds(part)]
  return { term, kinds, member, item, range: readRange(part), ...(typeof maxItems === 'number' && { maxItems }) }
}

export interface Unknown {
  /** What the solver chooses. */
  readonly variable: Expr
  /** Says that the choice is allowed. `value` means something only where this holds. */
  readonly allowed: Expr
  readonly value: Value
}

/** A new unknown that fits a schema, or is missing if it may be. */
export function createUnknown(
  schema: Json | undefined,
  {
    mayBeMissing = false,
    unfoldedItems,
    obstacle,
  }: { mayBeMissing?: boolean; unfoldedItems: number; obstacle?: string },
): Unknown {
  const whole = V.anyValue(mayBeMissing ? F.KINDS : V.JSON_KINDS, { obstacle })
  const context = { root: schema ?? true, following: [], unfoldedItems }
  const allowed = S.or(V.is(whole, 'missing'), fitsPart(whole, context.root, context))
  return { variable: whole.term, allowed, value: narrow(whole.term, schema, mayBeMissing, context) }
}
