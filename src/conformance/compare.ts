import { equal } from '../value/equality.js'
import { type Found, isList, type Json, type JsonObject, own } from '../value/json.js'

/** A key of `expect` that an answer does not meet. */
export interface Difference {
  readonly key: string
  readonly expected: Json
  readonly actual: Found
}

function meets(key: string, expected: Json, actual: Found): boolean {
  const listsCodes = (key === 'errors' || key === 'warnings') && isList(expected)
  if (listsCodes) return expected.every((code) => isList(actual) && actual.includes(code))
  return actual !== undefined && equal(expected, actual)
}

/** A case passes when there are none. Keys that `expect` leaves out are not compared. */
export const differences = (expect: JsonObject, answer: JsonObject): Difference[] =>
  Object.entries(expect)
    .map(([key, expected]) => ({ key, expected, actual: own(answer, key) }))
    .filter(({ key, expected, actual }) => !meets(key, expected, actual))
