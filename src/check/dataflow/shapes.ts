// What is known of a value before it is made: the constants and the types that it may be, and the same of its parts.
import type { Outline } from '../../json-schema/outline.js'
import { FIELD_TYPES, type FieldType, fits, TYPE_NAMES } from '../../state/field.js'
import { describe, isList, type Json } from '../../value/json.js'
import { follow, type Segment } from '../../value/path.js'

interface Typed {
  readonly type: FieldType
  /** The members that an object is known to have. */
  readonly keys?: readonly string[]
  /** The shape of a member, or of any item if no step is given. Without this, the inside may be anything. */
  readonly step?: (segment?: Segment) => Shape
}

export type Option = { readonly value: Json } | Typed

/** A value is one of these, or else null or missing. So the empty shape is always null or missing. */
export type Shape = readonly Option[]

export const ANY: Shape = [{ type: 'any' }]

/** A shape with more options than this is taken to be anything. */
const MOST_OPTIONS = 256

export const constant = (value: Json = null): Shape => (value === null ? [] : [{ value }])

export const listOf = (items: () => Shape): Shape => [
  { type: 'list', step: (segment) => (segment && segment.index === undefined ? [] : items()) },
]

export function unite(shapes: readonly Shape[]): Shape {
  const options = shapes.flat()
  return options.length > MOST_OPTIONS ? ANY : options
}

function stepIntoOption(option: Option, segment?: Segment): Shape {
  if ('value' in option)
    return segment
      ? constant(follow(option.value, [segment]))
      : isList(option.value)
        ? option.value.flatMap((one) => constant(one))
        : []
  if (option.step) return option.step(segment)
  const hasInside = option.type === 'list' ? !segment || segment.index !== undefined : option.type === 'object'
  return hasInside || option.type === 'any' ? ANY : []
}

/** The shape of a member, or of any item if no step is given. */
export const stepInto = (shape: Shape, segment?: Segment): Shape =>
  unite(shape.map((option) => stepIntoOption(option, segment)))

export const followShape = (shape: Shape, path: readonly Segment[]): Shape =>
  path.reduce((inner, segment) => stepInto(inner, segment), shape)

export const typeOfOption = (option: Option): FieldType =>
  'type' in option ? option.type : (FIELD_TYPES.find((type) => fits(type, option.value)) ?? 'any')

const SCHEMA_TYPES: readonly (readonly [string, FieldType])[] = [
  ['string', 'string'],
  ['number', 'number'],
  ['integer', 'integer'],
  ['boolean', 'boolean'],
  ['object', 'object'],
  ['array', 'list'],
]

function fromOutline({ types, values, keys, step }: Outline): Shape {
  if (values) return values.flatMap((one) => constant(one))
  const inside = { keys, step: (segment?: Segment) => fromOutlines(step(segment)) }
  const allowed = SCHEMA_TYPES.filter(([name]) => types.includes(name))
  if (allowed.length === SCHEMA_TYPES.length) return [{ type: 'any', ...inside }]
  return allowed
    .filter(([name]) => name !== 'integer' || !types.includes('number'))
    .map(([, type]) => (type === 'object' || type === 'list' ? { type, ...inside } : { type }))
}

/** The shape of a value that fits a JSON Schema. */
export const fromOutlines = (outlines: readonly Outline[]): Shape => unite(outlines.map(fromOutline))

/** A shape as a message names it. */
export function describeShape(shape: Shape): string {
  const options = [
    ...new Set(shape.map((option) => ('value' in option ? describe(option.value) : TYPE_NAMES[option.type]))),
  ]
  return options.length > 4 ? `${options.slice(0, 4).join(', ')} or the like` : options.join(' or ')
}
