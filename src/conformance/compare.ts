import { equal } from '../value/equality.js'
import { type MaybeJson, isList, type Json, type JsonObject, getOwn } from '../value/json.js'

/** A key of `expect` that an answer does not meet. */
export interface Difference {
  readonly key: string
  readonly expected: Json
  readonly actual: MaybeJson
}

/** Under these keys an answer may have more codes than are expected. */
export const listsCodes = (key: string): boolean => key === 'errors' || key === 'warnings'

function meets(key: string, expected: Json, actual: MaybeJson): boolean {
  if (listsCodes(key) && isList(expected)) return expected.every((code) => isList(actual) && actual.includes(code))
  return actual !== undefined && equal(expected, actual)
}

/** A case passes when there are none. Keys that `expect` leaves out are not compared. */
export const differences = (expect: JsonObject, answer: JsonObject): Difference[] =>
  Object.entries(expect)
    .map(([key, expected]) => ({ key, expected, actual: getOwn(answer, key) }))
    .filter(({ key, expected, actual }) => !meets(key, expected, actual))
