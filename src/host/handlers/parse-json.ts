// Reads the JSON that servers and models write.
import type { Json, MaybeJson } from '../../value/json.js'
import { parseJson } from '../../value/parse-json.js'
import type { CallContext } from '../handler.js'

/** Gives `undefined` for a text that is not JSON. */
export type ParseJson = (text: string) => MaybeJson

const orUndefined =
  (parse: (text: string) => unknown): ParseJson =>
  (text) => {
    try {
      return parse(text) as Json
    } catch {
      return undefined
    }
  }

const parseRounding = orUndefined(JSON.parse)

/** An integer beyond 2^53 arrives as its decimal text. */
export const parseExactly = orUndefined(parseJson)

/** The other dialects round large integers, as their products do. */
export const keepsLargeIntegers = ({ dialect }: CallContext): boolean => dialect === 'native'

export const chooseJsonParser = (context: CallContext): ParseJson =>
  keepsLargeIntegers(context) ? parseExactly : parseRounding

/** The same JSON with its large integers in quotes, for a library that calls `JSON.parse` itself. */
export function quoteLargeIntegers(text: string): string {
  const value = /\d{16}/.test(text) ? parseExactly(text) : undefined
  return value === undefined ? text : JSON.stringify(value)
}
