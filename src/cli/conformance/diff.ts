// Saying where an answer differs from what was expected.
import diff, { type Difference as Change } from 'microdiff'
import { type Difference, listsCodes } from '../../conformance/compare.js'
import { showPath } from '../../value/finding.js'
import { type MaybeJson, isList, isObject } from '../../value/json.js'
import { brief } from '../output/terminal.js'

const MOST_PLACES = 8
const CONTEXT = 30

const shown = (value: MaybeJson): string => (value === undefined ? 'nothing' : brief(value, 200))

/** Two long texts are shown from shortly before their first difference. */
function trimCommonStart(expected: string, actual: string): [string, string] {
  let common = 0
  while (common < expected.length && expected[common] === actual[common]) common++
  const cut = (text: string): string => (common > 3 * CONTEXT ? `…${text.slice(common - CONTEXT)}` : text)
  return [cut(expected), cut(actual)]
}

function describeChange(change: Change): string {
  const [expected, actual] = [
    change.type === 'CREATE' ? undefined : change.oldValue,
    change.type === 'REMOVE' ? undefined : change.value,
  ] as MaybeJson[]
  const [wanted, found] =
    typeof expected === 'string' && typeof actual === 'string' ? trimCommonStart(expected, actual) : [expected, actual]
  return `${showPath(change.path)}\n  expected ${shown(wanted)}\n  found    ${shown(found)}`
}

/** microdiff looks keys up with `in`, so objects lose their prototype: `constructor` is an ordinary key here. */
const withoutPrototypes = (value: MaybeJson): unknown =>
  isList(value)
    ? value.map(withoutPrototypes)
    : isObject(value)
      ? Object.setPrototypeOf(
          Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutPrototypes(member)])),
          null,
        )
      : value

/** Lists of codes are not compared by position, so they are shown whole. */
const findChanges = ({ key, expected, actual }: Difference): Change[] =>
  listsCodes(key)
    ? [{ type: 'CHANGE', path: [key], oldValue: expected, value: actual }]
    : diff({ [key]: withoutPrototypes(expected) }, { [key]: withoutPrototypes(actual) }, { cyclesFix: false })

/** Why a case failed. */
export function explain({
  differences,
  trouble,
}: {
  readonly differences: readonly Difference[]
  readonly trouble?: string
}): string {
  const places = differences.flatMap(findChanges).map(describeChange)
  const more = places.length > MOST_PLACES ? [`and ${places.length - MOST_PLACES} more`] : []
  return trouble ?? [...places.slice(0, MOST_PLACES), ...more].join('\n')
}
