// A change to one range of a text.
import * as C from '../../value/codec.js'

export const Splice = C.shape({ from: C.integer(0), to: C.integer(0), insert: C.text }, {})
export type Splice = C.TypeOf<typeof Splice>

export const splice = (text: string, from: number, to: number, insert: string): string =>
  text.slice(0, from) + insert + text.slice(to)

/** The smallest single change that makes `before` into `after`. */
export function diffTexts(before: string, after: string): Splice {
  const most = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < most && before[head] === after[head]) head++
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) }
}
