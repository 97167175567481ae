// How a handler says what went wrong, and whether another attempt can help.
import * as E from 'fp-ts/lib/Either.js'
import * as C from '../../value/codec.js'
import { messageOf } from '../../value/fault.js'
import { showPlace } from '../../value/finding.js'
import { isObject, type JsonObject, own, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import { HandlerError } from '../handler.js'

/** A failure that another attempt would only repeat. */
export const final = (code: string, message: string): HandlerError => new HandlerError(message, { code, retry: false })

/** What the user set up under a name that a workflow gave. `setUp` says how to add one. */
export function named<A>(what: string, name: string, known: Readonly<Record<string, A>>, setUp: string): A {
  const found = own(known, name)
  if (found !== undefined) return found
  throw final('NOT_CONFIGURED', `There is no ${what} ${quote(name)}.${suggest(name, Object.keys(known))} ${setUp}`)
}

function misfits(place: string, found: readonly C.Misfit[]): string {
  return found.map(({ path, message }) => `${showPlace([place, ...path])}: ${message}`).join(' ')
}

/** A part of a payload, which the core passed on unread. */
export function decoded<A>(codec: C.Codec<A>, value: unknown, place: string): A {
  const result = C.decode(codec, value)
  if (E.isLeft(result)) throw final('REQUEST_INVALID', misfits(place, result.left))
  return result.right
}

/** The `options` that a handler knows. Others may be meant for a handler of the user's, and null is a missing value. */
export function optionsOf<O extends C.Members>(
  shape: C.Shape<Record<never, never>, O>,
  { options }: { readonly options?: unknown },
): C.TypeOf<typeof shape> {
  const given: JsonObject = isObject(options) ? options : {}
  const known = Object.entries(given).filter(([key, value]) => value !== null && Object.hasOwn(shape.optional, key))
  return decoded(shape, Object.fromEntries(known), 'options')
}

/** An error's message with that of its cause, where `fetch` keeps the reason. */
export function reasonOf(thrown: unknown): string {
  const cause: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown instanceof Error && thrown.cause
  const [outer, inner] = [messageOf(thrown), cause instanceof Error ? messageOf(cause) || reasonOf(cause) : '']
  return outer.includes(inner) ? outer : [outer, inner].filter(Boolean).join(': ')
}
