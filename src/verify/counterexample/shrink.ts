// Makes a counterexample small, by taking parts of it away for as long as it still breaks the rule.
import { asNumber } from '../../condition/order.js'
import type { Witness } from '../../explore/trace/traced-run.js'
import { isList, isObject, type Json, pickKeys } from '../../value/json.js'

/** A larger counterexample takes longer to replay, and so gets fewer tries. */
const countTries = (value: Json): number => Math.min(600, 50 + 150_000 / JSON.stringify(value).length)

/** Whole numbers come before fractions, and of each those nearer to 0 or with fewer digits. */
function* listSimplerNumbers(number: number): Generator<number> {
  if (number !== 0) yield 0
  if (Number.isSafeInteger(number))
    for (let step = Math.trunc(number / 2); step !== 0; step = Math.trunc(step / 2)) yield number - step
  else if (!Number.isInteger(number)) yield* [Math.ceil(number) + 0, Math.floor(number)]
  for (const digits of [1, 2, 3, 6]) {
    const rounded = Number(number.toPrecision(digits))
    if (Number.isFinite(rounded) && String(rounded).length < String(number).length) yield rounded
  }
}

/** A failure's message, and that it was a deadline's, make the story even where any failure would do. */
const isKept = (key: string, member: Json): boolean => key === 'fail' || member === 'TIMEOUT'

/** Values that differ from this one in one place, and are smaller there. */
function* listSmaller(value: Json): Generator<Json> {
  if (typeof value === 'number') yield* listSimplerNumbers(value)
  if (typeof value === 'string' && value !== '') yield ''
  if (typeof value === 'string' && value.length > 24) yield* [value.slice(0, 1), value.slice(0, value.length / 2)]
  const number = typeof value === 'string' ? asNumber(value) : undefined
  if (number !== undefined && Number.isFinite(number)) yield number + 0
  if (isList(value)) {
    if (value.length > 2) yield value.slice(0, value.length / 2)
    for (const at of [...value.keys()].reverse()) yield value.toSpliced(at, 1)
    for (const [at, item] of value.entries()) for (const smaller of listSmaller(item)) yield value.with(at, smaller)
  }
  if (isObject(value)) {
    const keys = Object.keys(value)
    if (keys.length > 8) yield pickKeys(value, (key) => !/^key\d+$/.test(key))
    const members = Object.entries(value).filter(([key, member]) => !isKept(key, member))
    if (keys.length > 8)
      yield* [1, keys.length / 2].map((count) => Object.fromEntries(Object.entries(value).slice(0, count)))
    for (const [gone] of members) yield pickKeys(value, (key) => key !== gone)
    for (const [key, member] of members) for (const smaller of listSmaller(member)) yield { ...value, [key]: smaller }
  }
}

function shrink(value: Json, stillBreaks: (candidate: Json) => boolean, hasTime: () => boolean): Json {
  let [smallest, skipped, tries] = [value, 0, countTries(value)]
  // After a success, the candidates that have failed before come first again, so they are passed over until the end.
  for (let improved = true; improved || skipped > 0;) {
    const from = improved ? skipped : 0
    let at = 0
    ;[improved, skipped] = [false, 0]
    for (const candidate of listSmaller(smallest)) {
      if (at++ < from) continue
      if (tries-- < 0 || !hasTime()) return smallest
      if (JSON.stringify(candidate) === JSON.stringify(smallest) || !stillBreaks(candidate)) continue
      ;[smallest, improved, skipped] = [candidate, true, at - 1]
      break
    }
    if (!improved) skipped = from
  }
  return smallest
}

/** `hasTime` ends the search early. */
export function shrinkCounterexample(
  found: Witness,
  breaks: (candidate: Witness) => boolean,
  hasTime: () => boolean,
): Witness {
  // `simulate` refuses answers of the wrong shape, so only the two members need checking here.
  const stillBreaks = (candidate: Json): boolean =>
    isObject(candidate) && 'input' in candidate && 'answers' in candidate && breaks(candidate as Witness)
  return shrink(found, stillBreaks, hasTime) as Witness
}
