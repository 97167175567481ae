// What the analysers ask of a term, so that none of them walks or evaluates templates anew.
import * as E from 'fp-ts/lib/Either.js'
import type { FieldType } from '../state/field.js'
import { compileReference, NO_LOCALS } from '../template/compile.js'
import { defineFilter, type Filter } from '../template/filter.js'
import { nativeLanguage } from '../template/language.js'
import type { Reference } from '../template/syntax.js'
import { fail, type Fault } from '../value/fault.js'
import { isObject, type Json, type JsonObject, type MaybeJson } from '../value/json.js'
import { print } from '../value/print.js'
import { follow, takeStep } from '../value/path.js'
import type { Call, Lookup, ReadFact, Term } from './facts.js'

/** The name of the call that stands for a step in brackets. No filter can be written with it. */
export const STEP = '[]'

export const stepFilter: Filter = defineFilter(['value'], {
  takes: ['list', 'object'],
  gives: 'any',
  apply: takeStep,
})

/** The terms directly inside a term. Those of a reference are its arguments, computed steps and `each` templates. */
export function subterms(term: Term): readonly Term[] {
  switch (term.kind) {
    case 'state':
    case 'local':
      return term.filters.flatMap(({ args, body }) => (body ? [body] : args))
    case 'text':
      return term.parts
    case 'list':
      return term.items
    case 'object':
      return term.members.map(([, member]) => member)
    case 'constant':
    case 'unknown':
      return []
  }
}

/** The members of an object, if they are known before it runs. */
export function listMembers(term: Term | undefined): readonly (readonly [string, Term])[] | undefined {
  if (term?.kind === 'object') return term.members
  if (term?.kind !== 'constant' || !isObject(term.value)) return undefined
  return Object.entries(term.value).map(([key, value]) => [key, { kind: 'constant', value }])
}

/** Every reference in a term, at any depth, but for the `item` and `index` that an `each` binds. */
export function lookupsIn(term: Term): Lookup[] {
  const found: Lookup[] = []
  function collect(inner: Term): void {
    if ((inner.kind === 'state' || inner.kind === 'local') && !inner.bound) found.push(inner)
    subterms(inner).forEach(collect)
  }
  collect(term)
  return found
}

const isBuiltInIf = (call: Call | undefined): boolean => call?.name === 'if' && call.filter?.from === 'argument'

/** Whether a term is that same path, with no filter: `a | default(a)` is the way to say that `a` may be unset. */
const readsSamePath = (term: Term, { path }: Lookup): term is Lookup =>
  term.kind === 'state' &&
  term.filters.length === 0 &&
  term.path.length === path.length &&
  term.path.every(({ key }, at) => key === path[at]?.key)

/** The fields that a term reads. A read allows for an unset field if it has a `default`, or is tested by `if`. */
export function readsIn(term: Term): ReadFact[] {
  const lookups = lookupsIn(term).filter(({ kind }) => kind === 'state')
  const tested = new Set<Lookup>()
  for (const lookup of lookups) {
    const call = lookup.filters.find(({ name }) => name !== STEP)
    const [then] = call?.args ?? []
    if (then && call?.name === 'default' && readsSamePath(then, lookup)) tested.add(then)
    if (!then || !isBuiltInIf(call)) continue
    // In `nick | if(nick)`, the second read matters only when the first has found the field.
    for (const read of [lookup, ...lookupsIn(then)]) if (read.path[0]?.key === lookup.path[0]?.key) tested.add(read)
  }
  return lookups.map((lookup) => ({
    ...lookup,
    optional: tested.has(lookup) || lookup.filters.some(({ name }) => name === 'default'),
  }))
}

/**
 * A term's value on a state and on locals, which for a term inside an `each` include `item` and `index`.
 * Filters run as they do in a run; texts print as the native dialect's do. An `unknown` term gives a `Left`.
 */
export function evaluateTerm(term: Term, state: JsonObject, locals = NO_LOCALS): E.Either<Fault, MaybeJson> {
  const combine = (make: (values: readonly Json[]) => Json): E.Either<Fault, Json> =>
    E.map((values: readonly MaybeJson[]) => make(values.map((value) => value ?? null)))(
      E.traverseArray((inner: Term) => evaluateTerm(inner, state, locals))(subterms(term)),
    )
  switch (term.kind) {
    case 'constant':
      return E.right(term.value)
    case 'unknown':
      return fail('TYPE_MISMATCH', 'The value is not known before a run.')
    case 'text':
      return combine((values) => values.map(print).join(''))
    case 'list':
      return combine((values) => values)
    case 'object':
      return combine((values) => Object.fromEntries(term.members.map(([key], at) => [key, values[at] ?? null])))
    case 'state':
    case 'local':
      return term.filters.reduce<E.Either<Fault, MaybeJson>>(
        (value, call) => (E.isLeft(value) ? value : call.evaluate(value.right)(state, locals)),
        E.right(follow(term.kind === 'state' ? state : locals, term.path)),
      )
  }
}

const readAt = (key: string): Reference => ({ kind: 'reference', path: [{ key }], filters: [], start: 0, end: 0 })

/** A call's result on a value and on the values of its arguments. An `each` reads more than those: use its `evaluate`. */
export function applyCall(
  { name, filter, body }: Pick<Call, 'name' | 'filter' | 'body'>,
  value: MaybeJson,
  args: readonly MaybeJson[],
): E.Either<Fault, MaybeJson> {
  if (!filter || body) return fail('TYPE_MISMATCH', `The result of "${name}" does not follow from its arguments.`)
  const call = { name, args: args.map((_, at) => readAt(`a${at}`)), start: 0, end: 0 }
  const language = { ...nativeLanguage, filters: new Map([[name, filter]]) }
  const given = Object.fromEntries(args.map((argument, at) => [`a${at}`, argument ?? null]))
  return compileReference({ ...readAt('value'), filters: [call] }, { language })({ ...given, value: value ?? null })
}

const isNumeric = (type: FieldType): boolean => type === 'number' || type === 'integer'

const unite = (a: FieldType, b: FieldType): FieldType => (a === b ? a : isNumeric(a) && isNumeric(b) ? 'number' : 'any')

/** Whether a call can give anything but null on a value of this type. */
export const acceptsType = ({ filter }: Pick<Call, 'filter'>, type: FieldType): boolean =>
  type === 'any' || (filter?.takes?.includes(isNumeric(type) ? 'number' : type) ?? true)

/** The type of a call's result, which may also be null, given the types of its value and of its arguments. */
export function resultType({ filter }: Pick<Call, 'filter'>, value: FieldType, args: readonly FieldType[]): FieldType {
  if (filter?.gives !== 'any') return filter?.gives ?? 'any'
  switch (filter.from) {
    case 'value':
      return value
    case 'item':
      return value === 'string' ? 'string' : 'any'
    case 'argument':
      return args.reduce(unite, args[0] ?? 'any')
    case 'value or argument':
      return args.reduce(unite, value)
    case undefined:
      return 'any'
  }
}
