// The formula that says that a symbolic value fits a JSON Schema. A keyword that has no model here becomes a test of
// which the solver knows nothing, so it never rules a value out wrongly.
import { asObject, hasReferences, type Shape, shapeOf } from '../../symbolic/shape.js'
import { createValidator } from '../../json-schema/compile.js'
import { asList } from '../../json-schema/references.js'
import { getOwn, isList, isObject, type Json, type JsonObject, type MaybeJson, quote } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { preferComplete, unfold } from './containers.js'
import * as F from './functions.js'
import { equalsConstant } from './rules.js'
import * as V from './value.js'
import type { Value } from './value.js'

export interface SchemaContext {
  readonly shape: Shape
  /** The parts whose references are being followed. Those of one that comes again are not. */
  readonly following: readonly JsonObject[]
  readonly unfoldedItems: number
}

export const KIND_OF_SCHEMA_TYPE: Readonly<Record<string, F.Kind>> = {
  null: 'null',
  boolean: 'boolean',
  number: 'number',
  integer: 'number',
  string: 'text',
  array: 'list',
  object: 'object',
}

const validatorOf = (part: Json): ((value: MaybeJson) => boolean) => {
  const validate = createValidator(part)
  return (value) => validate(value ?? null) === undefined
}

const isSelfContained = (part: Json, { shape }: SchemaContext): boolean => part === shape.root || !hasReferences(part)

/** Whether the value fits `part`, as a function that the solver may only learn by examples. */
export function fitsUninterpreted(value: Value, part: JsonObject, context: SchemaContext, more?: S.Knowledge): Expr {
  const isAlone = isSelfContained(part, context)
  return S.call(`fits ${JSON.stringify(isAlone ? part : [part, context.shape.root])}`, 'Bool', [value.term], {
    evaluate: isAlone ? ([found]) => validatorOf(part)(found) : undefined,
    shape: { ...context.shape, part },
    obstacle: `it depends on ${quote(Object.keys(part).join(', '))} in a schema. Say the same with type, enum and bounds, or test it in a condition`,
    ...more,
  })
}

export function fitsItems(list: Value, items: Json, context: SchemaContext): Expr {
  const unfolded = unfold(list, context.unfoldedItems)
  const seen = (): Expr =>
    S.all(unfolded.items.map(({ present, item }) => S.implies(present, fitsPart(item, items, context))))
  return fitsUninterpreted(list, { items }, context, {
    axioms: (all) => [
      S.implies(V.is(list, 'list'), S.and(S.implies(all, seen()), S.implies(S.and(seen(), unfolded.complete), all))),
    ],
    preferences: () => preferComplete(unfolded),
    obstacle: undefined,
  })
}

const hasType = (value: Value, type: Json): Expr =>
  S.and(
    V.is(value, ...Object.entries(KIND_OF_SCHEMA_TYPE).flatMap(([name, kind]) => (name === type ? [kind] : []))),
    type === 'integer' ? S.isInteger(V.numberOf(value)) : S.TRUE,
  )

const isPresent = (value: Value, key: string): Expr => S.not(V.is(V.getMember(value, key), 'missing'))

const ANNOTATION =
  /^(title|description|default|examples|deprecated|readOnly|writeOnly|definitions|then|else|\$(schema|comment|defs))$/
const BOUND = /^(min|max)(Length|Items|Properties)$/
const KIND_OF_BOUND: Readonly<Record<string, F.Kind>> = { Length: 'text', Items: 'list', Properties: 'object' }

