// What a schema tells of a value, and of the values inside it, before there is one. It errs only towards allowing more:
// `not`, `if` and bounds are passed over.
import * as E from 'fp-ts/lib/Either.js'
import { getOwn, isList, isObject, type Json, type JsonObject, type MaybeJson } from '../value/json.js'
import { follow, type Segment } from '../value/path.js'
import { TYPES } from './assertions.js'
import { asList, entriesOf, type ResolvedSchema, resolveReferences } from './references.js'

/** One form that a value may have. */
export interface Outline {
  /** The JSON Schema types that it may have. */
  readonly types: readonly string[]
  /** The only values that it may have, if they are listed. */
  readonly values?: readonly Json[]
  /** The members that are named. */
  readonly keys: readonly string[]
  readonly description?: string
  /** The forms of a member, or of any item if no step is given. There are none if it cannot exist. */
  readonly step: (segment?: Segment) => readonly Outline[]
}

/** The subschemas that all apply to a value, once each `anyOf` and `oneOf` has been decided. */
type Conjunction = readonly JsonObject[]

/** The work of multiplying out one schema. What is left over is taken to allow anything. */
const MOST_EXPANSIONS = 200
const MOST_FORMS = 32

function expand({ targetsOf }: ResolvedSchema, schemas: readonly MaybeJson[]): Conjunction[] {
  let budget = MOST_EXPANSIONS
  const multiply = (factors: readonly Conjunction[][]): Conjunction[] =>
    factors.reduce(
      (forms, factor) =>
        forms.length * factor.length > MOST_FORMS
          ? forms.map((form) => [...form, UNDECIDED])
          : forms.flatMap((form) => factor.map((other) => [...form, ...other])),
      [[]],
    )
  function expandOne(schema: MaybeJson): Conjunction[] {
    if (!isObject(schema)) return schema === false ? [] : [[]]
    if (budget-- <= 0) return [[UNDECIDED]]
    const choices = [schema['anyOf'], schema['oneOf']].filter(isList).map((some) => some.flatMap(expandOne))
    return multiply([[[schema]], ...[...targetsOf(schema), ...asList(schema['allOf'])].map(expandOne), ...choices])
  }
  return multiply(schemas.map(expandOne))
}

/** Stands for subschemas that were not looked into, and so may evaluate any member. */
const UNDECIDED: JsonObject = { additionalProperties: true }

function findMemberSchemas({ parts }: ResolvedSchema, form: Conjunction, key: string): MaybeJson[] {
  const named = ({ properties }: JsonObject): MaybeJson => (isObject(properties) ? getOwn(properties, key) : undefined)
  const own = (part: JsonObject): MaybeJson =>
    named(part) ?? ('patternProperties' in part || part['additionalProperties'])
  const mayEvaluate = (part: JsonObject): boolean => (own(part) ?? false) !== false
  const isClosed =
    form.some((part) => part['unevaluatedProperties'] === false) && ![...form, ...parts].some(mayEvaluate)
  return isClosed ? [false] : form.map(own)
}

function findItemSchema({ prefixItems, items = true }: JsonObject, index = -1): MaybeJson {
  const tuple = asList(prefixItems)
  return index >= 0 ? (tuple[index] ?? items) : tuple.length === 0 ? items : { anyOf: [...tuple, items] }
}

function toOutline(resolved: ResolvedSchema, form: Conjunction): Outline {
  const allows = (name: string, { type = name }: JsonObject): boolean =>
    [type].flat().some((one) => one === name || (one === 'number' && name === 'integer'))
  const types = [...TYPES.keys()].filter((name) => form.every((part) => allows(name, part)))
  const values = form.map((part): MaybeJson => ('const' in part ? [part['const'] ?? null] : part['enum'])).find(isList)
  function step(segment?: Segment): Outline[] {
    const inside = [
      ...(segment && types.includes('object') ? [findMemberSchemas(resolved, form, segment.key)] : []),
      ...(types.includes('array') && (!segment || segment.index !== undefined)
        ? [form.map((part) => findItemSchema(part, segment?.index))]
        : []),
    ]
    const listed = values?.flatMap((value): readonly MaybeJson[] =>
      segment ? [follow(value, [segment])] : asList(value),
    )
    const found = listed?.filter((value) => value !== undefined)
    return (found ? [[found.length > 0 && { enum: found }]] : inside)
      .flatMap((schemas) => expand(resolved, schemas))
      .map((inner) => toOutline(resolved, inner))
  }
  return {
    types,
    values,
    keys: [...new Set(form.flatMap(({ properties }) => entriesOf(properties).map(([key]) => key)))],
    description: form.map(({ description }) => description).find((text) => typeof text === 'string'),
    step,
  }
}

/** The forms that a value which fits the schema may have. A schema that cannot be read allows anything. */
export function outlineSchema(schema: Json): readonly Outline[] {
  const resolved = E.getOrElse(() => resolveReferences(true))(E.tryCatch(() => resolveReferences(schema), String))
  return expand(resolved, [resolved.root]).map((form) => toOutline(resolved, form))
}
