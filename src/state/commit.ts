import * as E from 'fp-ts/lib/Either.js'
import { abort, catchFault, fail, type Fault, faultOf } from '../value/fault.js'
import { describe, type MaybeJson, isList, isObject, type Json, getOwn, quote } from '../value/json.js'
import { checkMeasure, type Measure, freezeAndMeasure, sealWithin } from '../value/measure.js'
import { suggest } from '../value/suggest.js'
import {
  type Field,
  fieldOf,
  type FieldType,
  fits,
  REDUCED_TYPE,
  reducerFits,
  type Schema,
  TYPE_NAMES,
} from './field.js'
import { type Container, extend, grow, measureGrown, openStore, publish, replace, type Store } from './store.js'

export interface Write {
  readonly key: string
  readonly value: Json
  /** Replaces the field's value, whatever its reducer. */
  readonly reset?: boolean
}

/** What one node wrote in a step. */
export interface Writer {
  readonly node: string
  readonly writes: readonly Write[]
}

/** All of a step's writes to one field: it is to hold `base`, extended by `more`. */
interface Change {
  node: string
  replaced: boolean
  base: MaybeJson
  more?: Container
  measure?: Measure
}

function expectType(type: FieldType, value: MaybeJson, what: string, key: string): void {
  if (!fits(type, value))
    abort('TYPE_MISMATCH', `${what} ${quote(key)} must be ${TYPE_NAMES[type]}; found ${describe(value)}.`)
}

function reduceInto(change: Change, { type, reducer }: Field, { key, value }: Write): void {
  if (value === null) return
  expectType(REDUCED_TYPE[reducer], change.base, 'The present value of', key)
  if (reducer === 'append') {
    const items = isList(value) ? value : [value]
    change.more = change.more ? extend(change.more, items) : items.concat()
    return
  }
  expectType(type === 'any' ? REDUCED_TYPE[reducer] : type, value, 'A value written to', key)
  if (isObject(value)) change.more = extend(change.more ?? {}, value)
  else change.base = Number(change.base ?? 0) + Number(value)
  if (change.base === Infinity || change.base === -Infinity)
    abort('LIMIT_EXCEEDED', `The sum in ${quote(key)} is too large for a number.`)
}

function plan(changes: Map<string, Change>, store: Store, schema: Schema, node: string, write: Write): void {
  const { key, value } = write
  const declared =
    fieldOf(schema, key) ??
    abort('FIELD_UNKNOWN', `The state has no field ${quote(key)}.${suggest(key, schema.fields.keys())}`)
  const field: Field = schema.lax ? { ...declared, type: 'any' } : declared
  const replaces = write.reset === true || field.reducer === 'replace'
  const change = changes.get(key) ?? { node, replaced: false, base: getOwn(store.current, key) }
  if (change.node !== node && (replaces || change.replaced)) {
    const advice = 'Give the field a reducer, or write two fields.'
    abort('WRITE_CONFLICT', `${quote(change.node)} and ${quote(node)} both write ${quote(key)} in one step. ${advice}`)
  }
  changes.set(key, change)
  // Freezing the value now keeps it from changing if it is a list that this very step extends.
  if (typeof value === 'object') freezeAndMeasure(value)
  if (!replaces) return reduceInto(change, field, write)
  expectType(field.type, value, 'A value written to', key)
  change.replaced = true
  change.base = value
  change.more = undefined
}

/** A replacement or a sum. Comparing with the old value instead would cost the whole length of an equal text. */
const setsValue = ({ replaced, base }: Change): boolean => replaced || typeof base === 'number'

const containerOf = ({ base }: Change, more: Container): Container =>
  typeof base === 'object' && base !== null ? base : Object.freeze(isList(more) ? [] : {})

/** Folds a step's writes into the store, in order, all or nothing. A fault names the node whose write was refused. */
export function commit(
  store: Store,
  schema: Schema,
  writers: readonly Writer[],
  maxSize: number,
): E.Either<Fault, void> {
  const changes = new Map<string, Change>()
  let blamed = ''
  try {
    for (const { node, writes } of writers) {
      blamed = node
      for (const write of writes) plan(changes, store, schema, node, write)
    }
    for (const [key, change] of changes) {
      blamed = change.node
      const { base, more } = change
      if (more) checkMeasure((change.measure = measureGrown(store, key, containerOf(change, more), more)), maxSize, key)
      else if (setsValue(change)) sealWithin(base ?? null, maxSize, key)
    }
  } catch (thrown) {
    return E.left({ ...faultOf(thrown, 'TYPE_MISMATCH'), node: blamed })
  }
  for (const [key, change] of changes) {
    const { base, more, measure } = change
    if (more && measure) grow(store, key, containerOf(change, more), more, measure)
    else if (setsValue(change)) replace(store, key, base ?? null)
  }
  return E.right(undefined)
}

/** One write to one field, by the same path as a step's. A field that stays unset gives null. */
export function reduce(field: Field, current: MaybeJson, write: Json): E.Either<Fault, Json> {
  const { type, reducer } = field
  if (!reducerFits(type, reducer))
    return fail('REDUCER_INVALID', `The reducer ${quote(reducer)} does not serve the type ${quote(type)}.`)
  return catchFault('TYPE_MISMATCH', () => {
    expectType(type, current, 'The present value of', 'field')
    const store = openStore(current === undefined ? {} : { field: current })
    const schema = { fields: new Map([['field', field]]), open: false }
    const result = commit(store, schema, [{ node: '', writes: [{ key: 'field', value: write }] }], Infinity)
    return E.isLeft(result) ? fail(result.left.code, result.left.message) : E.right(publish(store)['field'] ?? null)
  })
}