/** `undefined` for a keyword that has no model. */
function fitsKeyword(value: Value, keyword: string, part: JsonObject, context: SchemaContext): Expr | undefined {
  const setting = part[keyword] ?? null
  const inner = (schema: MaybeJson): Expr => fitsPart(value, schema ?? true, context)
  const only = (kind: F.Kind, test: () => Expr): Expr =>
    value.kinds.includes(kind) ? S.implies(V.is(value, kind), test()) : S.TRUE
  const [number, limit] = [V.numberOf(value), S.numeral(typeof setting === 'number' ? setting : 0)]
  const properties = Object.entries(asObject(part['properties']))

  const [, end, measured = ''] = BOUND.exec(keyword) ?? []
  const sized = getOwn(KIND_OF_BOUND, measured)
  if (sized) return only(sized, () => (end === 'min' ? S.lte(limit, V.sizeOf(value)) : S.lte(V.sizeOf(value), limit)))
  switch (keyword) {
    case 'type':
      return S.some([setting].flat().map((type) => hasType(value, type)))
    case 'const':
    case 'enum':
      return S.some((keyword === 'const' ? [setting] : asList(setting)).map((one) => equalsConstant(value, one, true)))
    case 'minimum':
      return only('number', () => S.lte(limit, number))
    case 'maximum':
      return only('number', () => S.lte(number, limit))
    case 'exclusiveMinimum':
      return only('number', () => S.lt(limit, number))
    case 'exclusiveMaximum':
      return only('number', () => S.lt(number, limit))
    case 'multipleOf': {
      const preferences = (): S.Preference[] => [
        { holds: S.makeInteger(S.divide(number, limit)), rank: S.RANK.realisable },
      ]
      return only('number', () => fitsUninterpreted(value, { multipleOf: setting }, context, { preferences }))
    }
    case 'pattern':
    case 'format': {
      const axioms = (fits: Expr): Expr[] =>
        keyword === 'format' && setting === 'date'
          ? [S.implies(S.and(fits, V.is(value, 'text')), F.isDate(value.term))]
          : []
      return only('text', () => fitsUninterpreted(value, { [keyword]: setting }, context, { axioms }))
    }
    case 'required':
      return only('object', () =>
        S.all(asList(setting).map((key) => isPresent(value, typeof key === 'string' ? key : ''))),
      )
    case 'properties':
      return only('object', () =>
        S.all(
          properties.map(([key, schema]) =>
            S.implies(isPresent(value, key), fitsPart(V.getMember(value, key), schema, context)),
          ),
        ),
      )
    case 'additionalProperties':
      if (setting === true) return S.TRUE
      if (setting !== false || 'patternProperties' in part) return undefined
      return only('object', () => S.eq(V.sizeOf(value), S.count(properties.map(([key]) => isPresent(value, key)))))
    case 'items':
      return 'prefixItems' in part || isList(setting)
        ? undefined
        : only('list', () => fitsItems(value, setting, context))
    case 'allOf':
      return S.all(asList(setting).map(inner))
    case 'anyOf':
      return S.some(asList(setting).map(inner))
    case 'oneOf':
      return S.eq(S.count(asList(setting).map(inner)), S.ONE)
    case 'not':
      return S.not(inner(setting))
    case 'if':
      return S.ite(inner(setting), inner(part['then']), inner(part['else']))
    case '$ref': {
      const [target] = context.following.includes(part) ? [] : context.shape.targetsOf(part)
      return target === undefined
        ? undefined
        : fitsPart(value, target, { ...context, following: [...context.following, part] })
    }
    default:
      return ANNOTATION.test(keyword) ? S.TRUE : undefined
  }
}

/** Supposes that the value is not missing. */
export function fitsPart(value: Value, part: Json, context: SchemaContext): Expr {
  if (!isObject(part)) return S.truth(part !== false)
  const known = value.cases && isSelfContained(part, context) && V.testCases([value], validatorOf(part))
  if (known) return known
  const tests = Object.keys(part).map((keyword) => fitsKeyword(value, keyword, part, context))
  const obstacle = `it depends on ${quote(Object.keys(part).find((_, at) => !tests[at]) ?? '')} in a schema. Test that in a condition`
  const rest = tests.includes(undefined) ? fitsUninterpreted(value, part, context, { obstacle }) : S.TRUE
  return S.all(tests.map((test) => test ?? rest))
}

export const fitsShape = (value: Value, shape: Shape, unfoldedItems: number): Expr =>
  fitsPart(value, shape.part ?? true, { shape, following: [], unfoldedItems })

export function fitsSchema(value: Value, schema: Json | undefined, unfoldedItems: number): Expr {
  const obstacle = "it depends on a schema's refinement, which is your code. Test the value in a condition"
  const isRefined = isObject(schema) && 'x-refinement' in schema ? S.variable('Bool', { obstacle }) : S.TRUE
  return S.and(fitsShape(value, shapeOf(schema), unfoldedItems), isRefined)
}
