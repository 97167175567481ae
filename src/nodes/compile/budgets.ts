// Token budgets: how much one reference may put into a prompt (spec/templates.md, BUD).
import type { CompileOptions } from '../../template/compile.js'
import { isObject, getOwn } from '../../value/json.js'
import { countPoints, slicePoints } from '../../value/text.js'

/** The most tokens that one reference may put in: `rag` for those to `rag_context`, `state` for all others. */
export interface Budgets {
  readonly state?: number
  readonly rag?: number
}

/** What stands between two retrieved chunks. */
export const CHUNK_SEPARATOR = '\n\n---\n\n'
const MARKER = '\n\n[truncated]'
const MARKER_TOKENS = 4

const tokensIn = (points: number): number => Math.ceil(points / 4)
const tokens = (text: string): number => tokensIn(countPoints(text))

/** Cuts a text to a budget, at the end of a sentence if one is near. */
export function cut(text: string, budget: number): string {
  if (tokens(text) <= budget) return text
  if (budget <= MARKER_TOKENS) return MARKER
  const room = 4 * (budget - MARKER_TOKENS)
  const head = slicePoints(text, 0, room)
  const sentences = head.slice(0, Math.max(...['.', '!', '?'].map((mark) => head.lastIndexOf(mark))) + 1)
  return (countPoints(sentences) >= Math.floor(0.9 * room) ? sentences : head) + MARKER
}

/** Keeps the whole chunks that fit, then cuts the next. The separator and the marker can take it over the budget. */
export function cutChunks(text: string, budget: number): string {
  if (tokens(text) <= budget) return text
  let kept = ''
  let points = 0
  for (const chunk of text.split(CHUNK_SEPARATOR)) {
    const withChunk = points + countPoints(chunk)
    if (tokensIn(withChunk) > budget) return kept + cut(chunk, Math.max(1, budget - tokensIn(points)))
    kept += chunk + CHUNK_SEPARATOR
    points = withChunk + CHUNK_SEPARATOR.length
  }
  return text
}

/** How each reference prints under the budgets. */
export const shortenTo = (budgets: Budgets | undefined): CompileOptions['shorten'] =>
  budgets &&
  (({ path }, print) => {
    const retrieved = path[0]?.key === 'rag_context'
    const budget = retrieved ? budgets.rag : budgets.state
    if (budget === undefined) return print
    if (!retrieved) return (value) => cut(print(value), budget)
    const namesContext = path.at(-1)?.key === 'context'
    return (value) => {
      const context = isObject(value) && !namesContext ? getOwn(value, 'context') : undefined
      if (!isObject(value) || typeof context !== 'string') return cutChunks(print(value), budget)
      return print({ ...value, context: cutChunks(context, budget) })
    }
  })
