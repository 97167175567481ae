// Texts are counted and cut in code points, so that no cut splits a surrogate pair.

const SURROGATE = /[\uD800-\uDFFF]/

const widthAt = (text: string, offset: number): number => ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1)

/** The offset that lies `count` code points after `from`. */
function skip(text: string, from: number, count: number): number {
  let offset = from
  for (let left = count; left > 0 && offset < text.length; left--) offset += widthAt(text, offset)
  return offset
}

export function countPoints(text: string): number {
  if (!SURROGATE.test(text)) return text.length
  let count = 0
  for (let offset = 0; offset < text.length; offset += widthAt(text, offset)) count++
  return count
}

/** `String.prototype.slice`, in code points. */
export function slicePoints(text: string, from: number, to = Infinity): string {
  if (!SURROGATE.test(text)) return text.slice(from, to)
  const absolute = (index: number): number => (index < 0 ? Math.max(countPoints(text) + index, 0) : index)
  const first = absolute(from)
  const start = skip(text, 0, first)
  return text.slice(start, skip(text, start, absolute(to) - first))
}

/** Strips both ends. A loop, because a pattern anchored at the end is quadratic on a long run of blanks. */
export function trimBy(text: string, strips: (unit: number) => boolean): string {
  let start = 0
  let end = text.length
  while (start < end && strips(text.charCodeAt(start))) start++
  while (end > start && strips(text.charCodeAt(end - 1))) end--
  return text.slice(start, end)
}

const WIDE_SPACES = new Set([0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000])

/** Unicode white space and the separators U+001C to U+001F; not U+FEFF. */
export const isSpace = (unit: number): boolean =>
  unit < 0x80
    ? unit <= 0x20 && (unit >= 0x1c || (unit >= 0x09 && unit <= 0x0d))
    : (unit >= 0x2000 && unit <= 0x200a) || WIDE_SPACES.has(unit)

export const trim = (text: string): string => trimBy(text, isSpace)

/** Orders texts by code point. `<` goes by UTF-16 unit, which puts U+10000 before U+E000. */
export function comparePoints(a: string, b: string): number {
  let offset = 0
  while (offset < a.length && a.codePointAt(offset) === b.codePointAt(offset)) offset += widthAt(a, offset)
  return (a.codePointAt(offset) ?? -1) - (b.codePointAt(offset) ?? -1)
}
