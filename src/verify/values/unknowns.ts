// The unknowns of a run: fields of the input, and answers. A schema often leaves few values for one, or for a member of
// one. These become its cases, on which every filter and rule is exact.
import { asList } from '../../json-schema/references.js'
import { allowsType, listEnum, listForms, readNumbers, readRange, type Shape, shapeAt } from '../../symbolic/shape.js'
import { isList, isObject, type Json, type JsonObject, type MaybeJson } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { hasIndex } from './containers.js'
import * as F from './functions.js'
import { equalsConstant } from './rules.js'
import { fitsItems, fitsPart, fitsShape, KIND_OF_SCHEMA_TYPE } from './schema.js'
import * as V from './value.js'
import type { Value } from './value.js'

const MOST_INTEGERS = 16

function listValuesOfType(type: MaybeJson, form: JsonObject): Json[] | undefined {
  if (type === 'null' || type === 'boolean') return type === 'null' ? [null] : [false, true]
  const { least, most } = readRange(form)
  const [first, length] = [Math.ceil(least), Math.floor(most) - Math.ceil(least) + 1]
  const isFew = type === 'integer' && length <= MOST_INTEGERS && Number.isSafeInteger(first * 2)
  return isFew ? Array.from({ length }, (_, at) => first + at + 0) : undefined
}

/** A value that is equal to it could print its keys in another order. */
const hasKeyOrder = (value: Json): boolean =>
  (isList(value) || isObject(value)) &&
  ((isObject(value) && Object.keys(value).length > 1) || Object.values(value).some(hasKeyOrder))

/** A few values among which are all that fit, if there are such. */
function listValues(form: JsonObject): readonly Json[] | undefined {
  const listed = listEnum(form)
  if (listed) return listed.some(hasKeyOrder) ? undefined : listed
  return flattenAll([form['type']].flat().map((type) => listValuesOfType(type, form)))
}

const flattenAll = (lists: readonly (readonly Json[] | undefined)[]): Json[] | undefined =>
  lists.includes(undefined) ? undefined : lists.flatMap((values) => values ?? [])

function splitIntoCases(term: Expr, values: readonly MaybeJson[]): Value {
  const distinct = [...new Map(values.map((value) => [JSON.stringify(value), value])).values()]
  const whole = V.opaque(term)
  const tests = distinct
    .slice(1)
    .map((value = null) => (value === null ? V.is(whole, 'null') : equalsConstant(whole, value, true)))
  return V.fromCases(distinct.map((value, at) => ({ value, when: tests[at - 1] ?? S.not(S.some(tests)) })))
}

/** The schema of every item, if a form has one. */
const findItems = ({ items, prefixItems }: JsonObject): Json =>
  prefixItems !== undefined || items === undefined || isList(items) ? true : items

/** A term, with what follows from its fitting a shape. */
function narrow(term: Expr, shape: Shape, mayBeMissing: boolean, unfoldedItems: number): Value {
  const forms = listForms(shape)
  const values = flattenAll(forms.map(listValues))
  if (values) return splitIntoCases(term, mayBeMissing ? [undefined, ...values] : values)

  const formsOf = (...types: string[]): JsonObject[] =>
    forms.filter((form) => types.some((type) => allowsType(form, type)))
  const kinds = Object.entries(KIND_OF_SCHEMA_TYPE).flatMap(([type, kind]) => (formsOf(type).length > 0 ? [kind] : []))
  const member = V.memoise((key: string) => {
    const isRequired = formsOf('object').every((form) => asList(form['required']).includes(key))
    return narrow(F.memberOf(term, F.toKey(key)), shapeAt(shape, [{ key }]), !isRequired, unfoldedItems)
  })
  const item = V.memoiseItems((index) => {
    const [whole, context] = [V.opaque(term), { shape, following: [], unfoldedItems }]
    const schemas = formsOf('array').map(findItems)
    // What a schema says of all items is said of this one, wherever it lies.
    const describe = (self: Expr, items: Json): Expr =>
      S.implies(
        S.and(fitsItems(whole, items, context), hasIndex(whole, index), S.isInteger(index)),
        fitsPart(V.opaque(self), items, context),
      )
    const found = F.itemOf(term, index, (self) => schemas.filter(isObject).map((items) => describe(self, items)))
    return narrow(found, { ...shape, part: { anyOf: schemas } }, false, unfoldedItems)
  })
  const ranges = formsOf('number', 'integer')
    .map(readRange)
    .filter(({ least, most }) => least <= most)
  return {
    term,
    kinds: [...new Set([...(mayBeMissing ? (['missing'] as const) : []), ...kinds])],
    member,
    item,
    range: ranges.reduce(V.uniteRanges, ranges[0] ?? V.ANY_NUMBER),
    maxItems: Math.max(0, ...formsOf('array').map((form) => Math.min(...readNumbers(form, 'maxItems')))),
  }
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
  shape: Shape,
  {
    mayBeMissing = false,
    unfoldedItems,
    obstacle,
  }: { mayBeMissing?: boolean; unfoldedItems: number; obstacle?: string },
): Unknown {
  const whole = V.anyValue(mayBeMissing ? F.KINDS : V.JSON_KINDS, { obstacle })
  const allowed = S.or(V.is(whole, 'missing'), fitsShape(whole, shape, unfoldedItems))
  return { variable: whole.term, allowed, value: narrow(whole.term, shape, mayBeMissing, unfoldedItems) }
}
