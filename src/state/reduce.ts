// Reducers: spec/state.md, RED-1 to RED-7.
import * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from '../value/fault.js'
import { isList, isObject, type Json, type MaybeJson, quote } from '../value/json.js'
import { checkSize } from '../value/measure.js'
import { type Field, fits, REDUCED_TYPE, reducerFits, typeMismatch } from './field.js'

/** A field's new value, from its current value and a write. `key` names the field in messages. */
export function reduce(field: Field, current: MaybeJson, write: Json, key = 'field'): E.Either<Fault, Json> {
  const { type, reducer } = field
  if (reducer === 'replace')
    return fits(type, write) ? E.right(write) : typeMismatch('A value written to', key, type, write)
  if (write === null) return E.right(current ?? null)
  const served = REDUCED_TYPE[reducer]
  if (!fits(served, current)) return typeMismatch('The present value of', key, served, current)

  if (reducer === 'append') return E.right([...(isList(current) ? current : []), ...(isList(write) ? write : [write])])
  if (reducer === 'merge' && isObject(write)) return E.right({ ...(isObject(current) ? current : {}), ...write })
  if (reducer === 'add' && typeof write === 'number' && fits(type, write)) {
    const sum = Number(current ?? 0) + write
    if (Number.isFinite(sum)) return E.right(sum)
    return fail('LIMIT_EXCEEDED', `The sum in ${quote(key)} is too large for a number.`)
  }
  return typeMismatch('A value written to', key, type === 'any' ? served : type, write)
}

/** `reduce` for a field and a current value that no document or commit has vouched for. */
export function reduceChecked(field: Field, current: MaybeJson, write: Json): E.Either<Fault, Json> {
  const { type, reducer } = field
  if (!reducerFits(type, reducer))
    return fail('REDUCER_INVALID', `The reducer ${quote(reducer)} does not serve the type ${quote(type)}.`)
  if (!fits(type, current)) return typeMismatch('The present value of', 'field', type, current)
  return E.flatMap(reduce(field, current, write), (value) => checkSize(value, Infinity, 'field'))
}
