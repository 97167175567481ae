// Templates whose references are what one pattern finds. All else in them is text.
import type { Part } from '../template/syntax.js'

/** `partOf` gives undefined for a match that is to stay as written. */
export const scanning =
  (pattern: RegExp, partOf: (match: RegExpExecArray) => Part | undefined) =>
  (source: string): Part[] => {
    const parts: Part[] = []
    const literalUpTo = (end: number): void => {
      const start = parts.at(-1)?.end ?? 0
      if (end > start) parts.push({ kind: 'literal', text: source.slice(start, end), start, end })
    }
    for (const match of source.matchAll(pattern)) {
      const part = partOf(match)
      if (!part) continue
      literalUpTo(part.start)
      parts.push(part)
    }
    literalUpTo(source.length)
    return parts
  }
