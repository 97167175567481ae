// Saying where an answer differs from what was expected.
import type { Difference } from '../../conformance/compare.js'
import { equal } from '../../value/equality.js'
import { type DocumentPath, showPath } from '../../value/finding.js'
import { type MaybeJson, isList, isObject, getOwn } from '../../value/json.js'
import { brief } from '../output/terminal.js'

const MOST_PLACES = 8
const CONTEXT = 30

const shown = (value: MaybeJson): string => (value === undefined ? 'nothing' : brief(value, 200))

/** Two long texts are shown from shortly before where they part. */
function fromParting(expected: string, actual: string): [string, string] {
  let common = 0
  while (common < expected.length && expected[common] === actual[common]) common++
  const cut = (text: string): string => (common > 3 * CONTEXT ? `…${text.slice(common - CONTEXT)}` : text)
  return [cut(expected), cut(actual)]
}

function placesOf(at: DocumentPath, expected: MaybeJson, actual: MaybeJson): string[] {
  if (expected !== undefined && actual !== undefined && equal(expected, actual)) return []
  if (isObject(expected) && isObject(actual))
    return Object.keys({ ...expected, ...actual }).flatMap((key) =>
      placesOf([...at, key], getOwn(expected, key), getOwn(actual, key)),
    )
  if (isList(expected) && isList(actual) && expected.length === actual.length && expected.length > 4)
    return expected.flatMap((item, index) => placesOf([...at, index], item, actual[index]))
  const [wanted, found] =
    typeof expected === 'string' && typeof actual === 'string' ? fromParting(expected, actual) : [expected, actual]
  return [`${showPath(at)}\n  expected ${shown(wanted)}\n  found    ${shown(found)}`]
}

/** Why a case failed. */
export function explain({
  differences,
  trouble,
}: {
  readonly differences: readonly Difference[]
  readonly trouble?: string
}): string {
  const places = differences.flatMap(({ key, expected, actual }) => placesOf([key], expected, actual))
  const more = places.length > MOST_PLACES ? [`and ${places.length - MOST_PLACES} more`] : []
  return trouble ?? [...places.slice(0, MOST_PLACES), ...more].join('\n')
}
