// io-ts codecs for the shape of documents. Each also carries its JSON Schema, so one description yields the type, the
// decoder, the messages and an editor's help. They check JSON that `copyJson` gave, and never change it.
// Objects and unions are not io-ts's own, which read inherited members, allow unknown ones and report every variant.
import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import type { DocumentPath } from './finding.js'
import { describe, getOwn, isList, isObject, type Json, type JsonObject, quote, quoteAll } from './json.js'
import { suggest } from './suggest.js'

export type Codec<A> = t.Type<A> & { readonly schema: JsonObject }
export type TypeOf<C extends Pick<t.Any, '_A'>> = C['_A']

/** Codecs by member name. */
export type Members = Readonly<Record<string, t.Mixed & { readonly schema: JsonObject }>>
export type Fitting<R extends Members, O extends Members> = { readonly [K in keyof R]: TypeOf<R[K]> } & {
  readonly [K in keyof O]?: TypeOf<O[K]>
}
export type Shape<R extends Members, O extends Members> = Codec<Fitting<R, O>> & {
  readonly required: R
  readonly optional: O
}

type Check = (value: unknown, context: t.Context) => t.Errors

function codec<A>(name: string, schema: JsonObject, check: Check): Codec<A> {
  const is = (value: unknown): value is A => check(value, []).length === 0
  const validate: t.Validate<unknown, A> = (value, context) => {
    const errors = check(value, context)
    return errors.length === 0 ? t.success(value as A) : t.failures(errors)
  }
  return Object.assign(new t.Type<A>(name, is, validate, t.identity), { schema })
}

const FITS: t.Errors = []

const wrong = (value: unknown, context: t.Context, message: string): t.Errors => [{ value, context, message }]

const expected = (name: string, value: unknown, context: t.Context): t.Errors =>
  wrong(value, context, `Expected ${name}, found ${describe(value)}.`)

function findErrors(type: t.Mixed, value: unknown, context: t.Context): t.Errors {
  const result = type.validate(value, context)
  return E.isLeft(result) ? result.left : []
}

const errorsAt = (key: string, type: t.Mixed, value: unknown, context: t.Context): t.Errors =>
  findErrors(type, value, t.appendContext(context, key, type, value))

/** A codec from a test. `name` completes "Expected …". */
export const leaf = <A>(name: string, schema: JsonObject, is: (value: unknown) => boolean): Codec<A> =>
  codec(name, schema, (value, context) => (is(value) ? FITS : expected(name, value, context)))

export const json: Codec<Json> = leaf('a value', {}, (value) => value !== undefined)
export const object: Codec<JsonObject> = leaf('an object', { type: 'object' }, isObject)
export const text: Codec<string> = leaf('text', { type: 'string' }, t.string.is)
export const flag: Codec<boolean> = leaf('true or false', { type: 'boolean' }, t.boolean.is)
export const name: Codec<string> = leaf(
  'a name (text that is not empty)',
  { type: 'string', minLength: 1 },
  (value) => t.string.is(value) && value !== '',
)

export const number = (minimum: number): Codec<number> =>
  leaf(`a number from ${minimum}`, { type: 'number', minimum }, (value) => t.number.is(value) && value >= minimum)

export const integer = (minimum: number, maximum?: number): Codec<number> =>
  leaf(
    `a whole number from ${minimum}${maximum === undefined ? '' : ` to ${maximum}`}`,
    { type: 'integer', minimum, ...(maximum !== undefined && { maximum }) },
    (value) => t.number.is(value) && Number.isInteger(value) && value >= minimum && value <= (maximum ?? Infinity),
  )

export const exactly = <const A extends Json>(only: A): Codec<A> =>
  leaf(JSON.stringify(only), { const: only }, (value) => value === only)

/** One of some words. `what` is their kind, such as "operator". */
export const oneOf = <const A extends string>(what: string, words: readonly A[]): Codec<A> =>
  codec(`one of ${quoteAll(words)}`, { type: 'string', enum: words }, (value, context) => {
    if (!t.string.is(value)) return expected(`one of ${quoteAll(words)}`, value, context)
    const known = words.some((word) => word === value)
    return known ? [] : wrong(value, context, `Unknown ${what} ${quote(value)}.${suggest(value, words)}`)
  })

