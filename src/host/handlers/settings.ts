// Reads what a handler is told: its settings, and the parts of a payload that the core passes on unread.
import * as E from 'fp-ts/lib/Either.js'
import * as C from '../../value/codec.js'
import { messageOf } from '../../value/fault.js'
import { showPath } from '../../value/finding.js'
import { isObject, type JsonObject, getOwn, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import { finalError } from './failure.js'

export const WebUrl = C.leaf<string>(
  'a URL that starts with http:// or https://',
  {},
  (value) => typeof value === 'string' && /^https?:\/\//i.test(value) && URL.canParse(value),
)

/** What the user set up under a name that a workflow gave. `setUp` says how to add one. */
export function findConfigured<A>(what: string, name: string, known: Readonly<Record<string, A>>, setUp: string): A {
  const found = getOwn(known, name)
  if (found !== undefined) return found
  throw finalError('NOT_CONFIGURED', `There is no ${what} ${quote(name)}.${suggest(name, Object.keys(known))} ${setUp}`)
}

export function decodeOrRefuse<A>(codec: C.Codec<A>, value: unknown, place: string): A {
  const result = C.decode(codec, value)
  if (E.isRight(result)) return result.right
  throw finalError(
    'REQUEST_INVALID',
    result.left.map(({ path, message }) => `${showPath([...place.split('.'), ...path])}: ${message}`).join(' '),
  )
}

/** Refuses a handler's settings before any request. A misplaced text may be a secret, so the message shows none. */
export function checkSettings<A>(codec: C.Codec<A>, settings: unknown, place: string): void {
  const given = isObject(settings)
    ? Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined))
    : settings
  try {
    decodeOrRefuse(codec, given, place)
  } catch (thrown) {
    throw finalError('CONFIG_INVALID', messageOf(thrown).replace(/found the text "(?:[^"\\]|\\.)+"/g, 'found text'))
  }
}

/** The `options` that a handler knows. Others may be meant for a handler of the user's, and null is a missing value. */
export function readOptions<O extends C.Members>(
  shape: C.Shape<Record<never, never>, O>,
  { options }: { readonly options?: unknown },
): C.TypeOf<typeof shape> {
  const given: JsonObject = isObject(options) ? options : {}
  const known = Object.entries(given).filter(([key, value]) => value !== null && Object.hasOwn(shape.optional, key))
  return decodeOrRefuse(shape, Object.fromEntries(known), 'options')
}

/** A config's `secrets`. One from a variable that is not set is undefined. */
export function readSecrets({ secrets = [] }: { readonly secrets?: unknown }): readonly string[] {
  const set: unknown = Array.isArray(secrets) ? secrets.filter((secret) => secret !== undefined) : secrets
  checkSettings(C.list(C.text), set, 'secrets')
  return set as readonly string[]
}
