// What a field may hold, and a frame's first state (spec/state.md).
import type { Graph } from '../../machine/model/graph.js'
import { type Field, fieldOf, type FieldType } from '../../state/field.js'
import { shapeOfField } from '../../symbolic/shape.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { KINDS_OF_TYPE } from '../values/filters.js'
import { fitsSchema } from '../values/schema.js'
import { createUnknown } from '../values/unknowns.js'
import * as V from '../values/value.js'
import type { Value } from '../values/value.js'
import type { Execution } from './context.js'
import type { Path } from './state.js'

/** Null, and being unset, fit every type. */
export function fitsType(type: FieldType, value: Value): Expr {
  const hasKind = V.is(value, ...KINDS_OF_TYPE[type], ...(type === 'any' ? [] : ['null' as const]), 'missing')
  if (type !== 'integer' || V.rangeOf(value).isWhole) return hasKind
  const isWhole = S.or(V.isNull(value), S.and(V.is(value, 'number'), S.isInteger(V.numberOf(value))))
  return V.testCases([value], (one) => Number.isInteger(one ?? 0)) ?? isWhole
}

/** An unset field is not judged. */
export const fitsFieldSchema = ({ schema }: Field, value: Value, { bounds }: Execution): Expr =>
  schema === undefined ? S.TRUE : S.or(V.is(value, 'missing'), fitsSchema(value, schema, bounds.items))

/** Any value that a field of this type can hold. */
export function anyFieldValue({ type }: Field, obstacle?: string): Value {
  const kinds = [...new Set([...KINDS_OF_TYPE[type], 'missing', 'null'] as const)]
  const value = V.anyValue(kinds, { obstacle })
  if (type !== 'integer') return value
  const term = { ...value.term, axioms: (self: Expr) => [fitsType(type, V.opaque(self))] }
  return { ...value, term, range: { ...V.ANY_NUMBER, isWhole: true } }
}

/** A frame's first state, and whether its input is accepted. `given` is missing for a field that the input lacks. */
export function enterFrame({ schema, inputs }: Graph, given: (key: string) => Value, execution: Execution): Path {
  const checks = [...schema.fields]
    .filter(([, field]) => field.private || field.type !== 'any' || field.schema !== undefined)
    .map(([key, field]) =>
      field.private
        ? V.is(given(key), 'missing')
        : S.and(fitsType(field.type, given(key)), fitsFieldSchema(field, given(key), execution)),
    )
  const initial = V.memoise((key: string) => {
    const field = fieldOf(schema, key)
    const byDefault = V.constant(field?.default)
    if (!field || field.private) return byDefault
    return field.default === undefined
      ? given(key)
      : V.choose(V.is(given(key), 'missing'), byDefault, V.orNull(given(key)))
  })
  const present = inputs.map((key) => S.not(V.is(given(key), 'missing')))
  return { when: S.all([...checks, ...present]), state: { written: new Map(), initial } }
}

/** A first state from any input that is accepted. The unknown of each field that is read is put in `unknowns`. */
export function enterWithAnyInput(graph: Graph, execution: Execution, unknowns = new Map<string, Expr>()): Path {
  const allowed: Expr[] = []
  const given = V.memoise((key: string) => {
    const field = fieldOf(graph.schema, key)
    if (!field || field.private || key.startsWith('__')) return V.MISSING
    const mayBeMissing = !graph.inputs.includes(key)
    const unknown = createUnknown(shapeOfField(field), { mayBeMissing, unfoldedItems: execution.bounds.items })
    unknowns.set(key, unknown.variable)
    allowed.push(unknown.allowed)
    return unknown.value
  })
  // Every field that has a type or a schema is read here, so `allowed` is whole.
  const { when, state } = enterFrame(graph, given, execution)
  return { when: S.all([...allowed, when]), state }
}
