// Superstep ignores members that it does not know, so objects are decoded one member at a time.
import * as E from 'fp-ts/lib/Either.js'
import * as C from '../../value/codec.js'
import type { DocumentPath } from '../../value/finding.js'
import { getOwn, type JsonObject, quote } from '../../value/json.js'
import { trim } from '../../value/text.js'

/** Each gives undefined for a member that is absent or does not fit, so that reading can go on. */
export interface Members {
  /** Null, and text that is empty, count as absent. */
  readonly optional: <A>(key: string, codec: C.Codec<A>) => A | undefined
  readonly required: <A>(key: string, codec: C.Codec<A>) => A | undefined
  /** Only a member that is not there counts as absent. */
  readonly ifPresent: <A>(key: string, codec: C.Codec<A>) => A | undefined
}

export const Words = C.leaf<string>(
  'text that is not blank',
  { type: 'string' },
  (value) => C.text.is(value) && trim(value) !== '',
)

export function createMemberReader(object: JsonObject, report: (message: string, key: DocumentPath) => void): Members {
  const isSet = (key: string): boolean => (getOwn(object, key) ?? '') !== ''
  function ifPresent<A>(key: string, codec: C.Codec<A>): A | undefined {
    if (!Object.hasOwn(object, key)) return undefined
    const decoded = C.decode(codec, object[key])
    if (E.isRight(decoded)) return decoded.right
    for (const { path, message } of decoded.left) report(`In ${quote(key)}: ${message}`, [key, ...path])
    return undefined
  }
  return {
    ifPresent,
    optional: (key, codec) => (isSet(key) ? ifPresent(key, codec) : undefined),
    required: (key, codec) =>
      isSet(key) ? ifPresent(key, codec) : void report(`${quote(key)} is missing: give ${codec.name}.`, [key]),
  }
}