export function list<A>(item: Codec<A>, minItems: 0 | 1 = 0): Codec<readonly A[]> {
  const schema = { type: 'array', items: item.schema }
  const items = Object.assign(t.readonlyArray(item, 'a list'), { schema })
  if (minItems === 0) return items
  const called = 'a list that is not empty'
  return codec(called, { ...schema, minItems }, (value, context) =>
    isList(value) && value.length > 0 ? findErrors(items, value, context) : expected(called, value, context),
  )
}

export const record = <A>(member: Codec<A>): Codec<Readonly<Record<string, A>>> =>
  codec('an object', { type: 'object', additionalProperties: member.schema }, (value, context) =>
    isObject(value)
      ? Object.entries(value).flatMap(([key, inner]) => errorsAt(key, member, inner, context))
      : expected('an object', value, context),
  )

/** One of several objects, told apart by the text in their member `tag`. */
export function tagged<M extends Members>(tag: string, variants: M): Codec<TypeOf<M[keyof M]>> {
  const tags = oneOf(tag, Object.keys(variants))
  return codec('an object', { anyOf: Object.values(variants).map(({ schema }) => schema) }, (value, context) => {
    if (!isObject(value)) return expected('an object', value, context)
    const name = getOwn(value, tag)
    const variant = typeof name === 'string' ? getOwn<Members[string]>(variants, name) : undefined
    return variant ? findErrors(variant, value, context) : errorsAt(tag, tags, name, context)
  })
}

/** Either of two. A value that has the outline of one is told what is wrong inside it. */
export function either<A, B>(first: Codec<A>, second: Codec<B>): Codec<A | B> {
  const called = `${first.name}, or ${second.name}`
  return codec(called, { anyOf: [first.schema, second.schema] }, (value, context) => {
    const ofFirst = findErrors(first, value, context)
    const ofSecond = ofFirst.length === 0 ? [] : findErrors(second, value, context)
    if (ofSecond.length === 0) return []
    const inside = [ofFirst, ofSecond].find((errors) => errors.some((error) => error.context.length > context.length))
    return inside ?? expected(called, value, context)
  })
}

/** An object with these members and no others. */
export function shape<R extends Members, O extends Members>(required: R, optional: O): Shape<R, O> {
  const members: Members = { ...required, ...optional }
  const needed = Object.keys(required)
  const properties = Object.fromEntries(Object.entries(members).map(([key, member]) => [key, member.schema]))
  const schema = { type: 'object', properties, required: needed, additionalProperties: false }
  const type = codec<Fitting<R, O>>('an object', schema, (value, context) => {
    if (!isObject(value)) return expected('an object', value, context)
    const about = (key: string, message: string): t.Errors =>
      wrong(value, t.appendContext(context, key, t.unknown, getOwn(value, key)), message)
    const errors: t.Errors = []
    for (const key of Object.keys(value)) {
      const member = getOwn(members, key)
      const found = member
        ? errorsAt(key, member, value[key], context)
        : about(key, `Unknown key ${quote(key)}.${suggest(key, Object.keys(members))}`)
      for (const error of found) errors.push(error)
    }
    for (const key of needed)
      if (!Object.hasOwn(value, key))
        errors.push(...about(key, `${quote(key)} is missing: give ${members[key]?.name}.`))
    return errors
  })
  return Object.assign(type, { required, optional })
}

/** The same codec, with a line of help for editors. */
export const help = <A>(type: Codec<A>, description: string): Codec<A> =>
  codec(type.name, { ...type.schema, description }, (value, context) => findErrors(type, value, context))

/** One way in which a value does not fit a codec. */
export interface DecodeError {
  readonly path: DocumentPath
  readonly message: string
}

const toDecodeError = ({ context, message, value }: t.ValidationError): DecodeError => ({
  path: context.slice(1).map(({ key }, level) => (isList(context[level]?.actual) ? Number(key) : key)),
  message: message ?? `Expected ${context.at(-1)?.type.name}, found ${describe(value)}.`,
})

export const decode = <A>(type: t.Decoder<unknown, A>, value: unknown): E.Either<readonly DecodeError[], A> =>
  E.mapLeft((errors: t.Errors) => errors.map(toDecodeError))(type.decode(value))

/** As `decode`, with only the first error. */
export const decodeFirst = <A>(type: t.Decoder<unknown, A>, value: unknown): E.Either<DecodeError, A> =>
  E.mapLeft(([first = { path: [], message: '' }]: readonly DecodeError[]) => first)(decode(type, value))
